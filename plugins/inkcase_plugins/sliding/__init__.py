"""Reads and solves sliding puzzles."""

from inkcase.sdk import Analyzer

SLIDING = Analyzer("Sliding puzzle", "read", "inkcase_plugins.sliding.reader:SlidingReader", "1", grid=True)
