"""What the window's buttons do: ask what is needed, then hand the work to `cases` in the background."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QCursor
from PyQt6.QtWidgets import (
    QDialog,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMenu,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from inkcase.cases.evidence import intake
from inkcase.cases.runs import analysis, ranking, readings
from inkcase.cases.runs.planning import Planner
from inkcase.cases.storage.case import Case, Result
from inkcase.cases.storage.records import ChosenCalibration, Description
from inkcase.cases.storage.store import now
from inkcase.files import expand
from inkcase.gui.dialogs.forms import ItemDialog, ask_output
from inkcase.gui.dialogs.live_window import LiveWindow
from inkcase.gui.widgets.background import Lane
from inkcase.gui.widgets.controls import action, label, scrolling
from inkcase.gui.widgets.messages import show_message, show_messages
from inkcase.gui.widgets.table_view import table_view
from inkcase.imaging.decode.document import encode
from inkcase.imaging.decode.limits import NeedsPassword
from inkcase.ink.pixels import Pixels
from inkcase.runner import jobs
from inkcase.runner.discovery import AUTO, installed
from inkcase.runner.pool import Pool
from inkcase.sdk import InkcaseError, Settings, Task, verbal
from inkcase.validation import population

SCANS = (
    "Scans and photos (*.png *.jpg *.jpeg *.tif *.tiff *.heic *.heif *.webp *.bmp *.gif *.jp2 "
    "*.pdf);;All files (*)"
)


class Commands(QObject):
    said = pyqtSignal(str)
    added = pyqtSignal(int)  # an item's id
    found = pyqtSignal(int)  # a result's id

    def __init__(self, parent: QWidget, case: Case, lane: Lane, pool: Pool) -> None:
        super().__init__(parent)
        self._widget, self._case, self._lane, self._pool = parent, case, lane, pool

    def begin(self, chores: Lane) -> None:
        """Quietly warm a worker."""

        def warm(task: Task) -> None:
            for analyzer in installed().analyzers.values():
                with suppress(InkcaseError):  # it is reported if the analyzer is ever run
                    self._pool.call(jobs.models, analyzer, task=task, limit=analyzer.time_limit)

        chores.start(warm)
        if broken := installed().broken:
            self.said.emit(
                "; ".join(f"The analyzer “{name}” is broken: {cause}" for name, cause in broken.items())
            )

    def shut(self) -> None:
        for window in self._widget.findChildren(LiveWindow):
            window.reject()

    def browse(self) -> None:
        if names := QFileDialog.getOpenFileNames(self._widget, "Import", "", SCANS)[0]:
            self.offer_import([Path(name) for name in names])

    def offer_import(self, paths: list[Path], about: Description | None = None) -> None:
        files = expand(paths)
        about = about or Description("", "known" if self._case.present("questioned") else "questioned")
        title = f"Import {files[0].name if len(files) == 1 else f'{len(files)} files'}"
        writers = Planner(self._case).writers
        ItemDialog(
            self._widget,
            title,
            about,
            writers,
            lambda chosen: self.bring_in(files, self._case.settled(chosen)),
        ).open()

    def bring_in(self, paths: list[Path], about: Description, password: str | None = None) -> None:
        def done(outcomes: list[intake.Outcome]) -> None:
            new = [outcome.item for outcome in outcomes if outcome.item and not outcome.duplicate]
            locked = [outcome for outcome in outcomes if isinstance(outcome.error, NeedsPassword)]
            self.said.emit(f"Imported {len(new)} of {len(paths)}.")
            if new:
                self.added.emit(new[0].id)
            if notes := [
                o.words(self._case) for o in outcomes if (o.error or o.duplicate) and o not in locked
            ]:
                show_messages(self._widget, notes)
            if locked:
                ask = QInputDialog(self._widget)
                ask.setWindowTitle(locked[0].path.name)
                ask.setLabelText(
                    "That password is wrong. Try again:" if password else "This PDF needs a password:"
                )
                ask.setTextEchoMode(QLineEdit.EchoMode.Password)
                ask.textValueSelected.connect(
                    lambda word: self.bring_in([o.path for o in locked], about, word)
                )
                ask.open()

        self._lane.start(
            lambda task: list(intake.add_files(self._case, self._pool, paths, about, task, password)),
            done,
            "Importing",
        )

    def _analyse(self, work: Callable[[Task], Iterable[Result]], text: str) -> None:
        def done(results: list[Result]) -> None:
            self.said.emit(f"{len(results)} finding{'s' * (len(results) != 1)}.")
            self.found.emit(results[0].id)

        self._lane.start(lambda task: list(work(task)), done, text)

    def run(self, name: str) -> None:
        self._analyse(lambda task: analysis.run(self._case, self._pool, name, task), "Starting")

    def read(self, kind: str, page_id: int | None, settings: Settings | None = None) -> None:
        if page_id is None:
            self.said.emit("Choose an item first.")
            return
        self._analyse(
            lambda task: readings.read(self._case, self._pool, kind, task, [page_id], settings), "Reading"
        )

    def correct(self, result: Result, field: str, text: str) -> None:
        def work(task: Task) -> list[Result]:
            # A quick typist's next correction is made before the window shows the result of the last.
            latest = readings.after_corrections(self._case, result)
            return [readings.correct(self._case, self._pool, latest.id, field, text, task)]

        self._analyse(work, "Solving")

    def offer_live(self) -> None:
        menu = QMenu(self._widget)
        for number in range(2):
            menu.addAction(action(menu, f"Camera {number + 1}", partial(self.show_live, str(number))))
        menu.addAction(
            action(
                menu,
                "Video file…",
                lambda: self.show_live(QFileDialog.getOpenFileName(self._widget, "Video")[0]),
            )
        )
        menu.popup(QCursor.pos())

    def show_live(self, source: str) -> None:
        def capture(frame: Pixels) -> None:
            def work(task: Task) -> Iterable[Result]:
                about = Description(
                    "", "other", form="photo", description=f"A frame from live view of {Path(source).name}"
                )
                item = intake.add_picture(
                    self._case, self._pool, f"frame {now().replace(':', '')}.png", encode(frame), about, task
                )
                return readings.read(self._case, self._pool, AUTO, task, [item.pages[0].id])

            self._analyse(work, "Capturing")

        if source:
            LiveWindow(self._widget, self._pool, source, installed().grid_readers(), capture).open()

    def choose_calibration(self) -> None:
        def choose(name: str) -> None:
            self._lane.start(
                lambda task: population.choose_calibration(self._case, self._pool, name, task),
                lambda _: self.said.emit(f"The case now uses the calibration “{name}”."),
                "Checking the calibration",
            )

        in_use = [chosen.calibration.name for chosen in self._case.records(ChosenCalibration).values()]
        saved = sorted(path.stem for path in population.calibrations_folder().glob("*.json"))
        ask = QInputDialog(self._widget)
        ask.setWindowTitle("Calibration")
        ask.setLabelText("“inkcase calibrate” fits one to your laboratory's own writers.")
        ask.setComboBoxItems([population.SHIPPED, *saved])
        ask.setTextValue(in_use[0] if in_use else population.SHIPPED)
        ask.textValueSelected.connect(choose)
        ask.open()

    def show_ranking(self) -> None:
        if not (found := ranking.rankings(self._case)):
            show_message(
                self._widget, "There are no current comparisons to rank. Press Compare first.", warning=False
            )
            return

        def export() -> None:
            if path := ask_output(self._widget, "Export the ranking", self._case, " ranking.csv"):
                ranking.export_rankings(self._case, path)
                self.said.emit(f"Saved {path}.")

        dialog, save = QDialog(self._widget), QPushButton("Export as CSV…")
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
