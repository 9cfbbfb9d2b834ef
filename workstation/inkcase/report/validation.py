"""The report on how a comparer performs on a laboratory's own writers."""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np

from inkcase.cases.storage.times import format_time, now
from inkcase.report.pdf.layout import Layout
from inkcase.sdk import Plot, Point, Section, Series, Table
from inkcase.sdk.performance import Floats, Performance, Trials, best_llrs, error_curve, performance_table
from inkcase.validation.population import Study

READING = (
    "Every pair is from two different documents, and each writer weighs the same. Cllr is the cost of the "
    "LRs as reported: 0 is perfect and 1 is no better than saying nothing. Cllr-min is the cost after the "
    "best possible recalibration, so the gap between the two is what a calibration to this population "
    "could gain.",
    "Evidence is misleading when a same-writer pair gets an LR of 1 or less, "
    "or a different-writer pair an LR "
    "above 1. The equal error rate is where the two rates meet as the threshold moves. The amount of writing "
    "is in letters: the harmonic mean of the two sides.",
)
LLR_TICKS = tuple((float(x), str(x).replace("-", "−")) for x in range(-5, 6))
RATES = (0.0005, 0.005, 0.02, 0.1, 0.3, 0.5)


def _points(x: Floats, y: Floats) -> tuple[Point, ...]:
    return tuple(zip(x.tolist(), y.tolist(), strict=True))


def _tippett(llrs: Trials) -> Plot:
    axis = np.linspace(-5, 5, 401)
    at = np.searchsorted(np.unique(llrs.values), axis)
    misses, alarms = error_curve(llrs.values, llrs.same, llrs.writer_weights())

    return Plot(
        "Tippett plot: the share of pairs with at least each log10 LR.",
        "log10 likelihood ratio",
        "share of pairs",
        LLR_TICKS,
        tuple((y / 4, f"{y / 4:g}") for y in range(5)),
        (
            Series("different writers", _points(axis, alarms[at]), "bad"),
            Series("same writer", _points(axis, 1 - misses[at]), "good"),
        ),
    )


def _det(llrs: Trials) -> Plot:
    probit: Callable[[Any], Floats] = np.vectorize(NormalDist().inv_cdf)
    curve = error_curve(llrs.values, llrs.same, llrs.writer_weights())
    rates = np.round(probit(np.clip(curve, RATES[0], RATES[-1])), 2)
    misses, alarms = rates[:, np.append(True, np.diff(rates).any(0))]
    ticks = tuple((float(probit(rate)), f"{100 * rate:g}") for rate in RATES)
    return Plot(
        "DET plot: one kind of error against the other. Nearer the bottom left is better.",
        "false positives per 100",
        "false negatives per 100",
        ticks,
        ticks,
        (
            Series("this population", _points(alarms, misses)),
            Series("equal rates", ((ticks[0][0],) * 2, (ticks[-1][0],) * 2), "doubt"),
        ),
    )


def _calibration(llrs: Trials) -> Plot:
    order = np.argsort(llrs.values)
    reported = llrs.values[order]
    best = np.clip(best_llrs(llrs.values, llrs.same, llrs.writer_weights())[order], -5, 5)
    changes = np.diff(best) != 0
    corners = np.append(True, changes) | np.append(changes, True)
    return Plot(
        "Calibration plot: the log10 LR that these pairs bear out, against the one reported. The curve runs "
        "to the edge where only one kind of pair was seen.",
        "reported log10 LR",
        "borne out",
        LLR_TICKS,
        LLR_TICKS,
        (
            Series("this population", _points(reported[corners], best[corners])),
            Series("perfect calibration", ((-5, -5), (5, 5)), "doubt"),
        ),
    )


def validation_report(study: Study, rows: tuple[Performance, ...], facts: dict[str, str]) -> bytes:
    """`facts` name the analyzer, its models and its calibration."""
    name, time = study.collection.folder.resolve().name, format_time(now())
    out = Layout("Validation report", f"Validation on {name[:40]}, {time}")
    facts = {"Population": f"{name}: {len(study.collection.paths)} files", "Date": time, **facts}
    out.table(Table("", (), tuple(facts.items())))
    out.section(Section("Figures", READING, (performance_table(rows),)), 0)
    if study.left_out:
        left_out = tuple((cause, f"{count:,}") for cause, count in study.left_out.items())
        out.table(
            Table(
                "Pairs that got no LR. Only the last row of figures counts the refusals",
                ("Cause", "Pairs"),
                left_out,
            )
        )
    out.heading("Plots", room=280)
    for plot in (_tippett, _det, _calibration):
        out.plot(plot(study.llrs))
    return out.pdf()
