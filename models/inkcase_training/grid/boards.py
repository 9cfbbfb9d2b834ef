"""Draws puzzles flat, in the styles that papers, books, toys and apps use."""

from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase_plugins.common.grid.inputs import Gray, Nodes
from inkcase_plugins.kakuro.clues import clue_text
from inkcase_training.common import clutter
from inkcase_training.grid.glyphs import Face, Faces

Rng = np.random.Generator
Shade = Any  # a grey level, as any kind of number
MARGIN = 0.6  # cells of surround drawn with a board


@dataclass
class Board:
    """A picture of a puzzle and its truth, cell by cell."""

    kind: str
    rows: int
    columns: int
    width: float  # of a cell
    height: float
    paper: int
    image: Gray = field(init=False)
    numbers: NDArray[np.int_] = field(init=False)  # 0 for none
    handwritten: NDArray[np.bool_] = field(init=False)
    blocks: NDArray[np.bool_] = field(init=False)
    clues: NDArray[np.int_] = field(init=False)  # (rows, columns, 2): down and across

    def __post_init__(self) -> None:
        shape = self.rows, self.columns
        right, bottom = self.at(self.rows + MARGIN, self.columns + MARGIN)
        self.image = np.full((bottom, right), self.paper, np.uint8)
        self.numbers, self.clues = np.zeros(shape, int), np.zeros((*shape, 2), int)
        self.handwritten, self.blocks = np.zeros(shape, bool), np.zeros(shape, bool)

    def at(self, row: float, column: float) -> tuple[int, int]:
        return round((column + MARGIN) * self.width), round((row + MARGIN) * self.height)

    def nodes(self) -> Nodes:
        return np.array(
            [[self.at(r, c) for c in range(self.columns + 1)] for r in range(self.rows + 1)], np.float32
        )

    def notation(self) -> list[list[int]] | list[list[str]]:
        """The truth as `inkcase read` gives it: a Kakuro ends at its last white row and column."""
        if self.kind != "kakuro":
            return self.numbers.tolist()
        rows, columns = (range(axis.min() - 1, axis.max() + 1) for axis in np.nonzero(~self.blocks))
        return [[clue_text(*self.clues[r, c]) if self.blocks[r, c] else "." for c in columns] for r in rows]

    def fill(self, shade: Shade, *corners: tuple[float, float]) -> None:
        """A polygon or, given two corners, a rectangle."""
        points = [self.at(*corner) for corner in corners]
        if len(points) == 2:
            cv2.rectangle(self.image, *points, (int(shade),), -1)
        else:
            cv2.fillConvexPoly(self.image, np.array(points), (int(shade),), cv2.LINE_AA)

    def line(self, start: tuple[float, float], end: tuple[float, float], shade: Shade, weight: float) -> None:
        """`weight` is in cells."""
        pen = max(round(weight * self.width), 1)
        cv2.line(
            self.image,
            self.at(*start),
            self.at(*end),
            (int(shade),),
            pen,
            cv2.LINE_AA if pen > 1 or (start[0] != end[0] and start[1] != end[1]) else cv2.LINE_8,
        )

    def rule(self, shade: Shade, weight: float, every: tuple[int, int] = (1, 1)) -> None:
        for row in range(0, self.rows + 1, every[0]):
            self.line((row, 0), (row, self.columns), shade, weight)
        for column in range(0, self.columns + 1, every[1]):
            self.line((0, column), (self.rows, column), shade, weight)

    def stamp(
        self,
        glyph: Gray,
        row: float,
        column: float,
        size: float,
        shade: Shade,
        widest: float = 0.85,
        lean: float = 0,
    ) -> None:
        """A glyph centred at a place, `size` cells high unless that would make it wider than `widest`."""
        tall, wide = (
            size * self.height,
            min(size * self.height * glyph.shape[1] / len(glyph), widest * self.width),
        )
        tall = min(tall, 1.35 * wide * len(glyph) / glyph.shape[1])
        ink = cv2.resize(glyph, (max(round(wide), 2), max(round(tall), 2)), interpolation=cv2.INTER_AREA)
        if lean:
            room = round(abs(lean) * len(ink))
            ink = cv2.warpAffine(
                ink,
                np.array([[1, lean, room if lean < 0 else 0], [0, 1, 0]]),
                (ink.shape[1] + room, len(ink)),
            )
        x, y = self.at(row, column)
        place = self.image[max(y - len(ink) // 2, 0) :, max(x - ink.shape[1] // 2, 0) :][
            : len(ink), : ink.shape[1]
        ]
        cover = ink[: len(place), : place.shape[1]] / np.float32(255)
        place[:] = place + cover * (np.float32(np.clip(shade, 0, 255)) - place)

    def write(
        self,
        rng: Rng,
        face: Face,
        cell: tuple[int, int],
        value: Any,
        size: float,
        shade: Shade,
        shift: float = 0,
    ) -> None:
        row, column = np.add(cell, 0.5) + rng.normal(0, 0.06 if face.handwritten else 0.008, 2) + (shift, 0)
        size *= rng.uniform(0.85, 1.15) if face.handwritten else 1
        lean = rng.normal(-0.05, 0.13) if face.handwritten else 0
        self.stamp(face.number(rng, value), row, column, size, shade, 0.88, lean)
        self.numbers[cell], self.handwritten[cell] = value, face.handwritten


def _between(paper: Shade, ink: Shade, strength: float) -> float:
    return paper + strength * (ink - paper)


def _pencil_marks(rng: Rng, board: Board, face: Face, cell: tuple[int, int], shade: Shade) -> None:
    """Candidates, on a 3×3 lattice or in a row along an edge."""
    digits = np.sort(rng.choice(9, rng.choice([1, 2, 2, 2, 3, 4]), replace=False))
    size = rng.uniform(0.17, {1: 0.3, 2: 0.38}.get(len(digits), 0.28))
    lattice, step = size < 0.25 and rng.random() < 0.6, 0.72 * size
    top = rng.choice([0.08 + size / 2, 0.12 + size / 2, 0.16 + size / 2, 0.8 if size < 0.28 else 0.26])
    left = 0.1 + step / 2 + rng.choice([0, 0, 1]) * rng.random() * (0.8 - step * len(digits))
    for index, digit in enumerate(digits):
        row, column = np.array(divmod(digit, 3)) * 0.3 + 0.2 if lattice else (top, left + step * index)
        board.stamp(face.number(rng, digit + 1), cell[0] + row, cell[1] + column, size, shade, step)


def _show_through(rng: Rng, board: Board, face: Face, shade: Shade) -> None:
    """The digits on the other side of the page, mirrored, in or out of register."""
    down, across = 0.5 + rng.normal(0, rng.choice([0.04, 0.2]), 2)
    size, blur = rng.uniform(0.4, 0.7), (int(rng.integers(1, 8)),) * 2
    for r, c in np.argwhere(rng.random((board.rows, board.columns)) < 0.5):
        glyph = cv2.blur(face.number(rng, int(rng.integers(1, 10))), blur)
        board.stamp(glyph[::-1] if size > 0.64 else glyph[:, ::-1], r + down, c + across, size, shade)


def sudoku(rng: Rng, faces: Faces, pitch: float) -> Board:
    dark = rng.random() < 0.08
    paper, ink = (
        (rng.integers(10, 70), rng.integers(170, 255))
        if dark
        else (rng.integers(190, 256), rng.integers(0, 80))
    )
    board = Board("sudoku", 9, 9, pitch, pitch * rng.choice([1, 1, 1, rng.uniform(0.8, 1.15)]), int(paper))
    values = rng.integers(1, 10, (9, 9)) * (rng.random((9, 9)) < rng.uniform(0.25, 0.55))
    shading = rng.choice(["none", "boxes", "givens", "random"], p=[0.64, 0.16, 0.1, 0.1])
    tint = _between(paper, ink, rng.uniform(0.08, 0.35))
    font, hand = faces.printed(rng), faces.hand(rng)
    for r, c in np.ndindex(9, 9):
        tinted = {
            "none": False,
            "boxes": (r // 3 + c // 3) % 2,
            "givens": values[r, c],
            "random": rng.random() < 0.15,
        }
        if tinted[shading]:
            board.fill(tint, (r, c), (r + 1, c + 1))
    if shading == "none" and rng.random() < 0.55:
        _show_through(
            rng, board, font if rng.random() < 0.7 else hand, _between(paper, ink, rng.uniform(0.03, 0.2))
        )
    board.rule(
        _between(paper, ink, rng.uniform(0.15, 1) if rng.random() < 0.5 else 1), rng.uniform(0.01, 0.04)
    )
    board.rule(_between(paper, ink, rng.uniform(0.7, 1)), rng.uniform(0.02, 0.11), (3, 3))
    size, shift, shade = (
        rng.uniform(0.36, 0.74),
        rng.normal(0, 0.035),
        _between(paper, ink, rng.choice([1, 1, rng.uniform(0.55, 1)])),
    )
    filled, marked = rng.choice([0, rng.uniform(0.2, 1)]), rng.choice([0, 0, rng.uniform(0.1, 0.6)])
    pen, pen_size = _between(paper, ink, rng.uniform(0.38, 1)), rng.uniform(0.45, 0.78)
    font = hand if rng.random() < 0.06 else font
    for r, c in np.ndindex(9, 9):
        if values[r, c]:
            board.write(rng, font, (r, c), values[r, c], size, shade, shift)
        elif rng.random() < filled:
            if rng.random() < marked / 2:  # rubbed out, or left beside the answer
                _pencil_marks(rng, board, hand, (r, c), _between(paper, pen, rng.uniform(0.15, 0.9)))
            board.write(rng, hand, (r, c), int(rng.integers(1, 10)), pen_size, pen)
        elif rng.random() < marked:
            _pencil_marks(rng, board, hand if filled else font, (r, c), pen)
    return board


def _kakuro_layout(rng: Rng, board: Board) -> None:
    """Blocks, and the sums of a random filling that obeys the rules."""
    blocks = board.blocks
    blocks[:] = rng.random(blocks.shape) < rng.uniform(0.12, 0.36)
    blocks[0], blocks[:, 0] = True, True
    digits = np.zeros(blocks.shape, int)
    for r, c in np.ndindex(blocks.shape):
        if not blocks[r, c]:
            top, left = np.flatnonzero(blocks[:r, c])[-1], np.flatnonzero(blocks[r, :c])[-1]
            free = list(set(range(1, 10)) - set(digits[top:r, c]) - set(digits[r, left:c]))
            if not free:
                blocks[r, c] = True
                continue
            digits[r, c] = rng.choice(free)
            board.clues[top, c, 0] += digits[r, c]
            board.clues[r, left, 1] += digits[r, c]


def kakuro(rng: Rng, faces: Faces, pitch: float, rows: int, columns: int) -> Board:
    paper, ink = int(rng.integers(200, 256)), rng.integers(0, 70)
    style = rng.choice(["dark", "grey", "white", "triangles", "circles"], p=[0.34, 0.24, 0.13, 0.13, 0.16])
    block: Shade = {"grey": paper - rng.integers(18, 100), "white": paper}.get(
        style, rng.choice([ink, rng.integers(30, 150)])
    )
    text = rng.integers(225, 256) if style == "dark" else ink
    merged, bare = (
        style == "dark" and rng.random() < 0.12,
        style in ("grey", "triangles") and rng.random() < 0.15,
    )
    board = Board("kakuro", rows, columns, pitch, pitch, int(block) if merged else paper)
    _kakuro_layout(rng, board)
    board.fill(paper, (0, 0), (rows, columns))
    font, hand = faces.printed(rng), faces.hand(rng) if rng.random() < 0.6 else faces.printed(rng)
    slash = rng.integers(170, 256) if style in ("dark", "circles") else ink
    all_slashed, weight = style == "white" or rng.random() < 0.45, rng.uniform(0.01, 0.05)
    slashed_whites = style == "grey" and rng.random() < 0.04
    size = rng.uniform(0.19, 0.36)
    inset = rng.uniform(0.06 + size / 2, 0.36)
    side = rng.uniform(0.24, 0.32) if style == "circles" else rng.uniform(0.22, 0.32)
    drops = np.clip(inset + rng.normal(0, 0.04, 2), 0.05 + size / 2, 0.66 - size / 2 - side / 2)
    places = ((1 - drops[0], side), (drops[1], 1 - side))
    flush = 0 if style == "circles" else rng.choice([0, 0.33 * size])  # one digit may keep to the edge
    filled, drawn = rng.choice([0, 0, 0, rng.random()]), np.ones((rows, columns), bool)
    for r, c in np.ndindex(rows, columns):
        clues = board.clues[r, c]
        if bare and board.blocks[r, c] and not clues.any() and (r in (0, rows - 1) or c in (0, columns - 1)):
            drawn[r, c] = False  # an irregular outline
        elif board.blocks[r, c]:
            board.fill(block, (r, c), (r + 1, c + 1))
            for clue, place, corner in zip(clues, places, ((r + 1, c), (r, c + 1)), strict=True):
                if clue and style == "triangles":
                    board.fill(paper, (r, c), corner, (r + 1, c + 1))
                elif clue and style == "circles":
                    centre = board.at(r + place[0], c + place[1])
                    cv2.circle(
                        board.image, centre, round(pitch * (0.1 + size / 2)), (paper,), -1, cv2.LINE_AA
                    )
        elif rng.random() < filled:
            board.write(rng, hand, (r, c), int(rng.integers(1, 10)), 0.55, rng.integers(0, 130))
        if drawn[r, c] and (clues.any() or (board.blocks[r, c] and all_slashed) or slashed_whites):
            board.line((r, c), (r + 1, c + 1), slash, weight * 0.8)
        for clue, place in zip(clues, places, strict=True):
            if clue:
                across = place[1] + (np.sign(place[1] - 0.5) * flush if clue < 10 else 0)
                board.stamp(font.number(rng, clue), r + place[0], c + across, size, text, 0.12 + size)
    rule: Shade = block if merged else rng.choice([ink, ink, rng.integers(100, paper - 40)])
    for r, c in np.argwhere(drawn):
        shade = slash if board.blocks[r, c] and style == "dark" and all_slashed and rows % 2 else rule
        cv2.rectangle(
            board.image, board.at(r, c), board.at(r + 1, c + 1), (int(shade),), max(round(weight * pitch), 1)
        )
    if not bare and rng.random() < 0.5:
        board.rule(rule, rng.uniform(0.03, 0.1), (rows, columns))
    return board


def _tile(
    board: Board, cell: tuple[int, int], shade: Shade, gap: float, rounding: float, shift: float = 0
) -> None:
    start, end = (np.add(cell, shift + inset) for inset in (gap + rounding, 1 - gap - rounding))
    board.fill(shade, tuple(start), tuple(end))
    cv2.rectangle(
        board.image,
        board.at(*start),
        board.at(*end),
        (int(shade),),
        max(round(2 * rounding * board.width), 1),
        cv2.LINE_AA,
    )


def sliding(rng: Rng, faces: Faces, pitch: float, side: int) -> Board:
    board = Board(
        "sliding",
        side,
        side,
        pitch,
        pitch * rng.choice([1, 1, rng.uniform(0.75, 1.25)]),
        int(rng.integers(190, 256)),
    )
    tiles = rng.permutation(side**2).reshape(side, side)
    if rng.random() < 0.5:  # a sheet of paper
        board.rule(rng.integers(0, 150), rng.uniform(0.006, 0.03))
        face = faces.hand(rng) if rng.random() < 0.8 else faces.printed(rng)
        size, shade = rng.uniform(0.2, 0.55), float(rng.integers(0, board.paper - 60))
        for r, c in np.argwhere(tiles):
            board.write(rng, face, (r, c), tiles[r, c], size, shade)
        return board
    tile = rng.choice([rng.integers(170, 256), rng.integers(30, 256)])
    tray, frame = (tile + rng.integers(25, 230)) % 256, rng.uniform(0, 0.5)
    board.fill(rng.integers(256), (-frame, -frame), (side + frame, side + frame))
    gap, rounding, bevel = (
        rng.uniform(0.004, 0.06),
        rng.uniform(0, 0.14),
        rng.choice([0, rng.uniform(0.01, 0.06)]),
    )
    board.fill(tray, (-gap, -gap), (side + gap, side + gap))
    other = np.clip(tile + rng.choice([0, 0, 0, int(rng.integers(-70, 70))]), 0, 255)
    for r, c in np.argwhere(tiles):
        shade = other if tiles[r, c] % 2 else tile
        _tile(board, (r, c), shade * 0.6 if bevel else shade, gap, rounding)
        if bevel:
            _tile(board, (r, c), min(shade + 40, 255), gap + bevel / 2, rounding, -bevel / 2)
            _tile(board, (r, c), shade, gap + bevel * (1 + 2 * (side % 2)), rounding)
    if rng.random() < 0.35:  # wood or stone
        grain = cv2.resize(clutter.texture(rng), board.image.shape[::-1])
        board.image = cv2.addWeighted(board.image, 0.85, grain, 0.15, 0)
    face, size, shadow = (
        faces.printed(rng),
        rng.uniform(0.25, 0.72),
        rng.choice([0, 0, rng.uniform(0.01, 0.03)]),
    )
    text = (
        rng.integers(0, max(min(tile, other) - 80, 1)) if min(tile, other) > 125 else rng.integers(215, 256)
    )
    for r, c in np.argwhere(tiles):
        if shadow:
            board.stamp(face.number(rng, tiles[r, c]), r + 0.5 + shadow, c + 0.5 + shadow, size, 40, 0.88)
        board.write(rng, face, (r, c), tiles[r, c], size, text)
    return board


def any_board(rng: Rng, faces: Faces, kind: str) -> Board:
    """About 550 pixels across, or more for a large Kakuro."""
    if kind == "sudoku":
        return sudoku(rng, faces, rng.uniform(50, 66))
    if kind == "sliding":
        side = int(rng.choice([3, 4, 5, 6, 8], p=[0.15, 0.5, 0.15, 0.15, 0.05]))
        return sliding(rng, faces, rng.uniform(400, 520) / side, side)
    rows = int(rng.integers(4, 18))
    columns = int(np.clip(rows + rng.choice([0, int(rng.integers(-4, 5))]), 4, 18))
    return kakuro(rng, faces, max(rng.uniform(52, 64), 420 / max(rows, columns)), rows, columns)
