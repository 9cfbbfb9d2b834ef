"""`inkcase case …` for importing items, and saying whose writing is where."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from inkcase.cli.case.options import CasePath, ItemName, ask_secret, given, open_case
from inkcase.cli.options import Password, scans_in
from inkcase.cli.printing import complain, workers

if TYPE_CHECKING:
    from inkcase.cases.storage.case import Case
    from inkcase.sdk import Region

app = typer.Typer()
Role = Literal["questioned", "known", "other"]
Form = Literal["original", "copy", "fax", "photo"]
Signature = Annotated[bool | None, typer.Option(help="Signatures are not compared.")]
PageNumber = Annotated[int | None, typer.Option("--page", min=1, show_default="its first")]
HOW_TO_ADD_LOCKED = "Lock the case with “inkcase case lock”, or give --store-unlocked."


def _page_id(case: "Case", name: str, number: int | None) -> int:
    """A page of an item by its number; without one, the first page of the item or sample."""
    from inkcase.cases.evidence.page_numbers import page_words
    from inkcase.cases.evidence.samples import Samples

    sample = Samples.of(case).called(name)
    page_ids = sample.page_ids if sample.is_excerpt else [p.id for p in case.items[sample.item_id].pages]
    by_number = {case.pages[each].number: each for each in page_ids}
    if (number := number or min(by_number, default=1)) not in by_number:
        held = page_words(list(by_number)) if by_number else "no pages"
        raise typer.BadParameter(f"{sample.about.label} has {held}", param_hint="--page")
    return by_number[number]


def _set_apart(
    case: "Case", page_ids: tuple[int, ...], region: "Region | None", changes: dict[str, Any]
) -> None:
    from inkcase.cases.evidence.samples import Samples, set_apart, starting_description

    before = Samples.of(case)
    holders = {holder.key: holder for holder in (before.owner(each, region) for each in page_ids)}
    if len({each.about.role_words for each in holders.values()}) > 1 and "role" not in changes:
        labels = " and ".join(each.about.label for each in holders.values())
        raise typer.BadParameter(
            f"those pages belong to {labels}, so give their --role", param_hint="--pages"
        )
    key = set_apart(case, page_ids, region, replace(starting_description(case, page_ids, region), **changes))
    after = Samples.of(case)
    print(f"{after.summary(after.by_key[key])}.")
    for other in holders.values():
        if other.key != key and other.is_excerpt:
            print(f"  Taken from {other.about.label} ({other.about.role_words}).")


@app.command()
def add(
    path: CasePath,
    files: list[Path],
    role: Annotated[Role | None, typer.Option(show_default="known with --writer, else other")] = None,
    writer: Annotated[str, typer.Option(help="Who wrote a known item.", show_default=False)] = "",
    form: Form | None = None,
    password: Password = None,
    store_unlocked: Annotated[
        bool,
        typer.Option(
            "--store-unlocked", help="Put a locked PDF into an open case, where anyone can read it."
        ),
    ] = False,
) -> None:
    """Import scans. Each goes in whole or not at all."""
    import sys

    from inkcase.cases.evidence.intake import NeedsLockedCase, add_files
    from inkcase.cases.storage.records import Description
    from inkcase.imaging.decode.limits import NeedsPassword

    role = role or ("known" if writer else "other")
    if (role == "known") != bool(writer.strip()):
        raise typer.BadParameter("known items need a writer, and only they have one", param_hint="--writer")
    case, about, paths = open_case(path), Description("", role, writer, **given(form=form)), scans_in(files)
    failed = False
    while paths:
        locked = []
        with workers() as (pool, task, _):
            for outcome in add_files(case, pool, paths, about, task, password, store_unlocked):
                if isinstance(outcome.error, NeedsPassword) and sys.stdin.isatty():
                    locked.append(outcome.path)
                elif isinstance(outcome.error, NeedsLockedCase):
                    failed = True
                    complain(f"{outcome.error} {HOW_TO_ADD_LOCKED}")
                elif outcome.error:
                    failed = True
                    complain(outcome.error)
                else:
                    print("\n  ".join((outcome.words(case), *outcome.notes)))
        paths = locked
        if locked:
            password = ask_secret(f"Password for {locked[0].name}")
    raise typer.Exit(int(failed))


@app.command()
def item(
    path: CasePath,
    name: ItemName,
    pages: Annotated[
        str | None,
        typer.Option("--pages", "--page", help="Make these pages, such as 1-2,5, a sample of their own."),
    ] = None,
    label: str | None = None,
    role: Role | None = None,
    writer: str | None = None,
    form: Form | None = None,
    description: str | None = None,
    signature: Signature = None,
    withdrawn: Annotated[
        bool | None, typer.Option("--withdraw/--restore", help="Nothing is deleted.")
    ] = None,
    rejoin: Annotated[bool, typer.Option("--rejoin", help="Give a sample back to its item.")] = False,
) -> None:
    """Describe an item or some of its pages, change its role, or withdraw it."""
    from inkcase.cases.evidence import samples
    from inkcase.cases.evidence.page_numbers import typed_pages
    from inkcase.sdk import InkcaseError

    changes = given(label=label, role=role or ("known" if writer else None), writer=writer, form=form)
    changes |= given(description=description, signature=signature, withdrawn=withdrawn)
    if rejoin and (changes or pages is not None):
        raise typer.BadParameter("it goes with no other option", param_hint="--rejoin")
    if pages is not None and not changes:
        raise typer.BadParameter("say what they are, with --role or --writer", param_hint="--pages")
    case = open_case(path)
    sample = samples.Samples.of(case).called(name)
    whole = case.items[sample.item_id]
    if rejoin:
        samples.rejoin(case, sample)
        print(f"{sample.about.label} has rejoined {case.about(whole.id).label}.")
    elif pages is not None:
        page_ids = typed_pages(whole, pages)
        if sample.is_excerpt and not set(page_ids) <= set(sample.page_ids):
            where = samples.Samples.of(case).summary(sample)
            raise typer.BadParameter(f"{where}. For other pages, name the item", param_hint="--pages")
        _set_apart(case, page_ids, None, changes)
    else:
        if withdrawn is False and sample.is_excerpt and case.about(whole.id).withdrawn:
            raise InkcaseError(f"Its item, {case.about(whole.id).label}, is withdrawn. Restore that first.")
        case.describe(sample.key, replace(case.about(sample.key), **changes))
        now = samples.Samples.of(case)
        if sample.is_excerpt:
            print(f"{now.summary(now.by_key[sample.key])}.")
        else:
            print(f"{whole.name} is {case.about(sample.key).label}.")


@app.command()
def region(
    path: CasePath,
    name: ItemName,
    box: Annotated[tuple[int, int, int, int] | None, typer.Argument(metavar="X Y WIDTH HEIGHT")] = None,
    page: PageNumber = None,
    exclude: Annotated[bool, typer.Option("--exclude", help="Leave it out of analyses.")] = False,
    handwriting: Annotated[
        bool, typer.Option("--handwriting", help="It is running handwriting, whatever the survey says.")
    ] = False,
    word: Annotated[str, typer.Option(help="It holds one instance of this word.", show_default=False)] = "",
    role: Annotated[Role | None, typer.Option(help="Make it a sample of its own, in this role.")] = None,
    writer: Annotated[str | None, typer.Option(help="Make it a known sample by this writer.")] = None,
    signature: Signature = None,
    clear: Annotated[bool, typer.Option("--clear", help="First withdraw the page's regions.")] = False,
) -> None:
    """Mark a region, in upright page pixels. A sample's regions stand for it."""
    from inkcase.cases.evidence.samples import Samples
    from inkcase.cases.storage.records import Selection
    from inkcase.ink import regions
    from inkcase.sdk import Region

    changes = given(role=role or ("known" if writer else None), writer=writer, signature=signature)
    if not (box or clear) or (changes and not box):
        raise typer.BadParameter("give a box or --clear")
    if changes and (exclude or word):
        raise typer.BadParameter("a sample of its own cannot also be left out, or be a word")
    if handwriting and (changes or exclude or word):
        raise typer.BadParameter("it cannot also be left out, a word or a sample", param_hint="--handwriting")
    case = open_case(path)
    page_id = _page_id(case, name, page)
    samples = Samples.of(case)
    sample = samples.called(name)
    if box and sample.region and regions.common(Region(*box), sample.region) != Region(*box):
        raise typer.BadParameter(f"the box must lie within {sample.about.label}, in the page's pixels")
    for key in case.selections(page_id) if clear else ():
        if not sample.is_excerpt or samples.selection_owner(key) is sample:
            case.deselect(key)
    if box and changes:
        _set_apart(case, (page_id,), Region(*box), changes)
    elif box:
        case.select(Selection(page_id, Region(*box), exclude, word.lower(), handwriting))


@app.command()
def ink(
    path: CasePath,
    name: ItemName,
    at: Annotated[tuple[int, int] | None, typer.Option(metavar="X Y", help="A point on a stroke.")] = None,
    colour: Annotated[str | None, typer.Option(metavar="RRGGBB", help="As it looks on white.")] = None,
    page: PageNumber = None,
    clear: Annotated[bool, typer.Option("--clear", help="Use every ink again.")] = False,
) -> None:
    """Compare only a sample's ink of one colour."""
    from inkcase.cases.bench.editing import Editor
    from inkcase.cases.evidence.samples import Samples
    from inkcase.cases.evidence.stored_pages import load_page
    from inkcase.cases.handwriting import overruling
    from inkcase.ink.colour import colour_at, parse_colour, require_colour

    if (at is not None) + (colour is not None) + clear != 1:
        raise typer.BadParameter("give one of --at, --colour and --clear")
    case = open_case(path)
    sample = Samples.of(case).called(name)
    if clear:
        change = overruling.withdrawing_ink(case, sample)
    else:
        pixels = load_page(case, _page_id(case, name, page)).pixels
        require_colour(pixels)
        picked = colour_at(pixels, at) if at else parse_colour(colour or "")
        change = overruling.picking_ink(case, sample, picked)
    print(f"{Editor(case).make([change]) or 'That ink was picked already'}.")


@app.command()
def one_hand(
    path: CasePath,
    name: ItemName,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Let comparisons decide again.")] = False,
) -> None:
    """State that one hand wrote all of a questioned sample, or all the specimens of a known one's writer."""
    from inkcase.cases.bench.editing import Editor
    from inkcase.cases.evidence.samples import Samples
    from inkcase.cases.handwriting import overruling

    case = open_case(path)
    changing = overruling.withdrawing_one_hand if withdraw else overruling.stating_one_hand
    change = changing(case, Samples.of(case).called(name))
    print(f"{Editor(case).make([change]) or 'That was stated already'}.")


@app.command()
def uncover(
    path: CasePath,
    name: ItemName,
    page: PageNumber = None,
) -> None:
    """Add a PDF page's scan, without what covers or hides part of it, as an item of its own."""
    from inkcase.cases.evidence.intake import add_bare_scan

    case = open_case(path)
    with workers() as (pool, task, _):
        added = add_bare_scan(case, pool, _page_id(case, name, page), task)
    print(f"{added.name} is {case.about(added.id).label}.")
