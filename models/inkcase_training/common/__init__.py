"""What several trainings share: public sets and their splits, augmentation, layers and the training loop."""
