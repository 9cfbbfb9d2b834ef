"""`inkcase case …`"""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from inkcase.cli.case_options import CasePath, FindingNumber, ItemName, given, open_case
from inkcase.cli.output import Jobs, Json, Output, Password, complain, workers

app = typer.Typer()
Role = Literal["questioned", "known", "other"]
Form = Literal["original", "copy", "fax", "photo"]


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
        from inkcase.validation.population import choose_calibration

        with workers() as (pool, task, _):
            choose_calibration(case, pool, calibration, task)


@app.command()
def add(
    path: CasePath,
    files: list[Path],
    role: Annotated[Role | None, typer.Option(show_default="known with --writer, else other")] = None,
    writer: Annotated[str, typer.Option(help="Who wrote a known item.", show_default=False)] = "",
    form: Form | None = None,
    password: Password = None,
) -> None:
    """Import scans. Each goes in whole or not at all."""
    import sys

    from inkcase.cases.evidence.intake import add_files
    from inkcase.cases.storage.records import Description
    from inkcase.files import expand
    from inkcase.imaging.decode.limits import NeedsPassword

    role = role or ("known" if writer else "other")
    if (role == "known") != bool(writer.strip()):
        raise typer.BadParameter("known items need a writer, and only they have one", param_hint="--writer")
    case, about, paths = open_case(path), Description("", role, writer, **given(form=form)), expand(files)
    failed = False
    while paths:
        locked = []
        with workers() as (pool, task, _):
            for outcome in add_files(case, pool, paths, about, task, password):
                if isinstance(outcome.error, NeedsPassword) and sys.stdin.isatty():
                    locked.append(outcome.path)
                elif outcome.error:
                    failed = True
                    complain(outcome.error)
                else:
                    print(outcome.words(case))
        paths = locked
        if locked:
            password = typer.prompt(f"Password for {locked[0].name}", hide_input=True, err=True)
    raise typer.Exit(int(failed))


@app.command()
def item(
    path: CasePath,
    name: ItemName,
    label: str | None = None,
    role: Role | None = None,
    writer: str | None = None,
    form: Form | None = None,
    description: str | None = None,
    signature: Annotated[bool | None, typer.Option(help="Signatures are not compared.")] = None,
    withdrawn: Annotated[
        bool | None, typer.Option("--withdraw/--restore", help="Nothing is deleted.")
    ] = None,
) -> None:
    """Describe an item, change its role, or withdraw it."""
    case = open_case(path)
    item_id = case.item_called(name).id
    changes = given(label=label, role=role or (writer and "known"), writer=writer, form=form)
    changes |= given(description=description, signature=signature, withdrawn=withdrawn)
    case.describe(item_id, replace(case.about(item_id), **changes))
    print(f"{case.items[item_id].name} is {case.about(item_id).label}.")


@app.command()
def region(
    path: CasePath,
    name: ItemName,
    box: Annotated[tuple[int, int, int, int] | None, typer.Argument(metavar="X Y WIDTH HEIGHT")] = None,
    page: Annotated[int, typer.Option(min=1)] = 1,
    exclude: Annotated[bool, typer.Option("--exclude", help="Leave it out of analyses.")] = False,
    word: Annotated[str, typer.Option(help="It holds one instance of this word.", show_default=False)] = "",
    clear: Annotated[bool, typer.Option("--clear", help="First withdraw the page's regions.")] = False,
) -> None:
    """Mark a region, in upright page pixels. An item's regions stand for it."""
    from inkcase.cases.storage.records import Selection
    from inkcase.sdk import Region

    case = open_case(path)
    pages = case.item_called(name).pages
    if page > len(pages) or not (box or clear):
        raise typer.BadParameter(f"give a box or --clear, on one of the item's {len(pages)} page(s)")
    for key in case.selections(pages[page - 1].id) if clear else ():
        case.deselect(key)
    if box:
        case.select(Selection(pages[page - 1].id, Region(*box), exclude, word.lower()))


@app.command()
def run(path: CasePath, analyzer: str, as_json: Json = False, jobs: Jobs = None) -> None:
    """Run an analyzer. A comparer weighs each questioned item against each known writer.

    A reader, or “auto”, reads every page.
    """
    from inkcase.cases.runs import analysis
    from inkcase.cases.runs.planning import title
    from inkcase.runner.discovery import AUTO, installed

    if analyzer not in (*installed().analyzers, *installed().broken, AUTO):
        raise typer.BadParameter(f"choose from: {', '.join(installed().analyzers)}", param_hint="ANALYZER")
    case = open_case(path)
    with workers(as_json, jobs) as (pool, task, out):
        for result in analysis.run(case, pool, analyzer, task):
            subject = title(case, result.run.plan)
            out.finding({"finding": result.id, "subject": subject}, subject, case.finding(result.id))


@app.command()
def correct(
    path: CasePath,
    finding: FindingNumber,
    field: Annotated[str, typer.Argument(help="Its name in the reading.")],
    text: Annotated[str, typer.Argument(help="What the page really shows.")],
    as_json: Json = False,
) -> None:
    """Correct one field of a reading, and conclude again. The case keeps both values."""
    from inkcase.cases.runs import readings

    case = open_case(path)
    with workers(as_json) as (pool, task, out):
        result = readings.correct(case, pool, finding, field, text, task)
        out.finding({"finding": result.id}, f"Finding {result.id}", case.finding(result.id))


@app.command()
def rank(
    path: CasePath, csv: Annotated[Path | None, typer.Option(help="Also save it as a CSV file.")] = None
) -> None:
    """Rank the known writers for each questioned item, from the current results."""
    from inkcase.cases.runs.ranking import export_rankings, ranking_table, rankings
    from inkcase.sdk import InkcaseError, verbal

    case = open_case(path)
    if not (found := rankings(case)):
        raise InkcaseError("There are no current comparisons. Run a comparer with “inkcase case run” first.")
    print(verbal.SEARCH_WARNING)
    for ranking in found:
        Output().table(ranking_table(case, ranking))
    if csv:
        export_rankings(case, csv)


@app.command()
def show(path: CasePath, as_json: Json = False) -> None:
    """List the case's items and runs."""
    from inkcase.cases.runs.planning import Planner, finding_title, title
    from inkcase.cases.signoff import issued, opinions, reviews
    from inkcase.sdk import InkcaseError, Table
    from inkcase.sdk.serialization import to_json_value

    out = Output(as_json)
    try:
        case = open_case(path)
    except InkcaseError as error:
        out.error({}, error)
        raise typer.Exit(1) from None
    planner = Planner(case)
    items = [
        {"name": each.name, "sha256": each.sha256, "pages": len(each.pages), "scale": case.scales(each)}
        | vars(case.about(each.id))
        for each in case.items.values()
    ]
    runs: dict[int, dict[str, Any]] = {}
    for result in case.results.values():
        if result.run.id not in runs:
            run, facts = (
                result.run,
                {"stale": planner.is_stale(result), "standing": planner.standing(result) or "current"},
            )
            runs[run.id] = {
                "analyzer": run.plan.analyzer,
                "subject": title(case, run.plan),
                **facts,
                "findings": [],
            }
            runs[run.id] |= to_json_value(run) if as_json else {}
        said = {"id": result.id, "status": result.status, "statement": result.statement}
        runs[result.run.id]["findings"].append(
            said | result.data | {"opinion": opinions.opinion_on(case, result)}
        )
    details, whole = case.details, opinions.opinion_at(case, None)
    review = reviews.state(reviews.reviews(case))
    more = {
        "opinion": whole.text if whole else "",
        "review": review,
        "reports": to_json_value(issued.reports(case)),
    }
    out.answer(
        {**asdict(details), "items": items, "runs": list(runs.values()), **more},
        f"{details.title} (examiner: {details.examiner}; {review})"
        + (f"\nOpinion: {whole.text}" if whole else ""),
    )
    if not as_json:
        columns = ("label", "role", "writer", "pages", "scale", "name", "sha256")
        rows = tuple(
            (*(str(each[key]) for key in columns), "withdrawn" if each["withdrawn"] else "") for each in items
        )
        out.table(Table("Items", (*columns, ""), rows))
        results = tuple(
            (str(r.id), finding_title(case, r), r.headline, planner.standing(r))
            for r in case.results.values()
        )
        out.table(Table("Findings", ("finding", "subject", "result", ""), results))


@app.command()
def verify(path: CasePath) -> None:
    """Rehash everything in the case, and name what has changed."""
    from inkcase.cases.storage.store import Store
    from inkcase.cases.storage.verify import verify

    with workers() as (_, task, out):
        problems = verify(Store.open(path), task)
        print("\n".join(problems) or f"{path.name} is verified: everything in it agrees with its log.")
        out.failed = bool(problems)
