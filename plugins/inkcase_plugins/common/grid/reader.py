"""What the puzzle readers share: finding their kind of grid, and turning cells into fields and marks."""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

import cv2
import numpy as np
from numpy.typing import NDArray

import inkcase_models
from inkcase.sdk import (
    Field,
    InkcaseError,
    Mark,
    Point,
    Reading,
    Sample,
    Section,
    Settings,
    Task,
    Tone,
    Unsuitable,
)
from inkcase_plugins.common.grid import cells, inputs, locate
from inkcase_plugins.common.grid.cells import Grid

SIDES = (inputs.LOCATOR_SIDE, 2 * inputs.LOCATOR_SIDE, inputs.LOCATOR_SIDE // 2)  # tried in turn
MOST_ALTERNATIVES = 4
BY_HAND = 0.25  # print taken for handwriting does little harm; the reverse spoils the givens
METHOD = Section(
    "Reading puzzles",
    (
        "One neural network marks the corners of cells, and a lattice is fitted to them. Another reads each "
        "cell, with a confidence. A cell read with low confidence is marked as doubtful. "
        "A puzzle's rules may "
        "choose among the plausible readings of a doubtful cell, and every such choice is listed. They never "
        "overrule a clear reading, so a misprint or a writer's mistake is reported as it stands.",
        "The reading should be checked against the figure. Print is told from handwriting by shape alone.",
    ),
)
_last: tuple["weakref.ref[Sample] | None", dict[int, list[Grid]]] = None, {}


def _grids(sample: Sample, side: int) -> list[Grid]:
    """Kept for the latest sample, because `auto` asks every reader about the same one."""
    global _last
    if _last[0] is None or _last[0]() is not sample:
        _last = weakref.ref(sample), {}
    if side not in _last[1]:
        _last[1][side] = [cells.upright(sample.gray, nodes) for nodes in locate.find_grids(sample.gray, side)]
    return _last[1][side]


def cell_name(row: int, column: int) -> str:
    """Such as r1c2, from a row and a column that count from 0."""
    return f"r{row + 1}c{column + 1}"


def corners(points: NDArray[np.floating]) -> tuple[Point, ...]:
    """(n, 2) points as the SDK's, rounded to a tenth of a pixel."""
    return tuple(map(tuple, np.round(points.astype(float), 1).tolist()))


def fields(
    names: Sequence[str],
    places: NDArray[np.floating],
    chances: NDArray[np.floating],
    texts: Sequence[str],
    handwritten: Iterable[bool],
) -> list[Field]:
    """`chances` has a row for each field and a column for each of `texts`."""
    chances = chances / chances.sum(1, keepdims=True)
    order = np.argsort(-chances)[:, : MOST_ALTERNATIVES + 1]
    ranked = np.take_along_axis(chances, order, 1).astype(float).round(5).tolist()
    found = []
    for name, place, choices, own, hand in zip(
        names, places.astype(float).round(1).tolist(), order.tolist(), ranked, handwritten, strict=True
    ):
        others = tuple(
            (texts[choice], chance)
            for choice, chance in zip(choices[1:], own[1:], strict=True)
            if chance > 1e-4
        )
        found.append(
            Field(
                name, tuple(map(tuple, place)), texts[choices[0]], own[0], others, bool(hand and choices[0])
            )
        )
    return found


def number_fields(grid: Grid, offset: NDArray[np.floating], highest: int) -> tuple[Field, ...]:
    """A field for each cell, holding nothing or a number up to `highest`."""
    chances = grid.cells.numbers[:, : highest + 1] + 1e-9
    # What looks like no number that this puzzle has is doubtful, not a sure reading of the nearest one.
    chances += 0.5 * np.maximum(1 - chances.sum(1, keepdims=True), 0) / (highest + 1)
    names = [cell_name(*cell) for cell in np.ndindex(grid.shape)]
    texts = ["", *map(str, range(1, highest + 1))]
    return tuple(
        fields(
            names, inputs.quads(grid.nodes) + offset, chances, texts, grid.cells.handwritten[:, 1] > BY_HAND
        )
    )


def number_in(field: Field, highest: int) -> int:
    """A field's number, or 0 if it is empty. Raises InkcaseError for anything but 0 to `highest`."""
    if field.text in ("", "0", "."):
        return 0
    if not (field.text.isdecimal() and len(field.text) < 3 and int(field.text) <= highest):
        raise InkcaseError(f"{field.name} must be empty or a number from 1 to {highest}, not “{field.text}”.")
    return int(field.text)


def inset(place: Sequence[Point], left: float, top: float, side: float) -> tuple[Point, ...]:
    """A square within a cell, in cell widths."""
    a, b, c, d = (complex(*point) for point in place)
    steps = ((left, top), (left + side, top), (left + side, top + side), (left, top + side))
    points = ((a + (b - a) * u) * (1 - v) + (d + (c - d) * u) * v for u, v in steps)
    return tuple((round(point.real, 1), round(point.imag, 1)) for point in points)


def outlined(field: Field, tone: Tone) -> list[Mark]:
    """A mark just inside a field's cell; none for a typed field, which has no place."""
    return [Mark("polygon", inset(field.place, 0.06, 0.06, 0.88), tone=tone)] if field.place else []


def written(field: Field, text: object, tone: Tone = "note", corner: bool = False) -> list[Mark]:
    """A mark of text in the middle of a field's cell, or small in its corner; none for a typed field."""
    if not field.place:
        return []
    return [
        Mark(
            "text",
            inset(field.place, *((0.62, 0.02, 0.36) if corner else (0.06, 0.06, 0.88))),
            str(text),
            tone,
        )
    ]


class GridReader(ABC):
    """Implements `inkcase.sdk.Reader`, but for `parse` and `conclude`."""

    noun: ClassVar[str]
    tables: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def suits(self, grid: Grid) -> bool:
        """Whether the grid is this kind of puzzle."""

    @abstractmethod
    def check_size(self, rows: int, columns: int) -> None:
        """Raises InkcaseError if no such puzzle has that size."""

    @abstractmethod
    def fields(self, grid: Grid, offset: NDArray[np.floating]) -> tuple[Field, ...]:
        """`offset` takes the grid's pixels to the page's."""

    def trimmed(self, grid: Grid) -> Grid:
        return grid

    def models(self) -> dict[str, str]:
        names = (locate.NETWORK, cells.NETWORK, cells.CALIBRATION, *self.tables)
        return {name: inkcase_models.sha256(name) for name in names}

    def read(self, sample: Sample, settings: Settings, task: Task) -> list[Reading]:
        offset = np.array([sample.area.x, sample.area.y], np.float32) + 0.5
        found: list[Grid] = []
        if "corners" in settings:
            given = np.array(settings["corners"], np.float32) - offset
            self.check_size(*settings["size"])
            if not cv2.isContourConvex(given) or cv2.contourArea(given, oriented=True) < 25 * np.prod(
                settings["size"]
            ):
                raise InkcaseError("The corners must go clockwise round the grid, from its top left.")
            found = [cells.upright(sample.gray, locate.from_corners(sample.gray, given, *settings["size"]))]
        for side in SIDES if not found and min(sample.gray.shape) >= 40 else ():
            grids = _grids(sample, side)
            found = [self.trimmed(grid) for grid in grids if self.suits(grid)]
            # Other sizes are tried only if no grid with a good share of the picture was seen at all.
            if found or any(locate.area(grid.nodes) > 0.15 * sample.gray.size for grid in grids):
                break
        if not found:
            raise Unsuitable(f"no {self.noun} was found on the page")
        return [
            Reading(
                self.fields(grid, offset),
                {"size": list(grid.shape)},
                corners(locate.outline(grid.nodes) + offset),
            )
            for grid in found
        ]
