"""Two pages side by side: linked at one physical scale, or one laid over the other."""

from dataclasses import replace
from functools import partial

from PyQt6.QtCore import QPointF, Qt, pyqtSignal
from PyQt6.QtWidgets import QSplitter

from inkcase.cases.bench import views
from inkcase.cases.evidence.samples import CaseSample, Samples
from inkcase.cases.storage.bench_records import View
from inkcase.cases.storage.case import Case
from inkcase.gui.viewer.page_pane import PagePane
from inkcase.imaging.display.drawing import Sketch, region_mark
from inkcase.imaging.display.view_settings import Overlay, Placing
from inkcase.ink import regions
from inkcase.sdk import Point, Region

SURROUNDINGS = 1.2  # shown on each side of a region, in lengths of its longer side


class Desk(QSplitter):
    changed = pyqtSignal()  # which pane is active, or how either is being looked at

    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case, self.pages = case, views.Pages(case)
        self.left = PagePane(case, self.pages, "Choose a questioned item to see it here.")
        self.right = PagePane(case, self.pages, "Choose a known item to see it here.")
        self.panes = self.left, self.right
        self.linked, self.true_size = True, False
        self._active = self.left
        self._overlays: dict[tuple[int | None, int | None], Overlay] = {}
        self._alignments: dict[tuple[int | None, int | None], tuple[list[Point], list[Point]]] = {}
        self.setChildrenCollapsible(False)
        for pane in self.panes:
            self.addWidget(pane)
            pane.view.steered.connect(partial(self._follow, pane))
            pane.view.fitted.connect(partial(self._refit, pane))
            pane.view.focused.connect(partial(self.activate, pane))
            pane.view.nudged.connect(self._nudge)
            pane.restyled.connect(self.changed)
            pane.view.turned.connect(self.changed)
        self.right.turned_to.connect(lambda: self.lay_over(False))
        self.right.restyled.connect(self._refilter_overlay)

    @property
    def active(self) -> PagePane:
        """The one that was last clicked or filled."""
        return self.left if self.right.isHidden() else self._active

    @property
    def pane_in_view(self) -> PagePane:
        """The active one or, if that is empty, the one beside it."""
        beside = self.other(self.active)
        return beside if self.active.page_id is None and not beside.isHidden() else self.active

    def activate(self, pane: PagePane) -> None:
        self._active = pane
        self.changed.emit()

    def visible_panes(self) -> list[PagePane]:
        return [pane for pane in self.panes if pane.view.scene and not pane.isHidden()]

    def other(self, pane: PagePane) -> PagePane:
        return self.right if pane is self.left else self.left

    def refresh(self) -> None:
        before = [pane.view.dpi for pane in self.panes]
        for pane in self.panes:
            pane.refresh()
        if before != [pane.view.dpi for pane in self.panes]:
            self.link(self.linked)

    # Which pages

    def pane_for(self, sample: CaseSample) -> PagePane:
        """Known writing goes on the right. What is neither questioned nor known has the desk to itself."""
        self.right.setVisible(sample.about.role != "other")
        return self.right if sample.about.role == "known" else self.left

    def show_item(self, item_id: int, pane: PagePane | None = None) -> None:
        self.show_sample(str(item_id), pane=pane)

    def show_sample(self, key: str, page_id: int | None = None, pane: PagePane | None = None) -> None:
        """At this page of it; without one, at whichever is shown already, or else at its first."""
        sample = Samples.of(self._case).by_key[key]
        pages = sample.page_ids or [page.id for page in self._case.items[sample.item_id].pages]
        pane = pane or self.pane_for(sample)
        pane.show()
        if page_id or pane.page_id not in pages:
            pane.show_page(page_id or pages[0])
        pane.attend_to(key)
        self.activate(pane)

    def show_page(self, page_id: int, region: Region | None = None, key: str = "") -> None:
        """Close up on a region, if one is given. It is outlined, or else the mark with this key is chosen."""
        holding = (pane for pane in self.visible_panes() if pane.page_id == page_id)
        pane = next(holding, None) or self.pane_for(Samples.of(self._case).owner(page_id, region))

        def close_up() -> None:
            if region:
                room = max(
                    SURROUNDINGS * max(region.width, region.height), self._case.pages[page_id].width / 12
                )
                zoom = pane.view.zoom_to_fit(regions.grown(region, room))
                pane.view.look(zoom, QPointF(*regions.middle(region)))
                pane.chosen = key
                pane.pointing = Sketch(() if key else (region_mark(region, False),))
                pane.refresh()
                self._equalise(pane)

        pane.show_page(page_id, close_up)
        self.activate(pane)

    @property
    def stacked(self) -> bool:
        return self.orientation() == Qt.Orientation.Vertical

    def stack(self, stacked: bool) -> None:
        self.setOrientation(Qt.Orientation.Vertical if stacked else Qt.Orientation.Horizontal)
        self.setSizes([1000, 1000])

    def swap(self) -> None:
        if len(self.visible_panes()) == 2:
            for pane, page_id, filters, turn in [
                (self.other(each), each.page_id, each.filters, each.view.turn) for each in self.panes
            ]:
                pane.show_page(page_id)
                pane.set_filters(filters)
                pane.view.set_turn(turn)

    def restore(self, saved: tuple[View, ...]) -> None:
        """Put back the views of a figure."""

        def place(pane: PagePane, view: View) -> None:
            zoom = min(pane.view.width() / view.size[0], pane.view.height() / view.size[1])
            pane.view.look(zoom, QPointF(*view.centre))

        overlay = saved[0].overlay
        self.right.setVisible(len(saved) > 1 or bool(overlay))
        if overlay and len(saved) == 1:
            self.right.show_page(overlay.page_id)
            self.right.set_filters(overlay.filters)
        for pane, view in reversed(list(zip(self.panes, saved, strict=False))):
            pane.show_page(view.page_id)
            pane.overlay = view.overlay
            pane.view.set_turn(view.turn)
            pane.set_filters(view.filters)
            pane.show_page(view.page_id, partial(place, pane, view))
        if overlay:
            self._overlays[self._pair] = overlay

    # Linking

    def _partner(self, pane: PagePane) -> PagePane | None:
        return self.other(pane) if self.linked and len(self.visible_panes()) == 2 else None

    def link(self, linked: bool) -> None:
        self.linked = linked
        if all(pane.view.is_fitted for pane in self.visible_panes()):
            self.fit()
        else:
            self._equalise(self.active)

    def fit(self) -> None:
        for pane in self.panes:
            pane.view.is_fitted = True
        for pane in self.panes:
            pane.view.fit()

    def _follow(self, leader: PagePane, factor: float, about: QPointF, shift: QPointF) -> None:
        if follower := self._partner(leader):
            follower.view.steer(factor, about, shift)

    def _equalise(self, leader: PagePane) -> None:
        if (follower := self._partner(leader)) and leader.view.dpi and follower.view.dpi:
            follower.view.look(leader.view.zoom * leader.view.dpi / follower.view.dpi, follower.view.centre)

    def _refit(self, pane: PagePane) -> None:
        """A page has been fitted. If its partner is too, both take the scale at which the larger fits."""
        if not (partner := self._partner(pane)) or not (pane.view.dpi and partner.view.dpi):
            return
        if partner.view.is_fitted:
            pair = (pane.view, pane.view.dpi), (partner.view, partner.view.dpi)
            scale = min(view.zoom_to_fit() * dpi for view, dpi in pair)
            for view, dpi in pair:
                view.look(scale / dpi, view.centre, True)
        else:
            ratio = pane.view.dpi / partner.view.dpi
            pane.view.look(partner.view.zoom / ratio, partner.view.centre * ratio)

    # The overlay

    @property
    def _pair(self) -> tuple[int | None, int | None]:
        return self.left.page_id, self.right.page_id

    def true_zoom(self) -> float | None:
        below, above = self._pair
        return views.true_zoom(self._case, below, above) if below and above else None

    def _first_overlay(self, page_id: int) -> Overlay:
        """What is in the middle of the right pane is laid on what is in the middle of the left."""
        below, above = self.left.view, self.right.view
        start, end = ((view.centre.x(), view.centre.y()) for view in (above, below))
        zoom = self.true_zoom() or above.zoom / below.zoom
        return Overlay(page_id, Placing.taking(start, end, zoom, above.turn - below.turn))

    def lay_over(self, on: bool) -> None:
        """Lay the right page over the left one, as it last lay there."""
        if on and self.right.page_id and len(self.visible_panes()) == 2:
            last = self._overlays.get(self._pair)
            self.set_overlay(last or self._first_overlay(self.right.page_id))
        elif self.left.overlay:
            self.left.overlay = None
            self.left.restage()
        self.changed.emit()

    def set_overlay(self, overlay: Overlay) -> None:
        self.left.overlay = replace(overlay, filters=self.right.filters)
        self._overlays[self._pair] = self.left.overlay
        self.left.restage()

    def align(self, below: list[Point], above: list[Point]) -> None:
        placing = Placing.aligning(above, below, self.true_zoom() if self.true_size else None)
        self._alignments[self._pair] = below, above
        self.lay_over(True)
        if overlay := self.left.overlay:
            self.set_overlay(replace(overlay, placing=placing))

    def keep_true_size(self, keep: bool) -> None:
        """Whether aligning may only shift and turn."""
        self.true_size = keep
        if self.left.overlay and self._pair in self._alignments:
            self.align(*self._alignments[self._pair])

    def _nudge(self, step: QPointF) -> None:
        if overlay := self.left.overlay:
            shift = Placing(shift=(step.x(), step.y()))
            self.set_overlay(replace(overlay, placing=overlay.placing.then(shift)))

    def _refilter_overlay(self) -> None:
        if (overlay := self.left.overlay) and overlay.filters != self.right.filters:
            self.set_overlay(overlay)
