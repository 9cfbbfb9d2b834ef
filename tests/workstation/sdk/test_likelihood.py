import numpy as np
import pytest

from inkcase.sdk import (
    InkcaseError,
    LikelihoodRatio,
    Proposition,
    Propositions,
    Unsuitable,
    calibration,
    performance,
    verbal,
)
from inkcase.sdk.serialization import from_json_value, to_json_value


def gaussian_trials(rng, writers=60, amount=10.0, distance=3.0):
    """Scores whose true natural-log LR is distance × (score − distance / 2)."""
    pairs = np.array(
        [(a, b) for a in range(writers) for b in range(a, writers) for _ in range(30 if a == b else 2)]
    )
    scores = rng.normal(distance * (pairs[:, 0] == pairs[:, 1]))
    return performance.Trials(scores, np.full(len(pairs), amount), pairs)


@pytest.mark.parametrize("seed", range(8))
def test_cllr_and_bounds_agree_with_lir(seed):
    from lir import metrics
    from lir.algorithms.bayeserror import elub
    from lir.data.models import LLRData

    rng = np.random.default_rng(seed)
    same = np.arange(900) < rng.integers(40, 400)
    llrs = rng.normal(np.where(same, 1, -1) * rng.uniform(0.3, 2.5), rng.uniform(0.7, 1.6))
    theirs, ours = LLRData(features=llrs, labels=same.astype(int)), performance.figures(llrs, same)
    assert ours["cllr"] == pytest.approx(metrics.cllr(theirs))
    assert ours["cllr_min"] == pytest.approx(metrics.cllr_min(theirs), abs=1e-6)
    assert performance.empirical_bounds(llrs, same) == pytest.approx(
        elub(llrs, same.astype(int), 1), abs=1e-6
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_best_ratios_agree_with_scikit_learn_under_ties_and_weights(seed):
    from sklearn.isotonic import IsotonicRegression

    rng = np.random.default_rng(seed)
    same = rng.random(500) < 0.3
    llrs = np.clip(rng.normal(np.where(same, 1, -1), 1.5), -2, 2).round(1)  # capped, as real ones are
    weights = rng.integers(0, 5, 500).astype(float)
    weights /= np.where(same, weights[same].sum(), weights[~same].sum())
    odds = 10 ** performance.best_llrs(llrs, same, weights)
    expected = IsotonicRegression().fit_transform(llrs, same, sample_weight=weights)
    assert odds / (1 + odds) == pytest.approx(expected, abs=1e-9)


def test_equal_error_rate_of_two_gaussians():
    trials = gaussian_trials(np.random.default_rng(0), distance=2)
    assert performance.equal_error_rate(trials.values, trials.same) == pytest.approx(0.159, abs=0.015)


def test_calibration_finds_the_true_ratio_caps_it_and_refuses_less_writing():
    fitted = calibration.fit("test", "", gaussian_trials(np.random.default_rng(1)), [])
    assert fitted.ratio(2.0, 10).log10 == pytest.approx(1.5 / np.log(10), abs=0.1)
    extreme = fitted.ratio(30, 10)
    assert extreme.capped and extreme.log10 <= np.log10(60 + 1)
    assert from_json_value(calibration.Calibration, to_json_value(fitted)) == fitted
    with pytest.raises(Unsuitable, match="less writing"):
        fitted.ratio(2.0, 3)


def repeated(trials, times):
    return trials[np.repeat(np.arange(len(trials.values)), times)]


def prolific(rng, trials):
    """The same evidence, with all the pairs of some writers given many times."""
    return repeated(trials, rng.integers(1, 5, trials.writers.max() + 1)[trials.writers].prod(1))


@pytest.mark.parametrize("seed", range(6))
def test_duplicated_pairs_change_neither_the_line_nor_the_caps(seed):
    rng = np.random.default_rng(seed)
    trials = gaussian_trials(rng, writers=rng.integers(20, 50), distance=rng.uniform(2, 9))
    (band,) = calibration.fit("", "", trials, []).bands
    for more in (repeated(trials, 7), repeated(trials, np.where(trials.same, 40, 1)), prolific(rng, trials)):
        (again,) = calibration.fit("", "", more, []).bands
        assert (again.lower, again.upper) == (band.lower, band.upper)
        assert (again.slope, again.offset) == pytest.approx((band.slope, band.offset), rel=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_only_more_writers_widen_the_caps(seed):
    rng = np.random.default_rng(seed)
    repeaters, writers = rng.integers(20, 30), rng.integers(40, 60)

    def caps(pairs, spread):
        pairs = np.array(pairs)
        scores = rng.normal(20 * (pairs[:, 0] == pairs[:, 1]), spread)  # the two kinds never overlap
        (band,) = calibration.fit("", "", performance.Trials(scores, np.ones(len(pairs)), pairs), []).bands
        return 10**-band.lower, 10**band.upper

    same = [(a, a) for a in range(repeaters)]
    few = same + [(a, a + 1) for a in range(writers - 1)]
    many = 50 * same + 3 * [(a, b) for a in range(writers) for b in range(a)]
    assert caps(many, 0) == caps(few, 0) == pytest.approx((repeaters, writers), rel=0.05)
    lower, upper = caps(many, rng.uniform(0.5, 3))
    assert lower <= repeaters + 1 and upper <= writers + 1


@pytest.mark.parametrize("seed", range(3))
def test_figures_and_their_intervals_weigh_each_writer_the_same(seed):
    rng = np.random.default_rng(seed)
    trials = gaussian_trials(rng, writers=25, distance=2)
    expected = performance.measure("", trials, 20).figures
    for key, found in performance.measure("", prolific(rng, trials), 20).figures.items():
        assert found == pytest.approx(expected[key], abs=2e-5)


def test_too_few_writers_are_refused():
    with pytest.raises(InkcaseError, match="Too few writers: 12 "):
        calibration.fit("test", "", gaussian_trials(np.random.default_rng(1), writers=12), [])


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        (1.4, "LR 1.4: supports neither side"),
        (1 / 1.004, "LR 1: supports neither side"),
        (2, "LR 2: weak support for the same writer"),
        (99.7, "LR 100: moderately strong support for the same writer"),
        (1 / 25.4, "LR 1/25: moderate support for different writers"),
        (4321, "LR 4,300: strong support for the same writer"),
        (3e6, "LR 3,000,000: extremely strong support for the same writer"),
    ],
)
def test_words_follow_the_printed_number(ratio, words):
    assert verbal.headline(np.log10(ratio)) == words
    assert not any(word in verbal.statement(np.log10(ratio)) for word in ("match", "identif", "%"))


def test_a_ratio_is_worded_with_its_analyzers_propositions_and_read_back_from_data():
    own = Propositions(
        Proposition("the writer signed", "they did", "a genuine signature"),
        Proposition("it was simulated", "it was simulated", "a simulation"),
    )
    ratio = LikelihoodRatio(-1.5, capped=True, score=-3.25, amount=6.0, calibration="ours")
    finding = verbal.finding(ratio, own, specimens=6)
    assert finding.headline == "LR 1/32: moderate support for a simulation"
    assert (
        "that it was simulated, rather than that they did" in finding.statement
        and "capped" in finding.statement
    )
    assert finding.ratio == ratio and finding.data["specimens"] == 6
