"""Telling hands apart: through `inkcase hands`, and within a comparison."""

import subprocess
from collections import Counter, defaultdict
from itertools import combinations, zip_longest

import cv2
import numpy as np

from tests.benchmarks.common import inkcase, row
from tests.benchmarks.writer import added_lines, sets
from tests.benchmarks.writer.scoring import answers, llr, program

BUNDLES, BUNDLE_PAGES, BUNDLE_WRITERS = 3, 50, 20
MOST_DRAWS = 1_000
MOST_STRAY_INK = 0.1  # of the page's own writing, since outlines of neighbouring lines overlap
COMPARISONS = 30


def _hands(given, pages):
    """The areas on each page, from one run."""
    lines = inkcase("hands", *(page.paths[0] for page in pages), program=program(given))
    if errors := [line["message"] for line in lines if line["status"] == "error"]:
        raise SystemExit(errors[0])
    by_file = {line["file"]: line.get("hands") or [] for line in lines}
    return [by_file[str(page.paths[0])] for page in pages]


def _repeaters(pages):
    return [own for own in sets.by_writer(pages).values() if len(own) > 1]


def _some(rng, things, count):
    return [things[index] for index in rng.permutation(len(things))[:count]]


def _bundle(rng, writers, writer_count, page_count):
    """Pages are taken from each writer in turn. There are fewer if the set has too few for each writer."""
    for _ in range(MOST_DRAWS):
        turns = zip_longest(*_some(rng, writers, writer_count))
        pages = [page for turn in turns for page in turn if page][:page_count]
        if len(pages) == page_count:
            break
    return _some(rng, pages, page_count)


def _main_hand(areas):
    sizes = Counter()
    for area in areas:
        sizes[area["hand"]] += cv2.contourArea(np.float32(area["corners"]))
    return max(sizes, key=sizes.get, default=None)


def _pairwise_f1(pages, hands):
    """A page that has no hand is grouped with no other."""
    outcomes = Counter(
        (first.writer == second.writer, hand is not None and hand == other)
        for (first, hand), (second, other) in combinations(zip(pages, hands, strict=True), 2)
    )
    found = 2 * outcomes[True, True]
    return found / (found + outcomes[True, False] + outcomes[False, True])


def _bundles(given, pages):
    writers = {name: _repeaters(pages[name]) for name in ("IAM", "ICDAR English", "Arabic")}
    csafe = _repeaters(pages["CSAFE"])
    writers["CSAFE, IAM and ICDAR English"] = csafe + [
        own for name in ("IAM", "ICDAR English") for own in writers[name][: len(csafe)]
    ]
    row(f"bundles by {BUNDLE_WRITERS} writers", "pages", "mean pairwise F1", "least")
    for name, own in writers.items():
        rng = np.random.default_rng(0)
        bundles = [_bundle(rng, own, BUNDLE_WRITERS, BUNDLE_PAGES) for _ in range(BUNDLES)]
        scores = [_pairwise_f1(each, map(_main_hand, _hands(given, each))) for each in bundles]
        row(name, len(bundles[0]), f"{np.mean(scores):.3f}", f"{min(scores):.3f}")


def _is_found(altered, areas):
    """Another hand has most of the added ink, and the page's own writing stays one hand."""
    own = ~sets.bilevel(altered.page.gray())
    added = np.zeros_like(own)
    added[altered.rows], own[altered.rows] = own[altered.rows], False
    covers = defaultdict(lambda: np.zeros(own.shape, np.uint8))
    for area in areas:
        cv2.fillPoly(covers[area["hand"]], [np.int32(area["corners"])], 1)
    others = sorted(covers.values(), key=lambda cover: cover[own].sum())[:-1]
    if not others or np.any(others, axis=0)[own].mean() > MOST_STRAY_INK:
        return False
    return any(cover[added].mean() > 0.5 for cover in others)


def _additions(given):
    row("three added lines", "pages", "found")
    for name, altered in (
        ("IAM, at the end", added_lines.iam(given, within=False)),
        ("IAM, within the text", added_lines.iam(given, within=True)),
        ("CSAFE, at the end", added_lines.csafe(given)),
    ):
        found = list(map(_is_found, altered, _hands(given, [each.page for each in altered])))
        row(name, len(found), f"{np.mean(found):.1%}")


def _splits(given, pages):
    row("one-hand pages", "pages", "split", "given no hand")
    for name, own in pages.items():
        counts = np.array([len({area["hand"] for area in areas}) for areas in _hands(given, own)])
        sizes = Counter(page.writer for page in own)
        weights = [1 / sizes[page.writer] for page in own]
        row(
            name,
            len(own),
            *(f"{np.average(each, weights=weights):.1%}" for each in (counts > 1, counts == 0)),
        )


def _mixed_pairs(name, pages):
    rng, writers, protocols = np.random.default_rng(0), _repeaters(pages), defaultdict(list)
    for _ in range(COMPARISONS):
        author, innocent, *others = _some(rng, writers, 6)
        bundle = sets.joined([author[0], *(page for own in others for page in own[:2])][:8])
        situations = {
            "eight pages by five, against one of them": (bundle, author[1]),
            "eight pages by five, against someone else": (bundle, innocent[0]),
            "the author's page among another's specimens": (
                author[0],
                sets.joined([*innocent[:3], author[1]]),
            ),
            "the same without that page": (author[0], sets.joined(innocent[:3])),
        }
        for situation, pair in situations.items():
            protocols[f"{name}, {situation}"].append(pair)
    return protocols


def _comparisons(given, pages):
    protocols = _mixed_pairs("IAM", pages["IAM"]) | _mixed_pairs("Arabic", pages["Arabic"])
    row("comparison", "one pooled LR", "pooled LR ≥ 10", "a result for each hand", "some hand's LR ≥ 10")
    for label, results in answers(given, protocols).items():
        parts = [result.get("parts", []) for result in results]
        outcomes = (
            [result["status"] == "ok" for result in results],
            [llr(result) >= 1 for result in results],
            [len(own) > 1 for own in parts],
            [any(llr(part) >= 1 for part in own) for own in parts],
        )
        row(label, *(f"{np.mean(each):.0%}" for each in outcomes))


def measure(given):
    pages = sets.page_sets(given)
    _comparisons(given, pages)
    if subprocess.run([program(given), "hands", "--help"], capture_output=True).returncode:
        print(f"{program(given)} has no command “hands”.")
        return
    _bundles(given, pages)
    _additions(given)
    _splits(given, pages)
