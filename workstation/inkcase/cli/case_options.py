"""What the `inkcase case …` commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from inkcase.cases.storage.case import Case

CasePath = Annotated[Path, typer.Argument(metavar="CASE", show_default=False)]
ItemName = Annotated[str, typer.Argument(metavar="ITEM", help="A label, such as Q1, or a file name.")]
FindingNumber = Annotated[int, typer.Argument(help="Its number in “inkcase case show”.")]


def open_case(path: Path) -> "Case":
    from inkcase.cases.storage.case import Case

    return Case.open(path)


def given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
