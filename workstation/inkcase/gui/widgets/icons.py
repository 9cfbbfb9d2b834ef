"""Line icons, drawn in the colour of text."""

import json
from functools import cache

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction, QIcon, QPainter, QPixmap
from PyQt6.QtSvg import QSvgRenderer
from PyQt6.QtWidgets import QApplication, QWidget

import inkcase_resources

ICON_NAME = "picture"  # a property of an action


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


def set_icon(action: QAction, name: str) -> None:
    """The name is kept, so that `recolour_icons` can draw it again."""
    action.setIcon(icon(name))
    action.setProperty(ICON_NAME, name)


def recolour_icons(window: QWidget) -> None:
    """Redraw the icons of a window's actions in the present colour of text."""
    for each in window.findChildren(QAction):
        if picture := each.property(ICON_NAME):
            each.setIcon(icon(picture))
