"""Reads and solves Kakuro."""

from inkcase.sdk import Analyzer

KAKURO = Analyzer("Kakuro", "read", "inkcase_plugins.kakuro.reader:KakuroReader", "1", grid=True)
