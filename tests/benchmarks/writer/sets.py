"""The test writers' samples, and the pairs that are made of them."""

import csv
import math
import zipfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from inkcase_training.common.datasets import grouped, stack_lines

SCAN_DPI = (300, 300)
SCRAP_PIXELS = 350  # 3 cm
SAVING = {".png": {"compress_level": 1}, ".jpg": {"quality": 85}, ".tif": {"compression": "group3"}}


@dataclass(frozen=True)
class Side:
    paths: tuple[Path, ...]
    writer: str
    documents: frozenset[str]

    @property
    def name(self):
        return self.paths[0].stem

    def gray(self):
        return np.asarray(Image.open(self.paths[0]).convert("L"))


def single(path, writer, document=None):
    return Side((path,), writer, frozenset([document or str(path)]))


def joined(sides):
    """Several samples as one side, under the first one's writer."""
    paths = tuple(path for side in sides for path in side.paths)
    return Side(paths, sides[0].writer, frozenset().union(*(side.documents for side in sides)))


def by_writer(sides):
    return grouped(sides, lambda side: side.writer)


def by_document(sides):
    return grouped(sides, lambda side: min(side.documents))


def rows(table):
    with table.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def unpacked(given, archive):
    """The folder that holds the files of an archive such as "signatures/ssbi"."""
    folder = given.cache / "data" / archive.removeprefix("writers/").replace("/", "-")
    if not folder.exists():
        with zipfile.ZipFile(given.data / f"{archive}.zip") as opened:
            opened.extractall(partly := folder.with_suffix(".part"))
        partly.rename(folder)
    return folder


def prepared(given, name, draw, dpi=SCAN_DPI):
    """The path of a picture, which is drawn only if no earlier run has left it."""
    path = given.work / "writer" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partly = path.with_stem("part")
        Image.fromarray(draw()).save(partly, **SAVING[path.suffix], **({"dpi": dpi} if dpi else {}))
        partly.replace(path)
    return path


def redrawn(given, name, side, draw, dpi=SCAN_DPI):
    """The same writing as `side`, in the picture that `draw(side)` makes."""
    return replace(side, paths=(prepared(given, name, partial(draw, side), dpi),))


def bilevel(gray):
    return gray > 127


def unseen_writers(given, name, script="Latin"):
    folder = unpacked(given, f"writers/{name}")
    return [
        single(folder / row["file"], row["writer"], row["document"])
        for row in rows(folder / "index.csv")
        if row["split"] == "test" and row.get("script", "Latin") == script
    ]


iam_lines = partial(unseen_writers, name="iam-lines")
icdar_english = partial(unseen_writers, name="icdar2013")
icdar_greek = partial(unseen_writers, name="icdar2013", script="Greek")
arabic = partial(unseen_writers, name="arabic", script="Arabic")
copiste = partial(unseen_writers, name="copiste")
words = partial(unseen_writers, name="cedar-and")


def iam_pages(given):
    def page(lines):
        return bilevel(stack_lines([line.gray() for line in lines]))

    return [
        single(prepared(given, f"iam/{name}.png", partial(page, lines)), lines[0].writer, name)
        for name, lines in by_document(iam_lines(given)).items()
    ]


def iam_scraps(given):
    """The start of every other line: a word or two."""
    return [
        redrawn(given, f"scraps/{line.name}.png", line, lambda side: bilevel(side.gray()[:, :SCRAP_PIXELS]))
        for line in iam_lines(given)[::2]
    ]


def csafe(given):
    folder = given.data / "writers" / "csafe"
    return [single(folder / r["file"], r["writer"], r["document"]) for r in rows(folder / "index.csv")]


def spread(samples, most):
    return samples[:: math.ceil(len(samples) / most)]


def csafe_selection(given, most_pages=4, others=44):
    """A few pages by each writer who has several, spread over their sittings, and some other writers."""
    writers = by_writer(csafe(given)).values()
    repeated = [spread(own, most_pages) for own in writers if len(own) > 1]
    return [page for own in repeated for page in own] + [own[0] for own in writers if len(own) == 1][:others]


def page_sets(given):
    return {
        "IAM": iam_pages(given),
        "CSAFE": csafe(given),
        "ICDAR English": icdar_english(given),
        "ICDAR Greek": icdar_greek(given),
        "Copiste": copiste(given),
        "Arabic": arabic(given),
    }


def word_groups(given):
    """For each document, the writer's words on all their other documents, where those are four or more."""
    groups = []
    for own in by_writer(words(given)).values():
        others = ([word for word in own if name not in word.documents] for name in by_document(own))
        groups += [joined(group) for group in others if len(group) >= 4]
    return groups


def pairs(questioned, known=None, most_different=20_000):
    """Every same-writer pair from different documents, and a seeded sample of the others.

    Without `known`, the pairs are those among `questioned`.
    """
    every = [
        (q, k)
        for i, q in enumerate(questioned)
        for k in (questioned[i + 1 :] if known is None else known)
        if not q.documents & k.documents
    ]
    different = [pair for pair in every if pair[0].writer != pair[1].writer]
    chosen = np.sort(np.random.default_rng(0).permutation(len(different))[:most_different])
    return [pair for pair in every if pair[0].writer == pair[1].writer] + [different[i] for i in chosen]
