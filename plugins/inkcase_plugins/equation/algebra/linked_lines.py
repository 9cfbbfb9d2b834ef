"""Lines that belong together: a system of equations, or a calculation carried on with "="."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from inkcase.sdk import InkcaseError
from inkcase_plugins.equation.algebra import solving
from inkcase_plugins.equation.algebra.exact import Evaluator, Undefined
from inkcase_plugins.equation.algebra.verdicts import Verdict, judged
from inkcase_plugins.equation.parsing import syntax


@dataclass(frozen=True)
class _Equation:
    unknowns: frozenset[object] = frozenset()  # none if the line is not one equation
    linear: bool = False


def _equation(tokens: Sequence[str]) -> _Equation:
    try:
        (chain, *others), evaluator = (line := syntax.parse(tokens)).chains, Evaluator()
        if others or line.continues or chain.relations != ("=",):
            return _Equation()
        left, right = map(evaluator.value, chain.sides)
        if not (evaluator.unknowns and evaluator.algebraic):
            return _Equation()
        degree = solving.polynomial(left - right, list(evaluator.unknowns)).total_degree()
        return _Equation(frozenset(evaluator.unknowns if degree else ()), degree == 1)
    except (InkcaseError, Undefined):
        return _Equation()


def _system(equations: Sequence[_Equation], start: int, earliest: int) -> range:
    """The fewest neighbours of a line in several unknowns that could fix them all. If there are too few,
    the neighbours count only if all are linear, so that a formula above its exercises stays apart."""
    unknowns, first, last = equations[start].unknowns, start, start
    while last + 1 - first < len(unknowns):
        if last + 1 < len(equations) and equations[last + 1].unknowns & unknowns:
            last += 1
        elif first > earliest and equations[first - 1].unknowns & unknowns:
            first -= 1
        else:
            linear = all(equation.linear for equation in equations[first : last + 1])
            return range(first, last + 1) if linear else range(start, start + 1)
        unknowns |= equations[first].unknowns | equations[last].unknowns
    return range(first, last + 1)


def _carried(before: Sequence[str]) -> Sequence[str]:
    """The last side of the line above, if it has one."""
    try:
        return syntax.parse(before).chains[-1].texts[-1]
    except InkcaseError:
        return ()


def judged_together(lines: Sequence[Sequence[str]], numbers: Sequence[int]) -> list[Verdict]:
    """A verdict for each of a run of lines that stand close under one another.

    `numbers` are the lines' numbers on the page, by which the verdicts refer to them.
    """
    verdicts = [judged(tokens) for tokens in lines]
    for index, tokens in enumerate(lines):
        if index and tokens[:1] == ["="] and (side := _carried(lines[index - 1])):
            verdict = judged([*side, *tokens])
            if verdict.holds is not None or verdict.tone == "good":
                remark = f"It carries on from line {numbers[index - 1]}."
                verdicts[index] = replace(verdict, remarks=(remark, *verdict.remarks))
    equations, taken = [_equation(tokens) for tokens in lines] if len(lines) > 1 else [], 0
    for start, equation in enumerate(equations):
        if start >= taken and len(equation.unknowns) > 1 and len(own := _system(equations, start, taken)) > 1:
            verdict, taken = judged([token for index in own for token in (*lines[index], ";")]), own.stop
            which = f"{', '.join(str(numbers[index]) for index in own[:-1])} and {numbers[own[-1]]}"
            statement = f"Lines {which} are taken as one system. {verdict.statement}"
            verdicts[own.start : own.stop] = [replace(verdict, statement=statement)] * len(own)
    return verdicts
