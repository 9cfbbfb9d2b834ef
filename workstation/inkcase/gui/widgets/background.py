"""Work off the window's thread, and the bar that shows it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from PyQt6.QtCore import QObject, Qt, pyqtSignal
from PyQt6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from inkcase.gui.widgets.controls import label
from inkcase.sdk import Cancelled, Task

T = TypeVar("T")


class Lane(QObject):
    """Runs work in order on a thread of its own, and hands each result back to the window's thread."""

    failed = pyqtSignal(BaseException)
    progressed = pyqtSignal(str, int, int)
    finished = pyqtSignal()  # after each piece of work, however it ended
    _deliver = pyqtSignal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1)
        self._tasks: list[Task] = []
        self._open = True
        self._deliver.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, function: Callable[[], None]) -> None:
        if self._open:
            function()

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def start(
        self, work: Callable[[Task], T], then: Callable[[T], Any] = lambda _: None, text: str = ""
    ) -> None:
        task = Task(self.progressed.emit)
        if not self._tasks:
            self.progressed.emit(text, 0, 0)
        self._tasks.append(task)

        def end(follow: Callable[[Any], Any], value: object) -> None:
            self._tasks = [other for other in self._tasks if other is not task]
            self.finished.emit()
            if not task.stop.is_set():
                follow(value)

        def run() -> None:
            follow: Callable[[Any], Any] = then
            try:
                task.progress(text)
                value: object = work(task)
            except (Exception, Cancelled) as error:
                follow, value = self.failed.emit, error
            self._deliver.emit(lambda: end(follow, value))

        self._thread.submit(run)

    def cancel(self) -> None:
        for task in self._tasks:
            task.stop.set()

    def shut(self, finish: bool = False) -> None:
        """With `finish`, the work that is waiting is done first."""
        self._open = False
        if not finish:
            self.cancel()
        self._thread.shutdown()


class JobBar(QWidget):
    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self._text, self._bar, self.cancel = label(wrap=False), QProgressBar(), QPushButton("Cancel")
        self._bar.setFixedWidth(180)
        self._bar.setTextVisible(False)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self._text, self._bar, self.cancel):
            row.addWidget(widget)
        self.cancel.clicked.connect(lane.cancel)
        lane.progressed.connect(self._show)
        lane.finished.connect(lambda: self.setVisible(lane.busy))
        self.hide()

    def _show(self, text: str, done: int, total: int) -> None:
        self._text.setText(f"{text}: {done} of {total}" if total else f"{text}…")
        self._bar.setRange(0, total)
        self._bar.setValue(done)
        self.show()
