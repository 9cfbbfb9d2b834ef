"""The comparer of the word "and"."""
