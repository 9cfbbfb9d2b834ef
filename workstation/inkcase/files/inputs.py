"""The files that users give: folders of scans, text, and lists in CSV."""

import csv
import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from inkcase.files import CASE_SUFFIX
from inkcase.files.names import name_as_text, natural, normalized
from inkcase.sdk.errors import InkcaseError

_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
_SIDE_FILES = (".csv", ".json", ".jsonl", ".md", ".txt", ".xml", CASE_SUFFIX)


def _visible(folder: Path) -> list[Path]:
    inside = (path for path in folder.iterdir() if not path.name.startswith("."))
    return sorted(inside, key=lambda path: natural(path.name))


def expand(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the files in it, less hidden files and the lists and notes kept beside scans."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
            continue
        scans = [
            file
            for file in _visible(path)
            if file.is_file()
            and file.name.lower() not in _SYSTEM_FILES
            and file.suffix.lower() not in _SIDE_FILES
        ]
        found += scans or [path]  # opening it will say why not
    return found


def skipped_folders(paths: Iterable[Path]) -> Iterator[str]:
    """A sentence for each folder that `expand` passes over. Its files may be another writer's."""
    for path in filter(Path.is_dir, paths):
        for inner in filter(Path.is_dir, _visible(path)):
            yield f"The subfolder “{name_as_text(inner)}” of {path} was left out. Name it to take it in."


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
