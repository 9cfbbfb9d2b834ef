"""The short questions that the bench's tools ask."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from PyQt6.QtWidgets import QDialog, QWidget

from inkcase.cases.bench import charts, scales, views
from inkcase.cases.storage.bench_records import Annotation, SavedFigure, Scale, View
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.gui.dialogs.forms import Form
from inkcase.gui.widgets.controls import label
from inkcase.sdk import InkcaseError, Point

NARROW = 340


def ask_text(parent: QWidget, mark: Annotation, done: Callable[[Annotation], object]) -> None:
    def submit(worded: Annotation) -> None:
        if worded.shape == "note" and not worded.text:
            raise InkcaseError("Type the note.")
        done(worded)

    form = Form(parent, "Note" if mark.shape == "note" else f"Note on the {mark.shape}", mark, submit)
    form.text("text", "Note")
    form.open()


def ask_word(
    parent: QWidget, case: Case, instance: Selection, done: Callable[[Selection], object]
) -> QDialog:
    form = Form(parent, "Collect", instance, lambda each: done(replace(each, word=charts.tidy(each.word))))
    form.setMinimumWidth(NARROW)
    form.choice("word", "Word or letter", charts.collected(case), editable=True)
    form.editors["word"].setCompleter(None)  # it would turn "a" into "and", and "A" into "a"
    form.editors["word"].lineEdit().selectAll()
    form.open()
    return form


@dataclass(frozen=True)
class _Length:
    length: str = ""
    unit: str = "mm"


def ask_scale(
    parent: QWidget, case: Case, page_id: int, ends: tuple[Point, ...], done: Callable[[Scale], object]
) -> None:
    start, end = ends
    form = Form(
        parent, "Set the scale", _Length(), lambda a: done(scales.measured(start, end, a.length, a.unit))
    )
    form.setMinimumWidth(NARROW)
    form.line("length", "Length on the ruler")
    form.choice("unit", "Unit", scales.UNITS)
    about = (
        f"The line is {math.dist(start, end):.0f} pixels long. A new scale for {case.page_name(page_id)} "
        f"(now: {case.scale_words(page_id)}) changes its measurements and makes its results stale."
    )
    form.rows.insertRow(0, label(about))
    form.open()


@dataclass(frozen=True)
class _Figure:
    title: str
    pages: str
    caption: str = ""
    marked: bool = True


def ask_figure(parent: QWidget, case: Case, seen: list[View], done: Callable[[SavedFigure], object]) -> None:
    def name(view: View) -> str:
        over = f"{case.page_name(view.overlay.page_id)} over " if view.overlay else ""
        return over + case.page_name(view.page_id)

    choices = {name(seen[0]): seen}
    if len(seen) == 2:
        both = {f"{name(seen[0])} beside {name(seen[1])}": seen}
        alone = {f"{name(view)} ({side})": [view] for view, side in zip(seen, ("left", "right"), strict=True)}
        choices = alone | both if seen[0].overlay else both | alone

    def submit(asked: _Figure) -> None:
        kept = tuple(v if asked.marked else replace(v, annotations=()) for v in choices[asked.pages])
        done(SavedFigure(asked.title or " beside ".join(map(name, kept)), asked.caption, kept))

    def explain(choice: str) -> None:
        printed.setText(
            "Printed under it: " + " ".join(views.view_words(case, view) for view in choices[choice])
        )

    form, printed = (
        Form(parent, "Save the view as a figure", _Figure("", next(iter(choices))), submit),
        label(size=0.9),
    )
    form.line("title", "Title")
    form.choice("pages", "Shows", choices)
    form.text("caption", "Caption")
    form.tick("marked", "With my marks, notes and measurements")
    form.rows.insertRow(len(form.editors), printed)
    form.editors["pages"].currentTextChanged.connect(explain)
    explain(next(iter(choices)))
    form.open()


def ask_caption(parent: QWidget, figure: SavedFigure, done: Callable[[SavedFigure], object]) -> None:
    form = Form(parent, "Figure", figure, lambda new: done(replace(new, title=new.title or figure.title)))
    form.line("title", "Title")
    form.text("caption", "Caption")
    form.open()
