"""The survey's specimens other than real prose: signatures, numerals, capitals, print and other scripts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from inkcase.ink import Mask
from inkcase_plugins.common.survey.kinds import Kind
from inkcase_resources.handwriting import Hand
from inkcase_training.common import clutter, crohme, datasets, specimens
from inkcase_training.common.noise import Rng, pick
from inkcase_training.common.specimens import Specimen, paragraph
from inkcase_training.survey import lettering

LAST_CEDAR_SIGNER = 30  # later ones are kept for measuring, as are the Bengali and SSBI sets
SIGNATURES_EACH = 12
TOBACCO, TOBACCO_SIGNATURES = "tobacco800", "tobacco800 signatures"
HELD_OUT_SIGNERS = 3  # one in this many of Tobacco800's is kept for measuring
SYMBOL_HEIGHT = 42  # pixels
MATHS_PAGES, LINES_OF_MATHS = 260, 8
SYNTHETIC_HANDS = range(1000, 1040)  # none of them is in the demo or the tests
FEWEST_CAPITALS = 6


def _gray(path: Path) -> Mask:
    return np.asarray(Image.open(path).convert("L"))


def _signature_files(name: str, data: Path, cache: Path) -> dict[str, list[Path]]:
    folder = datasets.unpacked(data / "signatures" / f"{name}.zip", cache / "data" / f"signatures-{name}")
    files = defaultdict(list)
    for row in datasets.rows_of(folder / "index.csv"):
        files[row["writer"]].append(folder / row["file"])
    return files


def _signatures(rng: Rng, data: Path, cache: Path) -> Iterator[Specimen]:
    for name in ("cedar", "svc2004"):
        for writer, paths in _signature_files(name, data, cache).items():
            if name == "cedar" and int(writer) > LAST_CEDAR_SIGNER:
                continue
            for index in rng.permutation(len(paths))[:SIGNATURES_EACH]:
                yield Specimen.of(specimens.lifted(_gray(paths[index])), Kind.SIGNATURE, name)
    for _ in range(150):
        yield Specimen.of(255 - clutter.flourish(rng), Kind.SIGNATURE, "flourish")
    # Hindi signatures are legible names, so a page of them is running handwriting in another script.
    hindi = [path for paths in _signature_files("hindi", data, cache).values() for path in paths]
    for _ in range(110):
        names = [Specimen.of(255 - _gray(pick(rng, hindi)), Kind.OTHER_SCRIPT, "") for _ in range(8)]
        inks = [name.standardized.real[16:-16, 16:-16] for name in names if name.standardized]
        yield Specimen.of(paragraph(inks, 3, 16), Kind.OTHER_SCRIPT, "hindi")


def _letters(data: Path, cache: Path) -> Iterator[Specimen]:
    """Real typing and print, and the signatures on it, from Tobacco800's business letters."""
    folder = datasets.unpacked(data / "documents" / f"{TOBACCO}.zip", cache / "data" / TOBACCO)
    boxes = defaultdict(list)
    for row in datasets.rows_of(folder / "signatures.csv"):
        boxes[row["file"]].append(row)
    for number, (file, rows) in enumerate(boxes.items()):
        if any(int(re.sub(r"\D", "", row["writer"]) or 0) % HELD_OUT_SIGNERS == 0 for row in rows):
            continue
        ink = 255 - _gray(folder / file)
        for row in rows:
            x, y, width, height = (int(row[key]) for key in ("x", "y", "width", "height"))
            box = ink[max(y, 0) : y + height, max(x, 0) : x + width]
            yield Specimen.of(box, Kind.SIGNATURE, TOBACCO_SIGNATURES)
            box[:] = 0
        if number % 2:  # the middle of the page, away from the notes and stamps in its margins
            height, width = ink.shape
            yield Specimen.of(ink[height // 3 : height // 2, width // 6 : -width // 6], Kind.PRINT, TOBACCO)


def _drawn(strokes: crohme.Strokes, zoom: float) -> Mask:
    low, high = np.vstack(strokes).min(0), np.vstack(strokes).max(0)
    width, height = ((high - low) * zoom).astype(int) + 6
    ink = np.zeros((height, width), np.uint8)
    lines = [
        ((np.vstack([stroke, stroke[-1]]) - low) * zoom * 16 + 48).astype(np.int32) for stroke in strokes
    ]
    return cv2.polylines(ink, lines, False, (255,), 2, cv2.LINE_AA, 4)


def _height(strokes: crohme.Strokes) -> float:
    return float(np.ptp(np.vstack(strokes)[:, 1])) + 1e-6


def _maths(rng: Rng, data: Path) -> Iterator[Specimen]:
    """CROHME's expressions, and numbers and words in capitals composed of its symbols."""
    lines, symbols = [], defaultdict(list)
    for expression in crohme.expressions(data):
        own = list(zip(expression.labels, expression.strokes, strict=True))
        heights = [_height(strokes) for label, strokes in own if label.isalnum()]
        every = [stroke for strokes in expression.strokes for stroke in strokes]
        if len(heights) > 1 and np.ptp(np.vstack(every), axis=0).max() < 20 * np.median(heights):
            lines.append((every, SYMBOL_HEIGHT / float(np.median(heights))))
        for label, strokes in own:
            if len(label) == 1 and np.ptp(np.vstack(strokes)[:, 0]) < 1.4 * _height(strokes):
                symbols[label].append(strokes)
    for _ in range(MATHS_PAGES):
        inks = [_drawn(*pick(rng, lines)) for _ in range(LINES_OF_MATHS)]
        yield Specimen.of(paragraph(inks, 2, 60), Kind.NUMERALS, "crohme")
    for kind, alphabet in (
        (Kind.NUMERALS, "01234567890"),
        (Kind.CAPITALS, "AAABCCEEEEFGHIILLMNN00PRRSSTTVXY"),
    ):
        for _ in range(MATHS_PAGES // 2):
            narrowing, words = np.array([rng.uniform(0.65, 1.05), 1], np.float32), []
            for _ in range(20):
                chosen = [pick(rng, symbols[pick(rng, alphabet)]) for _ in range(rng.integers(2, 9))]
                inks = [
                    _drawn([s * narrowing for s in each], rng.normal(SYMBOL_HEIGHT, 3) / _height(each))
                    for each in chosen
                ]
                words.append(paragraph(inks, len(inks), int(rng.integers(6))))
            yield Specimen.of(paragraph(words, 4, int(rng.integers(30, 90))), kind, "crohme symbols")


def _iam_capitals(rng: Rng, data: Path, cache: Path) -> Iterator[Specimen]:
    """The starts of those of IAM's lines that open with words in capitals."""
    texts = {row["file"]: row["text"] for row in datasets.rows_of(data / "writers" / "iam-text.csv")}
    starts = []
    for entry in datasets.for_features(datasets.IAM, data, cache):
        text = texts.get(entry.path.name, "")
        if opening := re.match(rf"[A-Z][A-Z ,.'-]{{{FEWEST_CAPITALS - 1},}}( |$)", text):
            ink = 255 - entry.gray()
            start = Specimen.of(ink[:, : ink.shape[1] * opening.end() // len(text)], Kind.CAPITALS, "")
            starts += [start.standardized.real[16:-16, 16:-16]] if start.standardized else []
    for _ in range(len(starts)):
        yield Specimen.of(
            paragraph([pick(rng, starts) for _ in range(9)], 3, 30), Kind.CAPITALS, datasets.IAM
        )


def _synthetic_hands(rng: Rng) -> Iterator[Specimen]:
    for number in SYNTHETIC_HANDS:
        text = " ".join(re.sub("[^a-z]", "", clutter.word(rng, 0).lower()) for _ in range(36))
        yield Specimen.of(255 - Hand(number).write(text, 0), Kind.LATIN, "synthetic")


def _made(data: Path, cache: Path) -> Iterator[Specimen]:
    rng = np.random.default_rng(0)
    yield from lettering.specimens(rng, cache)
    yield from _signatures(rng, data, cache)
    yield from _letters(data, cache)
    yield from _maths(rng, data)
    yield from _iam_capitals(rng, data, cache)
    yield from _synthetic_hands(rng)


def everything(data: Path, cache: Path) -> list[Specimen]:
    """All that the survey is trained on."""
    if not (path := cache / "other_ink.zip").exists():
        specimens.save(path, _made(data, cache))
    return specimens.handwriting(data, cache) + specimens.load(path)
