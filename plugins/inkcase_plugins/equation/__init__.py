"""Reads handwritten school maths, and evaluates, checks or solves it."""

from inkcase.sdk import Analyzer

EQUATION = Analyzer(
    "Maths",
    "read",
    "inkcase_plugins.equation.reader:EquationReader",
    "1",
    time_limit=60,
    diagnostics=("symbols",),
)
