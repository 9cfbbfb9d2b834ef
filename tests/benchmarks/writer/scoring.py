"""Compares pairs through `inkcase compare --pairs`, and prints how the ratios performed."""

import re
from collections import Counter

import numpy as np

from inkcase.sdk.performance import Trials, cllr, equal_error_rate
from tests.benchmarks.common import INKCASE, compare, row

AND = ("--word", "and")
HEADER = (
    *("comparison", "writers with true pairs", "same / different pairs", "EER", "Cllr"),
    *("different, LR ≥ 100", "true, LR ≤ 1/10", "pairs refused", "samples declined"),
)
CAUSES_SHOWN = 2
FILE_NAME = re.compile(r"[^\s(]+\.(png|jpg|tif|webp)")


def program(given):
    return given.baseline or INKCASE


def answers(given, protocols, *arguments):
    """The results of each named list of pairs, from one run, so that each file is described once."""
    files = [("|".join(map(str, q.paths)), k.paths) for pairs in protocols.values() for q, k in pairs]
    results = iter(compare(given.work, files, *arguments, program=program(given)))
    return {label: [next(results) for _ in pairs] for label, pairs in protocols.items()}


def llr(result):
    """A refusal counts as LR 1."""
    return result.get("log10_lr") or 0.0


def _trials(pairs, results):
    writers = np.unique([[q.writer, k.writer] for q, k in pairs], return_inverse=True)[1].reshape(-1, 2)
    amounts = np.array([result.get("amount") or 0.0 for result in results])
    return Trials(np.array([llr(result) for result in results]), amounts, writers)


def _declined(pairs, results):
    """The share of samples that got an LR in none of their pairs."""
    samples = {side for pair in pairs for side in pair}
    answered = (pair for pair, result in zip(pairs, results, strict=True) if result["status"] == "ok")
    return 1 - len({side for pair in answered for side in pair}) / len(samples)


def _figures(trials):
    llrs, same, weights = trials.values, trials.same, trials.writer_weights()
    accusing = f"{weights[~same & (llrs >= 2)].sum():.2%}"
    if not same.any():
        return "–", "–", accusing, "–"
    costs = f"{equal_error_rate(llrs, same, weights):.2%}", f"{cllr(llrs, same, weights):.3f}"
    return *costs, accusing, f"{weights[same & (llrs <= -1)].sum():.2%}"


def _causes(refused):
    """The commonest, and every error. They are counted without their files and numbers."""
    causes = Counter(
        (result["status"], re.sub(r"\d+", "N", FILE_NAME.sub("FILE", result["message"])))
        for result in refused
    )
    for rank, ((status, message), count) in enumerate(causes.most_common()):
        if rank < CAUSES_SHOWN or status == "error":
            yield f"{count:,} {status}: {message}"


def report(given, protocols, *arguments):
    """Prints a row for each named list of pairs, and then why pairs were refused. Returns their trials."""
    found, notes = {}, []
    row(*HEADER)
    for label, results in answers(given, protocols, *arguments).items():
        pairs = protocols[label]
        trials = found[label] = _trials(pairs, results)
        refused = [result for result in results if result["status"] != "ok"]
        counts = trials.writer_counts()[0], f"{trials.same.sum():,} / {(~trials.same).sum():,}"
        shares = f"{len(refused) / len(results):.1%}", f"{_declined(pairs, results):.1%}"
        row(label, *counts, *_figures(trials), *shares)
        notes += [f"    {label}: {cause}" for cause in _causes(refused)]
    print(*notes, "", sep="\n", flush=True)
    return found
