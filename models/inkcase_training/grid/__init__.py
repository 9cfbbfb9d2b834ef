"""Synthetic puzzle photos, and the training of the grid locator and the cell reader."""
