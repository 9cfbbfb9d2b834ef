"""Accuracy of writer comparison on unseen writers, through `inkcase compare --pairs`."""

import csv
import json
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image
from sklearn.linear_model import LogisticRegression

import inkcase_models
from inkcase.sdk.performance import figures, measure
from inkcase.sdk.serialization import to_json_value
from inkcase_training.common import augment, datasets
from inkcase_training.writer import hybrids
from inkcase_training.writer.fusion import Family
from tests.benchmarks import writer_sets as sets
from tests.benchmarks.common import compare, main, row

AND = ("--word", "and")


def accuracy(found):
    return f"{1 - (found['misleading_same'] + found['misleading_different']) / 2:.1%}"


def report(given, protocols, *arguments):
    """One run for all the protocols, so that each file is measured once."""
    results = iter(
        compare(given.work, [pair for own in protocols.values() for pair in sets.files(own)], *arguments)
    )
    row(
        "comparison",
        "same",
        "different",
        "refused",
        "accuracy",
        "EER",
        "Cllr",
        "Cllr-min",
        "different, LR ≥ 100",
    )
    measured, answers = [], {}
    for label, pairs in protocols.items():
        own = answers[label] = [next(results) for _ in pairs]
        found = measure(label, sets.trials(pairs, own), 100 if given.record else 1)
        value = {key: numbers[0] for key, numbers in found.figures.items()}
        refused = [result["message"] for result in own if result["status"] != "ok"]
        counts = found.same_pairs, found.different_pairs, f"{len(refused) / len(own):.1%}"
        costs = f"{value['eer']:.2%}", f"{value['cllr']:.3f}", f"{value['cllr_min']:.3f}"
        row(label, *counts, accuracy(value), *costs, f"{value['different_over_100']:.3%}")
        for message, count in Counter(message[-60:] for message in refused).most_common(3):
            print(f"    {count} refused: …{message}")
        measured.append(found)
    (given.work / f"answers-{len(arguments)}.json").write_text(json.dumps(answers))
    return measured, answers


def record(given, name, measured):
    if given.record:
        path = inkcase_models.FOLDER / "writer" / f"{name}.json"
        fitted = json.loads(path.read_text())
        fitted["calibration"]["validation"] = to_json_value(measured)
        path.write_text(json.dumps(fitted) + "\n")


def text(given):
    pages, lines, csafe = sets.iam_pages(given), sets.iam_lines(given), sets.csafe(given)
    protocols = {
        "IAM, a word or two against a page": sets.pairs(sets.iam_scraps(given), pages, 20_000),
        "IAM, line against line": sets.pairs(lines[::3], lines[1::3], 20_000),
        "IAM, line against page": sets.pairs(lines, pages),
        "IAM, page against page": sets.pairs(pages, pages),
        "CSAFE, page against page": sets.pairs(csafe, csafe),
    }
    measured, answers = report(given, protocols)
    record(given, "any_text", measured)
    row("EER of each family alone", *(families := ("patch", "hinge", "vlad")))
    for label, pairs in protocols.items():
        alone = (
            sets.trials(pairs, answers[label], lambda result, f=f: result["families"][f]) for f in families
        )
        row(label, *(f"{figures(each.values, each.same)['eer']:.2%}" for each in alone))


def word(given):
    unseen, seen = sets.words(given), sets.words(given, "seen")
    named = {side.paths[0].name: side for side in unseen}
    with (given.cache / "data" / datasets.CEDAR / "authors-test-pairs.csv").open(newline="") as file:
        authors = [(named[pair["questioned"]], named[pair["known"]]) for pair in csv.DictReader(file)]
    two_each = datasets.grouped(sets.entries(given, datasets.CEDAR), lambda e: e.writer).values()
    mixed = seen + [sets.side([e]) for own in two_each for e in (own[0], own[-1])]
    protocols = {
        "“and” against one": sets.pairs(unseen, unseen),
        "“and” against four or more": sets.pairs(unseen, sets.word_groups(given), 15_000),
        "the authors' pairs": authors,
        "seen writers": sets.pairs(seen, seen, 10_000),
        "shuffled writers": sets.pairs(mixed, mixed, 10_000),
    }
    measured, answers = report(given, protocols, *AND)
    record(given, "word_and", measured[:2])

    # Each choice of families is calibrated as the shipped hybrid is: on cross-fitted calibration writers.
    samples, _ = hybrids.word_samples(given.data, given.cache)
    spaces = {name: Family(samples, name, design) for name, design in hybrids.WORD_DESIGNS.items()}
    (fitting,) = hybrids.word_trials(samples, spaces, hybrids.word_protocols(samples)[:1])
    names, label = [*spaces, "sift"], "“and” against one"
    test = sets.trials(
        protocols[label], answers[label], lambda result: [result["families"][name] for name in names]
    )
    row("families", "accuracy", "EER", "Cllr")
    for columns in ([0], [1], [2], [3], [0, 2], [0, 3], [1, 2], [1, 3], [0, 1], [0, 1, 2, 3]):
        fitted = LogisticRegression(C=1e4).fit(
            fitting.values[:, columns], fitting.same, fitting.writer_weights()
        )
        found = figures(fitted.decision_function(test.values[:, columns]) / np.log(10), test.same)
        row(
            " + ".join(names[c] for c in columns),
            accuracy(found),
            f"{found['eer']:.1%}",
            f"{found['cllr']:.3f}",
        )


def _skewed(gray):
    room = round(0.03 * max(gray.shape))
    gray = np.pad(gray, room, constant_values=255)
    matrix = cv2.getRotationMatrix2D((gray.shape[1] / 2, gray.shape[0] / 2), 3, 1)
    return cv2.warpAffine(gray, matrix, gray.shape[::-1], borderValue=255)


def _resized(zoom):
    return lambda gray: cv2.resize(
        gray, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    )


CHANGES = {  # how to change the picture, and how to save it
    "200 dpi": (_resized(2 / 3), "png", {"dpi": (200, 200)}),
    "200 dpi, no tag": (_resized(2 / 3), "png", {}),
    "600 dpi": (_resized(2), "png", {"dpi": (600, 600)}),
    "600 dpi, no tag": (_resized(2), "png", {}),
    "JPEG 60": (lambda gray: gray, "jpg", {"quality": 60}),
    "3° skew": (_skewed, "png", {}),
    "ruling on both": (lambda gray: augment.ruled(np.random.default_rng(gray.shape), gray), "png", {}),
}


def _changed(given, side, change):
    alter, suffix, how = CHANGES[change]
    path = given.work / f"changed-{list(CHANGES).index(change)}-{side.paths[0].stem}.{suffix}"
    if not path.exists():
        Image.fromarray(alter(np.asarray(Image.open(side.paths[0]).convert("L")))).save(
            path, compress_level=1, **how
        )
    return replace(side, paths=(path,))


def robustness(given):
    """The median move of log10 LR, for same-writer / different-writer pairs."""
    pages, csafe, words = sets.iam_pages(given), sets.csafe(given), sets.words(given)
    row("comparison", *CHANGES, "mean shift of different-writer pairs by ruling")
    for label, questioned, known, arguments in (
        ("IAM pages", pages[::8], pages[1::2], ()),
        ("IAM lines", sets.iam_lines(given)[::25], pages[1::2], ()),
        ("CSAFE pages", csafe[:44:3] + csafe[44::16], csafe[1::3], ()),
        ("“and”", words[::6], words[1::2], AND),
    ):
        pairs = sets.pairs(questioned, known, 600)
        versions = [pairs] + [
            [
                (_changed(given, q, change), _changed(given, k, change) if "both" in change else k)
                for q, k in pairs
            ]
            for change in CHANGES
        ]
        results = compare(
            given.work, [pair for version in versions for pair in sets.files(version)], *arguments
        )
        llrs = np.array([result["log10_lr"] for result in results], float).reshape(len(versions), -1)
        moves, same = llrs[1:] - llrs[0], np.array([q.writer == k.writer for q, k in pairs])
        cells = (
            f"{np.nanmedian(abs(move[same])):.2f} / {np.nanmedian(abs(move[~same])):.2f}" for move in moves
        )
        row(label, *cells, f"{np.nanmean(moves[-1][~same]):+.3f}", f"refused {np.isnan(moves).mean():.1%}")


if __name__ == "__main__":
    main(__doc__, {"text": text, "word": word, "robustness": robustness})
