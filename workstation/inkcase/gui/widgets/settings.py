"""What the window remembers between sessions."""

from PyQt6.QtCore import QSettings

from inkcase import home


def settings() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)
