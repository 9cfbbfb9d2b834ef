"""Trains the survey's network on sheets that are composed as it goes."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

from inkcase_training.common import fitting, parallel, specimens
from inkcase_training.common.muon import Muon
from inkcase_training.survey import networks, sheets, sources

STEPS = 5_800
BATCH = 24
FRESH = 10  # new sheets for each batch; the rest are recent ones again, since composing is the slow part
RECENT = 6_000


def train(data: Path, cache: Path, out: Path) -> None:
    composer = sheets.Composer(specimens.standardize(sources.everything(data, cache)))

    def fresh(step: int) -> list[sheets.Sheet]:
        return [composer(step * FRESH + number) for number in range(FRESH)]

    with parallel.Workers(fresh) as workers:

        def batches(start: int) -> Iterator[fitting.Batch]:
            recent: list[sheets.Sheet] = []
            for step, new in enumerate(workers.results(count(start)), start):
                recent = recent[-RECENT:] + new
                again = np.random.default_rng(step).integers(len(recent), size=BATCH - FRESH)
                batch = new + [recent[index] for index in again]
                yield tuple(np.stack(part) for part in zip(*batch, strict=True)), np.zeros(BATCH, np.float32)

        fitting.begin()
        net = networks.logits()
        optimizer = Muon(fitting.schedule(STEPS, 2.5e-3), weight_decay=0.03)
        fitting.fit_stream(
            networks.taught(net), fitting.own_loss, batches, STEPS, cache / "survey", optimizer
        )
    fitting.export(net, networks.shipped, out / "survey.onnx")
