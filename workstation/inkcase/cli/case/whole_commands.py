"""`inkcase case …` for the case as a whole: creating, locking, showing and verifying it."""

from dataclasses import replace
from typing import Annotated

import typer

from inkcase.cli.case.options import (
    PASSPHRASE,
    CasePath,
    ask_secret,
    given,
    open_case,
    open_store,
)
from inkcase.cli.options import Json
from inkcase.cli.printing import Output, workers

app = typer.Typer()


@app.command()
def new(
    path: CasePath,
    title: Annotated[str, typer.Option(show_default=False)],
    examiner: Annotated[str, typer.Option(show_default=False)],
    number: str = "",
    client: str = "",
    laboratory: str = "",
    question: str = "",
    received: str = "",
) -> None:
    """Create a case file."""
    from inkcase.cases.storage.case import Case
    from inkcase.cases.storage.records import Details

    Case.create(path, Details(title, examiner, number, client, laboratory, question, received))
    print(f"Created {path}.")


@app.command("set")
def set_details(
    path: CasePath,
    title: str | None = None,
    examiner: str | None = None,
    number: str | None = None,
    client: str | None = None,
    laboratory: str | None = None,
    question: str | None = None,
    received: str | None = None,
    first_proposition: str | None = None,
    second_proposition: str | None = None,
    calibration: Annotated[
        str | None, typer.Option(help="One made by “inkcase calibrate”, or “shipped”.")
    ] = None,
) -> None:
    """Change the case's details, or choose its calibration."""
    case = open_case(path)
    changes = given(title=title, examiner=examiner, number=number, client=client, laboratory=laboratory)
    changes |= given(question=question, received=received)
    changes |= given(first_proposition=first_proposition, second_proposition=second_proposition)
    case.set_details(replace(case.details, **changes))
    if calibration:
        from inkcase.validation.calibrations import choose_calibration

        with workers() as (pool, task, _):
            choose_calibration(case, pool, calibration, task)


@app.command()
def lock(path: CasePath) -> None:
    """Encrypt the case, or change its passphrase.

    The passphrase is asked for, or is INKCASE_PASSPHRASE. For a case that is locked already, that is the old
    one, and the new one is asked for or is INKCASE_NEW_PASSPHRASE.
    """
    import os

    from inkcase.cases.storage import locking
    from inkcase.sdk import InkcaseError

    store = open_store(path)
    variable = "INKCASE_NEW_PASSPHRASE" if store.locked else PASSPHRASE
    if not (passphrase := os.environ.get(variable) or ask_secret("New passphrase", twice=True)):
        state = f"{path.name} is locked already. " if store.locked else ""
        raise InkcaseError(f"{state}Give the new passphrase in {variable}, or run this in a terminal.")
    locking.lock(store, passphrase)
    print(f"{path.name} is locked. {locking.CANNOT_RECOVER}")


@app.command()
def show(path: CasePath, as_json: Json = False) -> None:
    """List the case's items, samples and runs."""
    from inkcase.cli.case import summary
    from inkcase.sdk import InkcaseError

    out = Output(as_json)
    try:
        case = open_case(path, results=True)
    except InkcaseError as error:
        out.error({}, error)
        raise typer.Exit(1) from None
    if as_json:
        out.answer(summary.as_json(case), "")
        return
    print(summary.heading(case))
    for table in summary.tables(case):
        out.table(table)


@app.command()
def verify(path: CasePath) -> None:
    """Rehash everything in the case, and name what has changed."""
    from inkcase.cases.storage.verify import verify

    store = open_store(path)
    with workers() as (_, task, out):
        problems = verify(store, task)
        print("\n".join(problems) or f"{path.name} is verified: everything in it agrees with its log.")
        out.failed = bool(problems)
