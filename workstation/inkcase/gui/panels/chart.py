"""The comparison chart: one word at a time, the questioned instances beside each known writer's."""

from functools import lru_cache, partial

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QComboBox, QSlider, QSplitter, QVBoxLayout, QWidget

from inkcase.cases.bench import charts, similar
from inkcase.cases.bench.editing import withdrawing
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.gui.dialogs import bench_forms
from inkcase.gui.panels.crop_board import CropBoard, Tile
from inkcase.gui.viewer.desk import Desk
from inkcase.gui.viewer.edit_queue import EditQueue
from inkcase.gui.viewer.gestures import Points
from inkcase.gui.viewer.page_pane import PagePane
from inkcase.gui.widgets.background import Lane
from inkcase.gui.widgets.controls import ActionButtons, label, row
from inkcase.gui.widgets.painting import as_image
from inkcase.imaging.display.drawing import Sketch, region_mark
from inkcase.ink import regions
from inkcase.ink.pixels import Pixels, reduced
from inkcase.ink.words import Writing
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Region, Task

SHOWN_PROPOSALS = 12  # for each source; the next come up as these are dealt with
LARGEST_PICTURE = 900


def _image(pixels: Pixels) -> QImage:
    return as_image(_kept := reduced(pixels, LARGEST_PICTURE).copy()).copy()


class ChartPanel(QWidget):
    said = pyqtSignal(str)
    wanted = pyqtSignal()  # it has something new to show
    refreshed = pyqtSignal()
    _proposed = pyqtSignal(list)

    def __init__(self, case: Case, desk: Desk, edits: EditQueue, jobs: Lane, pool: Pool) -> None:
        super().__init__()
        self._case, self._desk, self._edits, self._jobs, self._pool = case, desk, edits, jobs, pool
        self.lane, self.finder = Lane(self), Lane(self)
        self.word = ""
        self.has_instances = self.has_proposals = False  # of the word that is shown
        self._proposals: dict[Selection, similar.Proposal] = {}
        self._dismissed: set[Selection] = set()
        self._pictures: dict[tuple[int, Region], QImage | None] = {}  # None while it is being cut
        self._writing = lru_cache(2)(lambda page_id: Writing(desk.pages.pyramid(page_id).levels[0]))
        self.words, self.size_slider = QComboBox(), QSlider(Qt.Orientation.Horizontal)
        self.words.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.words.setPlaceholderText("nothing collected")
        self.words.setToolTip("The word or letter that the chart shows")
        self.words.activated.connect(lambda index: self.show_word(self.words.itemData(index)))
        self.size_slider.setRange(60, 360)  # screen pixels to an inch of the page
        self.size_slider.setValue(115)
        self.size_slider.setMaximumWidth(90)
        self.size_slider.setToolTip("The size of the crops. Those of known scale share one, if they fit.")
        self.size_slider.valueChanged.connect(self.refresh)
        self.boards = (
            CropBoard(self._picture, "With Collect (C), click a questioned word or drag over a letter."),
            CropBoard(self._picture, "Collect from the known writing too, or press Find similar."),
        )
        self.buttons = ActionButtons(tab_after=self.words)
        sides, column = QSplitter(), QVBoxLayout(self)
        for board in self.boards:
            sides.addWidget(board)
            board.opened.connect(lambda t: desk.show_page(t.instance.page_id, t.instance.region, t.key))
            board.accepted.connect(self.accept)
            board.dismissed.connect(self.dismiss)
            board.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        sides.setChildrenCollapsible(False)
        sides.setSizes([1000, 1000])
        column.setContentsMargins(0, 2, 0, 0)
        column.setSpacing(3)
        column.addLayout(
            row(label(" Chart", True, wrap=False), self.words, self.buttons, None, self.size_slider)
        )
        column.addWidget(sides, 1)
        self._proposed.connect(self._take)

    # Collecting

    def collect(self, pane: PagePane, points: Points) -> None:
        """From a click on a word, or the corners of a drag."""
        page_id = pane.page_id
        assert page_id

        def ask(region: Region | None) -> None:
            if region is None:
                self.said.emit("There is no writing there. Click on a word, or drag over it.")
                return
            pane.view.sketch += Sketch((region_mark(region, False),))
            pane.view.update()
            form = bench_forms.ask_word(
                pane, self._case, Selection(page_id, region, word=self.word), self._keep
            )
            form.rejected.connect(pane.refresh)

        if len(points) == 1:
            self.finder.start(lambda _: self._writing(page_id).word_at(points[0]), ask)
        else:
            ask(regions.around(points))

    def _keep(self, instance: Selection, verb: str = "Collected") -> None:
        self._edits.collect(instance, verb)
        self.word = instance.word
        self.wanted.emit()

    def show_word(self, word: str) -> None:
        self.word = word
        self.refresh()

    # Proposals

    def find_similar(self) -> None:
        word = self.word

        def search(task: Task) -> None:
            for proposals in similar.propose(self._case, self._pool, word, task):
                if proposals:
                    self._proposed.emit(proposals)

        def done(_: None) -> None:
            count = len(self._waiting(word))
            advice = (
                "The most alike come first; accept those that are right."
                if count
                else "Collect another instance and try again."
            )
            self.said.emit(f"Proposals for “{word}”: {count}. {advice}")

        self._proposals = {key: each for key, each in self._proposals.items() if key.word != word}
        self.wanted.emit()
        self.refresh()
        self._jobs.start(search, done, "Finding similar writing")

    def _take(self, proposals: list[similar.Proposal]) -> None:
        """They are shown by the refreshes that a running job brings."""
        self._proposals |= {each.instance: each for each in proposals}

    def _waiting(self, word: str) -> list[Selection]:
        """The proposals that have been neither accepted nor dismissed, the most alike first."""
        case, settled = self._case, [*charts.collected(self._case).get(word, {}).values(), *self._dismissed]
        touched = {each.page_id for each in settled}
        return [
            each
            for each in sorted(self._proposals, key=lambda each: self._proposals[each].distance)
            if each.word == word
            and not (each.page_id in touched and charts.is_among(each, settled))
            and not Samples.of(case).owner(each.page_id, each.region).about.withdrawn
        ]

    def accept(self, tile: Tile) -> None:
        self._keep(tile.instance, "Accepted a proposed")

    def dismiss(self, tile: Tile) -> None:
        if tile.key:
            self._edits.make(withdrawing(self._case, tile.key, tile.instance))
        else:
            self._dismissed.add(tile.instance)
            self.refresh()

    def dismiss_all(self) -> None:
        self._proposals = {key: each for key, each in self._proposals.items() if key.word != self.word}
        self.refresh()

    def withdraw(self) -> None:
        for board in self.boards:
            if board.sheet.hasFocus() and board.sheet.current:
                self.dismiss(board.sheet.current)

    # Showing

    def comparer(self) -> str:
        """The name of one that compares the chosen word, if any does."""
        comparers = installed().with_role("compare").items()
        return next((name for name, each in comparers if each.word and each.word == self.word), "")

    def _picture(self, instance: Selection) -> QImage | None:
        page_id = instance.page_id
        if (page_id, instance.region) not in self._pictures:
            if proposal := self._proposals.get(instance):
                self._pictures[page_id, instance.region] = _image(proposal.pixels)
            else:
                own = [instance, *(each for each in self._case.selections(page_id).values() if each.word)]
                places = [each.region for each in own if (page_id, each.region) not in self._pictures]
                self._pictures |= {(page_id, place): None for place in places}
                self.lane.start(
                    lambda _: list(map(_image, self._desk.pages.crops(page_id, places))),
                    partial(self._hang, page_id, places),
                )
        return self._pictures[page_id, instance.region]

    def _hang(self, page_id: int, places: list[Region], pictures: list[QImage]) -> None:
        self._pictures |= {(page_id, place): picture for place, picture in zip(places, pictures, strict=True)}
        for board in self.boards:
            board.sheet.update()

    def _tile(self, instance: Selection, key: str) -> Tile:
        dpi, size = self._case.dpi(instance.page_id), self.size_slider.value()
        caption = self._case.page_name(instance.page_id).replace(", page ", " p")
        if not dpi:
            caption += " (no scale)"
        return Tile(instance, key, caption, size / dpi if dpi else 0.35 * size / instance.region.height)

    def refresh(self) -> None:
        case, words = self._case, charts.collected(self._case)
        if self.word not in words and not self._edits.lane.busy:
            self.word = next(iter(words), "")
        entries = {word: f"{word} ({len(own)})" for word, own in words.items()}
        if list(entries.values()) != [self.words.itemText(index) for index in range(self.words.count())]:
            self.words.clear()
            for word, text in entries.items():
                self.words.addItem(text, word)
        self.words.setCurrentIndex(self.words.findData(self.word))
        keys = {instance: key for key, instance in words.get(self.word, {}).items()}
        waiting = self._waiting(self.word)
        questioned: list[tuple[str, list[Tile]]] = []
        known: list[tuple[str, list[Tile]]] = []
        for source, own in charts.by_source(case, [*keys, *waiting]).items():
            count = sum(each in keys for each in own)
            heading = f"{source.name}: {count} collected"
            if len(own) > count:
                heading += f", {len(own) - count} proposed"
            tiles = [self._tile(each, keys.get(each, "")) for each in own[: count + SHOWN_PROPOSALS]]
            side = questioned if source.role == "questioned" else known
            side.append((heading, tiles))
        for board, groups in zip(self.boards, (questioned, known), strict=True):
            board.sheet.show_groups(groups)
        self.has_instances, self.has_proposals = bool(keys), bool(waiting)
        self.refreshed.emit()
