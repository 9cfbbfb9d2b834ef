"""How a page is being looked at, as plain values that a figure can keep. None of it changes an original."""

import cmath
import math
from dataclasses import dataclass
from typing import Literal, get_args

from inkcase.sdk import InkcaseError, Point

Channel = Literal["all", "grey", "red", "green", "blue", "colourfulness"]
CHANNELS: tuple[Channel, ...] = get_args(Channel)


@dataclass(frozen=True)
class Filters:
    """Applied in the order of the fields."""

    unruled: bool = False
    channel: Channel = "all"
    black: int = 0
    white: int = 255
    gamma: float = 1.0  # over 1 lightens the middle tones
    invert: bool = False

    def __str__(self) -> str:
        channels = {"all": "", "grey": "shown in grey", "colourfulness": "colourfulness shown as darkness"}
        steps = (
            "ruling removed" if self.unruled else "",
            channels.get(self.channel, f"{self.channel} channel only"),
            f"levels {self.black} to {self.white}" if (self.black, self.white) != (0, 255) else "",
            f"gamma {self.gamma:g}" if self.gamma != 1 else "",
            "inverted" if self.invert else "",
        )
        return ", ".join(filter(None, steps))


UNFILTERED = Filters()


@dataclass(frozen=True)
class Placing:
    """Takes points of one picture to another: enlarges them, turns them clockwise, then shifts them."""

    zoom: float = 1.0
    turn: float = 0.0  # degrees
    shift: Point = (0.0, 0.0)

    @property
    def factor(self) -> complex:
        return cmath.rect(self.zoom, math.radians(self.turn))

    def __call__(self, point: Point) -> Point:
        placed = self.factor * complex(*point) + complex(*self.shift)
        return placed.real, placed.imag

    @classmethod
    def taking(cls, start: Point, end: Point, zoom: float, turn: float) -> "Placing":
        """The one with this zoom and turn that takes `start` to `end`."""
        x, y = cls(zoom, turn)(start)
        return cls(zoom, math.remainder(turn, 360), (end[0] - x, end[1] - y))

    @classmethod
    def aligning(cls, starts: list[Point], ends: list[Point], zoom: float | None = None) -> "Placing":
        """Takes two points onto two others. If `zoom` is fixed, their midpoints and directions meet."""
        (a, b), (c, d) = ((complex(*point) for point in pair) for pair in (starts, ends))
        if min(abs(b - a), abs(d - c)) < 3:
            raise InkcaseError("The two points on a page are too close together to align by.")
        size, angle = cmath.polar((d - c) / (b - a))
        start, end = (a + b) / 2, (c + d) / 2
        return cls.taking((start.real, start.imag), (end.real, end.imag), zoom or size, math.degrees(angle))

    def then(self, other: "Placing") -> "Placing":
        return Placing(self.zoom * other.zoom, self.turn + other.turn, other(self.shift))

    def inverse(self) -> "Placing":
        return Placing.taking(self.shift, (0, 0), 1 / self.zoom, -self.turn)


@dataclass(frozen=True)
class Overlay:
    """A second page laid over the first."""

    page_id: int
    placing: Placing  # from its pixels to those of the page below
    filters: Filters = UNFILTERED
    opacity: float = 0.5
    separate: bool = True  # ink below in orange, ink above in blue, and black where they coincide
