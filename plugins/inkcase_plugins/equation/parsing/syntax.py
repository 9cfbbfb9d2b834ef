"""From a line's tokens to trees. Nothing typed or read is ever run as code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from inkcase.sdk import InkcaseError, Unsuitable
from inkcase_plugins.equation.parsing.alphabet import BAR, DIGITS, RELATIONS, ROOT, UNKNOWN
from inkcase_plugins.equation.parsing.notation import CLOSING, DEEPEST, SIGNS

_TIMES, _OVER = (r"\times", r"\cdot", "*"), (r"\div", "/", ":")
_WORD = re.compile(r"[A-Za-z]{4,}|sin|cos|tan|cot|log|ln|lim|exp|abs|max|min|mod")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


@dataclass(frozen=True)
class Node:
    """`negative` and `inverse` have one part; a `root` has its radicand and then its index."""

    kind: Literal["sum", "product", "negative", "inverse", "power", "root"]
    parts: tuple["Tree", ...]


Tree = Node | Fraction | str  # a string is an unknown's name, or \pi


@dataclass(frozen=True)
class Chain:
    """Sides with a relation between each two. A lone side is an expression."""

    sides: tuple[Tree, ...]
    relations: tuple[str, ...]
    texts: tuple[tuple[str, ...], ...]  # each side's tokens


@dataclass(frozen=True)
class Line:
    chains: tuple[Chain, ...]
    continues: bool  # it starts with "="
    remarks: tuple[str, ...]


def _is_letter(token: str) -> bool:
    return len(token) == 1 and token.isalpha()


class _Parser:
    def __init__(self, tokens: Sequence[str], tight: bool) -> None:
        self.tokens, self.tight = [*tokens, ""], tight
        self.at = self.depth = 0
        self.remarks: list[str] = []
        numbers = re.findall(r"\d+(?:,\d+)+", "".join(tokens))
        self.decimal_commas = any(not _GROUPED.fullmatch(number) for number in numbers)

    @property
    def next(self) -> str:
        return self.tokens[self.at]

    def take(self, *wanted: str) -> str:
        if self.next not in wanted:
            return ""
        self.at += 1
        return self.tokens[self.at - 1]

    def starts_factor(self, at: int) -> bool:
        """Of any kind but a number."""
        return any(
            token in ("(", "[", BAR, ROOT, r"\pi") or _is_letter(token) for token in self.tokens[at : at + 1]
        )

    def fault(self, wanted: str) -> InkcaseError:
        if self.next in (UNKNOWN, "|", "!", r"\pm"):
            sign = "A symbol" if self.next == UNKNOWN else f"“{SIGNS.get(self.next, self.next)}”"
            return InkcaseError(f"{sign} is outside the school maths that Inkcase works out.")
        if self.next in ("", "}"):
            return InkcaseError(f"{wanted[0].upper()}{wanted[1:]} is missing at the end.")
        return InkcaseError(f"“{SIGNS.get(self.next, self.next)}” stands where {wanted} should be.")

    def chain(self) -> Chain:
        sides, relations, texts = [], list[str](), []
        while True:
            start = self.at
            sides.append(self.sum())
            texts.append(tuple(self.tokens[start : self.at]))
            relation = self.take(*RELATIONS)
            if not relation or (relation == "=" and (self.take(UNKNOWN) or not self.next)):
                return Chain(tuple(sides), tuple(relations), tuple(texts))
            relations.append(relation)

    def sum(self) -> Tree:
        terms = [self.product()]
        while self.next in ("+", "-"):
            terms.append(self.product())
        return terms[0] if len(terms) == 1 else Node("sum", tuple(terms))

    def product_sign(self) -> str:
        """Takes a sign of multiplication or division. In some countries a dot on the line multiplies, too."""
        if sign := self.take(*_TIMES, *_OVER):
            return sign
        return self.take(".") if self.starts_factor(self.at + 1) else ""

    def product(self) -> Tree:
        factors = self.run()
        while sign := self.product_sign():
            first, *rest = self.run()
            if sign in _OVER and self.tight:
                factors.append(Node("inverse", (Node("product", (first, *rest)),) if rest else (first,)))
            else:
                factors += [Node("inverse", (first,)) if sign in _OVER else first, *rest]
        return factors[0] if len(factors) == 1 else Node("product", tuple(factors))

    def run(self) -> list[Tree]:
        """Factors with no sign between them, after any signs in front."""
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign == "-"
        factors = [self.power()]
        while self.next in DIGITS or self.starts_factor(self.at):
            if self.next in DIGITS and _is_letter(self.tokens[self.at - 1]):
                raise self.fault("a sign")
            factors.append(self.power())
        return [Node("negative", (factors[0],)), *factors[1:]] if negative else factors

    def power(self) -> Tree:
        base = self.atom()
        return Node("power", (base, self.group("{"))) if self.take("^") else base

    def group(self, opening: str) -> Tree:
        if not self.take(opening):
            raise self.fault(f"“{opening}”")
        self.depth += 1
        if self.depth > DEEPEST:
            raise Unsuitable(f"it is nested more than {DEEPEST} deep")
        inside = self.sum()
        if not self.take(CLOSING[opening]):
            raise self.fault("a sign" if opening == "{" else f"“{CLOSING[opening]}”")
        self.depth -= 1
        return inside

    def atom(self) -> Tree:
        if self.next in ("(", "["):
            return self.group(self.next)
        if self.take(BAR):
            return Node("product", (self.group("{"), Node("inverse", (self.group("{"),))))
        if self.take(ROOT):
            index = self.group("[") if self.next == "[" else Fraction(2)
            return Node("root", (self.group("{"), index))
        if self.next in DIGITS or (self.next in (".", ",") and self.tokens[self.at + 1] in DIGITS):
            return self.mixed_number()
        if self.next != r"\pi" and not _is_letter(self.next):
            raise self.fault("a number")
        name = self.take(self.next)
        if name in ("f", "g", "h") and self.next == "(":
            raise Unsuitable(f"“{name}(…)” may be a function, which Inkcase does not work out")
        if self.take("_") and self.take("{"):
            name += "_"
            while self.next.isalnum():
                name += self.take(self.next)
            if not self.take("}"):
                raise self.fault("a plain subscript")
        return name

    def mixed_number(self) -> Tree:
        start, number = self.at, self.number()
        written = re.match(
            r"\d+\\frac\{(\d{1,9})\}\{(\d{1,9})\}(?!\^)", "".join(self.tokens[start : self.at + 24])
        )
        if not written or not 0 < int(written[1]) < int(written[2]):
            return number
        self.remarks.append(
            f"{number} with the fraction {written[1]}/{written[2]} is taken as a mixed number."
        )
        return Node("sum", (number, self.atom()))

    def number(self) -> Fraction:
        text = ""
        while self.next in DIGITS or (self.next in (".", ",") and self.tokens[self.at + 1] in DIGITS):
            text += self.take(self.next)
        marks = re.findall("[.,]", text)
        if len(marks) > 1:
            if not _GROUPED.fullmatch(text):
                raise InkcaseError(f"“{text[:30]}” has more than one decimal mark.")
            text = text.replace(marks[0], "")
        elif marks == [","] and _GROUPED.fullmatch(text) and not self.decimal_commas:
            if text.endswith("0"):
                raise Unsuitable(f"the comma in “{text}” could be a decimal mark or could mark thousands")
            self.remarks.append(f"The comma in {text} is taken as a decimal mark.")
        return Fraction(text.replace(",", "."))


def _statements(tokens: Sequence[str]) -> list[list[str]]:
    """Split at semicolons, and at commas if that leaves whole equations in unknowns."""
    text = " ".join(tokens)
    pieces = [piece.split() for piece in re.split("[;,]", text)]
    if all(any(map(_is_letter, piece)) and any(token in RELATIONS for token in piece) for piece in pieces):
        return pieces
    return [piece.split() for piece in text.split(";") if piece.strip()]


def parse(tokens: Sequence[str], tight: bool = False) -> Line:
    """With `tight`, a product with no sign is worked out before a division: 6÷2(1+2) is 1, not 9.

    Raises InkcaseError if the line is not well formed, and Unsuitable if it is not for Inkcase to work out.
    """
    tokens = list(tokens[:-1] if tokens and tokens[-1] in (".", ",") else tokens)
    flat = "".join(token if len(token) == 1 else " " for token in tokens)
    if word := _WORD.search(flat):
        raise Unsuitable(f"“{word[0][:20]}” is a word or a function, which Inkcase does not work out")
    if label := re.match(r"\([1-9]\)(?=\w)", flat):
        raise Unsuitable(f"“{label[0]}” could be a factor or the number of the exercise")
    continues, chains, remarks = tokens[:1] == ["="], [], []
    for statement in _statements(tokens[continues:]) or [[]]:
        parser = _Parser(statement, tight)
        chains.append(parser.chain())
        if parser.next:
            raise parser.fault("a sign")
        remarks += parser.remarks
    return Line(tuple(chains), continues, tuple(dict.fromkeys(remarks)))
