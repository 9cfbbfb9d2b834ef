"""Drives a compiled search in slices, so that it can be stopped at a time limit."""

import time
from collections.abc import Callable
from typing import Literal

TIME_LIMIT = 4.0  # seconds; published puzzles take milliseconds
Verdict = Literal["none", "unique", "several", "undecided"]
VERDICTS: tuple[Verdict, ...] = ("none", "unique", "several")
WORDS = {
    "none": "no solution",
    "unique": "one solution",
    "several": "more than one solution",
    "undecided": "undecided",
}
UNDECIDED = "The search reached its time limit, so the puzzle is undecided."


def finishes(advance: Callable[[], bool], seconds: float) -> bool:
    """Calls `advance` until it returns True. The clock starts after the first slice, which may compile."""
    if advance():
        return True
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if advance():
            return True
    return False
