"""Plumbing for the files that users name: folders, CSV in and out, and safe writing."""

import csv
import io
import os
import re
import sys
import unicodedata
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from inkcase.sdk.errors import InkcaseError

SUFFIX = ".inkcase"
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
_UNSEEN = re.compile("[\0\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SIDE_FILES = (".csv", ".json", ".jsonl", ".md", ".txt", ".xml", SUFFIX)


def natural(text: str) -> list[str | int]:
    """A sort key under which "page 2" comes before "page 10"."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", text.lower()))]


def normalized(text: str) -> str:
    """Without the differences that cannot be seen: kinds of space, and how accents are stored."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def expand(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the files in it, less hidden files and the lists and notes kept beside scans."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
            continue
        inside = [
            file
            for file in path.iterdir()
            if file.is_file()
            and not file.name.startswith(".")
            and file.name.lower() not in _SYSTEM_FILES
            and file.suffix.lower() not in _SIDE_FILES
        ]
        found += sorted(inside, key=lambda file: natural(file.name)) or [path]  # opening it will say why not
    return found


@contextmanager
def written_aside(path: Path) -> Iterator[Path]:
    """A temporary name to write to, which is moved to `path` only when all has gone well."""
    aside = path.with_name(f".{uuid.uuid4().hex[:12]}.part{path.suffix}")
    try:
        aside.touch()
        yield aside
        with aside.open("rb+") as file:
            os.fsync(file.fileno())
        aside.replace(path)
    except OSError as error:
        raise InkcaseError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if aside.exists():
            aside.unlink()


def check_output(path: Path) -> None:
    """An export never goes over a case."""
    if path.is_dir():
        raise InkcaseError(f"{path} is a folder. Name a file in it.")
    if not path.parent.is_dir():
        raise InkcaseError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(15) == b"SQLite format 3":
                raise InkcaseError(f"{path} is a case file. Choose another name.")


def write_output(path: Path, data: bytes) -> None:
    check_output(path)
    with written_aside(path) as aside:
        aside.write_bytes(data)


def read_text(path: Path) -> str:
    """The path "-" is standard input."""
    try:
        with io.TextIOWrapper(sys.stdin.buffer if str(path) == "-" else path.open("rb"), "utf-8-sig") as file:
            return file.read()
    except OSError as error:
        raise InkcaseError(f"Cannot open {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InkcaseError(f"{path.name} is not UTF-8 text. Save it as UTF-8 and try again.") from None


def read_csv(path: Path, columns: Sequence[str]) -> list[list[str]]:
    """The named columns of a CSV file, as a person or a spreadsheet in any locale saves it."""
    text = read_text(path)
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise InkcaseError(f"{path.name}, line {reader.line_num}: {error}.") from None
        for start, (_, cells) in enumerate(rows):
            header = [normalized(cell).lower() for cell in cells]
            if set(columns) <= set(header):
                if not (filled := [row for row in rows[start + 1 :] if _has_data(row[1])]):
                    raise InkcaseError(f"{path.name} has no rows under its header.")
                return [_pick(path, *row, header, columns) for row in filled]
    raise InkcaseError(f"{path.name} needs a header row with the columns {', '.join(columns)}.")


def _has_data(cells: list[str]) -> bool:
    """Not an empty row, nor the fence that comes with text pasted from Markdown."""
    return normalized("".join(cells)) not in ("", "```")


def _pick(path: Path, line: int, cells: list[str], header: list[str], columns: Sequence[str]) -> list[str]:
    if any(cells[len(header) :]):
        raise InkcaseError(f"{path.name}, line {line}: there are more cells than columns. Quote the cell.")
    named = dict(zip(header, cells, strict=False))
    for column in columns:
        if header.count(column) > 1:
            raise InkcaseError(f"{path.name} has two columns named {column}. Remove one.")
        if not named.get(column):
            raise InkcaseError(f"{path.name}, line {line}: the column {column} is empty.")
    return [named[column] for column in columns]


def relative(folder: Path, cell: str) -> Path:
    """A path from a CSV cell, with either kind of slash. Failing that file, one whose name looks the same."""
    path = folder / cell.strip().replace("\\", "/")
    if path.exists():
        return path
    if (tidy := folder / normalized(cell).replace("\\", "/")).exists():
        return tidy
    alike = [other for other in tidy.parent.glob("*") if normalized(other.name) == tidy.name]
    return alike[0] if len(alike) == 1 else tidy


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe; numbers stay numbers."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in tuple("=+-@") else cell for cell in row]
        for row in (header, *rows)
    )
    return text.getvalue().encode("utf-8-sig")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_output(path, csv_bytes(header, rows))


class Names:
    """STEM-PAGE.png in a folder. Where that would replace an input or another output, a number is added."""

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._taken = folder, {str(path.resolve()).lower() for path in inputs}

    def for_page(self, source: Path, page: int) -> Path:
        path, number = self._folder / f"{source.stem}-{page}.png", 1
        while str(path.resolve()).lower() in self._taken:
            number += 1
            path = self._folder / f"{source.stem}-{page} ({number}).png"
        self._taken.add(str(path.resolve()).lower())
        return path
