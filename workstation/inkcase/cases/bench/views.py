"""Views of pages: their pixels, and the words that say exactly what was done to make them."""

import threading
from collections import deque
from dataclasses import replace
from weakref import WeakValueDictionary

from inkcase.cases.evidence import stored_pages
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.storage.bench_records import View
from inkcase.cases.storage.case import Case
from inkcase.imaging.display.rendering import Pyramid, Scene
from inkcase.imaging.display.view_settings import Overlay, Placing
from inkcase.ink import regions
from inkcase.ink.pixels import Pixels
from inkcase.ink.ruling_removal import without_ruling
from inkcase.sdk import Region, box

SMALL = 40_000_000  # bytes; the last few pages under this size are kept after they leave the screen


class Pages:
    """Decodes a case's pages. Any thread may ask, but PDFium can serve only one at a time."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._in_use: WeakValueDictionary[tuple[int, bool], Pyramid] = WeakValueDictionary()
        self._recent: deque[Pyramid] = deque(maxlen=4)
        self._lock = threading.RLock()

    def pyramid(self, page_id: int, unruled: bool = False) -> Pyramid:
        with self._lock:
            if not (pyramid := self._in_use.get((page_id, unruled))):
                pixels = self._pixels(page_id)
                self._in_use[page_id, unruled] = pyramid = Pyramid(
                    without_ruling(pixels) if unruled else pixels
                )
                if pixels.nbytes < SMALL:
                    self._recent.append(pyramid)
            return pyramid

    def _pixels(self, page_id: int) -> Pixels:
        with self._lock:
            kept = self._in_use.get((page_id, False))
            return kept.levels[0] if kept else stored_pages.load_page(self._case, page_id).pixels

    def crops(self, page_id: int, places: list[Region]) -> list[Pixels]:
        pixels = self._pixels(page_id)
        return [pixels[place.within(regions.ORIGIN)].copy() for place in places]

    def scene(self, view: View) -> Scene:
        over = view.overlay
        above = (self.pyramid(over.page_id, over.filters.unruled), over) if over else None
        return Scene(self.pyramid(view.page_id, view.filters.unruled), view.filters, above)


def framing(view: View, width: float) -> tuple[Placing, tuple[int, int]]:
    """How a view's page lies on a picture of it that is this wide, and the picture's size."""
    zoom = width / view.size[0]
    size = max(round(width), 1), max(round(view.size[1] * zoom), 1)
    return Placing.taking(view.centre, (size[0] / 2, size[1] / 2), zoom, view.turn), size


def trimmed(case: Case, view: View) -> View:
    """Without the empty desk round its pages."""
    placing, size = framing(view, view.size[0])
    layers = [(view.page_id, placing)]
    layers += [(view.overlay.page_id, view.overlay.placing.then(placing))] if view.overlay else []
    paper = regions.around(
        own(corner)
        for page_id, own in layers
        for corner in box(0, 0, case.pages[page_id].width, case.pages[page_id].height)
    )
    seen = regions.common(paper, Region(0, 0, *size))
    if not regions.area(seen):
        return view
    return replace(view, centre=placing.inverse()(regions.middle(seen)), size=(seen.width, seen.height))


def true_zoom(case: Case, below: int, above: int) -> float | None:
    """The zoom at which one page lies on another at the same physical scale, if both scales are known."""
    lower, upper = case.dpi(below), case.dpi(above)
    return lower / upper if lower and upper else None


def _turned(degrees: float) -> str:
    way = "clockwise" if degrees > 0 else "anticlockwise"
    return f"turned {round(abs(degrees), 1):g}° {way}" if round(degrees, 1) else ""


def _page_words(case: Case, page_id: int) -> str:
    withdrawn = "withdrawn; " if Samples.of(case).owner(page_id).about.withdrawn else ""
    return f"{case.page_name(page_id)} ({withdrawn}{case.scale_words(page_id)})"


def placing_words(case: Case, below: int, overlay: Overlay) -> str:
    """Such as "at 103.2% of its true size, turned 2° clockwise"."""
    if zoom := true_zoom(case, below, overlay.page_id):
        share = f"{overlay.placing.zoom / zoom:.1%}"
        size = "at its true size" if share == "100.0%" else f"at {share} of its true size"
    else:
        size = f"at {overlay.placing.zoom:.1%} of its size in pixels, the true sizes not being known"
    return ", ".join(filter(None, (size, _turned(overlay.placing.turn))))


def view_words(case: Case, view: View) -> str:
    """What is printed under a figure."""
    name, filters = case.page_name(view.page_id), str(view.filters)
    said = [", ".join(filter(None, (_page_words(case, view.page_id), _turned(view.turn)))) + "."]
    said.append(f"Viewing filters on {name}: {filters}." if filters else f"No viewing filters on {name}.")
    if overlay := view.overlay:
        above = case.page_name(overlay.page_id)
        placed = placing_words(case, view.page_id, overlay)
        said.append(
            f"{_page_words(case, overlay.page_id)} is laid over it {placed}; opacity {overlay.opacity:.0%}."
        )
        if overlay.separate:
            said.append(f"{name} is orange (the lighter in grey), {above} is blue, and shared ink is black.")
        if filters := str(overlay.filters):
            said.append(f"Viewing filters on {above}: {filters}.")
    return " ".join(said)
