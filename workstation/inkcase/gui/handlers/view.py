"""How the pages are looked at. None of this changes the case."""

from inkcase.gui.panels.workspace import Workspace
from inkcase.gui.viewer.page_pane import PagePane

ZOOM_STEP = 1.4


class ViewHandlers:
    def __init__(self, space: Workspace) -> None:
        self._space, self._desk = space, space.desk

    def zoom_in(self) -> None:
        self._desk.active.view.zoom_by(ZOOM_STEP)

    def zoom_out(self) -> None:
        self._desk.active.view.zoom_by(1 / ZOOM_STEP)

    def show_actual_pixels(self) -> None:
        view = self._desk.active.view
        view.zoom_by(1 / view.zoom)

    def turn_by(self, degrees: float) -> None:
        view = self._desk.active.view
        view.set_turn(view.turn + degrees)

    def toggle_link(self) -> None:
        self._desk.link(not self._desk.linked)

    def toggle_stacked(self) -> None:
        self._desk.stack(not self._desk.stacked)

    def toggle_overlay(self) -> None:
        wanted = self._desk.left.overlay is None
        self._desk.lay_over(wanted)
        if wanted and self._desk.left.overlay is None:
            self._space.say("An overlay needs a page on each side.")

    def toggle_loupe(self) -> None:
        for pane in self._desk.panes:
            pane.view.loupe = not pane.view.loupe
            pane.view.update()

    def toggle_marks(self) -> None:
        for pane in self._desk.panes:
            pane.bare = not pane.bare
            pane.refresh()

    def show_item_in(self, pane: PagePane) -> None:
        if sample := self._space.current_sample:
            self._desk.show_sample(sample.key, self._space.current_page, pane)
