"""Shows what an analyzer takes the marks on the two pages for, and keeps that up to date."""

from functools import partial

from PyQt6.QtCore import QObject

from inkcase.cases.handwriting import surveys
from inkcase.cases.runs.running import input_name
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Input
from inkcase.gui.viewer.desk import Desk
from inkcase.gui.viewer.page_pane import PagePane, ShownSurvey
from inkcase.gui.widgets.background import Lane
from inkcase.imaging.display.rendering import Pyramid
from inkcase.imaging.display.surveys import LEGEND, highlighter, survey_marks
from inkcase.runner.pool import Pool
from inkcase.sdk import Finding, Task

NOT_COMPARED = (
    "Nothing here is compared: it is a signature, or withdrawn, or other pages' regions stand for it."
)


def _surveyed(case: Case, pool: Pool, inputs: tuple[Input, ...], task: Task) -> ShownSurvey:
    found = [(each.area, each.survey) for each in surveys.survey(case, pool, inputs, task)]
    lines = [
        f"⚠ {input_name(case, each)}: {Finding.unsuitable(survey.refusal).statement}"
        for each, (_, survey) in zip(inputs, found, strict=True)
        if survey.refusal
    ]
    page = case.pages[inputs[0].page_id]
    size = page.width, page.height
    return ShownSurvey(
        "\n".join((*lines, LEGEND)), survey_marks(found, *size), Pyramid(highlighter(found, *size))
    )


def _show_failure(pane: PagePane, error: BaseException) -> None:
    pane.show_survey(ShownSurvey(f"⚠ The survey failed. {error}"))


class SurveyLayer(QObject):
    def __init__(self, case: Case, pool: Pool, desk: Desk) -> None:
        super().__init__(desk)
        self._case, self._pool = case, pool
        self.shown = False
        self._lanes = {pane: Lane(self) for pane in desk.panes}
        self._asked: dict[PagePane, tuple[Input, ...] | None] = dict.fromkeys(desk.panes)
        for pane, lane in self._lanes.items():
            lane.failed.connect(partial(_show_failure, pane))
            pane.turned_to.connect(self.refresh)

    def show(self, shown: bool) -> None:
        self.shown = shown
        self.refresh()

    def refresh(self) -> None:
        """A page is surveyed again only if what a comparer would be given of it has changed."""
        for pane, lane in self._lanes.items():
            inputs = surveys.inputs_on(self._case, pane.page_id) if self.shown and pane.page_id else None
            if inputs == self._asked[pane]:
                continue
            self._asked[pane] = inputs
            lane.cancel()
            if inputs is None:
                pane.show_survey(ShownSurvey())
            elif not inputs:
                pane.show_survey(ShownSurvey(NOT_COMPARED))
            else:
                pane.show_survey(ShownSurvey("Surveying…"))
                lane.start(partial(_surveyed, self._case, self._pool, inputs), pane.show_survey)
