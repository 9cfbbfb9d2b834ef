"""Works the window as a person would."""

from PyQt6.QtCore import QMimeData, QPointF, Qt, QUrl
from PyQt6.QtGui import QDropEvent
from PyQt6.QtWidgets import QDialog, QLabel, QMessageBox

from inkcase.gui.actions.ids import ActionId, AnalyzerActionId
from inkcase.gui.widgets.background import Lane

LEFT = Qt.MouseButton.LeftButton


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def space(self):
        return self.window.session.workspace if self.window.session else None

    @property
    def handlers(self):
        return self.window.session.handlers

    def action(self, name):
        """By its id in lower case, or by the name of its analyzer."""
        known = ActionId.__members__.get(name.upper().replace(" ", "_"))
        return self.window.session.actions[known or AnalyzerActionId(name)]

    def settle(self):
        def idle():
            lanes = self.window.findChildren(Lane)
            return not any(lane.busy for lane in lanes if lane is not self.space.chores)

        self.qtbot.waitUntil(idle, timeout=120_000)

    def open(self, case):
        self.window.open_case(case.store.path)
        self.settle()

    def dialog(self, kind=QDialog):
        return [each for each in self.window.findChildren(kind) if each.isVisible()][-1]

    def fill(self, **values):
        dialog = self.dialog()
        for name, value in values.items():
            editor = dialog.editors[name]
            next(
                getattr(editor, way)
                for way in ("setChecked", "setCurrentText", "setValue", "setPlainText", "setText")
                if hasattr(editor, way)
            )(value)
        dialog.accept()
        if self.space:
            self.settle()
        return dialog

    def answer(self, text):
        """Press a button of a message box."""
        (button,) = (each for each in self.dialog(QMessageBox).buttons() if each.text() == text)
        button.click()
        self.settle()

    def press(self, name):
        self.action(name).trigger()
        self.settle()

    def drop(self, *paths, **values):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        self.space.dropEvent(
            QDropEvent(
                QPointF(600, 300), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
            )
        )
        self.fill(**values)
        self.settle()

    def drag(self, start, end=None, pane=None, settle=True):
        """Between two points of the page; with one, a click."""
        view = (pane or self.space.left).view
        first, last = (view.to_screen().map(QPointF(*point)).toPoint() for point in (start, end or start))
        self.qtbot.mousePress(view, LEFT, pos=first)
        if end:
            self.qtbot.mouseMove(view, last)
        self.qtbot.mouseRelease(view, LEFT, pos=last)
        if settle:
            self.settle()

    def collect(self, point, word):
        """Click a word on the left page, and find those like it."""
        self.press("collect")
        self.drag(point)
        self.fill(word=word)
        self.press("similar")

    def words(self, widget=None):
        labels = (widget or self.space.findings).findChildren(QLabel)
        return " ".join(label.text() for label in labels if label.isVisible())
