"""Printing, progress and the exit status."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from inkcase.runner.pool import Pool
    from inkcase.sdk import Finding, Table, Task


def complain(message: object) -> None:
    print(message, file=sys.stderr)


class Output:
    """Prints answers in either form, and remembers whether any input failed."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json, self.failed = as_json, False

    def answer(self, keys: dict[str, Any], words: str, status: str = "ok", message: str = "") -> None:
        self.failed |= status == "error"
        if self.as_json:
            line = {"status": status, **keys}
            if status != "ok":
                line["message"] = message
            print(json.dumps(line))
        elif status == "error":
            complain(words)
        else:
            print(words)

    def failure(self, cause: object) -> None:
        """Of a step that has no line of its own, such as saving a picture."""
        self.failed = True
        complain(cause)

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


def further_lines(finding: "Finding") -> list[str]:
    """What follows the statement: a result for each pair of hands, if there are several, and the remarks."""
    parts = (
        f"{'; '.join(part['questioned'])} against {'; '.join(part['known'])}: {part['statement']}"
        for part in finding.data.get("parts", ())
    )
    return [*parts, *finding.remarks]


def _words(subject: str, finding: "Finding") -> str:
    return "\n  ".join((f"{subject}: {finding.statement}", *further_lines(finding)))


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
