"""Changes at the bench, with undo and redo. Undoing is a further entry, so the log keeps everything."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from inkcase.cases.bench.charts import is_among
from inkcase.cases.storage.bench_records import Annotation, SavedFigure, Scale
from inkcase.cases.storage.case import Case, put
from inkcase.cases.storage.records import OneHand, PickedInk, Selection
from inkcase.ink.colour import format_colour
from inkcase.sdk import InkcaseError

Work = Annotation | Selection | Scale | SavedFigure | PickedInk | OneHand
NOUNS = {"arrow": "an arrow", "angle": "an angle", "freehand": "a freehand line"}


@dataclass(frozen=True)
class Change:
    kind: type[Any]
    key: str
    before: Work | None
    after: Work | None
    action: str  # for the log


def name_of(case: Case, key: str, work: Work) -> str:
    """Such as "a slant on Q1"."""
    if isinstance(work, SavedFigure):
        return f"the figure “{work.title}”"
    if isinstance(work, Scale):
        return f"a scale of {work.dpi:g} dpi on {case.page_name(int(key))}"
    if isinstance(work, PickedInk):
        return f"the ink {format_colour(work.colour)} for {case.about(key).label}"
    if isinstance(work, OneHand):
        return f"the statement that one hand wrote {work.subject}"
    if isinstance(work, Annotation):
        noun = NOUNS.get(work.shape, f"a {work.shape}")
    elif work.word:
        noun = f"“{work.word}”"
    elif work.handwritten:
        noun = "a region of handwriting"
    else:
        noun = "a region to leave out" if work.exclude else "a region"
    return f"{noun} on {case.page_name(work.page_id)}"


def adding(case: Case, work: Work, verb: str = "Added", key: str = "") -> Change:
    key = key or uuid.uuid4().hex[:12]
    before: Work | None = case.records(type(work)).get(key)
    return Change(type(work), key, before, work, f"{verb} {name_of(case, key, work)}")


def withdrawing(case: Case, key: str, work: Work) -> Change:
    return Change(type(work), key, work, None, f"Withdrew {name_of(case, key, work)}")


def _summary(step: Sequence[Change]) -> str:
    return f"{step[0].action}, and {len(step) - 1} more" if len(step) > 1 else step[0].action


class Editor:
    """A step is one or more changes that are made, undone and redone together."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._done: list[Sequence[Change]] = []
        self._undone: list[Sequence[Change]] = []

    @property
    def to_undo(self) -> str:
        return "".join(map(_summary, self._done[-1:]))

    @property
    def to_redo(self) -> str:
        return "".join(map(_summary, self._undone[-1:]))

    def _write(self, step: Sequence[Change]) -> bool:
        """False, with nothing written, if a record is no longer as the step expects."""
        with self._case.changing() as transaction:
            if any(self._case.records(each.kind).get(each.key) != each.before for each in step):
                return False
            for each in step:
                put(transaction, each.kind, each.key, each.after, each.action)
        return True

    def make(self, changes: Sequence[Change]) -> str:
        """Returns what was done, in words; as do `undo` and `redo`."""
        if not (step := [each for each in changes if each.before != each.after]):
            return ""
        if not self._write(step):
            raise InkcaseError("That has just been changed, perhaps in another window. Try again.")
        self._done.append(step)
        self._undone.clear()
        return _summary(step)

    def collect(self, instance: Selection, verb: str = "Collected", key: str = "") -> str:
        """An instance is collected only once, or a comparison would count its ink twice."""
        others = (each for name, each in self._case.selections(instance.page_id).items() if name != key)
        if is_among(instance, others):
            return f"That “{instance.word}” has been collected already"
        return self.make([adding(self._case, instance, verb, key)])

    def _move(self, source: list[Sequence[Change]], target: list[Sequence[Change]], back: bool) -> str:
        if not source:
            return ""
        step = [
            replace(each, before=each.after, after=each.before, action=f"Undid: {each.action}")
            if back
            else replace(each, action=f"Redid: {each.action}")
            for each in source[-1]
        ]
        if not self._write(step):
            raise InkcaseError(
                f"“{_summary(source.pop())}” cannot be {'undone' if back else 'redone'}: "
                "another window has changed it since."
            )
        target.append(source.pop())
        return _summary(step)

    def undo(self) -> str:
        return self._move(self._done, self._undone, True)

    def redo(self) -> str:
        return self._move(self._undone, self._done, False)
