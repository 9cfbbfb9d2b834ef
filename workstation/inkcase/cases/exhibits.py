"""What the examiner has made that a report can show."""

from dataclasses import dataclass

from inkcase.cases.benchwork import SavedFigure
from inkcase.cases.case import Case


@dataclass(frozen=True)
class Exhibit:
    key: str  # stays the same while the case changes
    title: str
    content: SavedFigure


def exhibits(case: Case) -> list[Exhibit]:
    return [Exhibit(f"figure:{key}", each.title, each) for key, each in case.records(SavedFigure).items()]
