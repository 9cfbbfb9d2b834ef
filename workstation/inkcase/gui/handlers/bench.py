"""Saving figures, and withdrawing what was made at the bench."""

from inkcase.cases.bench import scales
from inkcase.cases.bench.editing import adding, withdrawing
from inkcase.cases.storage.bench_records import Scale
from inkcase.gui.dialogs import bench_forms
from inkcase.gui.panels.workspace import CHOOSE_AN_ITEM, Workspace


class BenchHandlers:
    def __init__(self, space: Workspace) -> None:
        self._space, self._case = space, space.case

    def save_figure(self) -> None:
        space, case = self._space, self._case
        if seen := [pane.seen() for pane in space.desk.visible_panes()]:
            bench_forms.ask_figure(
                space, case, seen, lambda figure: space.edits.make(adding(case, figure, "Saved"))
            )
        else:
            space.say(CHOOSE_AN_ITEM)

    def withdraw(self) -> None:
        """Whatever is chosen where the keyboard is."""
        space, focused = self._space, self._space.focusWidget()
        if space.chart.isAncestorOf(focused):
            space.chart.withdraw()
        elif space.notebook.isAncestorOf(focused):
            space.notebook.withdraw()
        elif space.desk.isAncestorOf(focused):
            space.tools.selector.withdraw()

    def ruler(self) -> Scale | None:
        """The one that gives the active page its scale."""
        page_id = self._space.desk.active.page_id
        return None if page_id is None else scales.ruler(self._case, page_id)

    def withdraw_ruler(self) -> None:
        if ruler := self.ruler():
            self._space.edits.make(withdrawing(self._case, str(self._space.desk.active.page_id), ruler))
