"""Light and dark. Unless one is chosen, the system's colours are used."""

from functools import cache, partial

from PyQt6.QtGui import QActionGroup, QColor, QPalette
from PyQt6.QtWidgets import QApplication, QMenu, QWidget

from inkcase.gui.widgets.controls import action
from inkcase.gui.widgets.settings import settings

Role = QPalette.ColorRole
SYSTEM = "As the system"
# The window, lists, their alternate rows, text, faint text, and what is selected.
COLOURS = {
    "Light": ("#efefef", "#ffffff", "#f5f5f5", "#111111", "#7a7a7a", "#1f6fb8"),
    "Dark": ("#35373b", "#232427", "#2b2d30", "#e8e8e8", "#909398", "#2f6fae"),
}


def is_dark(widget: QWidget) -> bool:
    return widget.palette().window().color().lightness() < 128


def chosen() -> str:
    return name if (name := settings().value("theme", "", str)) in COLOURS else SYSTEM


def _palette(name: str) -> QPalette:
    window, base, alternate, text, faint, selected = map(QColor, COLOURS[name])
    palette = QPalette(window, window)
    words = (Role.WindowText, Role.Text, Role.ButtonText)
    roles = {Role.Base: base, Role.AlternateBase: alternate, Role.PlaceholderText: faint}
    roles |= {Role.Highlight: selected, Role.Accent: selected, Role.HighlightedText: QColor("white")}
    for role, colour in (roles | dict.fromkeys(words, text)).items():
        palette.setColor(role, colour)
    for role in words:
        palette.setColor(QPalette.ColorGroup.Disabled, role, faint)
    return palette


def _style() -> str:
    style = QApplication.style()
    return style.name() if style else ""


_system_style = cache(_style)


def apply(name: str) -> None:
    system = _system_style()
    if (style := system if name == SYSTEM else "fusion") != _style():  # native styles ignore a palette
        QApplication.setStyle(style)
    QApplication.setPalette(QPalette() if name == SYSTEM else _palette(name))


def menu(window: QWidget) -> QMenu:
    def choose(name: str) -> None:
        settings().setValue("theme", name)
        apply(name)

    made, group = QMenu("&Theme", window), QActionGroup(window)
    for name in (SYSTEM, *COLOURS):
        group.addAction(each := action(window, name, partial(choose, name)))
        each.setCheckable(True)
        each.setChecked(name == chosen())
    made.addActions(group.actions())
    return made
