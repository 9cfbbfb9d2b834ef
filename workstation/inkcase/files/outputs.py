"""The one way in which a file that a user names is written, so that evidence is never written over."""

import csv
import hashlib
import io
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from inkcase.files import CASE_SUFFIX, LOCKED_MARK, SQLITE_MARK
from inkcase.files.staging import hidden_name, staged_bytes, staged_file, write_errors
from inkcase.sdk.errors import InkcaseError

_FORMULA_SIGNS = ("=", "+", "-", "@")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_case(path: Path) -> bool:
    """By its name too, since a damaged case may have lost its first bytes."""
    if path.suffix.lower().startswith(CASE_SUFFIX):
        return True
    with path.open("rb") as file:
        return file.read(len(SQLITE_MARK)).startswith((SQLITE_MARK, LOCKED_MARK))


@dataclass(frozen=True)
class Destination:
    """Where to write, and what may be replaced there. An input, an original or a case never is."""

    path: Path
    overwrite: bool = False  # the user has agreed to replace a file that is there
    inputs: Collection[Path] = ()  # the files that the work reads
    originals: Collection[str] = ()  # the SHA-256 of each file that the case holds

    def check(self) -> None:
        """Called before long work, and again when writing."""
        path = self.path
        with write_errors(path):
            if not path.parent.is_dir():
                raise InkcaseError(f"Cannot write {path}: there is no folder {path.parent}.")
            if path.is_dir():
                raise InkcaseError(f"{path} is a folder. Name a file in it.")
            if not path.exists():
                return
            if not path.is_file():
                raise InkcaseError(f"Cannot write {path}: it is not an ordinary file.")
            if _is_case(path):
                raise InkcaseError(f"{path} is a case file, which is never replaced. Choose another name.")
            if any(each.exists() and path.samefile(each) for each in self.inputs):
                raise InkcaseError(f"{path} is an input, which is never replaced. Choose another name.")
            if self.originals and file_sha256(path) in self.originals:
                raise InkcaseError(
                    f"{path} is one of the case's originals, which are never replaced. Choose another name."
                )
        if not self.overwrite:
            raise InkcaseError(f"{path} already exists. Choose another name, or give --overwrite.")

    def write(self, data: bytes) -> None:
        """The file appears whole or not at all."""
        self.check()
        with staged_bytes(self.path, data) as stage:
            stage.publish(self.overwrite)

    def write_csv(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.write(csv_bytes(header, rows))

    def write_after(self, data: bytes, commit: Callable[[], None]) -> None:
        """Calls `commit` once nothing stands in the way of the file, and only then lets it appear.

        What is there is moved aside first, since that is the step that fails while a viewer has it open.
        If `commit` raises, it is put back.
        """
        self.check()
        with staged_bytes(self.path, data) as stage:
            displaced = self.path.replace(hidden_name(self.path)) if os.path.lexists(self.path) else None
            try:
                commit()
                stage.publish(replace=False)
            except BaseException:
                if displaced:
                    displaced.replace(self.path)
                raise
            if displaced:
                displaced.unlink(missing_ok=True)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """A temporary path for a library to write to. It becomes the file if nothing is raised."""
        self.check()
        with staged_file(self.path) as stage:
            yield stage.path
            stage.sync()
            self.check()
            stage.publish(self.overwrite)


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS):
        return f"'{cell}"
    return cell


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe; numbers stay numbers."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in (header, *rows))
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


class PictureFolder:
    """Saves pictures of pages as STEM-PAGE.png. Where an input or another page has that name, a number is
    added."""

    def __init__(self, folder: Path, inputs: Collection[Path], overwrite: bool) -> None:
        with write_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._overwrite = folder, overwrite
        self._inputs_by_inode = defaultdict(list)  # so that each picture is not checked against every input
        for path in filter(Path.is_file, inputs):
            self._inputs_by_inode[path.stat().st_ino].append(path)
        self._taken = {str(path.resolve()).lower() for path in inputs}

    def save(self, source: Path, page: int, png: bytes, ending: str = "") -> Path:
        stem = f"{source.stem}-{page}{ending}"
        path, number = self._folder / f"{stem}.png", 1
        while str(path.resolve()).lower() in self._taken:
            number += 1
            path = self._folder / f"{stem} ({number}).png"
        self._taken.add(str(path.resolve()).lower())
        inputs = self._inputs_by_inode[path.stat().st_ino] if path.is_file() else []
        Destination(path, self._overwrite, inputs).write(png)
        return path
