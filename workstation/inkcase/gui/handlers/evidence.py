"""What the case records about itself and its items: details, descriptions and custody."""

from inkcase.cases.runs.planning import Planner
from inkcase.gui.dialogs.case_dialogs import CustodyDialog
from inkcase.gui.dialogs.forms import DetailsDialog, ItemDialog
from inkcase.gui.handlers.monitor import CaseMonitor
from inkcase.gui.panels.workspace import CHOOSE_AN_ITEM, Workspace


class EvidenceHandlers:
    def __init__(self, space: Workspace, monitor: CaseMonitor) -> None:
        self._space, self._case = space, space.case
        self._monitor = monitor

    def edit_details(self) -> None:
        before = self._case.details
        self._monitor.open_form(
            DetailsDialog(
                self._space, "Case details", before, lambda new: self._case.set_details(new, before)
            )
        )

    def describe(self) -> None:
        if (item_id := self._space.current_item) is None:
            self._space.say(CHOOSE_AN_ITEM)
            return
        case, before = self._case, self._case.about(item_id)
        name, writers = case.items[item_id].name, Planner(case).writers
        self._monitor.open_form(
            ItemDialog(self._space, name, before, writers, lambda new: case.describe(item_id, new, before))
        )

    def show_custody(self) -> None:
        CustodyDialog(self._space, self._case, self._space.current_item, self._monitor.open_form).open()
