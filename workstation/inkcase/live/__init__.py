"""Live view: follows a puzzle through video."""
