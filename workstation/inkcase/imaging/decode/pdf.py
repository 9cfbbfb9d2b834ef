"""Pages from PDF files: scans with their own pixels, anything else at 300 dpi.

PDFium draws the pages, and pikepdf reads what PDFium does not tell. Both work in memory only.
"""

import atexit
import io
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any
from weakref import WeakSet

import numpy as np
import pikepdf
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from inkcase.imaging.decode import damage, pdf_annotations, pdf_covers, pdf_drawing, pdf_scan, pdf_store
from inkcase.imaging.decode.limits import NeedsPassword, Size, Undecodable, check_pixels, resized_note
from inkcase.imaging.decode.pdf_content import DRAWING, TEXT, read_content
from inkcase.imaging.decode.pdf_geometry import Box, View, view_of
from inkcase.sdk import Page

JBIG2_NOTE = "Stored with JBIG2 compression, which in its lossy form can swap look-alike symbols."
INCOMPLETE_NOTE = (
    "The page's instructions are damaged or name a missing picture, so part of it may be absent."
)
UNPREPARED_NOTE = "At this size, its form fields and some annotations may not be drawn."
BARE_NOTE = "This is the scan alone, without whatever covers or hides part of it in the PDF."
DAMAGED = "the PDF is damaged or cut short"
_LOCK = threading.RLock()  # PDFium must not be entered from two threads


def _view(drawn: Any, stored: pikepdf.Page) -> View:
    shown = Box(*drawn.get_bbox())
    try:
        sheet = Box(*(float(value) for value in pdf_store.listed(stored.mediabox)))
    except (TypeError, ValueError):
        sheet = shown
    user_unit = float(stored.obj.get("/UserUnit", 1))
    return view_of(shown, sheet, drawn.get_rotation(), user_unit if user_unit > 0 else 1)


class _OpenPage:
    """A page as both libraries see it, and what follows from that without decoding its scan."""

    def __init__(self, drawn: Any, document: pikepdf.Pdf, index: int) -> None:
        page = document.pages[index]
        self.drawn = drawn
        self.view = _view(drawn, page)
        self.stored = pdf_store.StoredPage(document, page)
        self.annotations = pdf_annotations.read_annotations(page)
        self.pictures, self.marks = read_content(drawn, self.view, self.stored.pictures)
        self.scan = pdf_scan.find_scan(self.pictures, self.marks, self.view)

    @cached_property
    def plan(self) -> pdf_scan.Plan:
        marks = [mark for mark in self.marks if mark.kind in (TEXT, DRAWING)]
        if self.scan and not (self.scan.tiles[0].is_stencil or self.scan.tiles[0].mask):
            # Some programs put the recognised text under the scan, where nobody sees it.
            box, first = self.scan.box.grown(pdf_covers.SLACK), self.scan.tiles[0].order
            marks = [mark for mark in marks if mark.order > first or not box.holds(mark.box)]
        details = [mark.box for mark in marks]
        details += [one.box.through(self.view.matrix) for one in self.annotations if one.is_pen_like]
        return pdf_scan.plan(self.scan, self.pictures, details, self.view)

    @cached_property
    def covers(self) -> list[pdf_covers.Remark]:
        if self.scan is None:
            return []
        return pdf_covers.find_covers(self.scan, self.pictures, self.marks, self.annotations, self.view)

    @cached_property
    def streams(self) -> list[pdf_store.StoredPicture]:
        """Every picture and mask that the page or its annotations draw, each once."""
        pictures = [picture for picture in self.stored.pictures if not picture.switched_off]
        for annotation in self.annotations:
            if annotation.is_drawn:
                pictures += annotation.pictures()
        return list({one.stream.objgen: one for picture in pictures for one in picture.with_mask()}.values())

    def check_sizes(self, size: Size) -> None:
        for stream in self.streams:
            check_pixels(*stream.size)
        check_pixels(*size)

    def check_pictures(self) -> list[str]:
        """Refuses a page with a damaged picture, and returns the notes on how its pictures are stored."""
        notes = [note for stream in self.streams for note in stream.check()]
        if any(pdf_store.JBIG2 in stream.filters for stream in self.streams):
            notes.append(JBIG2_NOTE)
        return notes

    def check_drawn(self, pixels: NDArray[np.uint8]) -> list[str]:
        """Refuses a page that is blank because of damage, and returns a note on one that may lack a part."""
        is_blank = pdf_drawing.is_flat(pixels)
        if is_blank and not all(pdf_drawing.is_decodable(picture) for picture in self.pictures):
            raise Undecodable(damage.DAMAGED)
        if not self.stored.is_incomplete():
            return []
        if is_blank:
            raise Undecodable("its content is damaged or missing")
        return [INCOMPLETE_NOTE]

    def place_notes(self, size: Size) -> list[str]:
        others = pdf_covers.other_remarks(self.scan, self.pictures, self.annotations, self.view)
        return pdf_covers.as_notes([*self.covers, *others], self.view, size)

    def draw(self) -> NDArray[np.uint8]:
        """The page as planned."""
        only_pictures = bool(self.pictures) and not self.marks and not raw.FPDFPage_GetAnnotCount(self.drawn)
        grey = only_pictures and all(one.stored and one.stored.is_plain_grey for one in self.pictures)
        pdf_drawing.align(self.pictures, self.plan, self.view)
        return pdf_drawing.draw(self.drawn, self.plan.size, smooth=self.plan.enlargement == 1, grey=grey)


def _open_drawn(data: bytes, password: str | None) -> Any:
    try:
        return pdfium.PdfDocument(data, password)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise NeedsPassword("the password is wrong" if password else "it needs a password") from None
        raise Undecodable(DAMAGED) from None


class PdfFile:
    """A PDF file. Its pages are counted from 0, and `locked` says whether it needed its password."""

    def __init__(self, data: bytes, password: str | None) -> None:
        self._data = data
        self._document: Any = None
        self._prepared: Any = None  # a copy in which PDFium draws every annotation
        with _LOCK:
            _OPEN.add(self)
            try:
                self._document, self._password, self.locked = _open_drawn(data, None), "", False
            except NeedsPassword:
                self._document, self._password, self.locked = (
                    _open_drawn(data, password),
                    password or "",
                    True,
                )
            if b"%%EOF" not in data.rstrip(b"\0")[-4096:]:
                raise Undecodable("the PDF is cut short")  # PDFium would draw what is missing as blank paper
            self.count = len(self._document)

    def __del__(self) -> None:
        if self._document is None:  # it is closed, and Python may be shutting down
            return
        with _LOCK:
            for document in (self._document, self._prepared):
                if document is not None:
                    document.close()
            self._document = self._prepared = None

    def _open_stored(self) -> pikepdf.Pdf:
        # PDFium also tries a password in Latin-1, which encryption before AES-256 uses.
        for password in (self._password.encode(), self._password.encode("latin-1", "replace")):
            try:
                stored = pikepdf.open(io.BytesIO(self._data), password=password)
            except (pikepdf.PdfError, pikepdf.PasswordError):
                continue
            if len(stored.pages) != self.count:
                raise Undecodable("the PDF's list of pages is damaged")
            return stored
        raise Undecodable(DAMAGED)

    @cached_property
    def _stored(self) -> pikepdf.Pdf:
        return self._open_stored()

    @cached_property
    def _file_notes(self) -> list[str]:
        return pdf_store.file_notes(self._stored)

    def _document_for(self, index: int) -> Any:
        """The PDFium document that draws all of this page."""
        if not any(
            one.needs_preparing for one in pdf_annotations.read_annotations(self._stored.pages[index])
        ):
            return self._document
        if self._prepared is None:
            with self._open_stored() as copy:
                pdf_annotations.prepare(copy)
                self._prepared = _open_drawn(pdf_store.as_bytes(copy), None)
        return self._prepared

    @contextmanager
    def _opened(self, index: int, document: Any) -> Iterator[_OpenPage]:
        with _LOCK, closing(document[index]) as drawn:
            yield _OpenPage(drawn, self._stored, index)

    def check_size(self, index: int) -> None:
        """Refuses a page that is over the limit, without decoding it."""
        with self._opened(index, self._document) as page:
            page.check_sizes(page.plan.size)

    def page(self, index: int, size: Size | None = None) -> Page:
        """The page as a viewer shows it, or plainly drawn at `size` if that is not its natural one."""
        with _LOCK, self._opened(index, self._document_for(index)) as page:
            plan = page.plan
            is_new, size = size is None, size or plan.size
            page.check_sizes(size)
            notes = [*self._file_notes, *page.place_notes(size)]
            if is_new:
                notes += page.check_pictures()
            if size == plan.size:
                pixels, dpi = page.draw(), plan.dpi
                notes += plan.notes
            else:
                pixels = self._drawn_plainly(index, size)
                dpi = pdf_scan.scale_at(size, page.pictures, page.view) if plan.dpi else None
                notes.append(resized_note(plan.size))
                if any(annotation.needs_preparing for annotation in page.annotations):
                    notes.append(UNPREPARED_NOTE)
            if is_new:
                notes += page.check_drawn(pixels)
            return Page(pixels, dpi, tuple(dict.fromkeys(notes)))

    def _drawn_plainly(self, index: int, size: Size) -> NDArray[np.uint8]:
        """The page as Inkcase 0.2.0 drew it: nothing aligned or prepared, and PDFium's form filler on."""
        with closing(_open_drawn(self._data, self._password or None)) as document:
            document.init_forms()
            with closing(document[index]) as page:
                return pdf_drawing.draw(page, size)

    def bare_scan(self, index: int) -> Page | None:
        """The page's whole scan by itself, or None unless something covers or hides part of it."""
        with self._opened(index, self._document) as page:
            if page.scan is None or not page.covers:
                return None
            alone = PdfFile(pdf_drawing.scan_alone(page.scan, page.view), None).page(0)
            kept = [note for note in alone.notes if note in (JBIG2_NOTE, damage.DOUBTFUL)]
            return Page(alone.pixels, pdf_scan.own_scale(page.scan, page.view), (BARE_NOTE, *kept))

    def picture(self, index: int, width: int) -> NDArray[np.uint8]:
        """A page at this width, for reading on the screen."""
        with _LOCK, closing(self._document_for(index)[index]) as page:
            across, down = page.get_size()
            return pdf_drawing.draw(page, (width, round(width * down / across)))


_OPEN: WeakSet[PdfFile] = WeakSet()


@atexit.register
def _close_all() -> None:
    """Before pypdfium2 does, since it complains of each."""
    for file in list(_OPEN):
        file.__del__()
