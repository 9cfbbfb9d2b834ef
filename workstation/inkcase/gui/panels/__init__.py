"""The panels round the pages."""
