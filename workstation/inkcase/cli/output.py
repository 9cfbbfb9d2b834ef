"""What the commands share: options, printing, progress and the exit status."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from inkcase.runner.pool import Pool
    from inkcase.sdk import Analyzer, Finding, Table, Task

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


def complain(message: object) -> None:
    print(message, file=sys.stderr)


class Output:
    """Prints answers in either form, and remembers whether any input failed."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json, self.failed = as_json, False

    def answer(self, keys: dict[str, Any], words: str, status: str = "ok", message: str = "") -> None:
        self.failed |= status == "error"
        if self.as_json:
            print(json.dumps({"status": status, **keys, **({"message": message} if status != "ok" else {})}))
        elif status == "error":
            complain(words)
        else:
            print(words)

    def error(self, keys: dict[str, Any], cause: object) -> None:
        self.answer(keys, str(cause), "error", str(cause))

    def finding(self, keys: dict[str, Any], subject: str, finding: "Finding") -> None:
        self.answer(keys | finding_keys(finding), _words(subject, finding), finding.status, finding.statement)

    def table(self, table: "Table") -> None:
        print(_lines(table))

    def in_full(self, subject: str, finding: "Finding") -> str:
        words = "\n".join([_words(subject, finding), *map(_lines, finding.tables)])
        return f"{words}\n" if finding.tables else words


def finding_keys(finding: "Finding") -> dict[str, Any]:
    return {**finding.data, "statement": finding.statement, "remarks": finding.remarks}


def _words(subject: str, finding: "Finding") -> str:
    return "\n  ".join((f"{subject}: {finding.statement}", *finding.remarks))


def _lines(table: "Table") -> str:
    rows = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n  ".join(
        [f"\n{table.title}", *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)]
    )


@contextmanager
def workers(as_json: bool = False, jobs: int | None = None) -> Iterator[tuple["Pool", "Task", Output]]:
    """Workers and a progress bar. Leaves with status 1 if an input failed."""
    from inkcase.runner.pool import Pool
    from inkcase.sdk import Task

    out = Output(as_json)
    with Pool(jobs) as pool:
        if as_json or not sys.stderr.isatty():
            yield pool, Task(), out
        else:
            from rich.console import Console
            from rich.progress import Progress

            console = Console(stderr=True)
            with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as progress:
                bar = progress.add_task("Starting", total=None)

                def show(text: str, done: int, total: int) -> None:
                    progress.update(bar, description=text, completed=done, total=total or None)

                yield pool, Task(show), out
    if out.failed:
        raise typer.Exit(1)


def comparer(word: str) -> "Analyzer":
    from inkcase.runner.discovery import installed

    if (name := installed().comparer(word.lower())) is None:
        words = ", ".join(each.word for each in installed().with_role("compare").values() if each.word)
        raise typer.BadParameter(f"there is a model only for: {words}", param_hint="--word")
    return installed().get(name)


def readers(kind: str, grids: bool = False) -> dict[str, "Analyzer"]:
    from inkcase.runner.discovery import AUTO, installed

    if kind not in (choices := [*installed().with_role("read"), AUTO]) and kind not in installed().broken:
        raise typer.BadParameter(f"choose from: {', '.join(choices)}", param_hint="KIND")
    return installed().grid_readers(kind) if grids else installed().readers(kind)


def grid_settings(kind: str, corners: str | None, size: str | None) -> dict[str, Any]:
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
