"""Finds analyzers and runs them in worker processes."""
