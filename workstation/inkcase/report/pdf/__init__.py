"""Sets text, tables and figures on the pages of a PDF."""
