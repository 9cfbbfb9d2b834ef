"""Gathers the commands, and turns expected failures into one line and an exit status."""

import io
import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from inkcase import __version__, logs
from inkcase.cli import file_commands, handwriting_commands, reader_commands, validation_commands
from inkcase.cli.case import casework_commands, item_commands, report_commands, run_commands, whole_commands
from inkcase.cli.printing import complain, workers

app = typer.Typer(
    help=(
        "A workstation for forensic document examiners. “inkcase” alone, or “inkcase CASE”, opens the window."
    ),
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"Inkcase {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument()] = Path("inkcase-demo"),
    window: Annotated[bool, typer.Option(help="Open the case afterwards.")] = True,
) -> None:
    """Build a sample case and its PDF report, then open it."""
    from inkcase.demo.sample_case import build
    from inkcase.gui.shell.launch import has_display, launch
    from inkcase.report.issuing import issue

    with workers() as (pool, task, _):
        case = build(folder, pool, task)
        report = case.store.path.with_suffix(".pdf")
        issue(case, pool, case.destination(report, overwrite=False), task)
    print(f"Case:   {case.store.path}\nReport: {report}", flush=True)
    if window and has_display():
        raise typer.Exit(launch(case.store.path))
    if window:
        print("There is no display, so the window was not opened.")


app.add_typer(file_commands.app)
app.add_typer(handwriting_commands.app)
app.add_typer(reader_commands.app)
app.add_typer(validation_commands.app)
whole_commands.app.add_typer(item_commands.app)
whole_commands.app.add_typer(run_commands.app)
whole_commands.app.add_typer(casework_commands.app)
whole_commands.app.add_typer(report_commands.app)
app.add_typer(
    whole_commands.app, name="case", help="Create, fill, analyse, review, verify and report a case."
)


def run() -> None:
    logs.configure()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a redirected stream in its old code page.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        app()
    except Exception as error:
        from inkcase.sdk import InkcaseError

        if not isinstance(error, InkcaseError | OSError):
            raise
        logging.getLogger(__name__).debug("The command was refused", exc_info=True)
        complain(error)
        sys.exit(1)
