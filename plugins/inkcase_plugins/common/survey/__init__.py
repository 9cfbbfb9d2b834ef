"""What is on a page: which ink is handwriting, which way up it is, and whether it can be compared."""
