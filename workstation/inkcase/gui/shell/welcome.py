"""The first screen: start a case, or go back to a recent one."""

from pathlib import Path

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QPushButton, QVBoxLayout, QWidget

from inkcase.gui.widgets.controls import label
from inkcase.gui.widgets.icons import icon
from inkcase.gui.widgets.settings import settings

MOST_RECENT = 8


def recent_cases() -> list[str]:
    return list(settings().value("recent", [], list))


def remember(case: Path) -> None:
    settings().setValue("recent", list(dict.fromkeys([str(case), *recent_cases()]))[:MOST_RECENT])


class Welcome(QWidget):
    chosen = pyqtSignal(Path)

    def __init__(self, actions: list[QAction]) -> None:
        super().__init__()
        self.recent = QListWidget()
        self.recent.setIconSize(QSize(28, 28))
        self.recent.setSpacing(3)
        self.recent.setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (self.recent.itemClicked, self.recent.itemActivated):
            signal.connect(lambda item: self.chosen.emit(item.data(Qt.ItemDataRole.UserRole)))
        self._heading = label(bold=True)
        buttons = QHBoxLayout()
        for action in actions:
            button = QPushButton(action.icon(), action.text())
            button.setMinimumHeight(40)
            button.setToolTip(action.toolTip())
            action.changed.connect(lambda button=button, action=action: button.setIcon(action.icon()))
            button.clicked.connect(action.trigger)
            buttons.addWidget(button)
        column = QWidget()
        column.setFixedWidth(560)
        inner = QVBoxLayout(column)
        inner.setSpacing(14)
        inner.addWidget(label("Inkcase", bold=True, size=2.4))
        inner.addWidget(
            label("A case keeps your scans, the analyses and their log in one file on this computer.")
        )
        inner.addLayout(buttons)
        inner.addWidget(self._heading)
        inner.addWidget(self.recent)
        QVBoxLayout(self).addWidget(column, alignment=Qt.AlignmentFlag.AlignCenter)
        self.refresh()

    def refresh(self) -> None:
        self.recent.clear()
        for path in map(Path, recent_cases()):
            item = QListWidgetItem(icon("case"), f"{path.stem}\n{path.parent}", self.recent)
            item.setData(Qt.ItemDataRole.UserRole, path)
        self.recent.setVisible(self.recent.count() > 0)
        self._heading.setText(
            "Recent cases" if self.recent.count() else "Start a new case, then drop scans on it."
        )
