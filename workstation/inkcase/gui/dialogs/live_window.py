"""Live view on screen, with a button that captures the frame."""

import time
from collections.abc import Callable
from contextlib import closing

from PyQt6.QtCore import QRectF, QSizeF, Qt, pyqtSignal
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from inkcase.gui.widgets.background import Lane
from inkcase.gui.widgets.controls import label
from inkcase.gui.widgets.painting import as_image
from inkcase.imaging.display.overlay import Pixels
from inkcase.live.video import Video
from inkcase.live.view import LiveView
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Task


class _Screen(QWidget):
    pixels: Pixels | None = None

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            if (pixels := self.pixels) is not None:
                image, place = as_image(pixels), QRectF()
                place.setSize(
                    QSizeF(image.size()).scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio)
                )
                place.moveCenter(QRectF(self.rect()).center())
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(place, image)


class LiveWindow(QDialog):
    """`capture` is given the frame as the camera saw it, without the overlay."""

    _frame = pyqtSignal(object, object, str)

    def __init__(
        self,
        parent: QWidget | None,
        pool: Pool,
        source: str,
        readers: dict[str, Analyzer],
        capture: Callable[[Pixels], None] | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Live view")
        self.resize(1000, 640)
        self.frames = 0
        self._capture = capture
        self._raw: Pixels | None = None
        self._screen, self.status, self.capture = (
            _Screen(),
            label("Starting…"),
            QPushButton("Capture into the case"),
        )
        self.capture.setEnabled(False)
        self.capture.setVisible(capture is not None)
        self.capture.clicked.connect(self._capture_frame)
        row = QHBoxLayout()
        row.addWidget(self.status, 1)
        row.addWidget(self.capture)
        column = QVBoxLayout(self)
        column.addWidget(self._screen, 1)
        column.addLayout(row)
        self._frame.connect(self._show)
        self.lane = Lane(self)
        self.lane.failed.connect(lambda error: self.status.setText(str(error)))
        self.finished.connect(self.lane.shut)
        self.lane.start(lambda task: self._play(pool, source, readers, task))

    def _capture_frame(self) -> None:
        if self._capture and self._raw is not None:
            self._capture(self._raw)

    def _play(self, pool: Pool, source: str, readers: dict[str, Analyzer], task: Task) -> None:
        video, due = Video(source), time.monotonic()
        with closing(LiveView(pool, readers, task, patient=not video.is_camera)) as view:
            for frame in video:
                task.check()
                shown = view.show(frame)
                if not video.is_camera:  # a file is played at its own speed
                    due = max(due + 1 / video.rate, time.monotonic())
                    task.stop.wait(due - time.monotonic())
                found = view.finding
                words = " ".join((found.statement, *found.remarks[:2])) if found else "Looking for a puzzle…"
                self._frame.emit(frame, shown, words)

    def _show(self, raw: Pixels, shown: Pixels, words: str) -> None:
        self._raw, self._screen.pixels = raw, shown
        self.frames += 1
        self.status.setText(words)
        self.capture.setEnabled(True)
        self._screen.update()
