"""What comparers share: feature spaces, their fusion into a likelihood ratio, and the same-ink check."""
