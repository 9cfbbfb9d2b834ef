"""What an analyzer makes of a case's handwriting, and how the examiner overrules it."""
