"""Runs the plugin's own survey and features over the training writers, and keeps the results in the cache."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

import inkcase_models
from inkcase.ink import Mask
from inkcase.ink.tracing import Trace, halved
from inkcase.sdk import Features, Page, Sample, Unsuitable
from inkcase_plugins.common.survey import network, suitability
from inkcase_plugins.common.survey.repetition import variation
from inkcase_plugins.writer import any_text_features, texture
from inkcase_plugins.writer.word import word_features
from inkcase_training.common import datasets, parallel, specimens
from inkcase_training.common.noise import Rng, log_uniform
from inkcase_training.writer import conditions

Document = tuple[str, list[datasets.Entry]]  # its set, and its pictures
Cutting = tuple[str, Mask]  # a kind of sample, and its grey picture
KEPT_FACTS = ("amount", "doubt", "scripts", "keypoints", "boldness")
WHOLE_LINE = 4000  # pixels
# How many of each kind are made of a document, for the writers whom the networks saw and for the others.
COUNTS = {"fit": {"spoiled": 1, "line": 2, "words": 0}, "calibrate": {"spoiled": 2, "line": 3, "words": 3}}
SPOILED_WORDS = {"fit": 0.3, "calibrate": 0.6}  # the share of "and"s that get a spoiled copy


@dataclass(frozen=True)
class Measured:
    source: str  # the data set
    writer: str
    document: str
    part: str
    script: int  # the set's own label, as a `Kind`
    kind: str  # "page", "line", "words", "word", or "spoiled" for one under other conditions
    facts: Features
    vectors: Features  # each family's: a row for the whole, then one for each line of a page

    @classmethod
    def of(cls, source: str, entry: datasets.Entry, kind: str, facts: Features) -> "Measured":
        kept = {name: facts[name] for name in KEPT_FACTS if name in facts}
        script = specimens.SCRIPTS[entry.script]
        return cls(source, f"{source}/{entry.writer}", entry.document, entry.part, script, kind, kept, {})


def _kept(name: str, models: list[str], cache: Path, make: Callable[[], list[Any]]) -> list[Any]:
    """What `make` returns, from the cache unless one of the models has changed."""
    # A pickle names its classes' module, so it is of no use once that has moved.
    depends_on = [Measured.__module__, *map(inkcase_models.sha256, models)]
    key = hashlib.sha256("".join(depends_on).encode()).hexdigest()[:12]
    path = cache / f"measured-{name}-{key}.pickle"  # written and read only here, and never shipped
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def _documents(data: Path, cache: Path) -> list[Document]:
    found = []
    for name in datasets.PROSE:
        entries = [entry for entry in datasets.load(name, data, cache) if entry.part != "test"]
        entries = [entry for entry in entries if entry.script not in datasets.left_out]
        found += [(name, own) for own in datasets.grouped(entries, lambda entry: entry.document).values()]
    return found


def _cuttings(rng: Rng, name: str, entries: list[datasets.Entry]) -> Iterator[Cutting]:
    yield "page", datasets.stack_lines([entry.gray() for entry in entries])
    if not (whole := specimens.of_document(rng, name, entries).standardized):
        return
    counts = COUNTS[entries[0].part]
    for _ in range(counts["spoiled"]):
        yield "spoiled", conditions.rescanned(rng, whole)
    for kind in ("line", "words"):
        for number in range(counts[kind]):
            cut = conditions.cutting(rng, whole, WHOLE_LINE if kind == "line" else log_uniform(rng, 100, 800))
            yield kind, conditions.rescanned(rng, cut) if number == 2 else 255 - cut.real


def _traced(job: tuple[int, Document]) -> list[tuple[Measured, Trace]]:
    seed, (name, entries) = job
    found = []
    for kind, gray in _cuttings(np.random.default_rng(seed), name, entries):
        try:
            hand = suitability.handwriting(suitability.surveyed(Sample(Page(gray))))
        except Unsuitable:
            continue
        facts = {
            "amount": np.array(hand.writing.amount),
            "doubt": np.array(hand.doubt),
            "scripts": hand.scripts,
        }
        found.append(
            (Measured.of(name, entries[0], kind, facts), replace(hand.writing, cover=gray[:0, :0].copy()))
        )
    return found


def traces(data: Path, cache: Path) -> list[tuple[Measured, Trace]]:
    """Samples of the prose sets as the survey leaves them, as yet without vectors."""

    def make() -> list[tuple[Measured, Trace]]:
        return [each for own in parallel.each(_traced, enumerate(_documents(data, cache))) for each in own]

    return _kept("traces", [network.NETWORK], cache, make)


def fit_codebook(data: Path, cache: Path, out: Path) -> None:
    """VLAD's 64 centres, in the 48 leading directions of RootSIFT."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA

    descriptors = []
    for sample, writing in traces(data, cache):
        if (sample.part, sample.kind) == ("fit", "line"):
            drawing = writing.standard()[0]
            points = texture.sift_points(texture.outlines(drawing)[0])[::25]
            descriptors.append(texture.root_sift(halved(drawing), points))
    pca = PCA(48, random_state=0).fit(stacked := np.vstack(descriptors))
    axes = pca.components_.T / pca.explained_variance_**0.25
    clusters = KMeans(64, n_init=1, max_iter=40, random_state=0).fit((stacked - pca.mean_) @ axes)
    np.savez_compressed(out / "codebook.npz", mean=pca.mean_, axes=axes, centres=clusters.cluster_centers_)


def _with_vectors(job: tuple[Measured, Trace]) -> Measured:
    sample, writing = job
    drawn = any_text_features.Drawn(writing)
    by_line = sample.part == "calibrate" and sample.kind in ("page", "spoiled")
    vectors = {
        family: np.vstack([own.whole, own.lines] if by_line else [own.whole]).astype(np.float16)
        for family, own in drawn.vectors.items()
    }
    facts = {"line_amounts": drawn.line_amounts, "variation": np.array(variation(drawn.drawing))}
    return replace(sample, facts=sample.facts | facts, vectors=vectors)


def any_text(data: Path, cache: Path) -> list[Measured]:
    return _kept(
        "text", any_text_features.MODELS, cache, lambda: parallel.each(_with_vectors, traces(data, cache))
    )


def _words(source: str, entry: datasets.Entry, cuttings: list[Cutting]) -> list[Measured]:
    found = []
    for kind, gray in cuttings:
        try:
            facts, vectors = word_features.extract(Sample(Page(gray)))
        except Unsuitable:
            continue
        found.append(replace(Measured.of(source, entry, kind, facts), vectors=vectors))
    return found


def _an_and(job: tuple[int, datasets.Entry]) -> list[Measured]:
    seed, entry = job
    rng, cuttings = np.random.default_rng(seed), [("word", entry.gray())]
    if rng.random() < SPOILED_WORDS[entry.part]:
        word = specimens.Specimen.of(255 - entry.gray(), specimens.SCRIPTS[entry.script], datasets.CEDAR)
        cuttings += [("spoiled", conditions.rescanned(rng, word.standardized))] if word.standardized else []
    return _words(datasets.CEDAR, entry, cuttings)


def word_and(data: Path, cache: Path) -> list[Measured]:
    def make() -> list[Measured]:
        entries = [e for e in datasets.load(datasets.CEDAR, data, cache) if e.part in SPOILED_WORDS]
        return [each for own in parallel.each(_an_and, enumerate(entries)) for each in own]

    return _kept("and", word_features.MODELS, cache, make)


def _other_words(job: tuple[int, Document]) -> list[Measured]:
    seed, (name, entries) = job
    rng = np.random.default_rng(seed)
    if not (whole := specimens.of_document(rng, name, entries).standardized):
        return []
    cuts = [255 - conditions.cutting(rng, whole, log_uniform(rng, 60, 200)).real for _ in range(3)]
    return _words(name, entries[0], [("words", cut) for cut in cuts])


def other_words(data: Path, cache: Path) -> list[Measured]:
    """Scraps of prose in every script, hardly any of which are "and"."""

    def make() -> list[Measured]:
        documents = [document for document in _documents(data, cache) if document[1][0].part == "fit"]
        return [each for own in parallel.each(_other_words, enumerate(documents[::2])) for each in own]

    return _kept("other-words", word_features.MODELS, cache, make)
