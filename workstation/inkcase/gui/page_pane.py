"""A page view that knows its case: it loads pages, and shows and edits their regions."""

from collections.abc import Mapping, Sequence

from PyQt6.QtCore import QPoint, QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtWidgets import QHBoxLayout, QMenu, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from inkcase.cases import intake
from inkcase.cases.case import Case
from inkcase.cases.records import Selection
from inkcase.gui.background import Lane
from inkcase.gui.page_view import PageView, Pyramid
from inkcase.gui.widgets import action, label
from inkcase.imaging.drawing import region_mark
from inkcase.sdk import Mark, box


class PagePane(QWidget):
    changed = pyqtSignal()  # the case has been changed from here

    def __init__(self, case: Case, empty_text: str) -> None:
        super().__init__()
        self._case = case
        self.page_id: int | None = None
        self._found: Mapping[int, Sequence[Mark]] = {}
        self.view, self.lane = PageView(empty_text), Lane(self)
        self.lane.failed.connect(lambda error: self.view.show_message(str(error)))
        self.title, self._scale = label(bold=True, wrap=False), label(wrap=False)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        header = QHBoxLayout()
        header.setContentsMargins(6, 2, 6, 2)
        header.addWidget(self.title, 1)
        self._turners = {step: QToolButton() for step in (-1, 1)}
        for step, button in self._turners.items():
            button.setArrowType(Qt.ArrowType.LeftArrow if step < 0 else Qt.ArrowType.RightArrow)
            button.setToolTip("Previous page" if step < 0 else "Next page")
            button.setFixedSize(18, 18)
            button.clicked.connect(lambda _, step=step: self.show_page(self._neighbour(step)))
            header.addWidget(button)
        header.addWidget(self._scale)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(header)
        column.addWidget(self.view, 1)
        self.view.moved.connect(self._show_scale)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._offer_menu)
        self.refresh()

    def _neighbour(self, step: int) -> int | None:
        if self.page_id is None:
            return None
        page = self._case.pages[self.page_id]
        pages, index = self._case.items[page.item_id].pages, page.number - 1 + step
        return pages[index].id if 0 <= index < len(pages) else None

    def show_marks(self, marks: Mapping[int, Sequence[Mark]]) -> None:
        """A finding's marks, by page; they stay while the pages are turned."""
        self._found = marks
        self.refresh()

    def show_page(self, page_id: int | None) -> None:
        if page_id != self.page_id:
            self.page_id = page_id
            self.lane.cancel()
            self.view.show_message("Opening…" if page_id else "")
            if page_id:
                self.lane.start(
                    lambda _: Pyramid(intake.load_page(self._case, page_id)),
                    lambda pyramid: self.view.show_page(pyramid, self._case.pages[page_id].dpi),
                )
        self.refresh()

    def refresh(self) -> None:
        for step, button in self._turners.items():
            button.setEnabled(self._neighbour(step) is not None)
            button.setVisible(bool(self._neighbour(1) or self._neighbour(-1)))
        if self.page_id is None:
            self.title.setText(" ")
            return
        item = self._case.items[self._case.pages[self.page_id].item_id]
        self.title.setText(f"{self._case.page_name(self.page_id)} · {item.name}")
        marks = list(self._found.get(self.page_id, ()))
        for selection in self._case.selections(self.page_id).values():
            region, mark = selection.region, region_mark(selection.region, selection.exclude)
            height = max(self._case.pages[self.page_id].width / 55, 12)
            words = "left out" if selection.exclude else f"“{selection.word}”" if selection.word else "region"
            place = box(region.x, region.y - height, 0.45 * height * len(words), height)
            marks += [mark, Mark("text", place, words, mark.tone)]
        self.view.set_marks(marks)

    def _show_scale(self) -> None:
        self._scale.setText((f"{self.view.dpi:g} dpi · " if self.view.dpi else "") + f"{self.view.zoom:.0%}")

    def region_at(self, point: QPointF) -> str | None:
        """The key of the smallest region under a point of the page."""
        selections: dict[str, Selection] = self._case.selections(self.page_id) if self.page_id else {}
        boxes = {
            key: QRectF(s.region.x, s.region.y, s.region.width, s.region.height)
            for key, s in selections.items()
        }
        under = (key for key, area in boxes.items() if area.contains(point))
        return min(under, key=lambda key: boxes[key].width() * boxes[key].height(), default=None)

    def withdraw(self, key: str) -> None:
        self._case.deselect(key)
        self.changed.emit()

    def _offer_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(action(menu, "Fit the page", self.view.fit))
        if (key := self.region_at(self.view.to_page(QPointF(at)))) and not self._case.store.read_only:
            menu.addAction(action(menu, "Withdraw this region", lambda: self.withdraw(key)))
        menu.popup(self.view.mapToGlobal(at))
