"""The test writers' samples, and the pairs that are made of them."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from inkcase.sdk.performance import Trials
from inkcase_training.common import datasets


@dataclass(frozen=True)
class Side:
    paths: tuple[Path, ...]
    writer: str
    documents: frozenset[str]


def side(entries):
    return Side(tuple(e.path for e in entries), entries[0].writer, frozenset(e.document for e in entries))


def entries(given, name, part="test"):
    return [e for e in datasets.load(name, given.data, given.cache) if e.part == part]


def made(given, name, entry, picture):
    path = given.work / name
    if not path.exists():
        Image.fromarray(picture()).convert("1").save(path, dpi=(300, 300))
    return Side((path,), entry.writer, frozenset([entry.document]))


def iam_pages(given):
    documents = datasets.grouped(entries(given, datasets.IAM), lambda e: e.document)
    return [
        made(
            given,
            f"{name}.png",
            lines[0],
            lambda lines=lines: datasets.stack_lines([e.gray() for e in lines]),
        )
        for name, lines in documents.items()
    ]


def iam_lines(given):
    return [side([entry]) for entry in entries(given, datasets.IAM)]


def iam_scraps(given):
    """The first 350 pixels (3 cm) of every other line: a word or two."""
    lines = entries(given, datasets.IAM)[::2]
    return [made(given, f"scrap-{e.path.name}", e, lambda e=e: e.gray()[:, :350]) for e in lines]


def csafe(given):
    folder = given.data / "writers" / "csafe"
    with (folder / "index.csv").open(newline="") as file:
        return [
            Side((folder / r["file"],), r["writer"], frozenset([r["document"]])) for r in csv.DictReader(file)
        ]


def words(given, part="test"):
    return [side([entry]) for entry in entries(given, datasets.CEDAR, part)]


def word_groups(given):
    """For each document, the writer's words on all their other documents, where those are four or more."""
    groups = []
    for own in datasets.grouped(entries(given, datasets.CEDAR), lambda e: e.writer).values():
        others = (
            [e for e in own if e.document != document] for document in sorted({e.document for e in own})
        )
        groups += [side(group) for group in others if len(group) >= 4]
    return groups


def pairs(questioned, known, most_different=40_000):
    """Every same-writer pair from different documents, and a seeded sample of the others."""
    every = [
        (q, k)
        for i, q in enumerate(questioned)
        for k in (known[i + 1 :] if known is questioned else known)
        if not q.documents & k.documents
    ]
    different = [pair for pair in every if pair[0].writer != pair[1].writer]
    chosen = np.sort(np.random.default_rng(0).permutation(len(different))[:most_different])
    return [pair for pair in every if pair[0].writer == pair[1].writer] + [different[i] for i in chosen]


def files(pairs):
    return [(q.paths[0], k.paths) for q, k in pairs]


def trials(pairs, results, value=lambda result: result["log10_lr"]):
    """Only the pairs that got an LR."""
    kept = [(pair, result) for pair, result in zip(pairs, results, strict=True) if result["status"] == "ok"]
    writers = np.unique([[q.writer, k.writer] for (q, k), _ in kept], return_inverse=True)[1].reshape(-1, 2)
    return Trials(np.array([value(r) for _, r in kept]), np.array([r["amount"] for _, r in kept]), writers)
