"""Marks the results of a method that has since been found faulty. The mark is never stored."""

from inkcase.cases.storage.rows import Result
from inkcase.runner.discovery import installed

MARK = "Made by a method with known faults"


def known_fault(result: Result) -> str:
    """What the installed analyzer says of the version that made the result; empty if nothing."""
    plan = result.run.plan
    analyzer = installed().analyzers.get(plan.analyzer)
    if analyzer is None or plan.version not in analyzer.faults:
        return ""
    return f"{MARK}. {analyzer.faults[plan.version]}"


def with_fault(words: str, result: Result) -> str:
    """A result's headline or statement, for a place that has no room for a separate warning."""
    fault = known_fault(result)
    return f"{words} [{fault}]" if fault else words
