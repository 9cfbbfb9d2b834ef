"""The `inkcase case …` commands."""
