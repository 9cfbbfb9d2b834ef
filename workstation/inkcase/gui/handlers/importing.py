"""Bringing files into the case."""

from pathlib import Path

from PyQt6.QtWidgets import (
    QFileDialog,
    QInputDialog,
    QLineEdit,
)

from inkcase.cases.evidence import intake
from inkcase.cases.runs.planning import Planner
from inkcase.cases.storage.records import Description
from inkcase.files import expand
from inkcase.gui.dialogs.forms import ItemDialog
from inkcase.gui.panels.workspace import Workspace
from inkcase.gui.widgets.messages import show_messages
from inkcase.imaging.decode.limits import NeedsPassword

SCANS = (
    "Scans and photos (*.png *.jpg *.jpeg *.tif *.tiff *.heic *.heif *.webp *.bmp *.gif *.jp2 "
    "*.pdf);;All files (*)"
)


class ImportHandlers:
    def __init__(self, space: Workspace) -> None:
        self._space, self._case = space, space.case

    def browse(self) -> None:
        if names := QFileDialog.getOpenFileNames(self._space, "Import", "", SCANS)[0]:
            self.offer_import([Path(name) for name in names])

    def offer_import(self, paths: list[Path], about: Description | None = None) -> None:
        files = expand(paths)
        about = about or Description("", "known" if self._case.present("questioned") else "questioned")
        title = f"Import {files[0].name if len(files) == 1 else f'{len(files)} files'}"
        writers = Planner(self._case).writers
        ItemDialog(
            self._space,
            title,
            about,
            writers,
            lambda chosen: self.import_files(files, self._case.settled(chosen)),
        ).open()

    def import_files(self, paths: list[Path], about: Description, password: str | None = None) -> None:
        def done(outcomes: list[intake.Outcome]) -> None:
            new = [outcome.item for outcome in outcomes if outcome.item and not outcome.duplicate]
            locked = [outcome for outcome in outcomes if isinstance(outcome.error, NeedsPassword)]
            self._space.say(f"Imported {len(new)} of {len(paths)}.")
            if new:
                self._space.show_item(new[0].id)
            if notes := [
                o.words(self._case) for o in outcomes if (o.error or o.duplicate) and o not in locked
            ]:
                show_messages(self._space, notes)
            if locked:
                ask = QInputDialog(self._space)
                ask.setWindowTitle(locked[0].path.name)
                ask.setLabelText(
                    "That password is wrong. Try again:" if password else "This PDF needs a password:"
                )
                ask.setTextEchoMode(QLineEdit.EchoMode.Password)
                ask.textValueSelected.connect(
                    lambda word: self.import_files([o.path for o in locked], about, word)
                )
                ask.open()

        self._space.lane.start(
            lambda task: list(intake.add_files(self._case, self._space.pool, paths, about, task, password)),
            done,
            "Importing",
        )
