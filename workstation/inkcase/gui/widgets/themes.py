"""Light and dark. Unless one is chosen, the system's colours are used."""

from functools import cache

from PyQt6.QtGui import QColor, QPalette
from PyQt6.QtWidgets import QApplication, QWidget

from inkcase.gui.widgets.settings import settings

Role = QPalette.ColorRole
SYSTEM, LIGHT, DARK = "As the system", "Light", "Dark"
# The window, lists, their alternate rows, text, faint text, and what is selected.
COLOURS = {
    LIGHT: ("#efefef", "#ffffff", "#f5f5f5", "#111111", "#7a7a7a", "#1f6fb8"),
    DARK: ("#35373b", "#232427", "#2b2d30", "#e8e8e8", "#909398", "#2f6fae"),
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


def choose(name: str) -> None:
    """Apply a theme, and remember it."""
    settings().setValue("theme", name)
    apply(name)
