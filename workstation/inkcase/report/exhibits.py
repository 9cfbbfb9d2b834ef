"""Saved figures and comparison charts as parts of a report."""

from inkcase.cases.case import Case
from inkcase.cases.exhibits import Exhibit
from inkcase.report.layout import Layout
from inkcase.sdk import Task


def add_exhibit(out: Layout, case: Case, exhibit: Exhibit, task: Task) -> None:
    """Its heading, and its numbered figures."""
    out.heading(exhibit.title, 1, 330)
