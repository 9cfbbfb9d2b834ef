"""Options that several commands share, and what they name."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkcase.cli.printing import complain

if TYPE_CHECKING:
    from inkcase.sdk import Analyzer, Settings

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=64, help="Worker processes.", show_default="one a core, up to 4")
]
Word = Annotated[str, typer.Option(help="Each sample is one instance of this word.", show_default=False)]
Password = Annotated[str | None, typer.Option(envvar="INKCASE_PASSWORD", help="For locked PDF files.")]
CalibrationName = Annotated[
    str | None, typer.Option("--calibration", help="A calibration made by “inkcase calibrate”.")
]
Corners = Annotated[
    str | None, typer.Option(metavar="X,Y,X,Y,X,Y,X,Y", help="A missed grid's, clockwise from top left.")
]
Size = Annotated[str | None, typer.Option(metavar="ROWSxCOLUMNS", help="That grid's size.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace a file that is there, unless it is an input or a case.")
]


def scans_in(given: Sequence[Path]) -> list[Path]:
    """The files that these files and folders stand for. Subfolders are named as left out."""
    from inkcase.files.inputs import expand, skipped_folders

    for note in skipped_folders(given):
        complain(note)
    return expand(given)


def comparer_name(word: str) -> str:
    from inkcase.runner.discovery import installed

    if (name := installed().comparer(word.lower())) is None:
        words = ", ".join(each.word for each in installed().with_role("compare").values() if each.word)
        raise typer.BadParameter(f"there is a model only for: {words}", param_hint="--word")
    return name


def comparer(word: str) -> "Analyzer":
    from inkcase.runner.discovery import installed

    return installed().get(comparer_name(word))


def readers(kind: str, grids: bool = False) -> dict[str, "Analyzer"]:
    from inkcase.runner.discovery import AUTO, installed

    if kind not in (choices := [*installed().with_role("read"), AUTO]) and kind not in installed().broken:
        raise typer.BadParameter(f"choose from: {', '.join(choices)}", param_hint="KIND")
    return installed().grid_readers(kind) if grids else installed().readers(kind)


def grid_settings(kind: str, corners: str | None, size: str | None) -> "Settings":
    from inkcase.runner.discovery import reading_settings

    if corners is None and size is None:
        return reading_settings(kind)
    numbers = [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", corners or "")]
    lines = [int(number) for number in re.findall(r"\d+", size or "")]
    if len(numbers) != 8 or len(lines) != 2 or len(readers(kind, grids=True)) > 1:
        raise typer.BadParameter(
            "name one reader, and give both --corners (8 numbers) and --size (such as 9x9)"
        )
    return {"corners": [numbers[start : start + 2] for start in range(0, 8, 2)], "size": lines}
