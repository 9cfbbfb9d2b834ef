"""The processor time that a page takes, beside the baseline's in the same run."""

import os

from tests.benchmarks.common import INKCASE, compare, ms, row
from tests.benchmarks.writer import sets
from tests.benchmarks.writer.pictures import resized

PAGES = 24


def _processor_seconds(given, program, pairs):
    """Its worker's included. Other work on the machine disturbs this less than it does the clock."""
    before = os.times()
    compare(given.work, pairs, "--jobs", 1, program=program)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def _seconds_a_page(given, program, pages):
    """The time for two pages is taken off, and with it the time to start."""
    pairs = [(q.paths[0], k.paths) for q, k in zip(pages[::2], pages[1::2], strict=True)]
    every, start = (_processor_seconds(given, program, some) for some in (pairs, pairs[:1]))
    return (every - start) / (len(pages) - 2)


def measure(given):
    csafe = sets.csafe_selection(given)[: 2 * PAGES : 2]
    fine = [
        sets.redrawn(given, f"fine/{page.name}.jpg", page, lambda side: resized(side.gray(), 2), (600, 600))
        for page in csafe
    ]
    sizes = {
        "ICDAR, four lines": sets.icdar_english(given)[: 4 * PAGES],
        "IAM": sets.iam_pages(given)[: 2 * PAGES],
        "Copiste, in colour": sets.copiste(given)[:PAGES],
        "CSAFE": csafe,
        "CSAFE at 600 dpi": fine,
    }
    row("page", "time", *(("baseline", "ratio") if given.baseline else ()))
    for name, pages in sizes.items():
        ours = _seconds_a_page(given, INKCASE, pages)
        if given.baseline:
            theirs = _seconds_a_page(given, given.baseline, pages)
            row(name, ms(ours), ms(theirs), f"{ours / theirs:.2f}")
        else:
            row(name, ms(ours))
