"""Clean ink of a known kind, kept as black-and-white pictures in one small archive in the cache.

The survey's sheets and the writer network's pages are both composed from these.
"""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from inkcase.ink import Mask, Points, strokes, tracing
from inkcase.ink.isolate import Ink, above, isolate
from inkcase.ink.pixels import resized
from inkcase_plugins.common.survey.kinds import Kind
from inkcase_training.common import datasets, parallel
from inkcase_training.common.noise import Rng

SCRIPTS = {"Latin": Kind.LATIN, "Greek": Kind.GREEK, "Arabic": Kind.ARABIC}
COPISTE_ZOOM = 1.4  # to about the resolution of the other sets, before it loses its greys
WORDS_IN_A_ROW = 4
SIGNATURE_SPREAD = 1.9  # a signature has no x-height, so its spread up and down is taken as this many sizes


@dataclass(frozen=True)
class Standardized:
    """A specimen made level, at the standard size."""

    real: Mask  # its ink
    middle: Mask  # its standard drawing
    places: Points  # some points on its strokes


@dataclass(frozen=True)
class Specimen:
    kind: Kind
    source: str  # the data set, or the way in which it was made
    tiff: bytes
    writer: str = ""

    @classmethod
    def of(cls, ink: Mask, kind: Kind, source: str, writer: str = "") -> "Specimen":
        x, y, width, height = cv2.boundingRect(above(ink, 127))
        file = io.BytesIO()
        picture = Image.fromarray(np.pad(ink[y : y + height, x : x + width] > 127, 8))
        picture.save(file, "TIFF", compression="group4", strip_size=2**24)
        return cls(kind, source, file.getvalue(), writer)

    def ink(self) -> Mask:
        return np.asarray(Image.open(io.BytesIO(self.tiff)).convert("L"))

    @cached_property
    def standardized(self) -> Standardized | None:
        ink = self.ink()
        if not ink.any() or not (writing := tracing.trace(Ink(ink, np.eye(3), strokes.stroke_width(ink)))):
            return None
        is_signature = self.kind == Kind.SIGNATURE
        writing = writing.levelled(float(writing.path[:, 1].std()) / SIGNATURE_SPREAD if is_signature else 0)
        middle, matrix = writing.standard()
        shrink = min(tracing.SIZE / writing.size / writing.to_picture[0, 0], 1)
        to_drawing = matrix @ np.linalg.inv(writing.to_picture)
        soft = cv2.GaussianBlur(ink, (0, 0), 0.4 / shrink)
        real = cv2.warpAffine(soft, to_drawing[:2], middle.shape[::-1])
        return Standardized(real, middle, tracing.moved(strokes.at_most(writing.path, 500), matrix))


def _standardized(specimen: Specimen) -> Standardized | None:
    return specimen.standardized


def standardize(specimens: list[Specimen]) -> list[tuple[Specimen, Standardized]]:
    """Those that have any strokes."""
    done = parallel.each(_standardized, specimens)
    return [(specimen, found) for specimen, found in zip(specimens, done, strict=True) if found]


def save(path: Path, specimens: Iterable[Specimen]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_suffix(".part")
    with zipfile.ZipFile(aside, "w", zipfile.ZIP_DEFLATED) as archive:
        index = []
        for number, specimen in enumerate(specimens):
            archive.writestr(f"{number}.tif", specimen.tiff)
            index.append([specimen.kind, specimen.source, specimen.writer])
        archive.writestr("index.json", json.dumps(index))
    aside.replace(path)


def load(path: Path) -> list[Specimen]:
    """All but those in a script that is left out."""
    unwanted = [kind for script, kind in SCRIPTS.items() if script in datasets.left_out]
    with zipfile.ZipFile(path) as archive:
        return [
            Specimen(Kind(kind), source, archive.read(f"{number}.tif"), writer)
            for number, (kind, source, writer) in enumerate(json.loads(archive.read("index.json")))
            if kind not in unwanted
        ]


def paragraph(inks: list[Mask], in_a_row: int, gap: int) -> Mask:
    """Small pictures of ink set in rows, each centred on its row."""
    rows = []
    for start in range(0, len(inks), in_a_row):
        row = inks[start : start + in_a_row]
        spare = [max(map(len, row)) - len(ink) for ink in row]
        padded = [np.pad(ink, ((n // 2, n - n // 2), (0, gap))) for ink, n in zip(row, spare, strict=True)]
        rows.append(255 - np.hstack(padded))
    return 255 - datasets.stack_lines(rows, gap // 4, 0)


def lifted(gray: Mask) -> Mask:
    """The ink of a grey picture without its paper and ruling, cropped."""
    ink = isolate(gray)
    return ink.cover if ink else np.zeros_like(gray)


@lru_cache
def _first_lines(table: Path) -> dict[str, int]:
    """For each of Copiste's pages, the top of its second line, which is below any printed header."""
    tops = defaultdict(list)
    for row in datasets.rows_of(table):
        tops[row["file"]].append(int(row["y"]))
    return {file: min(own[1:] or own) for file, own in tops.items()}


def of_document(rng: Rng, name: str, document: list[datasets.Entry]) -> Specimen:
    """From the pictures of one document of the set `name`, which is one of `datasets.PROSE`."""
    first = document[0]
    if name == datasets.COPISTE:
        top = _first_lines(first.path.parent / "lines.csv")[first.path.name]
        ink = lifted(resized(first.gray()[top:], COPISTE_ZOOM))
    else:
        ink = 255 - datasets.stack_lines([entry.gray() for entry in document], int(rng.integers(20)))
    return Specimen.of(ink, SCRIPTS[first.script], name, f"{name}/{first.writer}")


def _handwriting(data: Path, cache: Path) -> Iterator[Specimen]:
    rng = np.random.default_rng(0)
    for name in datasets.PROSE:
        entries = datasets.for_features(name, data, cache)
        for document in datasets.grouped(entries, lambda entry: entry.document).values():
            yield of_document(rng, name, document)
    words = datasets.for_features(datasets.CEDAR, data, cache)
    for writer, own in datasets.grouped(words, lambda entry: entry.writer).items():
        ink = paragraph([255 - entry.gray() for entry in own], WORDS_IN_A_ROW, 50)
        yield Specimen.of(ink, Kind.LATIN, datasets.CEDAR, f"{datasets.CEDAR}/{writer}")


def handwriting(data: Path, cache: Path) -> list[Specimen]:
    """A specimen of each document that a network may be trained on."""
    if not (path := cache / "handwriting.zip").exists():
        save(path, _handwriting(data, cache))
    return load(path)
