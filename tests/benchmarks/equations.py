"""Accuracy of the reader of maths, through `inkcase read equation`, and the parser under fuzzing."""

import re
import zipfile

import cv2
import numpy as np

from inkcase_plugins.equation.parsing.alphabet import DIGITS
from inkcase_training.equation import picture_sets
from inkcase_training.equation.writing import real_lines
from tests.benchmarks import fuzzing
from tests.benchmarks.common import inkcase, main, ms, row

WORKSHEETS = "divyaprabha"  # how their files' names begin


def comparable(tokens):
    """Without braces round a single token."""
    text = f" {' '.join(tokens)} "
    while (bare := re.sub(r" \{ (\S+) \}(?= )", r" \1", text)) != text:
        text = bare
    return text.strip()


def _score(label, pictures):
    """A line is right if a finding on its page reads exactly so. Each finding counts for one line at most."""
    total = right = extra = silent = clean = 0
    for (path, lines), page in zip(
        pictures, inkcase("read", "equation", *(p for p, _ in pictures)), strict=True
    ):
        missing = [comparable(line) for line in lines]
        total, extra = total + len(lines), extra + max(len(page["findings"]) - len(lines), 0)
        for found in page["findings"]:
            if (read := comparable(found["reading"].split())) in missing:
                missing.remove(read)
                right += 1
                if not found["doubtful"]:
                    clean += 1
            elif not found["doubtful"]:
                silent += 1
                print(f"    {path.name}, with nothing doubtful: {read}")
    row(label, f"{right} of {total} ({right / total:.1%})", extra, silent, f"{clean / max(right, 1):.0%}")


def _header():
    row("set", "exactly right", "extra lines", "wrong, nothing doubtful", "right, nothing doubtful")


def school_subset(given, name):
    folder = given.data / "equations" / name
    if not folder.is_dir():
        with zipfile.ZipFile(folder.with_suffix(".zip")) as archive:
            archive.extractall(folder := given.cache / "data" / name)
    return [(path, lines) for path, lines in picture_sets.load(folder) if picture_sets.is_school(lines[0])]


def photos(given):
    pictures = picture_sets.load(given.data / "equations" / "photos")
    _header()
    _score("photos", pictures)
    _score("their four worksheets", [each for each in pictures if each[0].name.startswith(WORKSHEETS)])


def lines(given):
    _header()
    for name in ("crohme-test2014", "crohme-test2016", "hme100k"):
        _score(name, school_subset(given, name))


def symbols(given):
    """Every digit, plus and minus of the writers that training leaves out, each drawn alone."""
    pictures = []
    for line in real_lines(given.data)[1]:
        for label, strokes, box in zip(line.labels, line.strokes, line.boxes, strict=True):
            if label in (*DIGITS, "+", "-"):
                zoom = 48 / max(box[2:] - box[:2])
                page = np.full(np.ceil((box[2:] - box[:2]) * zoom).astype(int)[::-1] + 32, 255, np.uint8)
                paths = [np.int32(16 * ((stroke - box[:2]) * zoom + 16)) for stroke in strokes]
                pictures.append((given.work / f"symbol-{len(pictures)}.png", [[label]]))
                cv2.imwrite(str(pictures[-1][0]), cv2.polylines(page, paths, False, (0,), 3, cv2.LINE_AA, 4))
    _header()
    _score("isolated digits, + and −", pictures)


def negatives(given):
    folders = ("writers/csafe", "other-puzzles", "sudoku/mixed", "kakuro", "sliding")
    for folder in (
        *(given.data / name for name in folders),
        *filter(lambda p: p.is_dir(), (given.data / "formats").iterdir()),
    ):
        pages = inkcase("read", "equation", folder)
        found = [page["file"].rpartition("/")[2] for page in pages if page["findings"]]
        row(folder.name, f"{len(pages)} pages", f"{len(found)} with maths found", *found[:12])


def fuzz(given):
    count, faults, longest = fuzzing.fuzz(10)
    row(
        f"{count:,} lines",
        f"{faults} crashed or took over {fuzzing.SLOW} s",
        f"the slowest took {ms(longest)}",
    )


if __name__ == "__main__":
    main(__doc__, {part.__name__: part for part in (photos, lines, symbols, negatives, fuzz)})
