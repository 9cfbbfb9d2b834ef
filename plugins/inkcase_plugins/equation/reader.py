"""The reader of maths: a reading for each line on a page, and a finding for each reading."""

import base64
from collections.abc import Sequence

import numpy as np

import inkcase_models
from inkcase.sdk import Figure, Finding, Mark, Reading, Sample, Section, Settings, Task, Unsuitable, box
from inkcase_plugins.equation import fields, typeset
from inkcase_plugins.equation.algebra import wording
from inkcase_plugins.equation.algebra.linked_lines import judged_together
from inkcase_plugins.equation.algebra.verdicts import Verdict
from inkcase_plugins.equation.parsing import exponents, syntax
from inkcase_plugins.equation.parsing.notation import latex
from inkcase_plugins.equation.vision import detector_output, second_opinion
from inkcase_plugins.equation.vision.line_finding import find
from inkcase_plugins.equation.vision.line_grouping import reading_order
from inkcase_plugins.equation.vision.maths_filter import maths_among
from inkcase_plugins.equation.vision.recognition import recognised
from inkcase_plugins.equation.vision.views import Picture

FARTHEST_LINE = 4  # in heights of a digit: lines further apart do not belong together
METHOD = Section(
    "Reading maths",
    (
        "A neural network finds each symbol and names it, with a confidence. A search then arranges the "
        "symbols into fractions, roots and powers, guided by which kinds of symbol usually follow each "
        "other. It treats all digits alike, so whether a sum comes out right never changes how it is read. "
        "A symbol or a line read with low confidence is marked as doubtful.",
        "The arithmetic and algebra are exact, in real numbers. Each result is of the line as it was read, "
        "so the typeset reading should be checked against the ink above it.",
    ),
)


def _under(upper: Reading, lower: Reading) -> bool:
    (left, _), _, (right, bottom), _ = upper.outline
    (start, top), (end, _), _, _ = lower.outline
    return start < right and left < end and top - bottom < FARTHEST_LINE * upper.layout["size"]


def _columns(readings: Sequence[Reading]) -> list[list[int]]:
    """Runs of lines that stand close under one another."""
    runs: list[list[int]] = []
    for number, reading in enumerate(readings):
        above = (run for run in reversed(runs) if reading.outline and _under(readings[run[-1]], reading))
        if run := next(above, None):
            run.append(number)
        else:
            runs.append([number])
    return runs


def _result_marks(reading: Reading, verdict: Verdict) -> list[Mark]:
    """After the line if the page has room there, else under its end, else over it."""
    (width, height), text = reading.layout["page"], wording.shortened(verdict.brief, 44)
    xs, ys = zip(*reading.outline, strict=True)
    tall = min(max(reading.layout["size"], width / 60), 2.2 * width / len(text), height / 3)
    wide, end = 0.46 * tall * len(text), reading.outline[1][1] / 2 + reading.outline[2][1] / 2
    if (room := width - max(xs) - tall / 2) > 0.7 * wide:
        return [
            Mark("text", box(max(xs) + tall / 3, end - tall / 2, min(wide, room), tall), text, verdict.tone)
        ]
    tall, wide = 0.7 * tall, 0.7 * wide
    y = max(ys) if max(ys) + tall < height else max(min(ys) - tall, 0)
    return [Mark("text", box(max(min(max(xs), width) - wide, 0), y, wide, tall), text, verdict.tone)]


def _finding(reading: Reading, verdict: Verdict) -> Finding:
    spelling, doubts = fields.spelt(reading), fields.doubtful(reading)
    tokens = [token for token, _ in spelling]
    if not doubts and not verdict.well_formed and not any(field.corrected for field in reading.fields):
        doubts = [reading.fields[-1]]
    names = tuple(field.name for field in doubts)
    data: dict[str, object] = {
        "kind": "equation",
        "reading": " ".join(tokens),
        "doubtful": names,
        "adjusted": [],
    }
    data |= {"value": verdict.value, "holds": verdict.holds, "roots": verdict.roots}
    line_text = wording.shortened(wording.inline_text(tokens))
    remarks, marks, figures = list(verdict.remarks), [], []
    if names == (fields.LINE,):
        remarks.append("Check the whole line: its layout is doubtful, or it holds ink that was not read.")
    elif doubts:
        listed = (
            f"{f.name}, {f.text} (or {f.alternatives[0][0] or 'nothing'})" if f.alternatives else f.name
            for f in doubts
        )
        remarks.append(f"Check these doubtful symbols: {'; '.join(listed)}.")
    if reading.outline:
        data["corners"] = reading.outline
        data["symbols"] = [
            {
                "field": f.name,
                "text": f.text,
                "corners": f.place,
                "confidence": f.confidence,
                "alternatives": f.alternatives,
            }
            for f in reading.fields[:-1]
        ]
        if names != (fields.LINE,):
            marks.append(Mark("polygon", reading.outline, tone="plain"))
        marks += [Mark("polygon", field.place, tone="doubt") for field in doubts] + _result_marks(
            reading, verdict
        )
        png = typeset.picture(
            [(t, f in doubts) for t, f in spelling], base64.b64decode(reading.layout["ink"])
        )
        figures = [Figure("The line as written, and as it was read.", png)]
    brief = verdict.brief if verdict.brief.startswith("=") else f"  {verdict.brief}"
    restated = verdict.restates or not reading.outline
    statement = verdict.statement if restated else f"Read as {line_text}. {verdict.statement}"
    if doubts and reading.outline:
        statement += " The reading is doubtful."
    legend = "Each line's result is written beside it."
    if doubts:
        legend += " Dotted outlines mark what is doubtful."
    return Finding(
        f"{wording.shortened(line_text.removesuffix(' ='), 48)} {brief}"
        + (" (check the reading)" if doubts else ""),
        statement,
        "unsuitable" if verdict.refused and not reading.outline else "ok",
        data,
        tuple(remarks),
        tuple(marks),
        legend,
        figures=tuple(figures),
        method=(METHOD,),
        reading=reading,
        flagged=names,
        clipboard=latex(tokens),
    )


class EquationReader:
    """Implements `inkcase.sdk.Reader`."""

    def models(self) -> dict[str, str]:
        return {
            name: inkcase_models.sha256(name)
            for name in (detector_output.NETWORK, second_opinion.NETWORK, exponents.WEIGHTS)
        }

    def read(self, sample: Sample, settings: Settings, task: Task) -> list[Reading]:
        picture = Picture(sample.gray)
        found, prose = find(picture, task)
        lines = [line for each in found if (line := recognised(second_opinion.rescored(each)))]
        if not (lines := maths_among(lines, prose, picture, bool(settings.get("unasked")))):
            raise Unsuitable("no maths was found on the page")
        order = reading_order(np.array([line.found.box for line in lines]))
        return [fields.reading_of(lines[at], picture, sample) for at in order]

    def parse(self, text: str) -> Reading:
        syntax.parse((reading := fields.typed(text)).layout["tokens"])
        return reading

    def conclude(self, reading: Reading) -> Finding:
        return self.conclude_page([reading])[0]

    def conclude_page(self, readings: Sequence[Reading]) -> list[Finding]:
        readings = [fields.settled(reading) for reading in readings]
        verdicts: dict[int, Verdict] = {}
        for run in _columns(readings):
            lines = [[token for token, _ in fields.spelt(readings[at])] for at in run]
            verdicts |= zip(run, judged_together(lines, [at + 1 for at in run]), strict=True)
        return [_finding(reading, verdicts[at]) for at, reading in enumerate(readings)]
