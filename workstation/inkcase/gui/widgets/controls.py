"""Labels, buttons and simple layouts. Text is always plain, never markup."""

from collections.abc import Callable

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)


def label(text: str = "", bold: bool = False, size: float = 1.0, wrap: bool = True) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    font = widget.font()
    font.setBold(bold)
    font.setPointSizeF(font.pointSizeF() * size)
    widget.setFont(font)
    return widget


class ActionButtons(QWidget):
    """A panel's place for a row of buttons. The table of actions says which."""

    def __init__(self, tab_after: QWidget, worded: bool = True) -> None:
        super().__init__()
        self._last_in_tab_order, self._worded = tab_after, worded
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)

    def add_buttons(self, actions: list[QAction]) -> None:
        for action in actions:
            self._add_button(action)

    def _add_button(self, action: QAction) -> None:
        made = QToolButton()
        made.setDefaultAction(action)
        if self._worded:
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._row.addWidget(made)
        made.setVisible(action.isVisible())
        action.visibleChanged.connect(lambda: made.setVisible(action.isVisible()))
        self.setTabOrder(self._last_in_tab_order, made)
        self._last_in_tab_order = made


def row(*parts: QWidget | None) -> QHBoxLayout:
    """None is a space that stretches."""
    layout = QHBoxLayout()
    for part in parts:
        if part is None:
            layout.addStretch(1)
        else:
            layout.addWidget(part)
    return layout


def button(text: str, do: Callable[[], object], enabled: bool = True) -> QPushButton:
    made = QPushButton(text)
    made.setAutoDefault(False)
    made.setEnabled(enabled)
    made.clicked.connect(lambda: do())
    return made


def scrolling(widgets: list[QWidget]) -> QScrollArea:
    page, area = QWidget(), QScrollArea()
    column = QVBoxLayout(page)
    for widget in widgets:
        column.addWidget(widget)
    column.addStretch(1)
    area.setWidget(page)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    return area
