"""The exact value of a tree, in real numbers. What would be too large to work out is refused first."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

import sympy
from sympy import Expr
from sympy.core.evalf import PrecisionExhausted

from inkcase.sdk import Unsuitable
from inkcase_plugins.equation.parsing.syntax import Tree

MOST_DIGITS = 4000
MOST_DIGITS_UNDER_ROOT = 60
MOST_TERMS = 600  # when multiplied out
HIGHEST_DEGREE = 60
HIGHEST_ROOT = 100
MOST_ROOTS = 12  # different ones in one expression
MOST_UNKNOWNS = 10


class Undefined(Exception):
    """The line has no value. The message is a clause, such as "it divides by zero"."""


def digits(value: Expr) -> float:
    """About how many digits the largest number would have, were it all multiplied out."""
    if value.is_Rational:
        return math.log10(max(abs(value.p), value.q))
    if value.is_Pow and value.exp.is_number:
        times = float(abs(value.exp)) if value.exp.is_Rational else 10 ** min(digits(value.exp), 9)
        return digits(value.base) * min(times, 1e9)
    sizes = [digits(part) for part in value.args] or [0.5]
    return max(sizes) + math.log10(len(sizes)) if value.is_Add else sum(sizes)


def _terms(value: Expr) -> tuple[int, int]:
    """At most how many terms its numerator and denominator have, over one denominator and multiplied out."""
    if value.is_Pow and value.exp.is_Rational:
        times = min(math.ceil(abs(value.exp)), MOST_TERMS)
        over, under = (math.comb(times + count - 1, times) for count in _terms(value.base))
        return (over, under) if value.exp > 0 else (under, over)
    over, under = int(not value.is_Add), 1
    for top, bottom in map(_terms, value.args):
        over, under = over * bottom + top * under if value.is_Add else over * top, under * bottom
    return over, under


def _degree(value: Expr) -> float:
    if value.is_Pow and value.exp.is_Rational:
        return _degree(value.base) * abs(value.exp)
    degrees = [_degree(part) for part in value.args] or [int(value.is_Symbol or value is sympy.pi)]
    return max(degrees) if value.is_Add else sum(degrees)


def bounded(value: Expr) -> Expr:
    if digits(value) > MOST_DIGITS:
        raise Unsuitable(f"it needs a number of more than {MOST_DIGITS:,} digits")
    if value.is_Rational:
        return value
    if len(value.free_symbols) > MOST_UNKNOWNS:
        raise Unsuitable(f"it has more than {MOST_UNKNOWNS} unknowns")
    if _degree(value) > HIGHEST_DEGREE:
        raise Unsuitable(f"its degree is above {HIGHEST_DEGREE}")
    roots = surds(value)
    if any(root.exp.is_Rational and root.exp.q > HIGHEST_ROOT for root in roots):
        raise Unsuitable(f"it takes a root higher than the {HIGHEST_ROOT}th")
    if len(roots) > MOST_ROOTS:
        raise Unsuitable(f"it has more than {MOST_ROOTS} different roots")
    if max(_terms(value)) > MOST_TERMS:
        raise Unsuitable(f"multiplied out, it would have more than {MOST_TERMS} terms")
    return value


def surds(value: Expr) -> set[Expr]:
    return {power for power in value.atoms(sympy.Pow) if not power.exp.is_Integer}


def sign(number: Expr) -> int:
    """Zero only if that is proved; otherwise the digits are worked out until the sign is sure."""
    if number.is_Rational:
        if number.p == 0:
            return 0
        return 1 if number.p > 0 else -1
    try:
        return 1 if number.evalf(15, strict=True, maxn=2 * MOST_DIGITS) > 0 else -1
    except PrecisionExhausted:
        if sympy.expand(number.as_numer_denom()[0]) == 0:
            return 0
    degrees = [power.exp.q if power.exp.is_Rational else math.inf for power in surds(number)]
    if not number.has(sympy.pi) and math.prod(degrees) <= 64 and sympy.minimal_polynomial(number).is_Symbol:
        return 0
    raise Unsuitable("two of its values are too close for Inkcase to prove them equal or different")


@dataclass
class Evaluator:
    """Keeps what an unknown must satisfy for the line to have a value, since sympy cancels x/x at once."""

    unknowns: set[Expr] = field(default_factory=set)
    divisors: list[Expr] = field(default_factory=list)
    algebraic: bool = True  # no unknown is under a root or in an exponent

    def value(self, tree: Tree) -> Expr:
        if isinstance(tree, Fraction):
            return sympy.Rational(tree.numerator, tree.denominator)
        if tree == r"\pi":
            return sympy.pi
        if isinstance(tree, str):
            self.unknowns.add(unknown := sympy.Symbol(tree))
            return unknown
        first, *rest = map(self.value, tree.parts)
        match tree.kind:
            case "negative":
                return -first
            case "inverse":
                return self._power(first, sympy.Integer(-1))
            case "power":
                return self._power(first, rest[0])
            case "root":
                return self._power(first, self._power(rest[0], sympy.Integer(-1)))
        for part in rest:
            first = bounded(first + part if tree.kind == "sum" else first * part)
        return first

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        if not exponent.is_number or not (base.is_number or exponent.is_Integer):
            self.algebraic = False
            return sympy.Dummy()
        bounded(sympy.Pow(base, exponent, evaluate=False) if base not in (0, 1, -1) else base)
        if not base.is_number:
            if exponent <= 0:
                self.divisors.append(base)
                if sympy.expand(base.as_numer_denom()[0]) == 0:
                    raise Undefined("it divides by zero")
            return base**exponent
        side = sign(base)
        if side == 0:
            if sign(exponent) <= 0:
                raise Undefined("it divides by zero" if sign(exponent) else "0⁰ is not defined")
            return sympy.Integer(0)
        if exponent.is_Integer:
            return bounded(base**exponent)
        if side < 0 and not (exponent.is_Rational and exponent.q % 2):
            raise Undefined("that root or power of a negative number is not a real number")
        if digits(base) > MOST_DIGITS_UNDER_ROOT:
            raise Unsuitable(f"it takes a root of a number of more than {MOST_DIGITS_UNDER_ROOT} digits")
        return bounded((side * base) ** exponent * (-1 if side < 0 and exponent.p % 2 else 1))


def tidied(number: Expr) -> Expr:
    """Multiplied out, with no square root in a denominator or under another, if that is shorter."""
    if number.is_Number:
        return number
    forms = [number, sympy.expand(number)]
    if (
        0 < len(roots := surds(number)) <= 4
        and digits(number) < 12
        and all(2 * r.exp in (1, -1) for r in roots)
    ):
        forms.append(sympy.expand(sympy.radsimp(sympy.sqrtdenest(number))))
    return min(reversed(forms), key=sympy.count_ops)
