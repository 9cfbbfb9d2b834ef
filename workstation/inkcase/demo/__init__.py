"""The sample case. A program draws every page of it."""
