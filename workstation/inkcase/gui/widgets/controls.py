"""Small makers of labels, icons, actions and messages. Text is always plain, never markup."""

import html
import json
import re
from collections.abc import Callable
from functools import cache

from PyQt6.QtCore import QObject, Qt
from PyQt6.QtGui import QAction, QIcon, QPainter, QPixmap
from PyQt6.QtSvg import QSvgRenderer
from PyQt6.QtWidgets import QApplication, QHBoxLayout, QLabel, QMessageBox, QToolButton, QWidget

import inkcase_resources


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


def tip(text: str) -> str:
    """Tooltips are always read as markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def plain(text: str) -> str:
    """An action's text without its accelerator and its dots."""
    return re.sub("&(.)", r"\1", text).rstrip("…")


def literal(text: str) -> str:
    """For a menu or a button, which would take an ampersand for an accelerator."""
    return text.replace("&", "&&")


def brief(text: str, most: int = 40) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"


@cache
def _icon(name: str, colour: str) -> QIcon:
    path = json.loads(inkcase_resources.ICONS.read_bytes())[name]
    style = f'fill="none" stroke="{colour}" stroke-width="1.7" stroke-linejoin="round" stroke-linecap="round"'
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(f'<svg viewBox="0 0 24 24"><path {style} d="{path}"/></svg>'.encode()).render(painter)
    return QIcon(pixmap)


def icon(name: str) -> QIcon:
    return _icon(name, QApplication.palette().windowText().color().name())


def action(
    owner: QObject, text: str, do: Callable[[], object], keys: str = "", picture: str = "", hint: str = ""
) -> QAction:
    made = QAction(icon(picture) if picture else QIcon(), text, owner)
    made.setShortcut(keys)
    made.setProperty("picture", picture)
    made.setToolTip(tip((hint or plain(text)) + (f" ({keys})" if keys else "")))
    made.triggered.connect(lambda: do())
    return made


def retint(window: QWidget) -> None:
    """Redraw the icons of a window's actions in the present colour of text."""
    for each in window.findChildren(QAction):
        if picture := each.property("picture"):
            each.setIcon(icon(picture))


def button(does: QAction, worded: bool = True) -> QToolButton:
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


def tell(parent: QWidget, text: str, details: str = "", warning: bool = True) -> None:
    kind = QMessageBox.Icon.Warning if warning else QMessageBox.Icon.Information
    box = QMessageBox(kind, "Inkcase", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setDetailedText(details)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def tell_all(parent: QWidget, lines: list[str]) -> None:
    """The first few lines, with the rest under "details"."""
    more = [f"… and {len(lines) - 6} more."] if len(lines) > 6 else []
    tell(parent, "\n\n".join(lines[:6] + more), "\n".join(lines) if more else "")
