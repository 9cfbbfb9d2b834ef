"""Asking for passwords and passphrases, and what to do with a locked PDF."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QInputDialog, QLabel, QLineEdit, QMessageBox, QWidget

from inkcase.cases.storage.locking import CANNOT_RECOVER
from inkcase.gui.dialogs.forms import Form
from inkcase.sdk import InkcaseError


@dataclass(frozen=True)
class NewPassphrase:
    passphrase: str = field(default="", repr=False)
    again: str = field(default="", repr=False)


def ask_secret(parent: QWidget, title: str, question: str, then: Callable[[str], object]) -> None:
    ask = QInputDialog(parent)
    ask.setWindowTitle(title)
    ask.setLabelText(question)
    for words in ask.findChildren(QLabel):
        words.setTextFormat(Qt.TextFormat.PlainText)
    ask.setTextEchoMode(QLineEdit.EchoMode.Password)
    ask.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)  # so that what was typed does not linger
    ask.textValueSelected.connect(then)
    ask.open()


def lock_form(parent: QWidget, is_locked: bool, lock: Callable[[str], object]) -> Form[NewPassphrase]:
    def submit(typed: NewPassphrase) -> None:
        if typed.passphrase != typed.again:
            raise InkcaseError("The two passphrases differ.")
        lock(typed.passphrase)

    form = Form(parent, "Change the passphrase" if is_locked else "Lock the case", NewPassphrase(), submit)
    form.explain(f"The whole case is encrypted, and opens only with this passphrase. {CANNOT_RECOVER}")
    form.secret("passphrase", "Passphrase")
    form.secret("again", "Again")
    return form


def ask_about_locked_pdfs(
    parent: QWidget, names: list[str], lock_case: Callable[[], object], store_unlocked: Callable[[], object]
) -> None:
    what = f"{names[0]} is" if len(names) == 1 else f"{len(names)} of these PDFs are"
    box = QMessageBox(QMessageBox.Icon.Warning, "A locked PDF", "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{what} locked, and this case is not. Anyone who has the case file could read the pages.")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    lock = box.addButton("Lock the case…", QMessageBox.ButtonRole.AcceptRole)
    store = box.addButton("Store unlocked", QMessageBox.ButtonRole.DestructiveRole)
    assert lock and store
    lock.clicked.connect(lambda: lock_case())
    store.clicked.connect(lambda: store_unlocked())
    box.setDefaultButton(lock)
    box.open()
