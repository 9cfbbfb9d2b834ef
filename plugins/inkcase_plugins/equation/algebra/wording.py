"""Exact values, and lines of tokens, as text for people."""

import re
from collections.abc import Sequence
from decimal import Decimal

import sympy
from sympy import Expr

from inkcase_plugins.equation.parsing.alphabet import RELATIONS
from inkcase_plugins.equation.parsing.notation import SIGNS

FIGURES = 10
LONGEST = 120  # characters of a value in a sentence
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def shortened(text: str, room: int = LONGEST) -> str:
    """Text of over `room` characters with its middle replaced by an ellipsis."""
    return text if len(text) <= room else f"{text[: room // 2]}…{text[-room // 3 :]}"


def exact(value: Expr) -> str:
    """For programs, such as 7/2 or 2*sqrt(3). A root with no short form is given to 15 figures."""
    return str(value.evalf(15) if value.is_Float else value)


def pretty(value: Expr) -> str:
    """A value for people to read, such as 2√3 or x²."""
    text = re.sub(r"\*\*(\d+)", lambda at: at[1].translate(_RAISED), exact(value)).replace("**", "^")
    text = re.sub(r"sqrt\((\d+)\)(?!\*)", r"√\1", text).replace("sqrt", "√").replace("pi", "π")
    text = re.sub(r"(?<=\d)\*(?=[A-Za-zπ√(])|(?<=[A-Za-z)⁰¹²³⁴-⁹])\*(?=[A-Za-z(])", "", text)
    return shortened(text.replace("*", "·").replace("-", "−").replace("I", "i"))


def decimal(number: Expr) -> str:
    """A number to `FIGURES` significant figures, after “=” if that is exact and after “≈” if not."""
    rounded = Decimal(str(number.evalf(FIGURES))).normalize()
    text = f"{rounded:f}" if -7 < rounded.adjusted() < FIGURES else f"{rounded:e}"
    same = number.is_Rational and abs(rounded.adjusted()) < 99 and sympy.Rational(str(rounded)) == number
    text = re.sub(r"e\+?(.+)", lambda at: f" × 10{at[1].translate(_RAISED)}", text).replace("-", "−")
    return f"{'=' if same else '≈'} {text}"


def equals(value: Expr) -> str:
    """Such as "= 4", "= 7/2 = 3.5" or "= √2 ≈ 1.414213562"."""
    if value.is_Float:
        return decimal(value)
    no_decimal = not value.is_number or value.has(sympy.I) or (value.is_Integer and abs(value) < 10**30)
    return f"= {pretty(value)}" + ("" if no_decimal else f" {decimal(value)}")


def inline_text(tokens: Sequence[str]) -> str:
    """Tokens as text on one row, such as (x + 1)/2 = √3."""
    pieces, before = [], "("
    for token in tokens:
        binary = token in ("+", "-", r"\times", r"\div", ":") and before not in (
            *"([{+-*/:",
            *RELATIONS,
            *SIGNS,
        )
        binary |= token in ("+", "-") and before == r"\pi"
        sign = SIGNS.get(token, token)
        pieces.append(f" {sign} " if binary or token in RELATIONS else "; " if token == ";" else sign)
        before = token
    text = re.sub(r"\^\{(−?\d+)\}", lambda at: at[1].translate(_RAISED), "".join(pieces))
    text = re.sub(
        r"(?<=\d)\\frac\{(\d+)\}\{(\d+)\}",
        lambda at: f"{at[1].translate(_RAISED)}⁄{at[2].translate(_LOWERED)}",
        text,
    )

    def bracketed(inside: str) -> str:
        return inside if re.fullmatch(r"[\d.,]+|\w", inside) else f"({inside})"

    def fraction(at: re.Match[str]) -> str:
        touching = re.match(r"[^\s({]", text[at.start() - 1 : at.start()]) or re.match(
            r"[^\s)}]", text[at.end() :]
        )
        return ("({})" if touching else "{}").format(f"{bracketed(at[1])}/{bracketed(at[2])}")

    def root(at: re.Match[str]) -> str:
        index = f" {at[1].translate(_RAISED)}" if at[1] else ""
        return f"{index}√{bracketed(at[2])}"

    while True:
        last = text
        text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", fraction, text)
        text = re.sub(r"\\sqrt(?:\[([^\[\]{}]*)\])?\{([^{}]*)\}", root, text)
        text = re.sub(r"([\^_])\{([^{}]*)\}", lambda at: at[1] + bracketed(at[2]), text)
        if text == last:
            return " ".join(text.split())


def intervals(unknown: Expr, where: sympy.Set) -> str:
    """Such as "x < 1 or 2 ≤ x < 3"."""
    if where.is_Union:
        return " or ".join(intervals(unknown, part) for part in where.args)
    if where.is_FiniteSet:
        return " or ".join(f"{unknown} = {pretty(value)}" for value in where)
    if where.end.is_infinite:
        return f"{unknown} {'>' if where.left_open else '≥'} {pretty(where.start)}"
    start = "" if where.start.is_infinite else f"{pretty(where.start)} {'<' if where.left_open else '≤'} "
    return f"{start}{unknown} {'<' if where.right_open else '≤'} {pretty(where.end)}"
