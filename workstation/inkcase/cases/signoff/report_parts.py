"""What a report is to show, in what order, and on what paper."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, get_args

from inkcase.cases.bench.exhibits import Exhibit, exhibits
from inkcase.cases.runs.faults import with_fault
from inkcase.cases.runs.kinds import finding_title
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Record
from inkcase.cases.storage.rows import Result
from inkcase.imaging.decode.document import Document, encode, read_file
from inkcase.sdk import InkcaseError

Paper = Literal["A4", "Letter"]
PAPERS: tuple[Paper, ...] = get_args(Paper)
LOGO_PIXELS = 600


@dataclass(frozen=True)
class Design(Record):
    """Parts are named by their keys. One that is not named is shown, after those that are."""

    stored_name = "design"
    order: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    paper: Paper = "A4"
    logo: bytes = b""  # a PNG


@dataclass(frozen=True)
class Part:
    """A current finding, or a figure or chart of the examiner's."""

    key: str
    title: str
    content: Result | Exhibit
    shown: bool

    @property
    def name(self) -> str:
        """What the command line calls it."""
        return str(self.content.id) if isinstance(self.content, Result) else self.key

    @property
    def headline(self) -> str:
        return with_fault(self.content.headline, self.content) if isinstance(self.content, Result) else ""


def saved_design(case: Case) -> Design:
    return case.records(Design).get("", Design())


def save_design(case: Case, design: Design) -> None:
    if design != saved_design(case):
        case.save(Design, "", design, f"Arranged the report; parts left out: {len(design.left_out)}")


def found_nothing(case: Case, result: Result) -> bool:
    """A reader declined a page, or failed on it."""
    return result.status != "ok" and result.run.plan.kind == "read" and len(case.siblings(result)) == 1


def parts(case: Case, design: Design) -> list[Part]:
    """All that a report could show, in the design's order."""
    results = sorted(
        Standings(case).current(),
        key=lambda r: (found_nothing(case, r), r.run.plan.item_ids, r.id),
    )
    named: list[tuple[str, str, Result | Exhibit]] = [
        *((case.place(result), finding_title(case, result), result) for result in results),
        *((exhibit.key, exhibit.title, exhibit) for exhibit in exhibits(case)),
    ]
    left_out, rank = set(design.left_out), {key: number for number, key in enumerate(design.order)}
    found = [Part(key, title, content, key not in left_out) for key, title, content in named]
    return sorted(found, key=lambda part: rank.get(part.key, len(rank)))


def rearranged(
    case: Case, design: Design, first: Sequence[str], leave_out: Sequence[str], include: Sequence[str]
) -> Design:
    """With parts, given by name, moved to the front, left out or taken back."""
    keys = {part.name: part.key for part in parts(case, design)}
    for name in (*first, *leave_out, *include):
        if name not in keys:
            raise InkcaseError(
                f"“{name}” is not a current finding, figure or chart. See “inkcase case contents”."
            )
    if both := set(leave_out) & set(include):
        raise InkcaseError(f"“{min(both)}” cannot be both left out and included.")
    order = dict.fromkeys((*(keys[name] for name in first), *keys.values())) if first else design.order
    left_out = {*design.left_out, *(keys[name] for name in leave_out)} - {keys[name] for name in include}
    return replace(design, order=tuple(order), left_out=tuple(sorted(left_out)))


def logo_from(path: Path) -> bytes:
    return encode(Document(read_file(path), path.name).page(1).pixels, longest=LOGO_PIXELS)
