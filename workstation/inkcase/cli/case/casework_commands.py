"""`inkcase case …` for custody, opinions, review, history, search and export."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from inkcase.cli.case.options import CasePath, open_case
from inkcase.cli.options import Json, Overwrite
from inkcase.cli.printing import Output, workers

app = typer.Typer()


@app.command()
def custody(
    path: CasePath,
    items: Annotated[
        list[str] | None, typer.Argument(metavar="[ITEM...]", help="Labels or file names.")
    ] = None,
    giver: Annotated[str, typer.Option("--from", help="Who handed them over.", show_default=False)] = "",
    receiver: Annotated[str, typer.Option("--to", help="Who took them.", show_default=False)] = "",
    when: Annotated[str, typer.Option(help="Such as 2027-01-31 14:30.", show_default="now")] = "",
    note: Annotated[str, typer.Option(show_default=False)] = "",
    strike: Annotated[
        int | None, typer.Option(help="Strike out this entry, with --note as the reason.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Record that items changed hands, and list their custody."""
    from inkcase.cases.evidence.custody import Custody, custody_table, hand_over, handovers, strike_out
    from inkcase.cases.evidence.samples import Samples

    handed = bool(giver or receiver or when or (note and strike is None))
    if handed and not (items and giver and receiver and strike is None):
        raise typer.BadParameter("a handover needs items, --from and --to, and no --strike")
    case, out = open_case(path), Output(as_json)
    item_ids = [Samples.of(case).called(name).item_id for name in items or ()]
    if handed:
        hand_over(case, item_ids, Custody(0, giver, receiver, when, note))
    elif strike is not None:
        strike_out(case, strike, note)
    listed = [each for each in handovers(case) if not item_ids or each.custody.item_id in item_ids]
    if as_json:
        for each in listed:
            label = case.about(each.custody.item_id).label
            out.answer(
                {"entry": each.number, "item": label, **asdict(each.custody), "remark": each.remark}, ""
            )
    elif listed:
        out.table(custody_table(case, listed))
    else:
        print("There are no custody entries.")


@app.command()
def opinion(
    path: CasePath,
    text: Annotated[str | None, typer.Argument(help="- is standard input. Without it, it is shown.")] = None,
    finding: Annotated[int | None, typer.Option(help="It is on this finding, not the whole case.")] = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="The log keeps what it was.")] = False,
) -> None:
    """Give the examiner's opinion, which is kept apart from the machine's results."""
    from inkcase.cases.signoff import opinions
    from inkcase.files.inputs import read_text

    text = read_text(Path("-")) if text == "-" else text
    if text is not None and (withdraw or not text.strip()):
        raise typer.BadParameter("give either some text or --withdraw")
    case = open_case(path, results=finding is not None)
    result = None if finding is None else case.result(finding)
    if text or withdraw:
        opinions.give(case, text or "", result, opinions.opinion_at(case, result))
    print(opinions.opinion_on(case, result) or "There is no opinion.")


@app.command()
def review(
    path: CasePath,
    reviewer: Annotated[str, typer.Option(help="Someone who has not worked on it.", show_default=False)] = "",
    agrees: Annotated[bool | None, typer.Option("--agree/--disagree", show_default=False)] = None,
    comments: Annotated[str, typer.Option(show_default=False)] = "",
    as_json: Json = False,
) -> None:
    """Record a second examiner's review of the case as it stands, and list the reviews."""
    from inkcase.cases.signoff import reviews

    if (reviewer or comments or agrees is not None) and not (reviewer and agrees is not None):
        raise typer.BadParameter("a review needs --reviewer, and --agree or --disagree")
    case, out = open_case(path, results=True), Output(as_json)
    if reviewer:
        verdict: reviews.Verdict = "agrees" if agrees else "disagrees"
        reviews.record(
            case, replace(reviews.blank(case), reviewer=reviewer, verdict=verdict, comments=comments)
        )
    for each in (found := reviews.reviews(case)):
        keys = {
            **asdict(each.review),
            "time": each.time,
            "current": not each.changes,
            "changes": each.changes,
        }
        out.answer(keys, "\n  ".join(filter(None, (str(each), each.review.comments, *each.changes))))
    if not found and not as_json:
        print("The case has not been reviewed.")


@app.command()
def history(
    path: CasePath,
    log: Annotated[bool, typer.Option("--log", help="List the log instead.")] = False,
    as_json: Json = False,
) -> None:
    """List every finding of every run, and say which are stale or have been replaced."""
    from inkcase.cases.runs import history

    case, out = open_case(path, results=True), Output(as_json)
    if not as_json:
        out.table(history.log_table(history.log(case)) if log else history.runs_table(case))
        return
    for keys in (dict(entry._mapping) for entry in history.log(case)) if log else history.facts(case):
        out.answer(keys, "")


@app.command()
def search(path: CasePath, words: list[str], as_json: Json = False) -> None:
    """Find the items, notes, custody entries, findings and opinions that hold all these words."""
    from inkcase.cases.search import excerpt, search

    case, out, query = open_case(path, results=True), Output(as_json), " ".join(words)
    for hit in (hits := search(case, query)):
        keys = {"source": hit.source, "where": hit.where, "text": hit.text, "finding": hit.result_id}
        keys["item"] = case.about(hit.item_id).label if hit.item_id else None
        keys["page"] = case.pages[hit.page_id].number if hit.page_id else None
        out.answer(keys, f"{hit.where} ({hit.source}): {excerpt(hit, query)}")
    if not hits and not as_json:
        print("Nothing was found.")


@app.command()
def export(
    path: CasePath,
    originals: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="The files byte for byte, with a manifest.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(help="Every result, as a CSV file.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Take the originals or the results out of the case."""
    from inkcase.cases.signoff.export import export_originals, export_results, how_to_check

    if not (originals or csv):
        raise typer.BadParameter("give --originals, --csv or both")
    case = open_case(path)
    with workers() as (_, task, _):
        if originals:
            print(how_to_check(export_originals(case, originals, task, overwrite)))
        if csv:
            count = export_results(case, case.destination(csv, overwrite), task)
            print(f"Findings exported to {csv}: {count}.")
