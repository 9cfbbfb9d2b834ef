"""Trains the text-independent patch network on the survey's drawings of pages under many conditions."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, product
from pathlib import Path

import cv2
import keras
import numpy as np

from inkcase.ink import Mask, Points, tracing
from inkcase.ink.strokes import at_most
from inkcase.sdk import Page, Sample
from inkcase_plugins.common.survey.page import survey
from inkcase_training.common import augment, datasets, fitting, parallel, specimens
from inkcase_training.common.muon import Muon
from inkcase_training.common.noise import Rng, pick
from inkcase_training.writer import conditions, networks

STEPS = 6_800
BATCH = 192
PATCH = (64, 128)  # at half the standard size
VERSIONS = 3  # of each document; the first is as it was scanned
CLEAN_SHARE = 0.35
LEAST_KEPT = 0.6  # of a page's strokes; a version in which the survey finds fewer is not learned from
SHARES = {
    datasets.IAM: 0.33,
    datasets.ICDAR: 0.22,
    datasets.COPISTE: 0.19,
    datasets.ARABIC: 0.13,
    datasets.CEDAR: 0.13,
}
MIRRORED_SHARE = 0.15  # mirrored writing counts as another writer's, in a script of its own
Drawing = tuple[Mask, Points]  # smoothed for sampling at every other pixel; and places on its ink


def _drawings(job: tuple[int, specimens.Specimen]) -> list[Drawing]:
    seed, specimen = job
    rng, drawings = np.random.default_rng(seed), []
    if not specimen.standardized:
        return []
    for version in range(VERSIONS):
        gray = conditions.rescanned(rng, specimen.standardized) if version else 255 - specimen.ink()
        found = survey(Sample(Page(gray)))
        if found.strokes and (kept := found.kinds == found.script).mean() > LEAST_KEPT:
            writing = found.sized(kept)
            drawing, matrix = writing.standard()
            drawings.append((cv2.blur(drawing, (2, 2)), tracing.moved(at_most(writing.path, 1000), matrix)))
    return drawings


def _patch(rng: Rng, document: list[Drawing], style: int, mirrored: bool) -> Mask:
    drawing, places = document[0] if rng.random() < CLEAN_SHARE else pick(rng, document)
    x, y = places[rng.integers(len(places))] + rng.normal(0, (25, 8))
    patch = augment.warp(rng, drawing, (x, y), augment.distortion(rng, style, 0.08) / 2, PATCH, 0.5)
    if rng.random() < 0.3:  # a word alone, or the end of a line
        start = rng.integers(PATCH[1] // 2, PATCH[1])
        patch[:, slice(start, None) if rng.random() < 0.5 else slice(PATCH[1] - start)] = 0
    return patch[:, ::-1] if mirrored else patch


def train(data: Path, cache: Path, out: Path) -> None:
    documents = specimens.handwriting(data, cache)
    writers: dict[tuple[str, str], list[list[Drawing]]] = defaultdict(list)
    for specimen, drawings in zip(documents, parallel.each(_drawings, enumerate(documents)), strict=True):
        if drawings:
            writers[specimen.source, specimen.writer].append(drawings)
    # A class is a writer in a style, mirrored or not. CEDAR has writers enough without styles.
    classes, weights, sources = [], [], []
    for (source, _), own in writers.items():
        styles = range(1 if source == datasets.CEDAR else len(augment.STYLES))
        for style, mirrored in product(styles, (False, True)[: len(styles)]):
            classes.append((own, style, mirrored))
            weights.append(len(own) ** 0.5 * (1 if style else 3) * (MIRRORED_SHARE if mirrored else 1))
            sources.append(source)
    chances = np.array(weights)
    for source in set(sources):
        inside = np.array(sources) == source
        chances[inside] *= SHARES[source] / chances[inside].sum()

    def batch(step: int) -> fitting.Batch:
        rng = np.random.default_rng(step)
        labels = rng.choice(len(classes), BATCH, p=chances / chances.sum())
        chosen = (classes[label] for label in labels)
        return np.stack([_patch(rng, pick(rng, own), *look) for own, *look in chosen]), labels

    with parallel.Workers(batch) as workers:

        def batches(start: int) -> Iterator[fitting.Batch]:
            return workers.results(count(start))

        fitting.begin()
        cells = networks.patch_net()
        net = networks.pooled(cells, PATCH)
        model = keras.Model(net.input, networks.writer_cosines(net.output, len(classes)))
        optimizer = Muon(fitting.schedule(STEPS, 2e-3), weight_decay=0.1)
        fitting.fit_stream(model, networks.margin_loss(0.1), batches, STEPS, cache / "patch_net", optimizer)
    fitting.export(cells, networks.patch_net, out / "patch_net.onnx")
