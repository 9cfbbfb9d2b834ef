"""The bench's changes to the case. They are written on a thread, since another may be holding the file."""

from collections.abc import Callable

from PyQt6.QtCore import QObject, pyqtSignal

from inkcase.cases.bench.editing import Change, Editor
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.gui.widgets.background import Lane
from inkcase.gui.widgets.controls import action
from inkcase.gui.widgets.text import escape_ampersands, shorten, tooltip


class EditQueue(QObject):
    said = pyqtSignal(str)

    def __init__(self, parent: QObject, case: Case) -> None:
        super().__init__(parent)
        self.allowed = not case.store.read_only
        self._editor, self.lane = Editor(case), Lane(self)
        self.undo = action(parent, "&Undo", lambda: self._write(self._editor.undo), "Ctrl+Z", "undo")
        self.redo = action(parent, "&Redo", lambda: self._write(self._editor.redo), "Ctrl+Shift+Z", "redo")
        self.redo.setShortcuts(["Ctrl+Shift+Z", "Ctrl+Y"])
        self.lane.finished.connect(self._offer)
        self._offer()

    def make(self, *changes: Change) -> None:
        self._write(lambda: self._editor.make(changes))

    def collect(self, instance: Selection, verb: str, key: str = "") -> None:
        self._write(lambda: self._editor.collect(instance, verb, key))

    def _write(self, work: Callable[[], str]) -> None:
        self.lane.start(lambda _: work(), lambda words: self.said.emit(words and f"{words}."))

    def _offer(self) -> None:
        for each, verb, step in (
            (self.undo, "Undo", self._editor.to_undo),
            (self.redo, "Redo", self._editor.to_redo),
        ):
            each.setEnabled(bool(step))
            each.setText(f"&{verb}" + f": {escape_ampersands(shorten(step))}" * bool(step))
            each.setToolTip(
                tooltip(f"{verb} ({each.shortcut().toString()}). The log keeps both entries.\n{step}".strip())
            )
