"""The likeliest readings of a line's symbols: a beam search over what each is, and where it belongs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from inkcase_plugins.equation.parsing import exponents, grammar
from inkcase_plugins.equation.parsing.alphabet import BAR, DIGITS, INDEX, LABELS, LEVELS, PROSE, ROOT, SCHOOL
from inkcase_plugins.equation.parsing.grammar import CLOSE, KIND, OPEN
from inkcase_plugins.equation.parsing.structure import Item, rows
from inkcase_plugins.equation.parsing.symbols import Symbols, among, shared_area

BEAM, DEPTH = 20, 8.0  # how many readings are kept, and how far below the best
MOST_LABELS = 5
MOST_UNSURE = 2
_PAIRS = {")": "(", "]": "["}


@dataclass(frozen=True)
class Weights:
    """Against the log chance of a symbol's label. Chosen on CROHME 2014 and on held-out training data."""

    grammar: float = 0.45
    letters: float = 0.45
    novel: float = 0.5  # a letter that the line has not had yet
    rarity: float = 0.2  # takes back the preference for common symbols that networks and grammar both have
    boxes: float = 1.5
    levels: float = 0.5
    presence: float = 3.5
    keeping: float = 2.8
    bracket: float = 6.0
    foreign: float = 2.0  # a symbol or a subscript that school maths does not have
    alone: float = 4.0  # a letter or a bracket alone on its line
    overlap: float = 3.0


WEIGHTS = Weights()
Placed = tuple[str, int]  # a token, and its symbol or -1


class _Level(NamedTuple):
    """A row that is being read: the line, or an exponent or subscript that is still open."""

    mark: str = ""
    last: int = -1  # its latest item
    brackets: str = ""  # those not yet closed


class Parse(NamedTuple):
    score: float = 0.0
    placed: tuple[Placed, ...] = ()
    kinds: tuple[int, int] = (KIND[grammar.END],) * 2
    letters: tuple[str, ...] = ()
    levels: tuple[_Level, ...] = (_Level(),)
    outer: tuple[tuple[_Level, ...], ...] = ()  # the levels of the rows that hold this fraction or root


class _Search:
    def __init__(self, symbols: Symbols, weights: Weights) -> None:
        self.symbols, self.weights, self.trigrams = symbols, weights, grammar.tables()[0]
        chances = symbols.chances.copy()
        # A bar with nothing over or under it is a minus sign, unless it is too long or off the line.
        length = (symbols.boxes[:, 2] - symbols.boxes[:, 0]) / symbols.size
        astray = abs(symbols.axes - np.median(symbols.axes)) / symbols.size * symbols.levels[:, 0]
        unlikely = np.exp(-4 * (length - 1.1).clip(0, 3) - 12 * (astray - 0.25).clip(0, 1))
        chances[:, INDEX["-"]] += chances[:, INDEX[BAR]]
        chances[symbols.are(BAR)] *= 0.2 * unlikely[symbols.are(BAR), None]
        # A quick exponent 2 shrinks to a tick, which the training writers' letters are most like.
        chances[:, INDEX["2"]] += symbols.levels[:, 1] * (
            chances[:, [INDEX[c] for c in "vrz"]] @ (1, 0.4, 0.4)
        )
        chances[:, [INDEX[BAR], INDEX[ROOT], INDEX[PROSE]]] = 0
        scores = np.log(chances + 1e-7) - weights.foreign * ~among(SCHOOL)
        scores -= weights.rarity * (grammar.usual() + 4).clip(-3.5)
        self.labels = [
            [(LABELS[n], float(own[n])) for n in np.argsort(-own)[:MOST_LABELS] if own[n] > own.max() - 6.5]
            for own in scores
        ]
        presence = symbols.presence.clip(0.02, 0.98)
        self.keeping = (weights.presence * np.log(presence / (1 - presence)) + weights.keeping).tolist()
        self.levels = [dict(zip(LEVELS, own, strict=True)) for own in np.log(symbols.levels + 1e-3).tolist()]
        self.overlaps = shared_area(symbols.boxes, symbols.boxes, 0.06 * symbols.size)[0].tolist()

    def _with(self, parse: Parse, token: str, symbol: int = -1, score: float = 0) -> Parse:
        (first, second), kind, letters = parse.kinds, KIND[token], parse.letters
        score += self.weights.grammar * self.trigrams[first][second][kind]
        if token in grammar.NAMES or token in DIGITS:
            score += self.weights.letters * (grammar.within_kind(token, letters) + math.log(10))
            if token not in DIGITS:
                if token not in letters:
                    score -= self.weights.novel
                letters += (token,)
        placed = (*parse.placed, (token, symbol))
        return Parse(parse.score + score, placed, (second, kind), letters, parse.levels, parse.outer)

    def _closed(self, parse: Parse, keep: int) -> Parse:
        """With all but the first `keep` levels ended."""
        for level in reversed(parse.levels[keep:]):
            cost = self.weights.bracket * len(level.brackets)
            parse = (
                self._with(parse, CLOSE[level.mark], -1, -cost)
                if level.mark
                else parse._replace(score=parse.score - cost)
            )
        return parse._replace(levels=parse.levels[:keep])

    def _places(
        self, parse: Parse, at: int, symbol: int, standing: list[list[list[float]]]
    ) -> Iterator[Parse]:
        """The item may carry on any open row, or open an exponent or a subscript."""
        levels = parse.levels
        if levels[0].last < 0:
            yield parse._replace(levels=(levels[0]._replace(last=at),))
            return
        to = [standing[level.last][at] for level in levels]
        options = []
        for depth, level in enumerate(levels):
            around = sum(to[n][LEVELS.index(levels[n + 1].mark)] for n in range(depth))
            around += sum(own[exponents.OUTSIDE] for own in to[depth + 1 :])
            inner = levels[depth + 1].mark if depth + 1 < len(levels) else ""
            for number, mark in enumerate(LEVELS):
                if not mark or ((not inner or (inner, mark) == ("_", "^")) and depth < 2):
                    seen = self.levels[symbol][mark or level.mark] if not parse.outer or mark else 0
                    options.append(
                        (
                            self.weights.boxes * (around + to[depth][number]) + self.weights.levels * seen,
                            depth,
                            mark,
                        )
                    )
        best = max(options)[0]
        for score, depth, mark in options:
            if score > best - DEPTH:
                ended = self._closed(parse._replace(score=parse.score + score - best), depth + 1)
                if mark:
                    ended = self._with(ended, OPEN[mark], -1, -self.weights.foreign if mark == "_" else 0)
                    yield ended._replace(levels=(*ended.levels, _Level(mark, at)))
                else:
                    yield ended._replace(levels=(*ended.levels[:-1], ended.levels[-1]._replace(last=at)))

    def _named(self, parse: Parse, symbol: int, behind: float) -> Iterator[Parse]:
        recent = [self.overlaps[symbol][other] for _, other in parse.placed[-4:] if other >= 0]
        keeping = self.keeping[symbol] - self.weights.overlap * max(4 * max(recent, default=0) - 1, 0)
        for label, score in self.labels[symbol]:
            if behind + self.labels[symbol][0][1] - score > DEPTH + 2:
                break
            level = parse.levels[-1]
            brackets = level.brackets + label if label in "([" else level.brackets
            if label in _PAIRS:
                score -= self.weights.bracket * (
                    0 if brackets[-1:] == _PAIRS[label] else 0.8 if brackets else 1
                )
                brackets = brackets[:-1]
            named = self._with(parse, label, symbol, score + keeping)
            yield named._replace(levels=(*parse.levels[:-1], level._replace(brackets=brackets)))

    def _within(self, beam: list[Parse], row: Sequence[Item], end: str) -> list[Parse]:
        beam = self.row([p._replace(levels=(_Level(),), outer=(*p.outer, p.levels)) for p in beam], row)
        return [self._with(p, end)._replace(levels=p.outer[-1], outer=p.outer[:-1]) for p in beam]

    def row(self, beam: list[Parse], row: Sequence[Item]) -> list[Parse]:
        standing = exponents.relation_log_chances(self.symbols, row).tolist() if row else []
        for at, item in enumerate(row):
            placed = _best(
                [each for parse in beam for each in self._places(parse, at, item.symbol, standing)]
            )
            if not item.kind:
                named = (self._named(parse, item.symbol, placed[0].score - parse.score) for parse in placed)
                beam = _best([*beam, *chain.from_iterable(named)])
                continue
            beam, (first, second) = (
                [self._with(parse, item.kind, item.symbol, self._spanning(item)) for parse in placed],
                item.rows,
            )
            if item.kind == BAR:
                beam = self._within(
                    self._within(beam, first, grammar.OVER_UNDER), second, grammar.FRACTION_END
                )
                continue
            if first:
                beam = self._within(
                    [self._with(p, grammar.INDEX_OPEN) for p in beam], first, grammar.INDEX_END
                )
            beam = self._within(beam, second, grammar.ROOT_END)
        return [self._closed(parse, 0) for parse in beam]

    def _spanning(self, item: Item) -> float:
        chances = self.symbols.chances[item.symbol]
        chance = chances[INDEX[item.kind]]
        if item.kind == BAR:
            chance += 0.1 * chances[INDEX["-"]]
        return self.keeping[item.symbol] + math.log(chance + 1e-4)

    def _ended(self, parse: Parse) -> Parse:
        """A symbol that stands alone has no grammar, and is most often a digit or a sign."""
        if len(parse.placed) != 1:
            return self._with(parse, grammar.END)
        ((token, _),), start = parse.placed, KIND[grammar.END]
        score = -self.weights.grammar * self.trigrams[start][start][KIND[token]]
        penalty = 0 if token in (*DIGITS, *"+-=") else self.weights.alone
        return parse._replace(score=parse.score + score - penalty)

    def line(self) -> list[Parse]:
        """The rows are laid out with and without each of the least certain bars and roots."""
        symbols = self.symbols
        spanning = _spanners(rows(symbols, list(range(len(symbols)))))
        unsure = sorted(
            (n for n in spanning if symbols.presence[n] < 0.55), key=lambda n: symbols.presence[n]
        )
        del unsure[MOST_UNSURE:]
        found = []
        for dropped in chain.from_iterable(combinations(unsure, count) for count in range(len(unsure) + 1)):
            found += self.row([Parse()], rows(symbols, [n for n in range(len(symbols)) if n not in dropped]))
        return _best([self._ended(parse) for parse in found])


def _spanners(row: Sequence[Item]) -> set[int]:
    return {
        n
        for item in row
        if item.kind
        for n in (item.symbol, *(n for own in item.rows for n in _spanners(own)))
    }


def _best(parses: list[Parse]) -> list[Parse]:
    parses = sorted(parses, key=lambda parse: -parse.score)[:BEAM]
    return [parse for parse in parses if parse.score > parses[0].score - DEPTH]


def spelt(placed: Sequence[Placed]) -> list[Placed]:
    """A parse's tokens as LaTeX tokens, each with its symbol's number, or −1 for braces and other layout."""
    tokens: list[Placed] = []
    for (token, symbol), (following, _) in zip(placed, [*placed[1:], ("", -1)], strict=True):
        if token in grammar.LAYOUT:
            letters = {grammar.INDEX_OPEN: "[", grammar.INDEX_END: "]{"}.get(
                token, "}" if token[1] == "}" else token
            )
            tokens += [(letter, -1) for letter in letters]
        elif token != grammar.END:
            tokens.append((token, symbol))
            if token in (BAR, ROOT) and following != grammar.INDEX_OPEN:
                tokens.append(("{", -1))
    return tokens


def parses(symbols: Symbols, weights: Weights = WEIGHTS) -> list[tuple[float, list[Placed]]]:
    """Readings with their scores, best first."""
    return [(parse.score, spelt(parse.placed)) for parse in _Search(symbols, weights).line()]
