"""The finding for a comparison in which a side holds more than one hand."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from inkcase.ink.outlines import Outline, labelled
from inkcase.sdk import Described, Finding, Mark, Point, Table, Unsuitable
from inkcase_plugins.common.comparison.weighing import Side
from inkcase_plugins.writer import hands

LEGEND = "Each outline holds writing that seems to be by one hand, and is labelled as in the table."
PROPOSALS = (
    "The groups are proposals. Check them, and then either make each hand a sample of its own, or state that "
    "the side is by one hand. Several ratios give several chances of a large one by coincidence."
)


def outlines(sample: Described) -> list[tuple[Point, ...]]:
    return [
        tuple(map(tuple, corners)) for corners in sample.features["outlines"].astype(float).round(1).tolist()
    ]


def _names(side: Side) -> list[str]:
    return [sample.name for sample in side.samples]


def _marks(groups: Mapping[str, Side], places: Mapping[str, int]) -> Iterator[Mark]:
    by_sample: dict[int, list[Outline]] = defaultdict(list)
    sizes = {}
    for label, side in groups.items():
        for sample in side.samples:
            place = places[sample.name]
            sizes[place] = sample.features["page_size"].tolist()
            by_sample[place] += [Outline(corners, label, sample=place) for corners in outlines(sample)]
    for place, own in by_sample.items():
        yield from labelled(own, *sizes[place])


def finding(
    questioned: Sequence[Side],
    known: Sequence[Side],
    weigh: Callable[[Side, Side], Finding],
    places: Mapping[str, int],
) -> Finding:
    """A result for every pair of hands. `places` gives each sample's number in the run, by its name."""
    ours = {f"Q-{hands.label(number)}": side for number, side in enumerate(questioned)}
    theirs = {f"K-{hands.label(number)}": side for number, side in enumerate(known)}
    parts, rows, remarks = [], [], [PROPOSALS]
    for one, other in product(ours, theirs):
        try:
            result = weigh(ours[one], theirs[other])
        except Unsuitable as reason:
            result = Finding.unsuitable(str(reason))
        names = {"questioned": _names(ours[one]), "known": _names(theirs[other])}
        parts.append(names | {"status": result.status, "statement": result.statement} | result.data)
        rows.append((one, other, result.headline if result.status == "ok" else result.statement))
        remarks += result.remarks
    counts = [(what, len(sides)) for what, sides in (("questioned", questioned), ("known", known))]
    held = " and ".join(
        f"the {what} writing seems to be by {count} hands" for what, count in counts if count > 1
    )
    groups = ours | theirs
    return replace(
        Finding.unsuitable(f"{held}. There is a result for each hand, and none for them together"),
        headline="Several hands",
        data={"parts": parts},
        remarks=tuple(dict.fromkeys(remarks)),
        marks=tuple(_marks(groups, places)),
        legend=LEGEND,
        tables=(
            Table("A result for each hand", ("Questioned", "Known", "Result"), tuple(rows)),
            Table(
                "Proposed hands",
                ("Hand", "Writing"),
                tuple((k, "; ".join(_names(v))) for k, v in groups.items()),
            ),
        ),
    )
