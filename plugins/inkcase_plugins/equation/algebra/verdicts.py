"""What follows from a line: its value, whether it holds, or its solutions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import sympy
from sympy import Expr

from inkcase.sdk import InkcaseError, Tone, Unsuitable
from inkcase_plugins.equation.algebra import solving, wording
from inkcase_plugins.equation.algebra.exact import Evaluator, Undefined, sign, tidied
from inkcase_plugins.equation.parsing import syntax
from inkcase_plugins.equation.parsing.notation import SIGNS
from inkcase_plugins.equation.parsing.syntax import Chain, Node

_TRUE_FOR = {"=": (0,), "<": (-1,), ">": (1,), r"\leq": (-1, 0), r"\geq": (0, 1), r"\neq": (-1, 1)}


@dataclass(frozen=True)
class Verdict:
    """The result for one line, in words and as data."""

    brief: str  # for the page and for lists
    statement: str
    tone: Tone = "note"
    value: str | None = None
    holds: bool | None = None
    roots: tuple[dict[str, str], ...] | None = None
    remarks: tuple[str, ...] = ()
    refused: bool = False
    well_formed: bool = True
    restates: bool = False  # the statement begins with the line itself


def _short_text(tokens: Sequence[str]) -> str:
    return wording.shortened(wording.inline_text(tokens))


def _with_value(tokens: Sequence[str], value: Expr) -> str:
    """Such as "1 + 1/2 = 3/2 = 1.5", but never "3/2 = 3/2"."""
    line_text, result = _short_text(tokens), wording.equals(value)
    return result[2:] if result.startswith(f"= {line_text} ") else f"{line_text} {result}"


def _rounding(tokens: Sequence[str], written: Expr, true: Expr) -> tuple[str, ...]:
    places = len("".join(tokens).replace(",", ".").partition(".")[2])
    if not places or sign(abs(written - true) * 2 * 10**places - 1) > 0:
        return ()
    noun = "places" if places > 1 else "place"
    return (f"{_short_text(tokens)} is the right value rounded to {places} decimal {noun}.",)


def _checked(chains: Sequence[Chain], values: Sequence[Sequence[Expr]]) -> Verdict:
    def bare(chain: Chain, index: int) -> bool:
        side = chain.sides[index]
        if isinstance(side, Node) and side.kind == "negative":
            side = side.parts[0]
        return isinstance(side, Fraction)

    faults, remarks = [], list[str]()
    for chain, own in zip(chains, values, strict=True):
        for at, relation in enumerate(chain.relations):
            if sign(own[at] - own[at + 1]) in _TRUE_FOR[relation]:
                continue
            worked = [index for index in (at, at + 1) if not bare(chain, index)]
            facts = [_with_value(chain.texts[index], tidied(own[index])) for index in worked]
            if relation == "=" and len(worked) == 1:
                written = 2 * at + 1 - worked[0]
                faults.append(f"{facts[0]}, not {_short_text(chain.texts[written])}")
                remarks += _rounding(chain.texts[written], own[written], own[worked[0]])
            else:
                claim = f" {SIGNS.get(relation, relation)} ".join(
                    _short_text(t) for t in chain.texts[at : at + 2]
                )
                faults.append(f"{claim} is false" + (f", since {' and '.join(facts)}" if facts else ""))
    first, value = chains[0], None
    if len(chains) == 1 and set(first.relations) == {"="}:
        value = tidied(next((v for index, v in enumerate(values[0]) if not bare(first, index)), values[0][0]))
    text = None if value is None else wording.exact(value)
    if faults:
        brief = "✗ does not hold" if value is None else f"✗ should be {wording.pretty(value)}"
        return Verdict(
            brief, f"It does not hold: {'; '.join(faults)}.", "bad", text, False, remarks=tuple(remarks)
        )
    sides = "" if value is None else f": each side {wording.equals(value)}"
    return Verdict("✓ holds", f"It holds{sides}.", "good", text, True)


def _solved(differences: Sequence[Expr], unknowns: Sequence[Expr], divisors: Sequence[Expr]) -> Verdict:
    found = solving.solve(differences, unknowns, divisors)
    proviso = ", wherever it does not divide by zero" if divisors else ""
    if found.free == tuple(unknowns):
        names = ", ".join(map(str, unknowns))
        return Verdict("✓ always true", f"It is true for every value of {names}{proviso}.", "good")
    listed = [", ".join(f"{u} {wording.equals(value)}" for u, value in each.items()) for each in found.real]
    if found.free:
        names = ", ".join(map(str, found.free))
        return Verdict(
            listed[0], f"There are infinitely many solutions: {listed[0]}, for any {names}{proviso}."
        )
    remarks: tuple[str, ...] = ()
    if found.complex:
        remarks = (f"Its complex roots include {' and '.join(map(wording.pretty, found.complex))}.",)
    if not found.real:
        words = (
            "no real solution"
            if any(solving.polynomial(d, unknowns).total_degree() > 1 for d in differences)
            else "no solution"
        )
        return Verdict(words, f"There is {words}.", roots=(), remarks=remarks)
    brief = " or ".join(
        ", ".join(
            f"{u} {wording.decimal(v) if len(str(v)) > 12 else f'= {wording.pretty(v)}'}"
            for u, v in each.items()
        )
        for each in found.real
    )
    return Verdict(
        brief,
        f"The solution is {listed[0]}." if len(listed) == 1 else f"The solutions are {'; '.join(listed)}.",
        roots=tuple({str(u): wording.exact(value) for u, value in each.items()} for each in found.real),
        remarks=remarks,
    )


def _solved_inequalities(differences: Sequence[Expr], relations: Sequence[str], unknown: Expr) -> Verdict:
    where = solving.solve_inequalities(differences, relations, unknown)
    if where.is_empty:
        return Verdict("no solution", "There is no solution.", roots=())
    if where == sympy.Reals:
        return Verdict("✓ always true", f"It is true for every value of {unknown}.", "good")
    return Verdict(ranges := wording.intervals(unknown, where), f"It is true where {ranges}.")


def _of_chains(chains: Sequence[Chain]) -> Verdict:
    evaluator = Evaluator()
    values = [[evaluator.value(side) for side in chain.sides] for chain in chains]
    unknowns = sorted(evaluator.unknowns, key=str)
    relations = [relation for chain in chains for relation in chain.relations]
    if len(chains) > 1 and not all(chain.relations for chain in chains):
        raise InkcaseError("Several parts on one line must each be an equation.")
    if not evaluator.algebraic:
        raise Unsuitable("an unknown stands under a root or in an exponent, so it is not a polynomial")
    if not relations and unknowns:
        simpler = values[0][0] if evaluator.divisors else sympy.expand(values[0][0])
        names = ", ".join(map(str, unknowns))
        words = f"It is an expression in {names}, equal to {wording.pretty(simpler)}."
        return Verdict(f"= {wording.pretty(simpler)}", words)
    if not relations:
        value = tidied(values[0][0])
        return Verdict(
            wording.equals(value),
            f"{_with_value(chains[0].texts[0], value)}.",
            value=wording.exact(value),
            restates=True,
        )
    if not unknowns:
        return _checked(chains, values)
    differences = [left - right for own in values for left, right in pairwise(own)]
    if set(relations) == {"="}:
        return _solved(differences, unknowns, evaluator.divisors)
    if len(unknowns) > 1 or evaluator.divisors:
        raise Unsuitable("Inkcase solves inequalities only in one unknown that is not a divisor")
    return _solved_inequalities(differences, relations, unknowns[0])


def _catching_refusals(work: Callable[[], Verdict]) -> Verdict:
    try:
        return work()
    except Undefined as why:
        return Verdict("no value", f"It has no value, because {why}.", "bad")
    except Unsuitable as why:
        return Verdict("not worked out", f"Not worked out, because {why}.", "plain", refused=True)
    except InkcaseError as why:
        return Verdict(
            "not well formed", f"It is not a complete piece of maths. {why}", "bad", well_formed=False
        )


def judged(tokens: Sequence[str]) -> Verdict:
    """Evaluates, checks or solves a line of tokens. A line that cannot be gets a verdict that says why."""

    def work() -> Verdict:
        line, other = syntax.parse(tokens), syntax.parse(tokens, tight=True)
        verdict = _catching_refusals(lambda: _of_chains(line.chains))
        if other != line and (second := _catching_refusals(lambda: _of_chains(other.chains))) != verdict:
            raise Unsuitable(
                "a division is followed by a product with no sign, which is read in two ways: "
                f"from left to right ({verdict.brief}), or with the product first ({second.brief})"
            )
        return replace(verdict, remarks=(*line.remarks, *verdict.remarks))

    return _catching_refusals(work)
