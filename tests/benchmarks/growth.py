"""Every feature at its usual size and ten times it: whether time and memory grow no faster than the job.

The pages are synthetic, and are drawn once into the cache.
"""

import json
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from inkcase.cases.evidence import custody
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.bench_records import Annotation
from inkcase.cases.storage.case import Case
from inkcase.gui.shell.launch import has_display
from inkcase_resources import maths, puzzles
from tests.benchmarks.common import measured, ms, row, scratch
from tests.support import samples

PAGES = (100, 1000)
PAGES_A_WRITER = 10
PUZZLE_EVERY = 20
OPENING = 2  # the large case may take this many times as long to open as the small one


def _draw(path):
    """Page n is a puzzle photo, or one sitting of writer n // 10."""
    number = int(path.stem)
    if path.suffix == ".jpg":
        samples.save(path, puzzles.photographed(puzzles.sudoku(), number / 7))
    else:
        samples.save(path, samples.page(number // PAGES_A_WRITER, number), compress_level=3)


def _pages(given, numbers):
    (folder := given.work / "pages").mkdir(exist_ok=True)
    paths = [folder / f"{n}.{'jpg' if n % PUZZLE_EVERY == PUZZLE_EVERY - 1 else 'png'}" for n in numbers]
    with ProcessPoolExecutor() as drawers:
        list(drawers.map(_draw, [path for path in paths if not path.exists()]))
    return paths


def _verdict(small, large, most=10):
    return f"{large / small:.1f}×" + ("" if large <= most * small else f" OVER {most}×")


def _most(feature):
    return OPENING if feature.startswith("open") else 10


def _side_by_side(small, large):
    row("feature", "usual", "ten times", "time", "CPU time", "usual peak", "ten times", "memory")
    for name, (a, b) in zip(small, zip(small.values(), large.values(), strict=True), strict=True):
        times = (
            _verdict(a.seconds, b.seconds, _most(name)),
            f"{a.cpu:.1f} s, {b.cpu:.1f} s: {_verdict(a.cpu, b.cpu)}",
        )
        peaks = f"{a.megabytes} MB", f"{b.megabytes} MB", _verdict(a.megabytes, b.megabytes)
        row(name, ms(a.seconds), ms(b.seconds), *times, *peaks)


def _file_costs(given, times):
    folder, every = scratch(given, "files"), _pages(given, range(PUZZLE_EVERY * 5 * times))
    writing, photos = ([path for path in every if path.suffix == kind] for kind in (".png", ".jpg"))
    (pairs := folder / "pairs.csv").write_text(
        "questioned,known\n" + "".join(f"{a},{b}\n" for a, b in pairwise(writing[: 5 * times + 1]))
    )
    (typed := folder / "typed.txt").write_text(f"{puzzles.SUDOKU}\n" * 500 * times)
    (sums := folder / "sums.txt").write_text("".join(f"{n}x^2 - 3x = {n}/7\n" for n in range(20 * times)))
    sheet = samples.save(folder / "sums.png", maths.sheet(maths.LINES[:4] * times))
    (lab := folder / "lab").mkdir()
    rows = [(f"{hand}-{sitting}.png", hand, sitting) for hand in range(22 * times) for sitting in range(2)]
    for name, hand, sitting in rows:
        if not (word := given.work / "pages" / name).exists():
            samples.save(word, samples.word(hand, sitting))
        shutil.copy(word, lab)
    (lab / "index.csv").write_text("file,writer,document\n" + "".join("{},{},{}\n".format(*r) for r in rows))
    film = samples.film(folder / "film.mp4", 30 * times)
    home = {"env": os.environ | {"INKCASE_HOME": str(folder / "home")}}
    commands = {
        "inspect 10 pages": ("inspect", *writing[: 10 * times]),
        "compare 5 pairs": ("compare", "--pairs", pairs),
        "read 5 photos, any kind": ("read", "auto", *photos, "--overlay", folder / "overlays"),
        "solve 500 typed puzzles": ("solve", "sudoku", typed),
        "read 4 lines of maths": ("read", "equation", sheet),
        "solve 20 typed equations": ("solve", "equation", sums),
        "follow 30 frames": ("live", film, "-o", folder / "out.mp4"),
        "validate on 44 words": ("validate", lab, "--word", "and", "-o", folder / "validation.pdf"),
        "calibrate on 44 words": ("calibrate", lab, "--word", "and", "--name", "ours"),
    }
    return {name: measured(*arguments, **home) for name, arguments in commands.items()}


def files(given):
    measured(
        "read", "auto", *_pages(given, [PUZZLE_EVERY - 1])
    )  # compiles the solvers, if that is still to do
    _side_by_side(_file_costs(given, 1), _file_costs(given, 10))


def _arrange(path):
    """One questioned page and writers of ten pages, with a note and a custody entry for every tenth page."""
    case = Case.open(path)
    for number, item in enumerate(case.items.values()):
        if item.name.endswith(".png"):
            role = (
                {"role": "known", "writer": f"W{number // PAGES_A_WRITER}"}
                if number
                else {"role": "questioned"}
            )
            case.describe(item.id, replace(case.about(item.id), **role))
        if number % 10 == 0:
            note = Annotation(item.pages[0].id, "note", ((200, 200),), f"A crease crosses line {number}.")
            case.save(Annotation, f"note{number}", note, "Added a note")
    custody.hand_over(case, list(case.items)[::10], custody.Custody(0, "The client", "Benchmark"))


def _case_costs(given, pages):
    folder, costs = scratch(given, f"case-{pages}"), {}
    path, scans = folder / "a.inkcase", _pages(given, range(pages))

    def time(name, command, *arguments, repeats=1):
        tries = [measured("case", command, path, *arguments) for _ in range(repeats)]
        costs[name] = min(tries, key=lambda cost: cost.seconds)

    measured("case", "new", path, "--title", "Timing", "--examiner", "Benchmark")
    time("import", "add", *scans)
    _arrange(path)
    time("compare with every writer", "run", "writer")
    time("read every page", "run", "sudoku")
    results = Standings(Case.open(path)).current()
    readings = [result.id for result in results if result.status == "ok" and not result.run.plan.known]
    time("open", "opinion", repeats=3)
    time("open, and list everything", "show", repeats=3)
    time("correct a reading", "correct", readings[0], "r1c1", "5")
    time("describe an item", "item", "K2", "--description", "Creased")
    time("mark a region", "region", "X20", 10, 10, 200, 200, "--exclude")
    time("record custody", "custody", "Q1", "--from", "Benchmark", "--to", "The store")
    time("give an opinion", "opinion", "Writer W0 wrote it.")
    time("search", "search", "crease")
    time("history", "history")
    time("rank", "rank", "--csv", folder / "rank.csv")
    time("rerun one result in a hundred", "rerun", *range(1, pages // 100 + 1))
    time("arrange the report", "contents", "--first", 2, "--leave-out", 3)
    time("review", "review", "--reviewer", "Second", "--agree")
    time("verify", "verify")
    time("export the originals", "export", "--originals", folder / "originals")
    time("export the results", "export", "--csv", folder / "results.csv")
    time("report", "report", "-o", folder / "report.pdf")
    time("retrieve the report", "reports", "R1", "-o", folder / "copy.pdf")
    shutil.rmtree(folder / "originals")
    return costs


def case(given):
    """Through the command line, start-up included, on cases of 100 and 1,000 pages."""
    _side_by_side(*(_case_costs(given, pages) for pages in PAGES))


def _window_costs(given, pages):
    if not (built := given.work / f"case-{pages}" / "copy.pdf").exists():
        _case_costs(given, pages)
    folder = scratch(given, "window")
    path = shutil.copy(built.with_name("a.inkcase"), folder)
    scans = [scan for scan in _pages(given, range(2000, 2040)) if scan.suffix == ".png"][: 3 * pages // 100]
    settings = os.environ | {"INKCASE_HOME": str(folder / "home")}
    settings |= {} if has_display() else {"QT_QPA_PLATFORM": "offscreen"}
    cost = measured("-m", __name__, path, folder, *scans, program=sys.executable, env=settings)
    return json.loads(cost.printed.splitlines()[-1]), cost.megabytes


def window(given):
    """Through the window, on the cases that the part "case" leaves. Each size has a process of its own."""
    (small, small_peak), (large, large_peak) = (_window_costs(given, pages) for pages in PAGES)
    row("feature", "100 pages", "1,000 pages", "time", "longest stalls", "frames a second")
    for name in small:
        both = small[name], large[name]
        stalls = "; ".join(ms(each["stall"]) for each in both if "stall" in each)
        rates = "; ".join(f"{each['fps']:.0f}" for each in both if "fps" in each)
        seconds = [each["seconds"] for each in both]
        row(name, *map(ms, seconds), _verdict(*seconds, _most(name)), stalls, rates)
    row("peak memory", f"{small_peak} MB", f"{large_peak} MB", _verdict(small_peak, large_peak), "", "")


if __name__ == "__main__":
    from tests.benchmarks.window import timings

    path, work, *scans = map(Path, sys.argv[1:])
    print(json.dumps(timings(path, scans, work)))
