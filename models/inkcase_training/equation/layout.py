"""Fits what the layout search knows: how exponents stand to their bases, and which tokens follow which."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from inkcase_plugins.equation.parsing import exponents, grammar
from inkcase_plugins.equation.parsing.alphabet import BAR, LABELS, LEVELS, ROOT, SCHOOL
from inkcase_plugins.equation.parsing.structure import Item
from inkcase_plugins.equation.parsing.symbols import Array, Symbols
from inkcase_training.common.crohme import Token
from inkcase_training.equation import compose, school
from inkcase_training.equation.glyphs import Pens
from inkcase_training.equation.sheets import varied
from inkcase_training.equation.writing import Writing, real_lines

LINES = 16_000
Placing = tuple[Item, tuple[tuple[str, int], ...]]  # with its open levels: each one's mark and latest item


class _Walk:
    """A known line as the search would go through it: its rows, and its tokens as the grammar has them."""

    def __init__(self, tokens: Sequence[Token], boxes: Array) -> None:
        self._tokens, self._boxes = iter(tokens), boxes
        self.rows: list[list[Placing]] = []
        self.said: list[str] = []
        self._part("", grammar.END)

    def _part(self, closing: str, said: str) -> list[Item]:
        self.rows.append(row := list[Placing]())
        self._level(row, (), "", closing)
        self.said.append(said)
        return [item for item, _ in row]

    def _level(self, row: list[Placing], outer: tuple[tuple[str, int], ...], mark: str, closing: str) -> None:
        last = -1
        for token, number in self._tokens:
            if number < 0 and token == closing:
                return
            if number < 0 and token in LEVELS:
                self.said.append(grammar.OPEN[token])
                self._level(row, (*outer, (mark, last)), token, "}")
                self.said.append(grammar.CLOSE[token])
            elif number >= 0:
                self.said.append(token)
                parts = []
                if token == BAR:
                    parts = self._part("}", grammar.OVER_UNDER) + self._part("}", grammar.FRACTION_END)
                elif token == ROOT:
                    if next(self._tokens)[0] == "[":
                        self.said.append(grammar.INDEX_OPEN)
                        parts = self._part("]", grammar.INDEX_END)
                    parts += self._part("}", grammar.ROOT_END)
                boxes = np.array([self._boxes[number], *(part.box for part in parts)])
                box = np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])
                last = len(row)
                row.append((Item(number, box, token if parts else ""), (*outer, (mark, last))))


def _pairs(rng: np.random.Generator, line: Writing) -> Iterator[tuple[Array, int]]:
    boxes = Writing(line.labels, varied(rng, line, 1), line.tokens).boxes
    boxes = (boxes + rng.normal(0, 0.025, boxes.shape) + (-0.03, -0.03, 0.03, 0.03)).astype(np.float32)
    boxes[:, 2:] = np.maximum(boxes[:, 2:], boxes[:, :2] + 0.02)
    known = np.eye(len(LABELS), dtype=np.float32)[line.classes]
    symbols = Symbols(boxes, known, known[:, :3], known.sum(1), 0 * known.sum(1))
    for row in _Walk(line.tokens, boxes).rows:
        if len(row) < 2:
            continue
        features = exponents.features(symbols, [item for item, _ in row])
        for at, ((_, before), (_, now)) in enumerate(pairwise(row), 1):
            for depth, (mark, last) in enumerate(before):
                if depth >= len(now) or now[depth][0] != mark or now[:depth] != before[:depth]:
                    yield features[last, at], exponents.OUTSIDE
                else:
                    yield features[last, at], LEVELS.index(now[depth + 1][0]) if depth + 1 < len(now) else 0


def _trigrams(lines: Sequence[tuple[list[str], float]]) -> NDArray[np.float64]:
    """Log chances from weighted lines, each order smoothed towards the one below (Witten and Bell, 1991)."""
    counts = np.zeros((len(grammar.KINDS),) * 3)
    for said, weight in lines:
        kinds = [grammar.KIND[token] for token in (grammar.END, grammar.END, *said)]
        np.add.at(counts, (kinds[:-2], kinds[1:-1], kinds[2:]), weight)
    chances = np.full(len(counts), 1 / len(counts))
    for own in (counts.sum((0, 1)), counts.sum(0), counts):
        doubt = np.minimum(own, 1).sum(-1, keepdims=True) + 1
        chances = (own + doubt * chances) / (own.sum(-1, keepdims=True) + doubt)
    return np.log(0.997 * chances + 0.003 / len(counts))  # people also write what no grammar allows


def fit(data: Path, cache: Path, out: Path) -> None:
    rng, dice, real = np.random.default_rng(0), Random(0), real_lines(data)[0]
    pens = Pens(real, data)
    made = [compose.composed(dice, school.line(dice), pens) for _ in range(LINES // 4)]
    in_alphabet = [line for line in real if all(label in LABELS for label in line.labels)]
    flat = [line for line in in_alphabet if "?" not in line.labels]
    drawn = [compose.rewritten(dice, dice.choice(flat), pens, 0.3) for _ in range(LINES - len(made))]
    features, standings = zip(*(pair for line in drawn + made for pair in _pairs(rng, line)), strict=True)
    model = MLPClassifier(
        (64, 48), alpha=0.02, batch_size=256, max_iter=40, early_stopping=True, random_state=0
    )
    model.fit(np.array(features), standings)
    print(f"layout: {len(standings)} pairs, {model.best_validation_score_:.4f} right")

    # Many writers copied the same lines, which count once.
    distinct = {tuple(_Walk(line.tokens, line.boxes).said): line for line in in_alphabet}
    texts = [(list(said), 1 if set(line.labels) <= set(SCHOOL) else 0.2) for said, line in distinct.items()]
    letters = Counter(token for said, _ in texts for token in set(said))
    shares = np.array([letters[name] + 25.0 for name in grammar.NAMES])
    kinds = np.array([grammar.KIND[name] for name in grammar.NAMES])
    texts += [(_Walk(line.tokens, line.boxes).said, 0.5) for line in made]
    arrays = {"trigrams": _trigrams(texts), "letters": shares / np.bincount(kinds, shares)[kinds]}
    counts = Counter(label for line in drawn[: len(made)] + made for label in line.labels)
    arrays["labels"] = np.log(np.array([counts[label] + 1 for label in LABELS]) / counts.total())
    arrays |= {f"kernel{n}": kernel for n, kernel in enumerate(model.coefs_)}
    arrays |= {f"bias{n}": bias for n, bias in enumerate(model.intercepts_)}
    out.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(
        out / "layout.npz", **{name: each.astype(np.float16) for name, each in arrays.items()}
    )
