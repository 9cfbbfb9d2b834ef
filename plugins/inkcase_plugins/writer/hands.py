"""Proposes which writing is by one hand: among the lines of a sample, and among samples."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from inkcase.sdk import Described, Features
from inkcase_plugins.common.comparison.reference import Rows
from inkcase_plugins.common.comparison.spaces import Array, joint_amount, unit
from inkcase_plugins.common.comparison.weighing import Weigher
from inkcase_plugins.writer.limits import Scripted

Lines = NDArray[np.bool_]  # which of a sample's lines
Thresholds = tuple[Sequence[float], Sequence[float]]  # amounts in letters, and the log10 LR at each
FEWEST_LETTERS = 40  # of each hand on a page: less is too erratic to be told from the rest
LONGEST_RUN = 6  # lines, of a run in the middle of a page
MOST_HANDS = 4  # on one page
# Lines are another hand's if their log10 LR against the rest is under this. Lines of one page are more alike
# than two documents are. Set so that about one in a hundred of the calibration writers' pages is split.
SPLIT = 0.0
# Samples are joined above these log10 LRs, by letters. A side of a comparison is expected to be by one hand,
# and a bundle by many.
JOIN_IN_A_SIDE = ((15, 100), (-1.3, 0.2))
JOIN_IN_A_BUNDLE = ((15, 100), (-0.5, 0.8))
NEVER = -1e6
JOIN_ALWAYS = ((0,), (NEVER,))


def _divisions(rows: Rows, amounts: Array) -> NDArray[np.bool_]:
    """(ways, lines): every short run, every cut into top and bottom, and lines that take turns."""
    line = np.arange(len(amounts))
    runs = [(line >= a) & (line < a + length) for a in line for length in range(1, LONGEST_RUN + 1)]
    together = np.hstack([unit(own - amounts @ own / amounts.sum()) for own in rows.values()])
    leading = np.linalg.svd(together * np.sqrt(amounts)[:, None], full_matrices=False)[0][:, 0]
    ways = np.vstack([*runs, line[:, None] > line, leading > 0])
    ways = np.unique(ways ^ ways[:, :1], axis=0)  # a way and its opposite are one
    return ways[np.minimum(ways @ amounts, ~ways @ amounts) >= FEWEST_LETTERS]


def weakest_division(rows: Rows, amounts: Array, script: int, weigher: Weigher) -> tuple[Lines, float]:
    """The lines that are least like the rest, and their log10 LR against it. `rows` has one for each line."""
    if amounts.sum() < 2 * FEWEST_LETTERS or not len(ways := _divisions(rows, amounts)):
        return np.zeros(len(amounts), bool), np.inf

    def pooled(chosen: NDArray[np.bool_]) -> tuple[Rows, Array]:
        weights = chosen * amounts
        totals = weights.sum(1)
        return {family: weights @ own / totals[:, None] for family, own in rows.items()}, totals

    llrs = np.diagonal(weigher.llrs(pooled(ways), pooled(~ways), script))
    return ways[llrs.argmin()], float(llrs.min())


def of_lines(rows: Rows, amounts: Array, script: int, weigher: Weigher) -> list[Lines]:
    """The lines of each hand, in order of first appearance."""
    undivided, hands = [np.ones(len(amounts), bool)], list[Lines]()
    while undivided:
        lines = undivided.pop()
        own = {family: each[lines] for family, each in rows.items()}
        odd, llr = weakest_division(own, amounts[lines], script, weigher)
        if llr < SPLIT and len(hands) + len(undivided) + 2 <= MOST_HANDS:
            part = lines.copy()
            part[lines] = odd
            undivided += [part, lines & ~part]
        else:
            hands.append(lines)
    return sorted(hands, key=lambda lines: int(lines.argmax()))


def packed(whole: Features, hands: Sequence[Features]) -> Features:
    """A sample's features, holding those of each of its hands too if it has several."""
    inner = {f"{number}/{key}": value for number, own in enumerate(hands) for key, value in own.items()}
    return whole | inner | {"hands": np.array(len(hands))}


def unpacked(sample: Described) -> list[Described]:
    """The sample, or else one for each of its hands."""
    if sample.refusal or not sample.features["hands"]:
        return [sample]
    found = []
    for number in range(int(sample.features["hands"])):
        prefix = f"{number}/"
        own = {
            key.removeprefix(prefix): value
            for key, value in sample.features.items()
            if key.startswith(prefix)
        }
        runs = (str(first) if first == last else f"{first}–{last}" for first, last in own["line_runs"])
        lines = "line" if np.ptp(own["line_runs"]) == 0 else "lines"
        found.append(
            Described(f"{sample.name} ({lines} {', '.join(runs)})", own | {"of": sample.features["id"]})
        )
    return found


def _links(samples: Sequence[Described], script: int, weigher: Weigher, join: Thresholds) -> Array:
    """For every two samples, by how much their log10 LR is above that at which they would be joined."""
    features = [sample.features for sample in samples]
    rows = {
        family: np.array([own[family][0] for own in features]) for family in weigher.reference.populations
    }
    amounts = np.array([own["amount"] for own in features], np.float32)
    links = weigher.llrs((rows, amounts), (rows, amounts), script)
    links -= np.interp(joint_amount(amounts[:, None], amounts), *join)
    source = np.array([own["of"].tobytes() if "of" in own else b"" for own in features])
    links[(source == source[:, None]) & (source != b"")] = NEVER  # they were parted on better evidence
    return links.astype(np.float32)


def _average_linkage(links: Array) -> list[int]:
    """For each sample, the first sample of its group. Groups are joined while their mean link is positive."""
    links, sizes, group = links.astype(float), np.ones(len(links)), np.arange(len(links))
    np.fill_diagonal(links, -np.inf)
    while links.flat[best := int(links.argmax())] > 0:
        kept, gone = sorted(divmod(best, len(links)))
        links[kept] = links[:, kept] = np.average(links[[kept, gone]], 0, sizes[[kept, gone]])
        links[gone] = links[:, gone] = -np.inf
        sizes[kept] += sizes[gone]
        group[group == gone] = kept
    return group.tolist()


def of_samples(samples: Sequence[Scripted], weigher: Weigher, join: Thresholds) -> list[list[int]]:
    """The indices of each hand's samples, in order of first appearance. Two scripts are never joined."""
    groups: dict[int, list[int]] = {}
    for script in {script for _, script in samples}:
        own = [index for index, (_, each) in enumerate(samples) if each == script]
        firsts = (
            _average_linkage(_links([samples[i][0] for i in own], script, weigher, join)) if own[1:] else [0]
        )
        for index, first in zip(own, firsts, strict=True):
            groups.setdefault(own[first], []).append(index)
    return sorted(groups.values())


def label(number: int) -> str:
    """From 0: "A" to "Z", then "AA" and so on."""
    before, last = divmod(number, len(ascii_uppercase))
    return (label(before - 1) if before else "") + ascii_uppercase[last]
