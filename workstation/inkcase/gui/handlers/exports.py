"""Copying originals and results out of the case."""

from inkcase.cases.signoff import export
from inkcase.gui.dialogs.forms import ask_output, ask_path
from inkcase.gui.panels.workspace import Workspace


class ExportHandlers:
    def __init__(self, space: Workspace) -> None:
        self._space, self._case = space, space.case

    def export_originals(self) -> None:
        if folder := ask_path(self._space, "Export the originals to a new folder", self._case, " originals"):
            self._space.lane.start(
                lambda task: export.export_originals(self._case, folder, task),
                lambda manifest: self._space.say(export.how_to_check(manifest)),
                "Exporting",
            )

    def export_results(self) -> None:
        if destination := ask_output(self._space, "Export the results", self._case, " results.csv"):
            self._space.lane.start(
                lambda task: export.export_results(self._case, destination, task),
                lambda count: self._space.say(f"Findings exported to {destination.path}: {count}."),
                "Exporting",
            )
