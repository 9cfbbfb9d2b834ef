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
