"""What the `inkcase case …` commands share."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from inkcase.cases.storage.case import Case
    from inkcase.cases.storage.store import Store

CasePath = Annotated[Path, typer.Argument(metavar="CASE", show_default=False)]
ItemName = Annotated[str, typer.Argument(metavar="ITEM", help="A label, such as Q1, or a file name.")]
FindingNumber = Annotated[int, typer.Argument(help="Its number in “inkcase case show”.")]
PASSPHRASE = "INKCASE_PASSPHRASE"  # never an option, which other users could read in the list of processes


def ask_secret(question: str, twice: bool = False) -> str | None:
    """None if there is no terminal to ask on."""
    if not sys.stdin.isatty():
        return None
    return typer.prompt(question, hide_input=True, confirmation_prompt=twice, err=True)


def open_store(path: Path) -> "Store":
    from inkcase.cases.storage.keys import NeedsPassphrase
    from inkcase.cases.storage.store import Store

    try:
        return Store.open(path, os.environ.get(PASSPHRASE))
    except NeedsPassphrase as error:
        if typed := ask_secret(f"Passphrase for {path.name}"):
            return Store.open(path, typed)
        raise NeedsPassphrase(f"{error} Give it in {PASSPHRASE}, or run this in a terminal.") from None


def open_case(path: Path, results: bool = False) -> "Case":
    """Refuses a case whose entries are not as its log says. With `results`, its findings are checked too."""
    from inkcase.cases.storage.case import Case
    from inkcase.cases.storage.verify import ENTERED, RESULTS
    from inkcase.sdk import Task

    case = Case(open_store(path))
    case.verifier.require(RESULTS if results else ENTERED, Task(), "Nothing was done")
    return case


def given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
