"""Live view: follows a puzzle through video, votes on its reading, concludes once and draws the result.

Reading is slow beside a frame, so it runs in a worker on a frame now and then. Between readings the page is
followed by optical flow, and the marks move with it.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.files import written_aside
from inkcase.imaging.display.overlay import Pixels, layer, over
from inkcase.runner import reading as jobs
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Field, Finding, InkcaseError, Page, Reading, Sample, Task

Matrix = NDArray[np.float64]
TRACKED_WIDTH = 640
VOTES = 7  # the latest readings that count
EVERY = 4, 45  # frames between readings: until the vote is full, and after
FEWEST_POINTS = 12
_FLOW: dict[str, Any] = {"winSize": (13, 13), "maxLevel": 3, "criteria": (3, 12, 0.02)}


class Video:
    """Frames from a video file, or from a camera by its number."""

    def __init__(self, source: str) -> None:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self.is_camera = source.isdecimal() and not Path(source).exists()
        if not self.is_camera and not Path(source).is_file():  # so never a network address either
            raise InkcaseError(f"There is no video file {source}. For a camera, give its number, such as 0.")
        self._capture = cv2.VideoCapture(int(source) if self.is_camera else str(Path(source).absolute()))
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


def _moved(points: Any, matrix: Matrix) -> NDArray[np.float32]:
    return cv2.perspectiveTransform(np.array(points, np.float32).reshape(-1, 1, 2), matrix).reshape(-1, 2)


class Tracker:
    """Follows the plane inside an outline. Every frame is matched to the first, so the overlay
    cannot drift."""

    def __init__(self, gray: Pixels, outline: Any) -> None:
        self._zoom = min(TRACKED_WIDTH / max(gray.shape), 1)
        self._scale = np.diag([self._zoom, self._zoom, 1])
        self._first = self._previous = self._small(gray)
        mask = cv2.fillConvexPoly(
            np.zeros_like(self._first), _moved(outline, self._scale).astype(np.int32), (255,)
        )
        found = cv2.goodFeaturesToTrack(self._first, 70, 0.02, 9, mask=mask)
        self._points = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)
        self._matrix = np.eye(3)

    def _small(self, gray: Pixels) -> Pixels:
        return cv2.resize(gray, None, fx=self._zoom, fy=self._zoom, interpolation=cv2.INTER_AREA)

    def _fit(self, before: Pixels, after: Pixels, points: NDArray[np.float32], levels: int) -> Matrix | None:
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            before, after, points, None, **_FLOW | {"maxLevel": levels}
        )
        if (found := found.ravel() > 0).sum() < FEWEST_POINTS:
            return None
        matrix, inliers = cv2.findHomography(points[found], moved[found], cv2.RANSAC, 1.2, maxIters=100)
        return (
            matrix if matrix is not None and inliers.sum() >= max(FEWEST_POINTS, 0.5 * len(points)) else None
        )

    def follow(self, gray: Pixels) -> Matrix | None:
        """From the first frame's pixels to this one's; None once the page is lost."""
        small = self._small(gray)
        step = (
            self._fit(self._previous, small, _moved(self._points, self._matrix), 3)
            if len(self._points)
            else None
        )
        if step is None:
            return None
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        back = cv2.warpPerspective(small, step @ self._matrix, small.shape[::-1], flags=flags)
        if (rest := self._fit(self._first, back, self._points, 1)) is None:
            return None
        self._matrix, self._previous = step @ self._matrix @ rest, small
        return np.linalg.inv(self._scale) @ self._matrix @ self._scale


def voted(readings: list[Reading]) -> Reading:
    """Each field gets the text with the most probability over the readings, and its place in the last."""

    def one(fields: tuple[Field, ...]) -> Field:
        totals: dict[str, float] = defaultdict(float)
        for field in fields:
            for text, chance in ((field.text, field.confidence), *field.alternatives):
                totals[text] += chance / len(fields)
        (text, chance), *others = sorted(totals.items(), key=lambda pair: -pair[1])
        handwritten = sum(field.handwritten for field in fields) > len(fields) / 2
        return replace(
            fields[-1], text=text, confidence=chance, alternatives=tuple(others[:4]), handwritten=handwritten
        )

    return replace(readings[-1], fields=tuple(map(one, zip(*(r.fields for r in readings), strict=True))))


def _alike(first: Reading, second: Reading) -> bool:
    """Two looks at one puzzle differ in a few fields at most."""
    if first.layout != second.layout or len(first.fields) != len(second.fields):
        return False
    return sum(a.text != b.text for a, b in zip(first.fields, second.fields, strict=True)) <= math.ceil(
        len(first.fields) / 8
    )


@dataclass(frozen=True)
class _Shown:
    """A conclusion, drawn in the pixels of the frame that it was read from."""

    finding: Finding
    layer: Pixels
    outline: NDArray[np.float32]
    gray: Pixels


class LiveView:
    """With `patient`, each reading is waited for, so that a file gives the same result every time."""

    def __init__(self, pool: Pool, readers: dict[str, Analyzer], task: Task, patient: bool) -> None:
        self._pool, self._readers, self._task, self._patient = pool, readers, Task(stop=task.stop), patient
        self._thread = ThreadPoolExecutor(1)
        self._votes: deque[tuple[str, Reading]] = deque(maxlen=VOTES)
        self._concluded: tuple[list[str], Reading, Finding] | None = None
        self._pending: Future[_Shown | None] | None = None
        self._since: deque[Pixels] = deque(maxlen=12)  # the frames that have gone by during a reading
        self._tracking: tuple[_Shown, Tracker] | None = None
        self._wait = 0
        self.conclusions: list[Finding] = []

    @property
    def finding(self) -> Finding | None:
        return self._tracking[0].finding if self._tracking else None

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _read(self, gray: Pixels) -> _Shown | None:
        found = self._pool.call(jobs.read_only, self._readers, Sample(Page(gray)), task=self._task)
        if found is None:
            return None
        name, latest = found
        if self._votes and not (self._votes[-1][0] == name and _alike(self._votes[-1][1], latest)):
            self._votes.clear()
        self._votes.append(found)
        agreed = voted([each for _, each in self._votes])
        texts = [name, *(field.text for field in agreed.fields)]
        if self._concluded is None or self._concluded[0] != texts:
            (finding,) = self._pool.call(jobs.conclude, self._readers[name], [agreed], task=self._task)
            self._concluded = texts, agreed, finding
            self.conclusions.append(finding)
        _, then, finding = self._concluded
        matrix = cv2.getPerspectiveTransform(*(np.array(r.outline, np.float32) for r in (then, latest)))
        marks = [
            replace(mark, points=tuple(map(tuple, _moved(mark.points, matrix).tolist())))
            for mark in finding.marks
        ]
        return _Shown(finding, layer(marks, *gray.shape[::-1]), np.array(latest.outline, np.float32), gray)

    def _take(self, shown: _Shown | None) -> None:
        """A steady overlay is left alone unless the conclusion has changed."""
        if shown and shown.finding is not self.finding:
            self._tracking = shown, Tracker(shown.gray, shown.outline)
            for gray in list(self._since)[::2]:
                self._tracking[1].follow(gray)
        self._wait = EVERY[self._tracking is not None and (shown is None or len(self._votes) == VOTES)]

    def show(self, frame: Pixels) -> Pixels:
        """The frame with the overlay."""
        gray = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
        self._wait -= 1
        if self._pending is None and self._wait <= 0:
            self._pending = self._thread.submit(self._read, gray)
            self._since.clear()
        if self._pending and (
            self._pending.done() or (self._patient and (not self._tracking or len(self._since) >= 6))
        ):
            self._take(self._pending.result())
            self._pending = None
        self._since.append(gray)
        if not self._tracking:
            return frame
        shown, tracker = self._tracking
        if (matrix := tracker.follow(gray)) is None:
            self._tracking, self._wait = None, 0
            return frame
        corners = _moved(shown.outline, matrix)
        (left, top), (right, bottom) = (
            np.clip(edge, 0, gray.shape[::-1]).astype(int)
            for edge in (corners.min(0) - 30, corners.max(0) + 30)
        )
        result = frame.copy()
        if (place := result[top:bottom, left:right]).size:
            shift = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
            place[:] = over(place, cv2.warpPerspective(shown.layer, shift @ matrix, place.shape[1::-1]))
        return result


@contextmanager
def recording(path: Path | None, rate: float) -> Iterator[Callable[[Pixels], None]]:
    """A function that adds a frame to an MP4 file, or with no path does nothing."""
    if path is None:
        yield lambda frame: None
        return
    if path.suffix.lower() != ".mp4":
        raise InkcaseError(f"The video is written as MP4, so {path.name} should end in .mp4.")
    writer = cv2.VideoWriter()
    with written_aside(path) as aside:

        def write(frame: Pixels) -> None:
            if not (
                writer.isOpened()
                or writer.open(str(aside), cv2.VideoWriter.fourcc(*"mp4v"), rate, frame.shape[1::-1])
            ):
                raise InkcaseError(f"Cannot write a video to {path}.")
            writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))

        try:
            yield write
        finally:
            writer.release()
