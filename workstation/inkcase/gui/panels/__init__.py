"""The panels round the pages, and the workspace that arranges them."""
