"""What goes with comparing writers: the survey, hands, the calibration and the ranking."""

from PyQt6.QtWidgets import (
    QDialog,
    QInputDialog,
    QPushButton,
    QVBoxLayout,
)

from inkcase.cases.evidence import one_hand
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.handwriting import overruling, separation
from inkcase.cases.runs import ranking
from inkcase.cases.storage.records import ChosenCalibration
from inkcase.cases.storage.rows import Result
from inkcase.gui.dialogs.forms import ask_output
from inkcase.gui.dialogs.hands_dialog import HandsDialog
from inkcase.gui.handlers.monitor import CaseMonitor
from inkcase.gui.panels.workspace import Workspace
from inkcase.gui.widgets.controls import label, scrolling
from inkcase.gui.widgets.messages import show_message
from inkcase.gui.widgets.table_view import table_view
from inkcase.sdk import verbal
from inkcase.validation import calibrations


class ComparisonHandlers:
    def __init__(self, space: Workspace, monitor: CaseMonitor) -> None:
        self._space, self._case = space, space.case
        self._monitor = monitor

    def has_picked_ink(self) -> bool:
        sample = self._space.current_sample
        return sample is not None and Samples.of(self._case).ink(sample) is not None

    def withdraw_ink(self) -> None:
        if sample := self._space.current_sample:
            self._space.edits.make_later(lambda: overruling.withdrawing_ink(self._case, sample))

    def can_state_one_hand(self) -> bool:
        sample = self._space.current_sample
        return sample is not None and one_hand.can_be_stated(sample)

    def is_one_hand(self) -> bool:
        sample = self._space.current_sample
        return sample is not None and one_hand.is_stated(self._case, sample)

    def one_hand_words(self) -> str:
        sample = self._space.current_sample
        if sample and sample.about.role == "known":
            return "This writer's specimens are all by &one hand"
        return "This sample is all by &one hand"

    def toggle_one_hand(self) -> None:
        if sample := self._space.current_sample:
            changing = overruling.withdrawing_one_hand if self.is_one_hand() else overruling.stating_one_hand
            self._space.edits.make_later(lambda: changing(self._case, sample))

    def separate_hands(self) -> None:
        self._space.quick_lane.start(lambda _: separation.proposed_areas(self._case), self._offer_groups)

    def _offer_groups(self, areas: list[separation.Area]) -> None:
        self._space.show_result(separation.proposal(self._case).id)  # its marks number the areas
        dialog = HandsDialog(self._space, areas, lambda settled: separation.separate(self._case, settled))
        dialog.pointed_at.connect(lambda area: self._space.show_page(area.page_id))
        dialog.accepted.connect(lambda: self._space.say("No sample now holds more than one hand."))
        self._monitor.open_form(dialog)

    def choose_calibration(self) -> None:
        def choose(name: str) -> None:
            self._space.lane.start(
                lambda task: calibrations.choose_calibration(self._case, self._space.pool, name, task),
                lambda _: self._space.say(f"The case now uses the calibration “{name}”."),
                "Checking the calibration",
            )

        in_use = [chosen.calibration.name for chosen in self._case.records(ChosenCalibration).values()]
        saved = sorted(path.stem for path in calibrations.calibrations_folder().glob("*.json"))
        ask = QInputDialog(self._space)
        ask.setWindowTitle("Calibration")
        ask.setLabelText("“inkcase calibrate” fits one to your laboratory's own writers.")
        ask.setComboBoxItems([calibrations.SHIPPED, *saved])
        ask.setTextValue(in_use[0] if in_use else calibrations.SHIPPED)
        ask.textValueSelected.connect(choose)
        ask.open()

    def show_ranking(self) -> None:
        self._space.quick_lane.start(lambda task: ranking.rankings(self._case, task), self._show_ranked)

    def _show_ranked(self, found: list[list[Result]]) -> None:
        if not found:
            show_message(
                self._space, "There are no current comparisons to rank. Press Compare first.", warning=False
            )
            return

        def export() -> None:
            if destination := ask_output(self._space, "Export the ranking", self._case, " ranking.csv"):
                ranking.export_rankings(self._case, found, destination)
                self._space.say(f"Saved {destination.path}.")

        dialog, save = QDialog(self._space), QPushButton("Export as CSV…")
        dialog.setWindowTitle("Known writers, ranked")
        dialog.resize(640, 420)
        save.clicked.connect(export)
        column = QVBoxLayout(dialog)
        column.addWidget(label(verbal.SEARCH_WARNING))
        column.addWidget(
            scrolling([table_view(ranking.ranking_table(self._case, each)) for each in found]), 1
        )
        column.addWidget(save)
        dialog.open()
