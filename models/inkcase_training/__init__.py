"""Rebuilds every shipped model from public data: `python -m inkcase_training --help`."""
