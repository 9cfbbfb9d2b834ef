"""Times each feature at two sizes, then beside a baseline. The machine should be otherwise idle."""

import csv
import json
import subprocess
import sys
import time
from itertools import combinations, pairwise

import cv2
import numpy as np
from PIL import Image, ImageOps

from inkcase_plugins.kakuro import reader as kakuro_reader
from inkcase_plugins.kakuro import solver as kakuro
from inkcase_plugins.sliding.optimal import shortest
from inkcase_plugins.sudoku import solver as sudoku
from inkcase_training.equation import picture_sets
from inkcase_training.grid import photos
from tests.benchmarks import growth, peers
from tests.benchmarks.common import INKCASE, compare, inkcase, main, ms, row, timed
from tests.benchmarks.equations import WORKSHEETS, school_subset
from tests.benchmarks.writer import sets

UNTIL_PAINTED = """
import os, sys
from PyQt6.QtCore import QEvent, QObject
from PyQt6.QtWidgets import QApplication, QMainWindow
class Watch(QObject):
    def eventFilter(self, target, event):
        return event.type() == QEvent.Type.Paint and os._exit(0)
run = QApplication.exec
QApplication.exec = lambda self: self.installEventFilter(watch := Watch(self)) or run()
"""


def decoding(paths):
    return timed(lambda: [Image.open(path).load() for path in paths], 3) / len(paths)


def warm(command, paths):
    """Seconds a file on one worker, without start-up."""
    command(paths[:2])
    return (timed(lambda: command(paths), 2) - timed(lambda: command(paths[:2]), 2)) / (len(paths) - 2)


def start(given):
    def until_painted(code):
        return timed(lambda: subprocess.run([sys.executable, "-c", UNTIL_PAINTED + code], check=True), 7)

    empty = until_painted("a = QApplication([]); w = QMainWindow(); w.resize(1340, 720); w.show(); a.exec()")
    ours = until_painted("from inkcase.cli.main import main; main()")
    row("first window", ms(ours), "an empty window", ms(empty), f"{ours / empty:.1f}×")
    row("--help", ms(timed(lambda: subprocess.run([INKCASE, "--help"], check=True, capture_output=True), 5)))


def writer(given):
    def chain(paths, *arguments):
        return compare(given.work, [(a, [b]) for a, b in pairwise(paths)], *arguments)

    scans = [side.paths[0] for side in sets.csafe(given)]
    for label, mode, zoom in (
        ("grey, 300 dpi", "L", 1),
        ("colour, 300 dpi", "RGB", 1),
        ("grey, 600 dpi", "L", 2),
    ):
        paths = []
        for scan in [path for path in scans if path.suffix == ".jpg" and "PHR" not in path.name][-16:]:
            paths.append(path := given.work / f"{mode}{zoom}-{scan.stem}.png")
            if not path.exists():
                image = Image.open(scan).convert(mode)
                image.resize((zoom * image.width, zoom * image.height)).save(path)
        each, baseline = warm(lambda own: chain(own, "--jobs", 1), paths), decoding(paths)
        row(f"a page, {label}", ms(each), "its PNG decoding", ms(baseline), f"{each / baseline:.1f}×")
    paths = [path for path in scans if path.suffix == ".png"][:30]
    each, baseline = warm(lambda own: chain(own, "--jobs", 1), paths), decoding(paths)
    row("a page, 1-bit, 300 dpi", ms(each), "its PNG decoding", ms(baseline), f"{each / baseline:.1f}×")
    row("two pages, from a cold start", ms(timed(lambda: inkcase("compare", *paths[:2]), 3)))
    paths = (scans + [side.paths[0] for side in sets.iam_pages(given)])[:200]
    features = timed(lambda: chain(paths))
    every = timed(lambda: compare(given.work, [(a, [b]) for a, b in combinations(paths, 2)]))
    row("all pairs of 200 pages", ms(every), "their features", ms(features), f"{every / features:.2f}×")
    script = "import sys; from inkcase.runner.jobs import *\n"
    script += "from inkcase_plugins.writer import ANY_TEXT as A\n"
    script += "sides = [list(describe(Task(), A, Source('', Path(p)))) for p in sys.argv[1:]]\n"
    script += "list(compare(Task(), A, sides, [([0], [1])], {}, True))\n"
    script += "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    peak = subprocess.run([sys.executable, "-c", script, scans[0], scans[1]], capture_output=True, check=True)
    row("a worker's peak memory for two pages", f"{int(peak.stdout) // 1024} MB")


def _resized(given, picture, megapixels):
    if not (path := given.work / f"{megapixels}mp-{picture.stem}.jpg").exists():
        image = ImageOps.exif_transpose(Image.open(picture)).convert("RGB")
        zoom = (1e6 * megapixels / image.width / image.height) ** 0.5
        image.resize((round(zoom * image.width), round(zoom * image.height))).save(path, quality=92)
    return path


def _reading(label, kind, paths):
    each = warm(lambda own: inkcase("read", kind, *own, "--jobs", 1), paths)
    baseline = decoding(list(dict.fromkeys(paths)))
    row(label, ms(each), "Pillow's decoding", ms(baseline), f"{each / baseline:.1f}×")


def maths(given):
    for name in ("crohme-test2016", "hme100k"):
        _reading(f"a cropped line, {name}", "equation", [p for p, _ in school_subset(given, name)][:80])
    pages = [path for path, _ in picture_sets.load(given.data / "equations" / "photos")]
    whole = [path for path in pages if max(size := Image.open(path).size) < 2 * min(size)]
    sheets = [path for path in whole if path.name.startswith(WORKSHEETS)]
    others = [_resized(given, path, 12) for path in whole if path not in sheets]
    _reading("a photo of maths, 12 MP", "equation", others)
    _reading("a worksheet of 12 lines, 12 MP", "equation", [_resized(given, path, 12) for path in sheets])


def reading(given):
    for name, kind in (("sudoku/mixed", "sudoku"), ("kakuro", "kakuro"), ("sliding", "sliding")):
        for megapixels in (1, 12):
            pictures = [photo.path for photo in photos.load(given.data, name)]
            _reading(f"{kind}, {megapixels} MP", kind, 3 * [_resized(given, p, megapixels) for p in pictures])
    one, two = (
        timed(lambda n=n: inkcase("read", "auto", given.data / "sudoku/wicht", "--jobs", n)) for n in (1, 2)
    )
    row("164 photos on two workers", ms(two), "on one", ms(one), f"{two / one:.2f}×")


def solvers(given):
    folder = given.data / "instances"
    for name in ("17-clue", "top95", "forum-hardest"):
        lines = (folder / f"sudoku-{name}.txt").read_text().replace(".", "0").split()[:95]
        grids = [np.array(list(line), np.int16) for line in lines]
        ours = timed(lambda grids=grids: [sudoku.solve(grid) for grid in grids], 3) / len(grids)
        theirs = timed(
            lambda grids=grids: [peers.cp_sat(81, sudoku.UNITS.tolist(), [0] * 27, g.tolist()) for g in grids]
        ) / len(grids)
        row(f"Sudoku, {name}", ms(ours), "CP-SAT", ms(theirs), f"{theirs / ours:.0f}× as fast")
    readings = [
        kakuro_reader.KakuroReader().parse(line)
        for line in (folder / "kakuro.jsonl").read_text().splitlines()
    ]
    puzzles = [kakuro_reader.puzzle_of(each.fields, each.layout["size"]) for each in readings]
    models = [
        (
            len(homes),
            [np.flatnonzero((homes == run).any(1)).tolist() for run in range(len(sums))],
            sums.tolist(),
        )
        for _, sums, _, homes in (puzzle.runs() for puzzle in puzzles)
    ]
    ours, counts = timed(lambda: [kakuro.solve(puzzle) for puzzle in puzzles], 3), []
    theirs = timed(lambda: counts.extend(peers.cp_sat(*model) for model in models))
    agreed = sum(
        kakuro.solve(p)[0] == kakuro.VERDICTS[count] for p, count in zip(puzzles, counts, strict=True)
    )
    row(
        "Kakuro",
        ms(ours / len(puzzles)),
        "CP-SAT",
        ms(theirs / len(puzzles)),
        f"{theirs / ours:.0f}× as fast",
        f"{agreed} verdicts agree",
    )
    with (folder / "korf100.csv").open(newline="") as file:
        korf = [
            (list(map(int, case["tiles"].split())), int(case["optimal_moves"]))
            for case in csv.DictReader(file)
        ]
    (given.work / "korf.txt").write_text("\n".join(json.dumps(tiles) for tiles, _ in korf))
    row(
        "Korf's 100, from a cold start",
        ms(timed(lambda: inkcase("solve", "sliding", given.work / "korf.txt"), 2)),
    )
    nodes = [shortest(tiles, 4)[1] for tiles, _ in korf]
    # The 20 easiest for the baseline, which are found among the 45 easiest for ours.
    easiest = sorted((peers.linear_conflict_nodes(*korf[i]), nodes[i]) for i in np.argsort(nodes)[:45])[:20]
    theirs, ours = np.sum(easiest, 0)
    row("nodes, the 20 easiest", f"{ours:,}", "linear conflict", f"{theirs:,}", f"{theirs / ours:.0f}× fewer")


def live(given):
    """720p films of a swaying camera over real photos."""
    from inkcase_resources.puzzles import photographed

    path, frames, shown, right, seconds = given.work / "film.mp4", 600, 0, 0, 0.0
    chosen = photos.load(given.data, "sudoku/mixed")[::6]
    for photo in chosen:
        (found, *_), gray = inkcase("read", "sudoku", photo.path)[0]["findings"], photo.gray()
        x, y, width, height = cv2.boundingRect(np.array(found["corners"], np.int32))
        sheet = gray[
            max(y - height // 6, 0) : y + 7 * height // 6, max(x - width // 6, 0) : x + 7 * width // 6
        ]
        film = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 60, (1280, 720))
        for frame in range(frames):
            film.write(cv2.cvtColor(photographed(sheet, frame / 20, (1280, 720)), cv2.COLOR_GRAY2BGR))
        film.release()
        began = time.perf_counter()
        (result,) = inkcase("live", path)
        seconds += time.perf_counter() - began
        shown += result["frames_with_overlay"]
        right += [each["reading"] for each in result["findings"]] == [photo.grid]
    total = frames * len(chosen)
    row(
        "live view",
        f"{total / seconds:.0f} frames a second, start-up included",
        f"overlay on {shown / total:.1%}",
        f"{right} of {len(chosen)} solved once and rightly",
    )


PARTS = (growth.files, growth.case, growth.window, start, writer, reading, maths, solvers, live)

if __name__ == "__main__":
    main(__doc__, {part.__name__: part for part in PARTS})
