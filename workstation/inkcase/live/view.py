"""Live view: follows a puzzle through video, votes on its reading, concludes once and draws the result.

Reading is slow beside a frame, so it runs in a worker on a frame now and then. Between readings the page is
followed by optical flow, and the marks move with it.
"""

import math
from collections import defaultdict, deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.imaging.display.overlay import Pixels, layer, over
from inkcase.live.tracking import Tracker, moved_points
from inkcase.runner import reading as jobs
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Field, Finding, Page, Reading, Sample, Task

VOTES = 7  # the latest readings that count
WHILE_UNSURE, ONCE_SETTLED = 4, 45  # frames between readings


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
class _Drawn:
    """A conclusion, drawn in the pixels of the frame that it was read from."""

    finding: Finding
    layer: Pixels
    outline: NDArray[np.float32]
    gray: Pixels


class LiveView:
    """With `patient`, each reading is waited for, so that a file gives the same result every time."""

    def __init__(self, pool: Pool, readers: dict[str, Analyzer], task: Task, patient: bool) -> None:
        self._pool, self._readers, self._task, self._patient = pool, readers, task.quiet(), patient
        self._thread = ThreadPoolExecutor(1)
        self._votes: deque[tuple[str, Reading]] = deque(maxlen=VOTES)
        self._concluded: tuple[list[str], Reading, Finding] | None = None
        self._pending: Future[_Drawn | None] | None = None
        self._since: deque[Pixels] = deque(maxlen=12)  # the frames that have gone by during a reading
        self._tracking: tuple[_Drawn, Tracker] | None = None
        self._wait = 0
        self.conclusions: list[Finding] = []

    @property
    def finding(self) -> Finding | None:
        return self._tracking[0].finding if self._tracking else None

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _read(self, gray: Pixels) -> _Drawn | None:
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
            replace(mark, points=tuple(map(tuple, moved_points(mark.points, matrix).tolist())))
            for mark in finding.marks
        ]
        return _Drawn(finding, layer(marks, *gray.shape[::-1]), np.array(latest.outline, np.float32), gray)

    def _take(self, drawn: _Drawn | None) -> None:
        """A steady overlay is left alone unless the conclusion has changed."""
        if drawn and drawn.finding is not self.finding:
            self._tracking = drawn, Tracker(drawn.gray, drawn.outline)
            for gray in list(self._since)[::2]:
                self._tracking[1].follow(gray)
        settled = self._tracking is not None and (drawn is None or len(self._votes) == VOTES)
        self._wait = ONCE_SETTLED if settled else WHILE_UNSURE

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
        drawn, tracker = self._tracking
        if (matrix := tracker.follow(gray)) is None:
            self._tracking, self._wait = None, 0
            return frame
        corners = moved_points(drawn.outline, matrix)
        (left, top), (right, bottom) = (
            np.clip(edge, 0, gray.shape[::-1]).astype(int)
            for edge in (corners.min(0) - 30, corners.max(0) + 30)
        )
        result = frame.copy()
        if (place := result[top:bottom, left:right]).size:
            shift = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
            place[:] = over(place, cv2.warpPerspective(drawn.layer, shift @ matrix, place.shape[1::-1]))
        return result
