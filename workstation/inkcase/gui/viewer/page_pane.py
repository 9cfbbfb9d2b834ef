"""A page view that knows its case: it loads pages, and shows what has been drawn on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QSizePolicy, QToolButton, QVBoxLayout, QWidget

from inkcase.cases.bench import annotations, scales
from inkcase.cases.bench.views import Pages
from inkcase.cases.evidence.samples import CaseSample, Samples
from inkcase.cases.storage.bench_records import Annotation, View
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.gui.viewer.page_view import PageView
from inkcase.gui.widgets.background import Lane
from inkcase.gui.widgets.controls import label, row
from inkcase.gui.widgets.text import shorten, tooltip
from inkcase.imaging.display.drawing import Label, Sketch, handwriting_marks, region_mark
from inkcase.imaging.display.rendering import Pyramid, Scene
from inkcase.imaging.display.view_settings import UNFILTERED, Filters, Overlay
from inkcase.ink.colour import format_colour
from inkcase.sdk import Mark, Region, box

Drawn = Annotation | Selection
LONGEST_NOTE = 260  # characters; the tooltip has the rest


@dataclass(frozen=True)
class ShownSurvey:
    words: str = ""  # under the page
    marks: Sequence[Mark] = ()
    highlights: Pyramid | None = None


class PagePane(QWidget):
    turned_to = pyqtSignal()  # another page
    restyled = pyqtSignal()  # the page, its filters or its overlay

    def __init__(self, case: Case, pages: Pages, empty_text: str) -> None:
        super().__init__()
        self._case, self._pages = case, pages
        self.page_id: int | None = None
        self.overlay: Overlay | None = None
        self._asked_for = ""  # a sample's key
        self.chosen = ""  # the key of a mark or a region
        self.pointing = Sketch()  # drawn until the page is turned
        self.bare = False  # all marks are hidden
        self._filters: dict[int | None, Filters] = {}
        self._turns: dict[int | None, float] = {}
        self._found: Mapping[int, Sequence[Mark]] = {}
        self._survey = ShownSurvey()
        self._loaded: object = None
        self._then: Callable[[], object] | None = None
        self.view, self.lane = PageView(empty_text), Lane(self)
        self.lane.failed.connect(lambda error: self.view.show_message(str(error)))
        self.title, self.scale = label(bold=True, wrap=False), label(wrap=False)
        self.notes, self.survey_words = label(size=0.9), label(size=0.9)
        for words in (self.notes, self.survey_words):
            words.setContentsMargins(6, 2, 6, 2)
        self.banner = label(size=0.9, wrap=False)
        self.banner.setAutoFillBackground(True)
        self.banner.setBackgroundRole(self.palette().ColorRole.Highlight)
        self.banner.setForegroundRole(self.palette().ColorRole.HighlightedText)
        self.banner.setIndent(6)
        for words in (self.title, self.banner):
            words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._turners = {step: QToolButton() for step in (-1, 1)}
        for step, button in self._turners.items():
            button.setArrowType(Qt.ArrowType.LeftArrow if step < 0 else Qt.ArrowType.RightArrow)
            button.setToolTip("Previous page (PgUp)" if step < 0 else "Next page (PgDown)")
            button.setFixedSize(18, 18)
            button.clicked.connect(lambda _, step=step: self.turn_page(step))
        header = row(self.title, *self._turners.values(), self.scale)
        header.setStretch(0, 1)
        header.setSpacing(4)
        header.setContentsMargins(6, 2, 6, 2)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(header)
        column.addWidget(self.view, 1)
        column.addWidget(self.survey_words)
        column.addWidget(self.notes)
        QVBoxLayout(self.view).addWidget(self.banner, alignment=Qt.AlignmentFlag.AlignTop)  # over the page
        self.view.moved.connect(self._show_scale)
        self.refresh()

    @property
    def sample(self) -> CaseSample | None:
        """The one that the page belongs to, unless a region on it, or its emptied item, was asked for."""
        if self.page_id is None:
            return None
        samples = Samples.of(self._case)
        asked = samples.by_key.get(self._asked_for)
        return asked if asked and (asked.region or not asked.page_ids) else samples.owner(self.page_id)

    def attend_to(self, key: str) -> None:
        """To one of the samples on the page, until the page is turned."""
        self._asked_for = key
        self.refresh()

    def _neighbour(self, step: int) -> int | None:
        if self.page_id is None:
            return None
        page = self._case.pages[self.page_id]
        pages, index = self._case.items[page.item_id].pages, page.number - 1 + step
        return pages[index].id if 0 <= index < len(pages) else None

    def turn_page(self, step: int) -> None:
        self.show_page(self._neighbour(step) or self.page_id)

    def show_marks(self, marks: Mapping[int, Sequence[Mark]]) -> None:
        """A finding's marks, by page; they stay while the pages are turned."""
        self._found = marks
        self.refresh()

    def show_survey(self, survey: ShownSurvey) -> None:
        """While there is one, it takes the place of a finding's marks."""
        self._survey = survey
        self.refresh()

    def show_page(self, page_id: int | None, then: Callable[[], object] | None = None) -> None:
        """`then` is called once the page is on the screen."""
        self._then = then
        if page_id != self.page_id:
            self._turns[self.page_id] = self.view.turn
            self.page_id, self.overlay, self.chosen, self.pointing = page_id, None, "", Sketch()
            self._asked_for = ""
            self.view.turn, self._loaded = self._turns.get(page_id, 0.0), None
            self.view.show_message("Opening…" if page_id else "")
            self.turned_to.emit()
        self.restage()

    @property
    def filters(self) -> Filters:
        return self._filters.get(self.page_id, UNFILTERED)

    def set_filters(self, filters: Filters) -> None:
        self._filters[self.page_id] = filters
        self.restage()

    def seen(self) -> View:
        """What the pane shows. Colour separation needs dark ink on light paper, so it undoes inversion."""
        assert self.page_id
        view, filters, overlay = self.view, self.filters, self.overlay
        if overlay and overlay.separate:
            filters = replace(filters, invert=False)
            overlay = replace(overlay, filters=replace(overlay.filters, invert=False))
        centre, size = (
            (view.centre.x(), view.centre.y()),
            (view.width() / view.zoom, view.height() / view.zoom),
        )
        marks = () if self.bare else tuple(annotations.on_page(self._case, self.page_id).values())
        return View(self.page_id, centre, size, view.turn, filters, overlay, marks)

    def restage(self) -> None:
        """Bring the view's pixels into line with the page, its filters and its overlay."""
        self.lane.cancel()
        if self.page_id:
            seen = self.seen()
            over = seen.overlay
            needed_above = (over.page_id, over.filters.unruled) if over else None
            needed = seen.page_id, seen.filters.unruled, needed_above
            if (old := self.view.scene) and needed == self._loaded:
                above = (old.above[0], over) if old.above and over else None
                self._stage(Scene(old.page, seen.filters, above), needed)
            else:
                self.lane.start(lambda _: self._pages.scene(seen), lambda scene: self._stage(scene, needed))
        self.refresh()
        self.restyled.emit()

    def _stage(self, scene: Scene, loaded: object) -> None:
        new, self.view.scene, self._loaded = self.view.scene is None, scene, loaded
        then, self._then = self._then, None
        if new:
            self.view.fit()
        if then:
            then()
        self.view.update()

    def drawn(self) -> dict[str, Drawn]:
        """The page's regions and marks, by key."""
        if self.page_id is None or self.bare:
            return {}
        return {**self._case.selections(self.page_id), **annotations.on_page(self._case, self.page_id)}

    def sketch_of(self, mark: Annotation) -> Sketch:
        """Words are kept short, since they hide the page. The notebook has them in full."""
        is_measurement = mark.shape in annotations.MEASUREMENTS
        words = "…" if is_measurement and mark.text else shorten(mark.text, 24)
        return annotations.sketch(mark, self.view.dpi, words)

    def refresh(self) -> None:
        for step, button in self._turners.items():
            button.setEnabled(self._neighbour(step) is not None)
            button.setVisible(bool(self._neighbour(1) or self._neighbour(-1)))
        self._show_banner()
        self.view.dpi = self._case.dpi(self.page_id) if self.page_id else None
        self._show_scale()
        self._show_notes()
        self.survey_words.setText(self._survey.words)
        self.survey_words.setVisible(bool(self._survey.words))
        self.view.highlights = None if self.bare else self._survey.highlights
        if self.page_id is None:
            self.title.setText(" ")
            return
        item = self._case.items[self._case.pages[self.page_id].item_id]
        names = [self._case.page_name(self.page_id), item.name]
        if (sample := self.sample) and sample.is_excerpt:
            names.insert(0, sample.about.label)
        self.title.setText(" · ".join(names))
        self.title.setToolTip(tooltip(f"{self.title.text()}\n{self._case.scale_words(self.page_id)}"))
        found = self._survey.marks if self._survey.words else self._found.get(self.page_id, ())
        marks, sketch = [] if self.bare else list(found), self.pointing
        for each in self.drawn().values():
            if isinstance(each, Annotation):
                sketch += self.sketch_of(each)
            elif each.handwritten:
                marks += [*handwriting_marks(each.region), *self._outline(each.region, "handwriting", False)]
            else:
                marks += self._outline(
                    each.region, "left out" if each.exclude else each.word or "region", each.exclude
                )
        for excerpt in () if self.bare else Samples.of(self._case).excerpts_of(item.id):
            if excerpt.region and self.page_id in excerpt.page_ids:
                marks += self._outline(excerpt.region, excerpt.about.label, False)
        if (ruler := scales.ruler(self._case, self.page_id)) and not self.bare:
            stretch = annotations.lines(Annotation(self.page_id, "distance", (ruler.start, ruler.end)))
            sketch += Sketch(stretch, (Label(ruler.end, f"scale: {ruler.mm:g} mm"),))
        self.view.marks, self.view.sketch = marks, sketch
        self.view.update()

    def _outline(self, region: Region, words: str, left_out: bool) -> list[Mark]:
        assert self.page_id
        mark = region_mark(region, left_out)
        height = max(min(self._case.pages[self.page_id].width / 55, region.height / 2.5), 12)
        place = box(region.x, region.y - height, 0.5 * height * len(words), height)
        return [mark, Mark("text", place, words, mark.tone)]

    def _show_notes(self) -> None:
        """What the decoder noted, such as a picture that was pasted over the scan."""
        notes = self._case.pages[self.page_id].notes if self.page_id else ""
        self.notes.setText(f"⚠ {shorten(notes, LONGEST_NOTE)}")
        self.notes.setToolTip(tooltip(notes))
        self.notes.setVisible(bool(notes))

    def _show_banner(self) -> None:
        """So that a filtered or overlaid page is never taken for the original."""
        over = f"{self._case.page_name(self.overlay.page_id)} laid over" if self.overlay else ""
        filters = str(self.seen().filters) if self.page_id else ""
        ink = Samples.of(self._case).ink(sample) if (sample := self.sample) else None
        picked = f"only ink {format_colour(ink)} is compared" if ink else ""
        words = "; ".join(filter(None, (over, filters, picked, "marks hidden" if self.bare else "")))
        self.banner.setText(words)
        self.banner.setToolTip(tooltip(words))
        self.banner.setVisible(bool(words and self.page_id))

    def _show_scale(self) -> None:
        view = self.view
        facts = []
        if view.dpi:
            facts.append(f"{view.dpi:.0f} dpi")
        if view.turn:
            facts.append(f"{view.turn:g}°")
        facts.append(f"{view.zoom:.0%}")
        self.scale.setText(" · ".join(facts) if view.scene else "")
