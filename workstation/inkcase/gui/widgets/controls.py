"""Labels, buttons and simple layouts. Text is always plain, never markup."""

from collections.abc import Callable

from PyQt6.QtCore import QObject, Qt
from PyQt6.QtGui import QAction, QIcon
from PyQt6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from inkcase.gui.widgets.icons import icon
from inkcase.gui.widgets.text import plain_action_text, tooltip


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


def action(
    owner: QObject, text: str, do: Callable[[], object], keys: str = "", picture: str = "", hint: str = ""
) -> QAction:
    made = QAction(icon(picture) if picture else QIcon(), text, owner)
    made.setShortcut(keys)
    made.setProperty("picture", picture)
    made.setToolTip(tooltip((hint or plain_action_text(text)) + (f" ({keys})" if keys else "")))
    made.triggered.connect(lambda: do())
    return made


def action_button(does: QAction, worded: bool = True) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(does)
    if worded:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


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
