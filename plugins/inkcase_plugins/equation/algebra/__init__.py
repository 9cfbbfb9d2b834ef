"""From parsed lines to verdicts: evaluates, checks and solves them exactly, and words the result."""
