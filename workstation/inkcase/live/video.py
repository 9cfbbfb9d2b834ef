"""Frames in from a file or a camera, and out to an MP4 file."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from mmap import ACCESS_READ, mmap
from pathlib import Path

import cv2

from inkcase.files.outputs import Destination
from inkcase.imaging.decode.damage import cut_box
from inkcase.imaging.display.overlay import Pixels
from inkcase.sdk import InkcaseError

FFMPEG_QUIET = "-8"  # its errors are reported here in one line


def _for_opencv(path: Path) -> str:
    """OpenCV takes only names that are UTF-8, and crashes on others."""
    try:
        return os.fsencode(path.absolute()).decode()
    except UnicodeDecodeError:
        raise InkcaseError(f"A video's path must be UTF-8, and {path} is not. Rename it.") from None


class Video:
    """Frames from a video file, or from a camera by its number."""

    def __init__(self, source: str) -> None:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", FFMPEG_QUIET)
        self.is_camera = source.isdecimal() and not Path(source).exists()
        if not self.is_camera and not Path(source).is_file():  # so never a network address either
            raise InkcaseError(f"There is no video file {source}. For a camera, give its number, such as 0.")
        self._capture = cv2.VideoCapture(int(source) if self.is_camera else _for_opencv(Path(source)))
        self._first = self._capture.read()[1]
        if self._first is None:
            raise InkcaseError(
                f"Cannot open camera {source}." if self.is_camera else f"Cannot open {source} as a video."
            )
        self.rate = self._capture.get(cv2.CAP_PROP_FPS) or 30.0
        self.count = 0 if self.is_camera else max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)

    def __iter__(self) -> Iterator[Pixels]:
        try:
            frame = self._first
            while frame is not None:
                yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
                frame = self._capture.read()[1]
        finally:
            self._capture.release()


def _is_cut_short(path: Path) -> bool:
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        return cut_box(data) is not None


def _frames_in(path: Path) -> int:
    """An MP4's index is written last, so a file that was cut off has none."""
    capture = cv2.VideoCapture(_for_opencv(path), cv2.CAP_FFMPEG)
    count = int(capture.get(cv2.CAP_PROP_FRAME_COUNT)) if capture.isOpened() else 0
    capture.release()
    return count


@contextmanager
def recording(destination: Destination | None, rate: float) -> Iterator[Callable[[Pixels], None]]:
    """A function that adds a frame to an MP4 file, or with no destination does nothing."""
    if destination is None:
        yield lambda frame: None
        return
    if destination.path.suffix.lower() != ".mp4":
        raise InkcaseError(f"The video is written as MP4, so {destination.path.name} should end in .mp4.")
    failure = InkcaseError(f"Cannot write the whole video to {destination.path}. The disk may be full.")
    writer, written = cv2.VideoWriter(), 0
    with destination.writing() as aside:

        def write(frame: Pixels) -> None:
            nonlocal written
            if not writer.isOpened():
                writer.open(_for_opencv(aside), cv2.VideoWriter.fourcc(*"mp4v"), rate, frame.shape[1::-1])
            if not (writer.isOpened() and writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))):
                raise failure
            written += 1

        try:
            yield write
        finally:
            writer.release()  # says nothing if it fails, so the file is read back
        if _frames_in(aside) != written or _is_cut_short(aside):
            raise failure
