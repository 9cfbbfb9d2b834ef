"""The public handwriting sets, and which of their writers each stage of fitting may see."""

import csv
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

IAM = "iam-lines"
CEDAR = "cedar-and"
ICDAR = "icdar2013"
ARABIC = "arabic"
COPISTE = "copiste"
PROSE = (IAM, ICDAR, ARABIC, COPISTE)
# Training writers with two or more documents that no network sees, kept for fusion and calibration.
CALIBRATION_WRITERS = {IAM: 80, CEDAR: 200, ICDAR: 70, ARABIC: 45, COPISTE: 37}
# Writers that the word networks do see, but without two of their words: the "seen writer" test.
SEEN_WRITERS = 120
# Their documents seem to be halves of one sheet, which would flatter a calibration.
ONE_SHEET_WRITERS = {f"b{number}" for number in range(201, 251)}
# What `--without` keeps from every stage, to show how the models treat something that they never met.
CAN_BE_LEFT_OUT = ("Greek", "Arabic", "shake", "dithering")
left_out: set[str] = set()


@dataclass(frozen=True)
class Entry:
    """One image of a set. `part` is `fit`, `calibrate`, `seen` or `test`."""

    path: Path
    writer: str
    document: str
    part: str
    script: str = "Latin"

    def gray(self) -> NDArray[np.uint8]:
        return np.asarray(Image.open(self.path).convert("L"))


def grouped(entries: Iterable[Entry], key: Callable[[Entry], str]) -> dict[str, list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return dict(groups)


def unpacked(archive: Path, folder: Path) -> Path:
    """`folder`, holding the files of a zip archive that has an index.csv."""
    if not (folder / "index.csv").exists():
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(folder)
    return folder


def rows_of(table: Path) -> list[dict[str, str]]:
    with table.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def load(name: str, data: Path, cache: Path) -> list[Entry]:
    """Unpack a set into `cache` and divide its training writers, the same way every time."""
    folder = unpacked(data / "writers" / f"{name}.zip", cache / "data" / name)
    rows = rows_of(folder / "index.csv")
    files: dict[str, dict[str, str]] = defaultdict(dict)  # writer -> document -> its last file
    for row in rows:
        if row["split"] == "train":
            files[row["writer"]][row["document"]] = row["file"]
    repeated = sorted(
        writer
        for writer, documents in files.items()
        if len(documents) > 1 and writer not in ONE_SHEET_WRITERS
    )
    shuffled = [str(writer) for writer in np.random.default_rng(0).permutation(repeated)]
    calibrating, rest = set(shuffled[: CALIBRATION_WRITERS[name]]), shuffled[CALIBRATION_WRITERS[name] :]
    seen = {f for w in rest[:SEEN_WRITERS] for f in list(files[w].values())[:2]} if name == CEDAR else set()

    def part(row: dict[str, str]) -> str:
        if row["split"] == "test":
            return "test"
        if row["writer"] in calibrating:
            return "calibrate"
        return "seen" if row["file"] in seen else "fit"

    return [
        Entry(folder / row["file"], row["writer"], row["document"], part(row), row.get("script", "Latin"))
        for row in rows
    ]


def for_features(name: str, data: Path, cache: Path) -> list[Entry]:
    """The images that a network may be trained on: none by a calibration writer or a test writer."""
    return [entry for entry in load(name, data, cache) if entry.part == "fit"]


def stack_lines(lines: list[NDArray[np.uint8]], gap: int = 12, margin: int = 60) -> NDArray[np.uint8]:
    """A page made of a document's lines, one under another."""
    width = max(line.shape[1] for line in lines)
    rows = [np.pad(line, ((0, gap), (0, width - line.shape[1])), constant_values=255) for line in lines]
    return np.pad(np.vstack(rows), margin, constant_values=255)
