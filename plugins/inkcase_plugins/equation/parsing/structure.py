"""The rows of a line: what stands over and under each fraction bar, and within each root."""

from dataclasses import dataclass

import numpy as np

from inkcase_plugins.equation.parsing.alphabet import BAR, DIGITS, INDEX, OPERATORS, RELATIONS, ROOT
from inkcase_plugins.equation.parsing.symbols import Array, Symbols


@dataclass(frozen=True)
class Item:
    """A symbol; or a bar with the rows over and under it; or a root with its index and its radicand."""

    symbol: int
    box: Array
    kind: str = ""  # BAR, ROOT or neither
    rows: tuple[list["Item"], ...] = ()


def _grown(symbols: Symbols, part: list[int], others: list[int], bar: int, side: int) -> list[int]:
    """With the symbols that run on past the end of the bar, on that side of it and clear of its level."""
    boxes, size, part, below = symbols.boxes, symbols.size, list(part), side * symbols.below(bar)
    signs = symbols.are(*OPERATORS, *RELATIONS, BAR, ROOT)
    for other in sorted(others, key=lambda n: abs(symbols.centres[n, 0] - symbols.centres[bar, 0])):
        left, right = boxes[part, 0].min(), boxes[part, 2].max()
        clear = (
            below[:, other].min() > -0.12 * size and below[1, other] > (0.6 if signs[other] else 0.35) * size
        )
        near = max(boxes[other, 0] - right, left - boxes[other, 2]) < 0.5 * size
        beyond = max(boxes[other, 0] - boxes[bar, 2], boxes[bar, 0] - boxes[other, 2])
        if clear and near and beyond < (0.1 if signs[other] else 0.8) * size:
            part.append(other)
    return part


def _fraction(symbols: Symbols, bar: int, others: list[int]) -> tuple[list[int], list[int]] | None:
    box, x, (tops, below, bottoms) = (
        symbols.boxes[bar],
        symbols.centres[:, 0],
        symbols.below(bar) / symbols.size,
    )
    # A root round the fraction, or a sign level with the bar, is not a part of it.
    apart = symbols.are(ROOT, "(", ")") & (tops < -0.4) & (bottoms > 0.4)
    apart |= (
        symbols.are(*OPERATORS, *RELATIONS)
        & (abs(below) < 0.2)
        & (np.minimum(x - box[0], box[2] - x) < 0.4 * symbols.size)
    )
    spanned = [n for n in others if box[0] <= x[n] <= box[2] and not apart[n]]
    over, under = [n for n in spanned if below[n] < 0], [n for n in spanned if below[n] >= 0]
    solid = ~symbols.slight & (symbols.presence > (0.15 if symbols.labels[bar] == INDEX[BAR] else 0.4))
    if not (solid[over].any() and solid[under].any()):
        return None
    bars = [n for n in others if symbols.labels[n] == INDEX[BAR] and n not in spanned]
    claimed = {n for n in others for b in bars if symbols.boxes[b, 0] <= x[n] <= symbols.boxes[b, 2]}
    free = [n for n in others if n not in spanned and n not in claimed and not apart[n]]
    return _grown(symbols, over, free, bar, -1), _grown(symbols, under, free, bar, 1)


def _root(symbols: Symbols, root: int, others: list[int]) -> tuple[list[int], list[int]]:
    (left, top, right, bottom), boxes, (x, y) = symbols.boxes[root], symbols.boxes, symbols.centres.T
    height, signs = bottom - top, symbols.are(*OPERATORS, *RELATIONS, BAR, ROOT, ".", ",", "(", ")")
    hook = left + min(0.3 * height, 0.3 * (right - left))
    index = [
        n
        for n in others
        if left - 0.25 * height < x[n] < hook + 0.1 * height
        and boxes[n, 2] > left - 0.1 * height
        and top - 0.3 * height < y[n]
        and boxes[n, 3] < top + 0.62 * height
        and not signs[n]
    ]
    start = 0.6 * boxes[:, 0] + 0.4 * boxes[:, 2]
    inside = [n for n in others if n not in index and x[n] > hook and start[n] < right and top < y[n]]
    digits = symbols.are(*DIGITS)
    for n in sorted(set(others) - {*index, *inside}, key=lambda n: x[n]):  # a number may outrun the roof
        last = max(inside, key=lambda m: boxes[m, 2], default=root)
        close = (
            x[n] - x[last] > 0 and boxes[n, 0] - boxes[last, 2] < 0.5 * symbols.size and top < y[n] < bottom
        )
        if (close and digits[n] and digits[last]) or (not inside and 0 < x[n] - right < symbols.size):
            inside.append(n)
    return index if any(symbols.presence[n] > 0.35 for n in index) else [], inside


def rows(symbols: Symbols, members: list[int]) -> list[Item]:
    """The outermost row, from left to right. Wider bars and roots take their parts first."""
    left = list(members)
    boxes, spanning = symbols.boxes, symbols.are(BAR, "-", ROOT)
    items: dict[int, Item] = {}
    for number in sorted((n for n in left if spanning[n]), key=lambda n: boxes[n, 0] - boxes[n, 2]):
        if number not in left:
            continue
        kind = ROOT if symbols.labels[number] == INDEX[ROOT] else BAR
        others = [n for n in left if n != number and n not in items]
        if kind == ROOT:
            # A root a little wider than the bar over or under it is still a part of that fraction.
            x, (top, bottom) = symbols.centres[number, 0], boxes[number, 1::2]
            bars = (n for n in others if symbols.labels[n] == INDEX[BAR] and boxes[n, 0] < x < boxes[n, 2])
            for bar in bars:
                level = abs(symbols.centres[bar, 1] - (top + bottom) / 2) < 0.35 * (bottom - top)
                if not level and _fraction(symbols, bar, [n for n in (*others, number) if n != bar]):
                    number, kind, others = bar, BAR, [n for n in (*others, number) if n != bar]
                    break
        parts = _root(symbols, number, others) if kind == ROOT else _fraction(symbols, number, others)
        if parts and (parts[1] or symbols.presence[number] > 0.5):
            whole = symbols[[number, *parts[0], *parts[1]]].bounds
            items[number] = Item(number, whole, kind, tuple(rows(symbols, part) for part in parts))
            left = [n for n in left if n == number or n not in (*parts[0], *parts[1])]
    row = [items.get(number) or Item(number, boxes[number]) for number in left]
    return sorted(row, key=lambda item: float(np.dot(item.box[::2], (0.6, 0.4))))
