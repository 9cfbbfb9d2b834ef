"""Comparers for which a "hand" is a page's shade of grey."""

import hashlib
import random

import numpy as np

from inkcase.sdk import SAME_WRITER, Analyzer, LikelihoodRatio, Unsuitable, verbal
from inkcase.sdk.calibration import Calibration
from inkcase.sdk.performance import Trials
from inkcase.sdk.serialization import from_json_value

# Each has a word, by which commands choose it.
PLAIN = Analyzer("Shades", "compare", "tests.support.shades:Plain", "1", word="plain")
REFITTING = Analyzer("Refitted shades", "compare", "tests.support.shades:Refitting", "1", word="refitting")
REFERENCE = random.Random(0).randbytes(2_000_000)
AMOUNT = 100.0


def score(first, second):
    return -abs(float(first.features["shade"] - second.features["shade"]))


class Plain:
    def models(self):
        return {type(self).__name__: "0" * 64}

    def describe(self, sample, task):
        if sample.gray.min() == 255:
            raise Unsuitable("it is blank")
        return {"shade": np.array(sample.gray.mean())}

    def compare(self, questioned, known, settings, explain):
        if refusal := questioned[0].refusal or known[0].refusal:
            raise Unsuitable(refusal)
        found = score(questioned[0], known[0])
        if "calibration" not in settings:
            ratio = LikelihoodRatio(2 if found > -3 else -2, score=found, amount=AMOUNT)
            return verbal.finding(ratio, SAME_WRITER)
        fitted = from_json_value(Calibration, settings["calibration"])
        reference = hashlib.sha256(fitted.reference).hexdigest()
        return verbal.finding(fitted.ratio(found, AMOUNT), SAME_WRITER, reference=reference)


class Refitting(Plain):
    """Its own reference population covers nothing."""

    def compare(self, questioned, known, settings, explain):
        if "calibration" not in settings:
            raise Unsuitable("it is in an unknown script")
        return super().compare(questioned, known, settings, explain)

    def refit(self, samples, writers, pairs, task):
        scores = np.array([score(samples[a], samples[b]) for a, b in pairs])
        return REFERENCE, Trials(scores, np.full(len(pairs), AMOUNT), np.array(writers)[np.array(pairs)])
