"""Accuracy on running handwriting, as it was collected and under each condition."""

import json

import inkcase_models
from inkcase.sdk.performance import measure
from inkcase.sdk.serialization import to_json_value
from tests.benchmarks.writer import conditions, sets
from tests.benchmarks.writer.scoring import AND, report

RESAMPLES = 100
WORD_CONDITIONS = ("dotted", "black-and-white", "dithered", "felt pen")
WRITERS_UNDER_CONDITIONS = 40  # of ICDAR and of "and"
WORDS_A_WRITER = 6


def _record(given, name, trials):
    if given.record:
        path = inkcase_models.FOLDER / "writer" / f"{name}.json"
        fitted = json.loads(path.read_text())
        rows = [measure(label, own, RESAMPLES) for label, own in trials.items()]
        fitted["calibration"]["validation"] = to_json_value(rows)
        path.write_text(json.dumps(fitted) + "\n")


def clean(given):
    pages, lines, words = sets.page_sets(given), sets.iam_lines(given), sets.words(given)
    coarse = conditions.under(given, "150 dpi", sets.csafe_selection(given))
    text = {
        "IAM, a word or two against a page": sets.pairs(sets.iam_scraps(given), pages["IAM"]),
        "IAM, line against line": sets.pairs(lines[::3], lines[1::3]),
        "IAM, line against page": sets.pairs(lines, pages["IAM"]),
        **{f"{name}, page against page": sets.pairs(own) for name, own in pages.items()},
        "CSAFE at 150 dpi": sets.pairs(coarse),
    }
    _record(given, "any_text", report(given, text))
    word = {
        "“and” against one": sets.pairs(words),
        "“and” against four or more": sets.pairs(words, sets.word_groups(given)),
    }
    _record(given, "word_and", report(given, word, *AND))


def _report_under(given, name, samples, names, *arguments):
    protocols = {f"{name}, clean": sets.pairs(samples)}
    for condition in names:
        altered = conditions.under(given, condition, samples)
        protocols[f"{name}, {condition}, one side"] = sets.pairs(altered, samples)
        protocols[f"{name}, {condition}, both"] = sets.pairs(altered)
    report(given, protocols, *arguments)


def _some_writers(samples):
    """The first few who have several documents, with at most a few samples each."""
    writers = [own for own in sets.by_writer(samples).values() if len(sets.by_document(own)) > 1]
    return [each for own in writers[:WRITERS_UNDER_CONDITIONS] for each in sets.spread(own, WORDS_A_WRITER)]


def trained_conditions(given):
    _report_under(given, "CSAFE", sets.csafe_selection(given), conditions.TRAINED)
    _report_under(given, "“and”", _some_writers(sets.words(given)), WORD_CONDITIONS, *AND)


def unseen_conditions(given):
    """CSAFE has true pairs by only nine writers, so ICDAR's are measured too."""
    _report_under(given, "CSAFE", sets.csafe_selection(given), conditions.UNSEEN)
    _report_under(given, "ICDAR English", _some_writers(sets.icdar_english(given)), conditions.UNSEEN)
