"""Verifies the case, and keeps up with what forms and other windows do to it."""

from typing import Any

from PyQt6.QtCore import QObject, QTimer

from inkcase.cases.signoff import reviews
from inkcase.cases.storage.verify import verify
from inkcase.gui.dialogs.case_dialogs import CustodyDialog
from inkcase.gui.dialogs.forms import Form
from inkcase.gui.panels.workspace import Workspace
from inkcase.gui.widgets.messages import show_messages
from inkcase.sdk import InkcaseError, Task

WATCH_EVERY = 1500  # milliseconds


class CaseMonitor(QObject):
    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._space, self._case = space, space.case
        self._watched, self._verdict = 0, ""  # the log entry last shown, and what verifying said
        self._timer = QTimer(self, interval=WATCH_EVERY, timeout=self._tick)  # type: ignore[call-arg]

    def start(self) -> None:
        """Quietly verify the case, and begin to watch it."""
        self._watched = self._case.last_entry
        self._show_state("verifying…")
        self._space.chores.start(lambda task: verify(self._case.store, task), self._show_verdict)
        self._timer.start()
        self.watch()

    def stop(self) -> None:
        self._timer.stop()

    def _tick(self) -> None:
        if not self._space.quick_lane.busy:
            self.watch()

    def watch(self) -> None:
        def look(_: Task) -> str | InkcaseError:
            try:
                self._case.refresh()
                return reviews.state(reviews.reviews(self._case))
            except InkcaseError as error:
                return error

        def show(review: str | InkcaseError) -> None:
            if isinstance(review, InkcaseError):
                self._space.state.setText(f"⚠ {review}")
                return
            self._show_state(self._verdict)
            self._space.findings.review.setText(f"Case: {review}")
            if self._watched != self._case.last_entry:
                self._watched = self._case.last_entry
                self._space.refresh()
                for dialog in self._space.findChildren(CustodyDialog):
                    dialog.refresh()

        self._space.quick_lane.start(look, show)

    def _show_state(self, verdict: str) -> None:
        self._verdict = verdict
        self._space.state.setText(verdict)

    def _show_verdict(self, problems: list[str]) -> None:
        self._show_state("⚠ the case does not verify" if problems else "✓ case verified")
        if problems:
            show_messages(
                self._space, ["This case file has been changed outside Inkcase, or damaged.", *problems]
            )

    def verify(self) -> None:
        self._space.lane.start(lambda task: verify(self._case.store, task), self._show_verdict, "Verifying")

    def open_form(self, form: Form[Any]) -> None:
        """What is typed is saved off the window's thread, and then shown."""
        form.lane = self._space.quick_lane
        form.accepted.connect(self.watch)
        form.open()
