"""What goes with comparing writers: the calibration and the ranking."""

from PyQt6.QtWidgets import (
    QDialog,
    QInputDialog,
    QPushButton,
    QVBoxLayout,
)

from inkcase.cases.runs import ranking
from inkcase.cases.storage.records import ChosenCalibration
from inkcase.cases.storage.rows import Result
from inkcase.gui.dialogs.forms import ask_output
from inkcase.gui.panels.workspace import Workspace
from inkcase.gui.widgets.controls import label, scrolling
from inkcase.gui.widgets.messages import show_message
from inkcase.gui.widgets.table_view import table_view
from inkcase.sdk import verbal
from inkcase.validation import calibrations


class ComparisonHandlers:
    def __init__(self, space: Workspace) -> None:
        self._space, self._case = space, space.case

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
