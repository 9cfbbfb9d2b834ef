"""The bench's changes to the case. They are written on a thread, since another may be holding the file."""

from collections.abc import Callable

from PyQt6.QtCore import QObject, pyqtSignal

from inkcase.cases.bench.editing import Change, Editor
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.gui.widgets.background import Lane


class EditQueue(QObject):
    said = pyqtSignal(str)

    def __init__(self, parent: QObject, case: Case) -> None:
        super().__init__(parent)
        self.allowed = not case.store.read_only
        self._editor, self.lane = Editor(case), Lane(self)

    @property
    def to_undo(self) -> str:
        """The step in words; empty if there is none."""
        return self._editor.to_undo

    @property
    def to_redo(self) -> str:
        return self._editor.to_redo

    def undo(self) -> None:
        self._write(self._editor.undo)

    def redo(self) -> None:
        self._write(self._editor.redo)

    def make(self, *changes: Change) -> None:
        self._write(lambda: self._editor.make(changes))

    def make_later(self, change: Callable[[], Change]) -> None:
        """For a change that is slow to work out, or that may be refused."""
        self._write(lambda: self._editor.make([change()]))

    def collect(self, instance: Selection, verb: str, key: str = "") -> None:
        self._write(lambda: self._editor.collect(instance, verb, key))

    def _write(self, work: Callable[[], str]) -> None:
        self.lane.start(lambda _: work(), lambda words: self.said.emit(f"{words}." if words else ""))
