"""Builds the 15-puzzle's pattern databases. They come from the rules alone, and need no data."""

from pathlib import Path

import numpy as np

from inkcase_plugins.sliding import patterns


def build(data: Path, cache: Path, out: Path) -> None:
    groups = (group for partition in patterns.PARTITIONS[4] for group in partition)
    out.mkdir(exist_ok=True)
    tables = {patterns.name(group): patterns.packed(group) for group in groups}
    np.savez_compressed(out / Path(patterns.FILE).name, allow_pickle=False, **tables)
