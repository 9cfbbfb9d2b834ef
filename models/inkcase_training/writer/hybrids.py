"""Which pairs each of the two comparers is fused and calibrated on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from inkcase_plugins.common.comparison.cross_fitting import Group
from inkcase_plugins.common.comparison.spaces import Array
from inkcase_plugins.writer import limits
from inkcase_plugins.writer.any_text import AnyText
from inkcase_plugins.writer.word import keypoints, word_features
from inkcase_plugins.writer.word.word_and import WordAnd
from inkcase_training.writer import extraction, fusion
from inkcase_training.writer.extraction import Measured
from inkcase_training.writer.fusion import Protocol, Study

TEXT_EDGES = (5, 8, 13, 22, 36, 70, 130)
TEXT_SOURCES = {
    "LATIN": "IAM (Switzerland), ICDAR 2013 (Greece) and Copiste (Québec)",
    "GREEK": "ICDAR 2013 (Greece)",
    "ARABIC": "the ICFHR 2012 contest",
}
TEXT_POPULATION = (
    "232 writers of Latin, Greek and Arabic script from four public collections, as scanned and under "
    "simulated pens, papers and scanners. The validation figures are for other writers"
)
TEXT_PAIRS, WORD_PAIRS = 40_000, 12_000  # of different writers, in each protocol
WORD_EDGES = (1.7, 2.3, 2.9, 3.5, 4.3, 5.8, 8)
WORD_SOURCES = {"LATIN": "CEDAR (United States)"}
WORD_POPULATION = (
    "200 writers of the CEDAR letter collection (University at Buffalo), in the United States. "
    "The validation figures are for its 115 test writers"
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
    pages, spoiled, lines, words = (_singles(samples, kind) for kind in ("page", "spoiled", "line", "words"))
    return [
        Protocol("line, page", lines, pages),
        Protocol("page, page", pages, pages),
        Protocol("spoiled, page", spoiled[::4], pages),
        Protocol("spoiled, spoiled", spoiled[::4], spoiled[1::2]),
        Protocol("page, pages", pages, _all_but_one(samples, "page")),
        Protocol("line, line", lines[::2], lines[1::4]),
        Protocol("words, page", words, pages),
        Protocol("words, words", words[::2], words[1::3]),
    ]


def _clear(samples: Sequence[Measured]) -> list[Measured]:
    return [sample for sample in samples if not limits.flaw(sample.facts)]


def fit_any_text(data: Path, cache: Path, out: Path) -> None:
    study = Study(_clear(extraction.any_text(data, cache)), AnyText.designs)
    trials = [study.trials(protocol, TEXT_PAIRS) for protocol in text_protocols(study.samples)]
    names, fuse_on = list(AnyText.families), fusion.joined(trials[:4])
    fusion.save(out / "any_text", study, names, trials, fuse_on, TEXT_POPULATION, TEXT_EDGES, TEXT_SOURCES)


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


def _is_and(samples: Sequence[Measured], others: Array) -> Array:
    """A linear score of the GSC bits. Of "and"s by writers it was not fitted on, 999 in 1,000 score above 0,
    and three in four above 1."""
    ands, unseen = (
        np.array([s.vectors["gsc"][0] for s in samples if s.part == part]) for part in ("fit", "calibrate")
    )
    truth = np.arange(len(ands) + len(others)) < len(ands)
    slopes = LogisticRegression(C=0.01, max_iter=300).fit(np.vstack([ands, others]), truth).coef_[0]
    offset = -np.percentile(unseen @ slopes, 0.1)
    print(f"other words refused: {np.mean(others @ slopes + offset < 0):.2f}")
    return (np.append(offset, slopes) / (np.percentile(unseen @ slopes, 25) + offset)).astype(np.float32)


def word_samples(data: Path, cache: Path) -> tuple[list[Measured], Array]:
    """The words, each with the amount of writing that it counts for, and the test that decides this."""
    samples = _clear(extraction.word_and(data, cache))
    is_and = _is_and(samples, np.array([s.vectors["gsc"][0] for s in extraction.other_words(data, cache)]))
    amounts = (word_features.worth(word_features.likeness(s.vectors["gsc"][0], is_and)) for s in samples)
    return [replace(s, facts=s.facts | {"amount": a}) for s, a in zip(samples, amounts, strict=True)], is_and


def fit_word_and(data: Path, cache: Path, out: Path) -> None:
    samples, is_and = word_samples(data, cache)

    def sift(*groups: Group) -> list[float]:
        return [keypoints.pooled_similarity(*([samples[index].facts for index in group] for group in groups))]

    study = Study(samples, WordAnd.designs)
    trials = [study.trials(protocol, WORD_PAIRS, sift) for protocol in word_protocols(samples)]
    names, fuse_on = list(WordAnd.families), fusion.joined(trials[:2])
    fusion.save(
        out / "word_and",
        study,
        names,
        trials,
        fuse_on,
        WORD_POPULATION,
        WORD_EDGES,
        WORD_SOURCES,
        is_and=is_and,
    )
