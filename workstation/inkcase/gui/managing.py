"""The window's actions for managing a case: each asks what is needed and hands the work to `cases`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QObject
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QFileDialog

from inkcase.cases.case import Case
from inkcase.cases.planning import Planner
from inkcase.cases.records import Description, Details
from inkcase.cases.verify import verify
from inkcase.gui.dialogs import DetailsDialog, ItemDialog
from inkcase.gui.widgets import action, tell_all
from inkcase.report.issuing import issue


class Managing(QObject):
    def __init__(self, workspace: Any) -> None:
        super().__init__(workspace)
        self._space = workspace
        self._case: Case = workspace.case
        changing = [
            self._action("details", "Case &details…", self.edit_details, "Ctrl+D"),
            describe := self._action("describe", "Describe the &item…", self.describe, "F2"),
        ]
        for each in changing:
            each.setEnabled(not self._case.store.read_only)
        self._report = self._action("report", "&Report…", self.report, "Ctrl+P", "report", "Write the report")
        self._groups = [changing, [self._action("verify", "&Verify the case", self.verify), self._report]]
        workspace.items.tree.addAction(describe)

    def _action(self, name: str, text: str, do: Callable[[], object], *more: str) -> QAction:
        made = action(self._space, text, do, *more)
        made.setObjectName(name)
        return made

    def actions(self) -> list[list[QAction]]:
        """Groups for the Case menu."""
        return self._groups

    def toolbar(self) -> list[QAction]:
        return [self._report]

    def begin(self) -> None:
        """Quietly verify the case."""
        self._space.state.setText("verifying…")
        self._space.chores.start(lambda task: verify(self._case.store, task), self._show_verdict)

    def shut(self) -> None:
        """The workspace is closing."""

    def _show_verdict(self, problems: list[str]) -> None:
        self._space.state.setText("⚠ the case does not verify" if problems else "✓ case verified")
        if problems:
            tell_all(self._space, ["This case file has been changed outside Inkcase, or damaged.", *problems])

    def verify(self) -> None:
        self._space.lane.start(lambda task: verify(self._case.store, task), self._show_verdict, "Verifying")

    def edit_details(self) -> None:
        before = self._case.details

        def save(details: Details) -> None:
            self._case.set_details(details, before)
            self._space.refresh()

        DetailsDialog(self._space, "Case details", before, save).open()

    def describe(self) -> None:
        if (item_id := self._space.items.current) is None:
            self._space.message.setText("Choose an item first.")
            return
        name, before = self._case.items[item_id].name, self._case.about(item_id)

        def save(about: Description) -> None:
            self._case.describe(item_id, about, before)
            self._space.refresh()

        ItemDialog(self._space, name, before, Planner(self._case).writers, save).open()

    def report(self) -> None:
        suggestion = str(self._case.store.path.with_suffix(".pdf"))
        if name := QFileDialog.getSaveFileName(self._space, "Save the report", suggestion, "*.pdf")[0]:
            self.issue(Path(name))

    def issue(self, path: Path) -> None:
        self._space.lane.start(
            lambda task: issue(self._case, self._space.pool, path, task),
            lambda identifier: self._space.message.setText(f"Report {identifier} is in {path}."),
            "Writing the report",
        )
