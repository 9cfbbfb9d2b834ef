"""Writes a file out of sight, and gives it its name only when it is whole."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from inkcase.sdk.errors import InkcaseError

_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    """Turns the system's errors into one line that names the file."""
    try:
        yield
    except FileExistsError:
        raise InkcaseError(f"{path} already exists. Choose another name.") from None
    except PermissionError as error:
        raise InkcaseError(
            f"Cannot write {path}: {error.strerror}. If another program has it open, close that first."
        ) from error
    except OSError as error:
        raise InkcaseError(f"Cannot write {path}: {error.strerror}.") from error


def _hidden_prefix(target: Path) -> str:
    return f".inkcase-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]}-"


def hidden_name(target: Path) -> Path:
    """An unused name beside the target. It keeps the suffix, by which video writers choose a format."""
    return target.with_name(f"{_hidden_prefix(target)}{uuid.uuid4().hex[:8]}.part{target.suffix[:10]}")


def _sync_folder(folder: Path) -> None:
    """So that a new name survives a power cut. Windows and some network shares cannot do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class NamedStage:
    """A hidden file beside the target, for a writer that needs a path.

    If the program is killed the file is left, until the same target is next written.
    """

    def __init__(self, target: Path) -> None:
        self.target, self.path = target, hidden_name(target)
        self.path.touch(exist_ok=False)

    def sync(self) -> None:
        with self.path.open("rb+") as file:
            os.fsync(file.fileno())

    def publish(self, replace: bool) -> None:
        """Without `replace`, raises FileExistsError if the target is there, however lately it came."""
        if replace:
            self.path.replace(self.target)
        else:
            self._publish_as_new()
        for leftover in self.target.parent.glob(f"{_hidden_prefix(self.target)}*"):
            with suppress(OSError):
                leftover.unlink()
        _sync_folder(self.target.parent)

    def _publish_as_new(self) -> None:
        try:
            self.target.hardlink_to(self.path)
        except OSError:  # FAT and many shares have no links, so the name is claimed with an empty file
            self.target.touch(exist_ok=False)
            try:
                self.path.replace(self.target)
            except OSError:
                self.target.unlink()
                raise

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)


class UnnamedStage:
    """A file in no folder, which the system drops if the program is killed. Only Linux has these."""

    def __init__(self, target: Path) -> None:
        if not (hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir()):
            raise OSError("this system has no unnamed files")
        self.target = target
        self._descriptor = os.open(target.parent, os.O_TMPFILE | os.O_RDWR, 0o666)
        self.path = _OPEN_FILES / str(self._descriptor)

    def sync(self) -> None:
        os.fsync(self._descriptor)

    def _link(self, name: Path) -> None:
        # Naming a folder's descriptor makes Python call linkat, which can follow the link in /proc.
        os.link(self.path, name, src_dir_fd=self._descriptor, follow_symlinks=True)

    def publish(self, replace: bool) -> None:
        """As for a NamedStage."""
        if replace:
            self._link(hidden := hidden_name(self.target))
            try:
                hidden.replace(self.target)
            finally:
                hidden.unlink(missing_ok=True)
        else:
            self._link(self.target)
        _sync_folder(self.target.parent)

    def discard(self) -> None:
        os.close(self._descriptor)


@contextmanager
def staged_file(target: Path) -> Iterator[NamedStage]:
    """An empty file to fill, sync and publish. Unless it is published, nothing is left."""
    with write_errors(target):
        stage = NamedStage(target)
        try:
            yield stage
        finally:
            stage.discard()


@contextmanager
def staged_bytes(target: Path, data: bytes) -> Iterator[NamedStage | UnnamedStage]:
    """The data, safely on the target's disk and ready to publish."""
    with write_errors(target):
        stage: NamedStage | UnnamedStage
        try:
            stage = UnnamedStage(target)
        except OSError:
            stage = NamedStage(target)
        try:
            stage.path.write_bytes(data)
            stage.sync()
            yield stage
        finally:
            stage.discard()
