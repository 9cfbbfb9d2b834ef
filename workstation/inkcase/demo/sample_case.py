"""A sample case, made of synthetic scans and analysed for real."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from inkcase.cases.evidence import intake
from inkcase.cases.runs import kinds, readings
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Description, Details
from inkcase.cases.storage.rows import StoredPage
from inkcase.demo import sample_bench
from inkcase.files import CASE_SUFFIX
from inkcase.imaging.decode.document import encode
from inkcase.runner.discovery import AUTO, installed
from inkcase.runner.pool import Pool
from inkcase.sdk import InkcaseError, Task
from inkcase_resources import maths, puzzles
from inkcase_resources.handwriting import DPI, Hand

DETAILS = Details(
    title="Demonstration with synthetic handwriting",
    examiner="Demo examiner",
    number="DEMO-1",
    client="Demo client",
    laboratory="Demo laboratory",
    question="Did writer A or writer B write the note Q1? A program drew every page in this case.",
)
NOTE = (
    "this note is synthetic. leave the parcel by the garden gate before noon and tell nobody about it. "
    "the key is under the third flower pot, just behind the shed. bring the papers with you on friday "
    "and we will settle the whole matter quietly."
)
SPECIMEN = (
    "this specimen is synthetic. a quick brown fox jumps over the lazy dog while five wizards pack "
    "their boxes. we walked along the river every morning and watched the barges carry grain and "
    "timber down to the harbour."
)
LETTER = (
    "this letter is synthetic. thank you for the kind invitation, which reached me only yesterday. "
    "i shall be very glad to join you in the spring, provided that the roads are open and the "
    "weather allows such a long journey."
)
HAND_A, HAND_B = 4, 3
SCANS = (
    ("note.png", HAND_A, NOTE, Description("", "questioned")),
    ("specimen-a.png", HAND_A, SPECIMEN, Description("", "known", "A")),
    ("letter-a.png", HAND_A, LETTER, Description("", "known", "A")),
    ("specimen-b.png", HAND_B, SPECIMEN, Description("", "known", "B")),
)
PHOTOS: dict[str, Callable[[], puzzles.Gray]] = {
    "sudoku.jpg": lambda: puzzles.sudoku(by_hand=puzzles.ENTRIES),
    "kakuro.jpg": puzzles.kakuro,
    "sliding.jpg": puzzles.sliding,
    "maths.jpg": maths.sheet,
}


def build(folder: Path, pool: Pool, task: Task) -> Case:
    """A new case in the folder; an earlier demo there is left as it is."""
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"demo{f'-{number}' if number > 1 else ''}{CASE_SUFFIX}" for number in count(1))
    case = Case.create(
        next(p for p in names if not p.exists() and not p.with_suffix(".pdf").exists()), DETAILS
    )
    for sitting, (name, hand, text, about) in enumerate(SCANS):
        intake.add_picture(
            case, pool, name, encode(Hand(hand).write(text, sitting), dpi=(DPI, DPI)), about, task
        )
    sample_bench.furnish(case, pool, task)
    pages: list[StoredPage] = []
    for name, sheet in PHOTOS.items():
        photo = encode(puzzles.photographed(sheet()), "JPEG", quality=90)
        pages += intake.add_picture(
            case, pool, name, photo, Description("", "other", form="photo"), task
        ).pages
    comparers = installed().with_role("compare")
    comparisons = [result for name in comparers for result in kinds.run(case, pool, name, task)]
    for result in (*comparisons, *readings.read(case, pool, AUTO, task, [page.id for page in pages])):
        if result.status == "error":
            raise InkcaseError(result.statement)
    return case
