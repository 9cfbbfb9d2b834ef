"""`inkcase case …` for arranging, issuing and retrieving reports."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from inkcase.cli.case.options import CasePath, given, open_case
from inkcase.cli.options import Json, Overwrite
from inkcase.cli.printing import Output, complain, workers

if TYPE_CHECKING:
    from inkcase.cases.signoff.report_parts import Design

app = typer.Typer()
Paper = Annotated[Literal["A4", "Letter"] | None, typer.Option(case_sensitive=False, show_default="A4")]
Logo = Annotated[str | None, typer.Option(metavar="FILE", help="The laboratory's logo, or “none”.")]
First = Annotated[list[str] | None, typer.Option(metavar="PARTS", help="Put these first, in this order.")]
LeaveOut = Annotated[list[str] | None, typer.Option(metavar="PARTS", help="The report still lists them.")]
Include = Annotated[list[str] | None, typer.Option(metavar="PARTS", help="Take these back in.")]


def _names(option: list[str] | None) -> list[str]:
    return [name.strip() for value in option or () for name in value.split(",") if name.strip()]


def _styled(design: "Design", paper: str | None, logo: str | None) -> "Design":
    from inkcase.cases.signoff.report_parts import logo_from

    if logo is not None:
        design = replace(design, logo=b"" if logo.lower() == "none" else logo_from(Path(logo)))
    return replace(design, **given(paper=paper))


@app.command()
def contents(
    path: CasePath,
    first: First = None,
    leave_out: LeaveOut = None,
    include: Include = None,
    paper: Paper = None,
    logo: Logo = None,
    as_json: Json = False,
) -> None:
    """List, choose and order what the report shows. PARTS are names from that list, joined by commas."""
    from inkcase.cases.signoff.report_parts import parts, rearranged, save_design, saved_design
    from inkcase.sdk import Table

    case, out = open_case(path, results=True), Output(as_json)
    design = rearranged(case, saved_design(case), *map(_names, (first, leave_out, include)))
    save_design(case, design := _styled(design, paper, logo))
    listed = parts(case, design)
    if as_json:
        for part in listed:
            out.answer(
                {"part": part.name, "title": part.title, "result": part.headline, "shown": part.shown}, ""
            )
        return
    rows = tuple((part.name, part.title, part.headline, "" if part.shown else "left out") for part in listed)
    about = f"The report, on {design.paper}, {'with' if design.logo else 'without'} a logo"
    out.table(Table(about, ("part", "subject", "result", ""), rows))


@app.command()
def report(
    path: CasePath,
    output: Annotated[Path, typer.Option("-o", "--output", show_default=False)],
    preview: Annotated[bool, typer.Option("--preview", help="Write a draft, and change nothing.")] = False,
    amends: Annotated[
        str | None, typer.Option(metavar="REPORT", help="The one it replaces, such as R1.")
    ] = None,
    reason: Annotated[str, typer.Option(help="Why it is amended.", show_default=False)] = "",
    paper: Paper = None,
    logo: Logo = None,
    overwrite: Overwrite = False,
) -> None:
    """Issue the PDF report. A copy is kept in the case."""
    from inkcase.cases.signoff.issued import amendment
    from inkcase.cases.signoff.report_parts import saved_design
    from inkcase.report.issuing import draft, issue

    if (amends is None) == bool(reason.strip()):
        raise typer.BadParameter("--amends and --reason go together")
    case = open_case(path)
    destination = case.destination(output, overwrite, [Path(logo)] if logo else [])
    destination.check()
    design = _styled(saved_design(case), paper, logo)
    amending = None if amends is None else amendment(case, amends, reason)
    with workers() as (pool, task, _):
        if preview or case.store.read_only:
            destination.write(draft(case, pool, task, design, amending))
            print(f"A draft is in {output}.")
            if not preview:
                complain(f"No report was issued, because {path.name} is read-only and cannot keep its copy.")
        else:
            print(f"Report {issue(case, pool, destination, task, design, amending)} is in {output}.")


@app.command()
def reports(
    path: CasePath,
    name: Annotated[str | None, typer.Argument(metavar="[REPORT]", help="Such as R1.")] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Save it here, as it was issued.")
    ] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """List the issued reports, or take a copy of one."""
    from inkcase.cases.signoff import issued
    from inkcase.sdk import Task
    from inkcase_db import tables

    if output and name is None:
        raise typer.BadParameter("name the report to save, such as R1", param_hint="REPORT")
    case, out = open_case(path), Output(as_json)
    case.verifier.require([tables.reports], Task(), "Nothing was done")
    found = issued.reports(case) if name is None else [issued.called(case, name)]
    if output:
        case.destination(output, overwrite).write(issued.pdf_of(case, found[0]))
    if as_json:
        for each in found:
            out.answer(asdict(each), "")
    elif found:
        out.table(issued.reports_table(found))
    else:
        print("No report has been issued.")
