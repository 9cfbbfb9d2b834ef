"""Between text and tokens. A line of maths is a list of LaTeX tokens, with every argument in braces."""

import re
import unicodedata
from collections import deque
from collections.abc import Sequence

from inkcase.sdk import InkcaseError, Unsuitable
from inkcase_plugins.equation.parsing.alphabet import BAR, DIGITS, INDEX, ROOT

LONGEST = 4000  # tokens in a line
DEEPEST = 50  # brackets, fractions, roots and powers within one another
SIGNS = {
    "-": "−",
    r"\times": "×",
    r"\div": "÷",
    r"\cdot": "·",
    r"\pm": "±",
    r"\leq": "≤",
    r"\geq": "≥",
    r"\neq": "≠",
    r"\pi": "π",
}
_SPELLINGS = {
    "-": "– — ‐ ‑ ‒",
    r"\times": "✕ ✖ ⨯",
    r"\cdot": "⋅ ∙ •",
    "*": r"∗ \ast",
    "/": "⁄ ∕",
    ":": "∶",
    "^": "**",
    "=": "==",
    "<": r"\lt",
    ">": r"\gt",
    r"\leq": r"<= \le \leqslant ⩽ ≦",
    r"\geq": r">= \ge \geqslant ⩾ ≧",
    r"\neq": r"!= <> \ne",
    r"\pi": "pi",
    "(": r"\{",
    ")": r"\}",
    ";": "\\\\",
    BAR: r"\dfrac \tfrac",
    ROOT: "sqrt √",
}
_TOKEN_OF = {sign: token for token, sign in SIGNS.items()}
_TOKEN_OF |= {spelling: token for token, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_PIECE = re.compile(r"\\[A-Za-z]+|\\[\\{}]|sqrt|pi|\*\*|[<>=!]=|<>|\S")
_DECORATION = re.compile(r"\\(?:left|right)\b\.?|\\(?:displaystyle|q?quad)\b|\\(?:begin|end)\{\w+\*?\}|[$&~]")
_SPACING = re.compile(r"(?<!\\)\\[,;:! ()\[\]]|[\u200b\u2060\ufeff]")
_AMBIGUOUS = {
    r"(?<![\d.,])\d+ +\d+/\d+": "could be a mixed number or one fraction; write a + in it, or close the gap",
    r"\d[eE][-+]?\d+": "could be a power of ten or hold an unknown e; write it with ×10^, or with ×",
}
CLOSING = {"(": ")", "[": "]", "{": "}"}


def _unfolded(text: str) -> str:
    """With raised digits, ready-made fractions and wide letters spelt out."""
    text = re.sub("[⁰¹²³⁴-⁹⁺⁻ⁿ]+", r"^{\g<0>}", text)
    text = re.sub("[₀-₉]+", r"_{\g<0>}", text)
    parts = (unicodedata.normalize("NFKC", sign).split("⁄") for sign in re.findall("[¼-¾⅐-⅞]", text))
    text = re.sub("[¼-¾⅐-⅞]", lambda _: r"\frac{%s}{%s}" % tuple(next(parts)), text)  # noqa: UP031
    return unicodedata.normalize("NFKC", text).replace("∛", r"\sqrt[3]").replace("{,}", ",")


def _until(rest: deque[str], closing: str, depth: int) -> list[str]:
    """The tokens before `closing`, which is dropped."""
    if depth > DEEPEST:
        raise Unsuitable(f"it is nested more than {DEEPEST} deep")
    tokens: list[str] = []
    while rest and rest[0] != closing:
        token = rest.popleft()
        if token == "}":
            raise InkcaseError("A “}” closes nothing.")
        if token in ("{", "(", "[") and (token == "{" or token == {")": "(", "]": "["}.get(closing)):
            opening, shut = "()" if token == "{" else (token, closing)
            tokens += [opening, *_until(rest, CLOSING[token], depth + 1), shut]
            continue
        tokens.append(token)
        if token == ROOT and rest and rest[0] == "[":
            tokens += [rest.popleft(), *_until(rest, "]", depth + 1), "]"]
        for _ in range({BAR: 2, ROOT: 1, "^": 1, "_": 1}.get(token, 0)):
            tokens += ["{", *_argument(rest, token, depth + 1), "}"]
    if closing and not rest:
        raise InkcaseError(f"A “{closing}” is missing.")
    if closing:
        rest.popleft()
    return tokens


def _argument(rest: deque[str], of: str, depth: int) -> list[str]:
    """In braces, in brackets, or bare: as in 2^10, x^-1, 2^3^2 and \\frac12."""
    if not rest:
        raise InkcaseError(f"Nothing follows “{of}”.")
    if depth > DEEPEST:
        raise Unsuitable(f"it is nested more than {DEEPEST} deep")
    first = rest.popleft()
    if first == "{":
        return _until(rest, "}", depth)
    if first in ("-", "+") and of == "^":
        return [first, *_argument(rest, of, depth + 1)]
    if first == "(":
        tokens = _until(rest, ")", depth)
    elif first == ROOT:
        tokens = [ROOT, "{", *_argument(rest, ROOT, depth + 1), "}"]
    else:
        tokens = [first]
        while of != BAR and first in DIGITS and rest and (rest[0] in DIGITS or rest[0] in (".", ",")):
            tokens.append(rest.popleft())
    if of == "^" and rest and rest[0] == "^":
        base = ["(", *tokens, ")"] if first == "(" else tokens
        return [*base, rest.popleft(), "{", *_argument(rest, of, depth + 1), "}"]
    return tokens


def tokens_of(text: str) -> list[str]:
    """Typed LaTeX or plain maths. Raises Unsuitable if it is too large or can be read in two ways."""
    if len(text) > 10 * LONGEST:
        raise Unsuitable(f"it is longer than {LONGEST:,} symbols")
    text = _SPACING.sub(" ", _DECORATION.sub(" ", _unfolded(text)))
    for pattern, why in _AMBIGUOUS.items():
        if found := re.search(pattern, text):
            raise Unsuitable(f"“{found[0]}” {why}")
    text = re.sub(r"(?<=[\d)])\s*[xX](?=\s*\d)", "×", text)  # no unknown has a number after it
    if re.search("[A-Za-z]", text):
        text = re.sub(r"(?<=\S),\s(?=[^=]*=)", lambda at: ";" if "=" in text[: at.start()] else ",", text)
    pieces = [_TOKEN_OF.get(piece, piece) for piece in _PIECE.findall(text)]
    if len(pieces) > LONGEST:
        raise Unsuitable(f"it is longer than {LONGEST:,} symbols")
    for piece in pieces:
        if piece not in INDEX and piece not in "^_{};" and not (piece.isascii() and piece.isalpha()):
            raise InkcaseError(f"“{piece[:20]}” is not in the school maths that Inkcase reads.")
    return _until(deque(pieces), "", 0)


def latex(tokens: Sequence[str]) -> str:
    """Without the spaces that LaTeX does not need."""
    return re.sub(r"(\\[a-z]+) (?=[A-Za-z])| ", lambda at: f"{at[1]} " if at[1] else "", " ".join(tokens))
