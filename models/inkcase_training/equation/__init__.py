"""Training data and models for the reader of maths."""
