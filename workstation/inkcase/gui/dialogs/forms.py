"""Forms. Each stays open, with the reason, if what was typed is refused."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from PyQt6 import sip
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import FORMS, ROLES, Description, Details
from inkcase.files.outputs import Destination
from inkcase.gui.widgets.background import Lane
from inkcase.gui.widgets.controls import label
from inkcase.sdk import InkcaseError

R = TypeVar("R")


def ask_path(parent: QWidget, title: str, case: Case, ending: str) -> Path | None:
    """Where to save something. The name suggested is the case's, with this ending."""
    suggestion = case.store.path.with_name(case.store.path.stem + ending)
    suffix = Path(f"name{ending}").suffix
    name = QFileDialog.getSaveFileName(parent, title, str(suggestion), f"*{suffix}")[0]
    if name and not Path(name).suffix and not Path(name + suffix).exists():  # nobody agreed to replace that
        name += suffix
    return Path(name) if name else None


def ask_output(parent: QWidget, title: str, case: Case, ending: str) -> Destination | None:
    """Like `ask_path`, for a file. If one is there, the dialog has asked whether to replace it."""
    path = ask_path(parent, title, case, ending)
    return case.destination(path, overwrite=path.exists()) if path else None


class Form(QDialog, Generic[R]):
    """Edits the fields of a dataclass. `submit` may return False to keep the form open."""

    def __init__(self, parent: QWidget, title: str, record: R, submit: Callable[[R], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(540)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._record: Any = record
        self._submit = submit
        self.lane: Lane | None = None  # if one is given, `submit` runs on it
        self.editors: dict[str, Any] = {}
        self._readers: dict[str, Callable[[], object]] = {}
        self.rows = QFormLayout(self)
        self.problem = label(bold=True)
        self.problem.hide()
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.rows.addRow(self.problem)
        self.rows.addRow(buttons)

    def _add(self, name: str, caption: str, editor: QWidget, read: Callable[[], object]) -> None:
        self.editors[name], self._readers[name] = editor, read
        if caption or isinstance(editor, QCheckBox):
            self.rows.insertRow(self.rows.rowCount() - 2, caption, editor)
        else:
            self.rows.insertRow(self.rows.rowCount() - 2, editor)
        if len(self.editors) == 1:
            editor.setFocus()
        else:
            self.setTabOrder(list(self.editors.values())[-2], editor)

    def explain(self, words: str) -> None:
        if words:
            shortened = words if len(words) < 900 else f"{words[:900]}…"
            self.rows.insertRow(self.rows.rowCount() - 2, label(shortened))

    def line(self, name: str, caption: str) -> None:
        editor = QLineEdit(getattr(self._record, name))
        self._add(name, caption, editor, lambda: editor.text().strip())

    def secret(self, name: str, caption: str) -> None:
        editor = QLineEdit()
        editor.setEchoMode(QLineEdit.EchoMode.Password)
        self._add(name, caption, editor, editor.text)

    def text(self, name: str, caption: str, lines: int = 4) -> None:
        editor = QPlainTextEdit(getattr(self._record, name))
        editor.setTabChangesFocus(True)
        editor.setFixedHeight(lines * editor.fontMetrics().height())
        self._add(name, caption, editor, lambda: editor.toPlainText().strip())

    def choice(self, name: str, caption: str, choices: Iterable[str], editable: bool = False) -> None:
        editor = QComboBox()
        editor.setEditable(editable)
        editor.addItems(choices)
        editor.setCurrentText(getattr(self._record, name))
        self._add(name, caption, editor, editor.currentText)

    def number(self, name: str, caption: str, least: int, most: int) -> None:
        editor = QSpinBox()
        editor.setRange(least, most)
        editor.setValue(getattr(self._record, name))
        self._add(name, caption, editor, editor.value)

    def tick(self, name: str, caption: str) -> None:
        editor = QCheckBox(caption)
        editor.setChecked(getattr(self._record, name))
        self._add(name, "", editor, editor.isChecked)

    def accept(self) -> None:
        entered, submit = (
            replace(self._record, **{n: read() for n, read in self._readers.items()}),
            self._submit,
        )

        def attempt(_: object = None) -> object:
            try:
                return submit(entered)
            except InkcaseError as error:
                return error

        if self.lane:
            self.setEnabled(False)
            self.lane.finished.connect(self._wake)
            self.lane.start(attempt, self._answer)
        else:
            self._answer(attempt())

    def _wake(self) -> None:
        self.setEnabled(not (self.lane and self.lane.busy))

    def _answer(self, outcome: object) -> None:
        if sip.isdeleted(self):
            return
        self.setEnabled(True)
        if isinstance(outcome, InkcaseError):
            self.problem.setText(str(outcome))
            self.problem.show()
        elif outcome is not False:
            super().accept()


class DetailsDialog(Form[Details]):
    def __init__(
        self, parent: QWidget, title: str, details: Details, submit: Callable[[Details], object]
    ) -> None:
        super().__init__(parent, title, details, lambda entered: submit(entered.checked()))
        for name in ("title", "examiner", "number", "client", "laboratory", "received"):
            self.line(name, "Case number" if name == "number" else name.capitalize())
        for name in ("question", "first_proposition", "second_proposition"):
            self.text(name, name.replace("_", " ").capitalize())


class ItemDialog(Form[Description]):
    """Describes a sample. If it has no label yet, it is about to be imported or set apart."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        about: Description,
        writers: Iterable[str],
        submit: Callable[[Description], object],
    ) -> None:
        super().__init__(parent, title, about, submit)
        self.choice("role", "Role", ROLES)
        self.choice("writer", "Writer", writers, editable=True)
        self.choice("form", "Form", FORMS)
        self.tick("signature", "It is a signature (signatures are not compared)")
        if about.label:
            self.line("label", "Label")
            self.text("description", "Description")
            self.tick("withdrawn", "Withdrawn: kept in the case and listed, but not analysed")
        self.editors["writer"].setEnabled(about.role == "known")
        self.editors["role"].currentTextChanged.connect(
            lambda role: self.editors["writer"].setEnabled(role == "known")
        )


class PagesDialog(ItemDialog):
    """Describes some pages of an item, which are typed as a list."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        pages: str,
        about: Description,
        writers: Iterable[str],
        submit: Callable[[str, Description], object],
    ) -> None:
        super().__init__(parent, title, about, writers, lambda new: submit(self._typed, new))
        self._typed = pages
        self.editors["pages"] = editor = QLineEdit(pages)
        editor.textChanged.connect(self._remember)  # `submit` runs on a thread that may not touch the editor
        self.rows.insertRow(0, "Pages", editor)
        self.setTabOrder(editor, self.editors["role"])
        self.explain("The pages, such as 3 or 1-2, leave their present sample and become a new one.")

    def _remember(self, typed: str) -> None:
        self._typed = typed
