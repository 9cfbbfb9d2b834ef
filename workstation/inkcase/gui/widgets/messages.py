"""Message boxes. Their text is always plain, never markup."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMessageBox, QWidget


def show_message(parent: QWidget, text: str, details: str = "", warning: bool = True) -> None:
    kind = QMessageBox.Icon.Warning if warning else QMessageBox.Icon.Information
    box = QMessageBox(kind, "Inkcase", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setDetailedText(details)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def show_messages(parent: QWidget, lines: list[str]) -> None:
    """The first few lines, with the rest under "details"."""
    more = [f"… and {len(lines) - 6} more."] if len(lines) > 6 else []
    show_message(parent, "\n\n".join(lines[:6] + more), "\n".join(lines) if more else "")
