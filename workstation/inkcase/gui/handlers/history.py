"""Looking back at runs, and running one again."""

from inkcase.cases.runs.reproduction import rerun
from inkcase.cases.storage.rows import Result
from inkcase.gui.dialogs.case_dialogs import HistoryDialog
from inkcase.gui.handlers.exports import ExportHandlers
from inkcase.gui.panels.workspace import Workspace
from inkcase.gui.widgets.messages import show_message
from inkcase.sdk import Task


class HistoryHandlers:
    def __init__(self, space: Workspace, exports: ExportHandlers) -> None:
        self._space, self._case = space, space.case
        self._exports = exports

    def show_history(self) -> None:
        dialog = HistoryDialog(self._space, self._case, self._space.pool, self._exports.export_results)
        dialog.chosen.connect(self._space.show_result)
        dialog.open()

    def rerun(self, result: Result) -> None:
        def work(task: Task) -> str:
            ((run, outcome),) = rerun(self._case, self._space.pool, [result.id], task)
            return f"Run {run.id} {outcome}"

        self._space.lane.start(
            work, lambda words: show_message(self._space, words, warning=False), "Rerunning"
        )
