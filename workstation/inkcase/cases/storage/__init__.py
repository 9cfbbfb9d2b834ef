"""The case file: its rows, its log, and the typed view of them."""
