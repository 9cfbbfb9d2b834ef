"""Runs the plugin's own feature extraction over the training writers, and keeps the result in the cache."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

import inkcase_models
from inkcase.ink.tracing import halved
from inkcase.sdk import Features, Page, Sample, Unsuitable
from inkcase_plugins.common.comparison.spaces import Array
from inkcase_plugins.common.survey.suitability import handwriting
from inkcase_plugins.writer import any_text_features, texture, word_features
from inkcase_training.common import augment, datasets

Gray = NDArray[np.uint8]
Cutting = tuple[datasets.Entry, str, Gray]  # where it is from, its kind, its picture
KEPT_FACTS = ("amount", "joining", "keypoints")


@dataclass(frozen=True)
class Measured:
    writer: str
    document: str
    part: str
    kind: str  # "page", "lines", "line", "words", "word", or "spoiled" for a poorer copy of one
    facts: Features
    vectors: dict[str, Array]


def _documents(data: Path, cache: Path) -> list[list[datasets.Entry]]:
    entries = [e for e in datasets.load(datasets.IAM, data, cache) if e.part != "test"]
    return list(datasets.grouped(entries, lambda e: e.document).values())


def fit_codebook(data: Path, cache: Path, out: Path) -> None:
    """VLAD's 64 centres, in the 48 leading directions of RootSIFT."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA

    descriptors = []
    for document in (d for d in _documents(data, cache) if d[0].part == "fit"):
        drawing = handwriting(Sample(Page(datasets.stack_lines([e.gray() for e in document[:3]]))))[
            0
        ].standard()[0]
        descriptors.append(
            texture.root_sift(halved(drawing), texture.sift_points(texture.outlines(drawing)[0])[::25])
        )
    pca = PCA(48, random_state=0).fit(stacked := np.vstack(descriptors))
    axes = pca.components_.T / pca.explained_variance_**0.25
    centres = (
        KMeans(64, n_init=1, max_iter=40, random_state=0).fit((stacked - pca.mean_) @ axes).cluster_centers_
    )
    np.savez_compressed(out / "codebook.npz", mean=pca.mean_, axes=axes, centres=centres)


def _spoiled(rng: np.random.Generator, gray: Gray) -> Gray:
    """With another pen, perhaps on ruled paper, scanned a little askew at another resolution."""
    gray = np.pad(255 - augment.other_pen(rng, 255 - gray, 0.8), 25, constant_values=255)
    gray = augment.ruled(rng, gray) if rng.random() < 0.6 else gray
    zoom, (height, width) = rng.uniform(0.62, 1.1), gray.shape
    matrix = cv2.getRotationMatrix2D(
        (width / 2, height / 2), rng.normal(0, 1.5 if width < 3 * height else 0.5), 1
    )
    gray = cv2.warpAffine(gray, matrix, (width, height), borderValue=(255,))
    return cv2.resize(gray, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def _stretch(rng: np.random.Generator, line: Gray, longest: int = 900) -> Gray:
    """From one word to half a line, cut at gaps."""
    gaps = np.flatnonzero(np.convolve((line < 128).any(0), np.ones(18), "same") == 0)
    cuts = np.array([0, *gaps, line.shape[1]])
    left = cuts[np.abs(cuts - rng.uniform(0, 0.7) * line.shape[1]).argmin()]
    right = cuts[np.abs(cuts - left - np.exp(rng.uniform(np.log(130), np.log(longest)))).argmin()]
    return line[:, left : max(right, left + 100)]


def _text_cuttings(data: Path, cache: Path) -> Iterator[Cutting]:
    rng = np.random.default_rng(0)
    for document in _documents(data, cache):
        first, lines = document[0], [entry.gray() for entry in document]
        yield first, "page", datasets.stack_lines(lines)
        yield first, "spoiled", _spoiled(rng, datasets.stack_lines(lines[:4]))
        for line in lines:
            yield first, "line", line
        if first.part == "calibrate":
            yield first, "lines", datasets.stack_lines(lines[-4:-2] or lines)
            for line in lines:
                yield first, "words", _stretch(rng, line)


def _word_cuttings(data: Path, cache: Path) -> Iterator[Cutting]:
    rng = np.random.default_rng(0)
    for entry in datasets.load(datasets.CEDAR, data, cache):
        if entry.part in ("fit", "calibrate"):
            yield entry, "word", entry.gray()
            if rng.random() < (0.6 if entry.part == "calibrate" else 0.1):
                yield entry, "spoiled", _spoiled(rng, entry.gray())


def _other_word_cuttings(data: Path, cache: Path) -> Iterator[Cutting]:
    """Scraps of IAM lines, hardly any of which are "and", and the real word turned over."""
    rng = np.random.default_rng(0)
    for document in _documents(data, cache):
        for entry in document[:5] if document[0].part == "fit" else ():
            yield entry, "words", _stretch(rng, entry.gray(), 300)
    for entry in datasets.load(datasets.CEDAR, data, cache)[::25]:
        if entry.part == "fit":
            yield entry, "word", np.rot90(entry.gray(), int(rng.integers(1, 4)))


def _measure(
    cut: Callable[[Path, Path], Iterator[Cutting]],
    extract: Callable[[Sample], tuple[Features, dict[str, Array]]],
    models: list[str],
    data: Path,
    cache: Path,
) -> list[Measured]:
    # A pickle names its classes' module, so it is of no use once that has moved.
    depends_on = [Measured.__module__, *map(inkcase_models.sha256, models)]
    key = hashlib.sha256("".join(depends_on).encode()).hexdigest()[:12]
    kept = cache / f"measured{cut.__name__}-{key}.pickle"  # written and read only here, and never shipped
    if not kept.exists():
        measured = []
        for entry, kind, gray in cut(data, cache):
            try:
                facts, vectors = extract(Sample(Page(gray)))
            except Unsuitable:
                continue
            facts = {name: facts[name] for name in KEPT_FACTS if name in facts}
            whole = {family: rows[0].copy() for family, rows in vectors.items()}
            measured.append(Measured(entry.writer, entry.document, entry.part, kind, facts, whole))
        kept.write_bytes(pickle.dumps(measured))
    return pickle.loads(kept.read_bytes())


def any_text(data: Path, cache: Path) -> list[Measured]:
    return _measure(_text_cuttings, any_text_features.extract, any_text_features.MODELS, data, cache)


def word_and(data: Path, cache: Path) -> list[Measured]:
    return _measure(_word_cuttings, word_features.extract, word_features.MODELS, data, cache)


def other_words(data: Path, cache: Path) -> list[Measured]:
    return _measure(_other_word_cuttings, word_features.extract, word_features.MODELS, data, cache)
