"""Forms and other windows."""
