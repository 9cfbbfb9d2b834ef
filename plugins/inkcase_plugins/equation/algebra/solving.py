"""The real solutions of polynomial equations, systems and inequalities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import sympy
from sympy import Expr

from inkcase.sdk import Unsuitable
from inkcase_plugins.equation.algebra.exact import bounded, digits, sign, tidied

MOST_CROSSINGS = 4  # the product of the degrees of a system that is not linear
MOST_DIGITS_BY_DEGREE = 200  # the digits of the largest coefficient, times the degree
Solution = dict[Expr, Expr]


@dataclass(frozen=True)
class Solutions:
    """With `free` unknowns, there is one solution, in terms of those."""

    real: tuple[Solution, ...] = ()
    free: tuple[Expr, ...] = ()
    complex: tuple[Expr, ...] = ()


def numerator(value: Expr) -> Expr:
    return sympy.expand(bounded(value).as_numer_denom()[0])


def polynomial(value: Expr, unknowns: Sequence[Expr]) -> sympy.Poly:
    """A value's numerator as a polynomial, without terms whose coefficients simplify to zero."""
    terms = sympy.Poly(numerator(value), *unknowns).as_dict()
    return sympy.Poly.from_dict(
        {powers: c for powers, c in terms.items() if sign(c)} or {(0,) * len(unknowns): 0}, *unknowns
    )


def _terms(poly: sympy.Poly) -> list[tuple[Expr, Expr]]:
    return [(sympy.Monomial(powers, poly.gens).as_expr(), factor) for powers, factor in poly.terms()]


def _is_rational(poly: sympy.Poly) -> bool:
    return bool(poly.domain.is_ZZ or poly.domain.is_QQ)


def _approximated(factor: sympy.Poly) -> list[Expr]:
    """The real roots of an irreducible polynomial: exact if it has two terms, else to 20 figures."""
    if len(factor.terms()) == 2:
        return factor.real_roots()
    roots = []
    for (low, high), _ in factor.intervals(fast=True):
        while high - low > min(abs(low), abs(high)) / 10**20:
            middle = (low + high) / 2
            low, high = (middle, high) if factor.eval(middle) * factor.eval(low) > 0 else (low, middle)
        roots.append(sympy.Float(low, 20))
    return roots


def _roots(
    poly: sympy.Poly, zeros: Sequence[Expr], divisors: Sequence[Expr]
) -> tuple[list[Expr], list[Expr]]:
    """Its real roots at which all `zeros` vanish and no divisor does, and its quadratic factors' others."""
    rational = _is_rational(poly)
    if poly.degree() > 1 and poly.degree() * max(map(digits, poly.coeffs())) > MOST_DIGITS_BY_DEGREE:
        raise Unsuitable("its coefficients are too large for its degree")
    real, checked, unreal = list[Expr](), list[Expr](), list[Expr]()
    for factor in [each for each, _ in poly.factor_list()[1]] if rational else poly.terms_gcd()[1:]:
        a, *rest = factor.all_coeffs()
        if len(rest) == 1:
            real.append(-rest[0] / a)
        elif len(rest) == 2:
            square = sympy.expand(rest[0] ** 2 - 4 * a * rest[1])
            side = sign(square)
            half = sympy.sqrt(side * square) * (sympy.I if side < 0 else 1)
            (unreal if side < 0 else real).extend(
                (way * half - rest[0]) / (2 * a) for way in {-abs(side), abs(side)}
            )
        elif rational:
            shared = [
                sympy.rem(numerator(each), factor.as_expr(), poly.gen) == 0 for each in (*zeros, *divisors)
            ]
            checked += (
                _approximated(factor) if shared == [True] * len(zeros) + [False] * len(divisors) else []
            )
        elif rest:
            raise Unsuitable("Inkcase solves above the second degree only with rational coefficients")
    zero = [sympy.Integer(0)] if not rational and poly.TC() == 0 else []
    for root in real + zero:
        at = {poly.gen: root}
        if all(_vanishes(each, at) for each in zeros) and not any(_vanishes(each, at) for each in divisors):
            checked.append(root)
    return checked, unreal


def _vanishes(value: Expr, solution: Solution) -> bool:
    left = sympy.expand(numerator(value).xreplace(solution))
    return bool(sign(left) == 0 if left.is_number else left == 0)


def _linear(polys: Sequence[sympy.Poly], unknowns: Sequence[Expr]) -> list[Solution]:
    """By elimination, because sympy's own solver can stall on roots among the coefficients."""
    found: Solution = {}
    for poly in polys:
        left = polynomial(poly.as_expr().xreplace(found), unknowns)
        if pivot := next((unknown for unknown in unknowns if left.degree(unknown) > 0), None):
            factor = left.coeff_monomial(pivot)
            value = sympy.Add(*(-c / factor * term for term, c in _terms(left) if term != pivot))
            found = {other: bounded(own.xreplace({pivot: value})) for other, own in found.items()}
            found[pivot] = value
        elif not left.is_zero:
            return []
    return [{unknown: found[unknown] for unknown in unknowns if unknown in found}]


def _nonlinear(polys: Sequence[sympy.Poly], unknowns: Sequence[Expr]) -> list[Solution]:
    """One unknown at a time, from a Gröbner basis."""
    crossings = math.prod(poly.total_degree() for poly in polys)
    if not all(map(_is_rational, polys)) or crossings > MOST_CROSSINGS:
        raise Unsuitable("Inkcase solves systems up to two quadratic equations, with rational coefficients")
    if (basis := sympy.groebner(polys, *unknowns)).exprs == [1]:
        return []
    if not basis.is_zero_dimensional:
        raise Unsuitable("its equations do not fix all its unknowns")
    found: list[Solution] = [{}]
    for unknown in reversed(unknowns):
        left = [(known, [each.xreplace(known) for each in basis.exprs]) for known in found]
        found = [
            {unknown: each[unknown], **known}
            for known, own in left
            for each in solve([e for e in own if e.free_symbols == {unknown}], [unknown], ()).real
        ]
        if any(value.has(sympy.Float) for each in found for value in each.values()):
            raise Unsuitable("its solutions have no short exact form")
    return found


def solve(differences: Sequence[Expr], unknowns: Sequence[Expr], divisors: Sequence[Expr]) -> Solutions:
    """Where all `differences` are zero and none of `divisors` is."""
    polys = [poly for each in differences if not (poly := polynomial(each, unknowns)).is_zero]
    unreal: list[Expr] = []
    if not polys:
        return Solutions(({},), tuple(unknowns))
    if any(poly.is_ground for poly in polys):
        return Solutions()
    if len(unknowns) == 1:
        real, unreal = _roots(polys[0], [poly.as_expr() for poly in polys[1:]], divisors)
        found = [{unknowns[0]: root} for root in real]
    elif all(poly.total_degree() == 1 for poly in polys):
        found = _linear(polys, unknowns)
    elif len(polys) < len(unknowns):
        raise Unsuitable(f"it has {len(unknowns)} unknowns, and too few equations to fix them")
    else:
        found = _nonlinear(polys, unknowns)
    if len(unknowns) > 1:
        found = [each for each in found if not any(_vanishes(divisor, each) for divisor in divisors)]
    if free := tuple(unknown for unknown in unknowns if found and unknown not in found[0]):
        return Solutions(tuple(found), free)
    found.sort(key=lambda each: [value.evalf(30) for value in each.values()])
    return Solutions(
        tuple({unknown: tidied(value) for unknown, value in each.items()} for each in found),
        complex=tuple(map(sympy.expand, unreal)) if len(polys) == 1 and not divisors else (),
    )


def solve_inequalities(differences: Sequence[Expr], relations: Sequence[str], unknown: Expr) -> sympy.Set:
    """Where each polynomial stands in its relation to zero."""
    found = sympy.Reals
    for difference, relation in zip(differences, relations, strict=True):
        poly = sympy.Poly(difference, unknown)
        if poly.degree() > 2 or not _is_rational(poly) or digits(difference) > 30:
            raise Unsuitable(
                "Inkcase solves inequalities up to the second degree, with rational coefficients"
            )
        symbol = {"=": "==", r"\neq": "!=", r"\leq": "<=", r"\geq": ">="}.get(relation, relation)
        found &= sympy.Union(*sympy.solve_poly_inequality(poly, symbol))
    return found
