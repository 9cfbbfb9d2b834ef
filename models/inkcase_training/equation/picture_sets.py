"""The public sets of pictures of maths, and their school subsets."""

import json
from collections.abc import Sequence
from pathlib import Path

from inkcase_plugins.equation.parsing.alphabet import SCHOOL

LONGEST = 60


def load(folder: Path) -> list[tuple[Path, list[list[str]]]]:
    """Each picture, with the tokens of its lines."""
    rows = map(json.loads, (folder / "truth.jsonl").read_text("utf-8").splitlines())
    return [(folder / row["file"], [line.split() for line in row["lines"]]) for row in rows]


def is_school(tokens: Sequence[str]) -> bool:
    return len(tokens) <= LONGEST and set(tokens) <= {*SCHOOL, *"^{}"}


def for_training(data: Path) -> list[tuple[Path, list[str]]]:
    """HME100K's photos of one line each, outside its school subset. All other pictures are for measuring."""
    pictures = load(data / "equations" / "hme100k")
    return [(path, tokens) for path, (tokens,) in pictures if not is_school(tokens)]
