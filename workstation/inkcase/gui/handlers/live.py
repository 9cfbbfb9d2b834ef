"""Live view, and capturing a frame of it into the case."""

from collections.abc import Iterable
from pathlib import Path

from PyQt6.QtWidgets import (
    QFileDialog,
)

from inkcase.cases.evidence import intake
from inkcase.cases.runs import readings
from inkcase.cases.storage.records import Description
from inkcase.cases.storage.rows import Result
from inkcase.cases.storage.times import now
from inkcase.gui.dialogs.live_window import LiveWindow
from inkcase.gui.handlers.analysis import AnalysisHandlers
from inkcase.gui.panels.workspace import Workspace
from inkcase.imaging.decode.document import encode
from inkcase.ink.pixels import Pixels
from inkcase.runner.discovery import AUTO, installed
from inkcase.sdk import Task


class LiveHandlers:
    def __init__(self, space: Workspace, analysis: AnalysisHandlers) -> None:
        self._space, self._case = space, space.case
        self._analysis = analysis

    def choose_video(self) -> None:
        self.show_live(QFileDialog.getOpenFileName(self._space, "Video")[0])

    def show_live(self, source: str) -> None:
        """`source` is a camera's number or a video's path."""

        def capture(frame: Pixels) -> None:
            def work(task: Task) -> Iterable[Result]:
                about = Description(
                    "", "other", form="photo", description=f"A frame from live view of {Path(source).name}"
                )
                item = intake.add_picture(
                    self._case,
                    self._space.pool,
                    f"frame {now().replace(':', '')}.png",
                    encode(frame),
                    about,
                    task,
                )
                return readings.read(self._case, self._space.pool, AUTO, task, [item.pages[0].id])

            self._analysis.start(work, "Capturing")

        if source:
            LiveWindow(self._space, self._space.pool, source, installed().grid_readers(), capture).open()
