"""Which pairs each of the two comparers is fused and calibrated on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from inkcase.sdk.performance import Trials
from inkcase_plugins.common.comparison.spaces import Array
from inkcase_plugins.writer import keypoints, word_features
from inkcase_training.writer import extraction, fusion
from inkcase_training.writer.extraction import Measured
from inkcase_training.writer.fusion import Design, Family, Group, Protocol

TEXT_DESIGNS = {"patch": Design(200, 0.05, 4), "hinge": Design(200, 0.05, 4), "vlad": Design(200, 0.05, 4)}
STYLE_COUNTS = (4, 6, 8)
TEXT_EDGES = (5, 8, 13, 22, 36, 70, 130)
TEXT_POPULATION = (
    "80 writers of the IAM Handwriting Database (University of Bern), who copied English text. Each "
    "was compared with writers of a similar style, which makes the ratio cautious. The validation "
    "figures are for other writers: IAM's test writers, and CSAFE's in the United States"
)
WORD_DESIGNS = {
    "cnn": Design(160, 1.0, np.inf),
    "autoencoder": Design(100, 1.0, np.inf),
    "gsc": Design(120, 1.0, np.inf),
}
WORD_EDGES = (1.7, 2.3, 2.9, 3.5, 4.3, 5.8, 8)
WORD_POPULATION = (
    "200 writers of the CEDAR letter collection (University at Buffalo), in the United States. "
    "The validation "
    "figures are for its 115 test writers"
)


def _singles(samples: Sequence[Measured], *kinds: str) -> list[Group]:
    return [[i] for writer in fusion.by_writer(samples, *kinds) for document in writer for i in document]


def _all_but_one(samples: Sequence[Measured], kind: str) -> list[Group]:
    """For each document, the writer's samples from all the other documents."""
    return [
        [i for other in writer if other is not document for i in other]
        for writer in fusion.by_writer(samples, kind)
        for document in writer
        if len(writer) > 1
    ]


def text_protocols(samples: Sequence[Measured]) -> list[Protocol]:
    pages, lines, words = (_singles(samples, kind) for kind in ("page", "line", "words"))
    return [
        Protocol("line, page", lines, pages),
        Protocol("lines, page", _singles(samples, "lines", "spoiled"), pages),
        Protocol("page, page", pages, pages),
        Protocol("page, pages", pages, _all_but_one(samples, "page")),
        Protocol("line, line", lines[::2], lines[1::4]),
        Protocol("words, page", words, pages),
        Protocol("words, words", words[::2], words[1::3]),
    ]


def fit_any_text(data: Path, cache: Path, out: Path) -> None:
    samples = extraction.any_text(data, cache)
    families = {name: Family(samples, name, design) for name, design in TEXT_DESIGNS.items()}
    protocols = text_protocols(samples)
    fuse_on = fusion.joined(fusion.cross_fitted(samples, families, protocols[:3], fusion.by_folds(samples)))
    # A case's writers seldom come from IAM's population, so the ratio is calibrated for that harder task.
    styles = [held for count in STYLE_COUNTS for held in fusion.by_style(families["hinge"], count)]
    trials = fusion.cross_fitted(samples, families, protocols, styles, 200_000)
    fusion.save(out / "any_text", families, list(families), trials, fuse_on, TEXT_POPULATION, TEXT_EDGES)


def word_protocols(samples: Sequence[Measured]) -> list[Protocol]:
    words = _singles(samples, "word")
    documents = [document for writer in fusion.by_writer(samples, "word") for document in writer]
    rest = _all_but_one(samples, "word")
    return [
        Protocol("one, one", words, words),
        Protocol("one, the other pages", words, rest),
        Protocol("one, two", words, [group[:: len(group) - 1] for group in rest if len(group) > 1]),
        Protocol("one, a page", words, documents),
        Protocol("a page, a page", documents, documents),
        Protocol("a page, the other pages", documents, rest),
    ]


def word_trials(
    samples: Sequence[Measured], families: dict[str, Family], protocols: Sequence[Protocol]
) -> list[Trials]:
    def sift(first: Group, second: Group) -> list[float]:
        return [
            keypoints.pooled_similarity([samples[i].facts for i in first], [samples[i].facts for i in second])
        ]

    return fusion.cross_fitted(samples, families, protocols, fusion.by_folds(samples), 12_000, sift)


def _is_and(samples: Sequence[Measured], others: Array) -> Array:
    """A linear score of the GSC bits. Of "and"s by writers it was not fitted on, 999 in 1,000 score above 0,
    and three in four above 1."""
    ands, unseen = (
        np.array([s.vectors["gsc"] for s in samples if s.part == part]) for part in ("fit", "calibrate")
    )
    truth = np.arange(len(ands) + len(others)) < len(ands)
    slopes = LogisticRegression(C=0.01, max_iter=300).fit(np.vstack([ands, others]), truth).coef_[0]
    offset = -np.percentile(unseen @ slopes, 0.1)
    print(f"other words refused: {np.mean(others @ slopes + offset < 0):.2f}")
    return (np.append(offset, slopes) / (np.percentile(unseen @ slopes, 25) + offset)).astype(np.float32)


def word_samples(data: Path, cache: Path) -> tuple[list[Measured], Array]:
    """The words, each with the amount of writing that it counts for, and the test that decides this."""
    samples = extraction.word_and(data, cache)
    is_and = _is_and(samples, np.array([s.vectors["gsc"] for s in extraction.other_words(data, cache)]))
    amounts = (word_features.worth(word_features.likeness(s.vectors["gsc"], is_and)) for s in samples)
    return [replace(s, facts=s.facts | {"amount": a}) for s, a in zip(samples, amounts, strict=True)], is_and


def fit_word_and(data: Path, cache: Path, out: Path) -> None:
    samples, is_and = word_samples(data, cache)
    families = {name: Family(samples, name, design) for name, design in WORD_DESIGNS.items()}
    trials = word_trials(samples, families, word_protocols(samples))
    names, fuse_on = [*families, "sift"], fusion.joined(trials[:2])
    fusion.save(
        out / "word_and", families, names, trials, fuse_on, WORD_POPULATION, WORD_EDGES, is_and=is_and
    )
