"""Running analyzers in the background, and showing what they find."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from inkcase.cases.runs import comparisons, corrections, kinds, readings
from inkcase.cases.storage.rows import Result
from inkcase.gui.panels.workspace import CHOOSE_AN_ITEM, Workspace
from inkcase.gui.viewer.outline_dialog import Outline, OutlineDialog
from inkcase.runner import jobs
from inkcase.runner.discovery import AUTO, HANDS, installed
from inkcase.sdk import InkcaseError, Point, Settings, Task


class AnalysisHandlers:
    def __init__(self, space: Workspace) -> None:
        self._space, self._case = space, space.case

    def warm_up(self) -> None:
        """Quietly warm a worker."""

        def warm(task: Task) -> None:
            for analyzer in installed().analyzers.values():
                with suppress(InkcaseError):  # it is reported if the analyzer is ever run
                    self._space.pool.call(jobs.models, analyzer, task=task, limit=analyzer.time_limit)

        self._space.chores.start(warm)
        if broken := installed().broken:
            self._space.say(
                "; ".join(f"The analyzer “{name}” is broken: {cause}" for name, cause in broken.items())
            )

    def start(self, work: Callable[[Task], Iterable[Result]], text: str) -> None:
        """Do work that gives results, under this text in the job bar, and show the first."""

        def done(results: list[Result]) -> None:
            self._space.say("1 finding." if len(results) == 1 else f"{len(results)} findings.")
            self._space.show_result(results[0].id)

        self._space.lane.start(lambda task: list(work(task)), done, text)

    def run(self, name: str) -> None:
        self.start(lambda task: kinds.run(self._case, self._space.pool, name, task), "Starting")

    def compare_questioned(self, name: str) -> None:
        pool = self._space.pool
        self.start(
            lambda task: comparisons.compare(self._case, pool, name, task, among_questioned=True), "Starting"
        )

    def find_hands(self) -> None:
        self.run(HANDS)

    def read(self, kind: str, page_id: int | None, settings: Settings | None = None) -> None:
        if page_id is None:
            self._space.say(CHOOSE_AN_ITEM)
            return
        self.start(
            lambda task: readings.read(self._case, self._space.pool, kind, task, [page_id], settings),
            "Reading",
        )

    def correct(self, field: str, text: str) -> None:
        """Correct a field of the chosen finding."""
        result = self._space.findings.current
        if result is None:
            return

        def work(task: Task) -> list[Result]:
            # A quick typist's next correction is made before the window shows the result of the last.
            latest = corrections.after_corrections(self._case, result)
            return [corrections.correct(self._case, self._space.pool, latest.id, field, text, task)]

        self.start(work, "Solving")

    def read_left_page(self, kind: str = AUTO) -> None:
        self.read(kind, self._space.left.page_id)

    def read_every_page(self) -> None:
        self.run(AUTO)

    def outline(self) -> None:
        if (page_id := self._space.left.page_id) is None or not self._space.left.view.pyramid:
            self._space.say(CHOOSE_AN_ITEM)
            return
        result, finding = self._space.findings.current, self._space.findings.finding
        start: tuple[Point, ...] = ()
        outline = Outline()
        if result and finding and finding.reading and page_id in result.run.plan.page_ids:
            start = finding.reading.outline
            outline = Outline(result.run.plan.title, *finding.reading.layout.get("size", ()))
        OutlineDialog(
            self._space,
            self._space.left.view,
            start,
            outline,
            lambda kind, settings: self.read(kind, page_id, settings),
        ).show()
