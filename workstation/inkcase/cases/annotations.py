"""Marks and measurements on pages: what they measure, and what is drawn for them."""

from dataclasses import dataclass

from inkcase.cases.benchwork import Annotation
from inkcase.cases.case import Case


@dataclass(frozen=True)
class Note:
    page_id: int
    item_id: int
    text: str


def notes(case: Case) -> list[Note]:
    """Every text that the examiner has put on a page."""
    marks = case.records(Annotation).values()
    return [Note(mark.page_id, case.pages[mark.page_id].item_id, mark.text) for mark in marks if mark.text]
