"""`inkcase case …` for running analyzers, correcting, ranking and rerunning."""

import re
from pathlib import Path
from typing import Annotated

import typer

from inkcase.cli.case.options import CasePath, FindingNumber, open_case
from inkcase.cli.options import Jobs, Json, Overwrite
from inkcase.cli.printing import Output, workers

app = typer.Typer()


@app.command()
def run(
    path: CasePath,
    analyzer: str,
    questioned: Annotated[
        bool, typer.Option("--questioned", help="Compare the questioned samples with each other.")
    ] = False,
    as_json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Run an analyzer. A comparer weighs each questioned sample against each known writer.

    A reader, or “auto”, reads every page. “hands” proposes which writing is by one hand.
    """
    from inkcase.cases.runs import comparisons, kinds
    from inkcase.cases.runs.kinds import title
    from inkcase.runner.discovery import AUTO, HANDS, installed

    choices = [*installed().analyzers, HANDS, AUTO]
    if analyzer not in (*choices, *installed().broken):
        raise typer.BadParameter(f"choose from: {', '.join(choices)}", param_hint="ANALYZER")
    case = open_case(path)
    with workers(as_json, jobs) as (pool, task, out):
        if questioned:
            results = comparisons.compare(case, pool, analyzer, task, among_questioned=True)
        else:
            results = kinds.run(case, pool, analyzer, task)
        for result in results:
            subject, finding = title(case, result.run.plan), case.finding(result.id)
            out.finding({"finding": result.id, "subject": subject}, subject, finding)
            if analyzer == HANDS and not as_json:
                for table in finding.tables:
                    out.table(table)


@app.command()
def separate(
    path: CasePath,
    changes: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AREA=HAND...]", help="Such as 3=A, to give area 3 to hand A first."),
    ] = None,
) -> None:
    """Make the groups from “case run CASE hands” into samples, so that each hand is compared alone."""
    from inkcase.cases.evidence.samples import Samples
    from inkcase.cases.handwriting import separation

    hands = {}
    for change in changes or ():
        if not (found := re.fullmatch(r"(\d{1,9})=(.*)", change)):
            raise typer.BadParameter(f"“{change}” is not an area's number and a hand, such as 3=A")
        hands[int(found[1])] = found[2]
    case = open_case(path, results=True)
    by_hand = separation.separate(case, separation.regrouped(separation.proposed_areas(case), hands))
    for hand, own in by_hand.items():
        print("\n  ".join((f"Hand {hand}:", *map(Samples.of(case).summary, own))))


@app.command()
def correct(
    path: CasePath,
    finding: FindingNumber,
    field: Annotated[str, typer.Argument(help="Its name in the reading.")],
    text: Annotated[str, typer.Argument(help="What the page really shows.")],
    as_json: Json = False,
) -> None:
    """Correct one field of a reading, and conclude again. The case keeps both values."""
    from inkcase.cases.runs import corrections

    case = open_case(path)
    with workers(as_json) as (pool, task, out):
        result = corrections.correct(case, pool, finding, field, text, task)
        out.finding({"finding": result.id}, f"Finding {result.id}", case.finding(result.id))


@app.command()
def rank(
    path: CasePath,
    csv: Annotated[Path | None, typer.Option(help="Also save it as a CSV file.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Rank the known writers for each questioned sample, from the current results."""
    from inkcase.cases.runs.ranking import export_rankings, ranking_table, rankings
    from inkcase.sdk import InkcaseError, Task, verbal

    case = open_case(path)
    if not (found := rankings(case, Task())):
        raise InkcaseError("There are no current comparisons. Run a comparer with “inkcase case run” first.")
    print(verbal.SEARCH_WARNING)
    for ranking in found:
        Output().table(ranking_table(case, ranking))
    if csv:
        export_rankings(case, found, case.destination(csv, overwrite))


@app.command()
def rerun(
    path: CasePath,
    findings: Annotated[
        list[int] | None, typer.Argument(metavar="[FINDING...]", help="Without any, every run is tried.")
    ] = None,
    as_json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Work stored results out again from the originals, and say whether they reproduce."""
    from inkcase.cases.runs.kinds import title
    from inkcase.cases.runs.reproduction import rerun

    case = open_case(path)
    with workers(as_json, jobs) as (pool, task, out):
        for run, outcome in rerun(case, pool, findings or case.results, task):
            subject, same = title(case, run.plan), outcome.verdict == "reproduces"
            keys = {"run": run.id, "subject": subject, "reproduces": same, "remarks": outcome.remarks}
            keys["verdict"] = outcome.verdict
            words = f"Run {run.id} ({subject}) {outcome}"
            out.answer(keys, words, "error" if outcome.verdict == "could not be rerun" else "ok", words)
            out.failed |= outcome.verdict == "does not reproduce"
