"""The examiner's share of the demo case: collected words, measurements and a figure."""

from inkcase.cases.bench import annotations, similar
from inkcase.cases.bench.editing import Editor, adding
from inkcase.cases.storage.bench_records import Annotation, SavedFigure, View
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.imaging.display.view_settings import Filters
from inkcase.runner.pool import Pool
from inkcase.sdk import Region, Task

# A word, its first place in the questioned note, and how many more to accept from each written page.
COLLECTED = (
    ("and", Region(1046, 279, 149, 92), (1, 2, 1, 2)),
    ("the", Region(148, 412, 124, 91), (2, 2, 2, 2)),
)
CAPTION = "The first words of the note beside those of writer A's specimen."


def furnish(case: Case, pool: Pool, task: Task) -> None:
    """The case's first pages are the note and the known writing."""
    editor, (note, specimen, *_) = Editor(case), case.pages
    for word, place, counts in COLLECTED:
        editor.collect(Selection(note, place, word=word))
        for count, proposals in zip(counts, list(similar.propose(case, pool, word, task)), strict=False):
            for proposal in proposals[:count]:
                editor.collect(proposal.instance, "Accepted a proposed")
    marks = (
        Annotation(note, "slant", annotations.slant_points((189, 153), (160, 224), 0)),
        Annotation(note, "distance", ((566, 132), (862, 132)), "The width of the word “synthetic”."),
    )
    editor.make([adding(case, mark) for mark in marks])
    shown = tuple(
        View(page_id, (560, 300), (960, 480), filters=Filters(black=40, white=240), annotations=own)
        for page_id, own in ((note, marks), (specimen, ()))
    )
    editor.make([adding(case, SavedFigure("The opening words", CAPTION, shown), "Saved")])
