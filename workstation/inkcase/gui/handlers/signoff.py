"""The examiner's opinion, the review, and the report."""

from inkcase.cases.signoff import reviews
from inkcase.cases.signoff.issued import Amendment
from inkcase.cases.signoff.report_parts import Design, save_design
from inkcase.cases.storage.rows import Result
from inkcase.files.outputs import Destination
from inkcase.gui.dialogs.case_dialogs import opinion_form, review_form
from inkcase.gui.dialogs.report_dialogs import IssuedDialog, ReportDialog
from inkcase.gui.handlers.monitor import CaseMonitor
from inkcase.gui.panels.workspace import Workspace
from inkcase.report.issuing import issue


class SignoffHandlers:
    def __init__(self, space: Workspace, monitor: CaseMonitor) -> None:
        self._space, self._case = space, space.case
        self._monitor = monitor

    def give_opinion(self, result: Result | None = None) -> None:
        self._monitor.open_form(opinion_form(self._space, self._case, result))

    def review(self) -> None:
        self._space.quick_lane.start(
            lambda _: reviews.reviews(self._case),
            lambda found: self._monitor.open_form(review_form(self._space, self._case, found)),
        )

    def report(self, amending: str = "") -> None:
        def keep(design: Design) -> None:
            self._space.quick_lane.start(lambda _: save_design(self._case, design))

        ReportDialog(self._space, self._case, self._space.pool, keep, self.issue, amending).open()

    def issue(
        self, destination: Destination, design: Design | None = None, amends: Amendment | None = None
    ) -> None:
        self._space.lane.start(
            lambda task: issue(self._case, self._space.pool, destination, task, design, amends),
            lambda identifier: self._space.say(f"Report {identifier} is in {destination.path}."),
            "Writing the report",
        )

    def show_issued(self) -> None:
        IssuedDialog(self._space, self._case, self.report).open()
