"""Pages from PDF files: scans at their own resolution, anything else at 300 dpi."""

import atexit
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from weakref import WeakSet

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from inkcase.imaging.decode.limits import NeedsPassword, Undecodable, check_pixels
from inkcase.imaging.scale import believed
from inkcase.sdk import Page

DRAWN_DPI = 300
JBIG2_NOTE = "Stored with JBIG2 compression, which in its lossy form can swap look-alike symbols."
_LOCK = threading.RLock()  # PDFium must not be entered from two threads


def _placement(image: Any) -> tuple[float, float]:
    """An image's area on the page in square points, and its finer resolution."""
    matrix, container = image.get_matrix(), image.container
    while container is not None:
        matrix, container = matrix.multiply(container.get_matrix()), container.container
    across, down = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
    width, height = image.get_px_size()
    return across * down, 72 * max(width / across, height / down) if across * down else 0


def _resolution(page: Any, images: list[Any]) -> float:
    width, height = page.get_size()
    placed = [(area / (width * height), dpi) for area, dpi in map(_placement, images)]
    finest = max((dpi for share, dpi in placed if share > 0.02), default=0)
    # A scan fills its page. A picture under visible text or drawing must not make those coarse.
    drawn = any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_PATH])) or any(
        raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    )
    is_scan = finest and (not drawn or (sum(share for share, _ in placed) > 0.8 and believed(finest)))
    return finest if is_scan else max(DRAWN_DPI, min(finest, 600))


def _measured(page: Any) -> tuple[int, int, float, tuple[str, ...]]:
    """The width, height and resolution to draw a page at, and its notes."""
    images = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    for image in images:  # one is decoded in full, however small it is drawn
        check_pixels(*image.get_px_size())
    dpi = _resolution(page, images)
    width, height = (max(round(side * dpi / 72), 1) for side in page.get_size())
    check_pixels(width, height)
    return width, height, dpi, (JBIG2_NOTE,) * any("JBIG2Decode" in image.get_filters() for image in images)


class PdfFile:
    def __init__(self, data: bytes, password: str | None) -> None:
        with _LOCK:
            try:
                self._document = pdfium.PdfDocument(data, password)
            except pdfium.PdfiumError as error:
                if error.err_code == raw.FPDF_ERR_PASSWORD:
                    raise NeedsPassword(
                        "the password is wrong" if password else "it needs a password"
                    ) from None
                raise Undecodable("the PDF is damaged or cut short") from None
            if b"%%EOF" not in data.rstrip(b"\0")[-4096:]:
                raise Undecodable("the PDF is cut short")  # PDFium would draw what is missing as blank paper
            self._document.init_forms()
            self.count = len(self._document)
            _OPEN.add(self)

    def __del__(self) -> None:
        with _LOCK:
            if hasattr(self, "_document"):
                self._document.close()

    @contextmanager
    def _opened(self, index: int) -> Iterator[Any]:
        with _LOCK, closing(self._document[index]) as page:
            yield page

    def check_size(self, index: int) -> None:
        with self._opened(index) as page:
            _measured(page)

    def page(self, index: int) -> Page:
        with self._opened(index) as page:
            width, height, dpi, notes = _measured(page)
            return Page(self._pixels(page, width, height), believed(dpi), notes)

    def picture(self, index: int, width: int) -> NDArray[np.uint8]:
        """A page at this width, for reading on the screen."""
        with self._opened(index) as page:
            across, down = page.get_size()
            return self._pixels(page, width, round(width * down / across))

    def _pixels(self, page: Any, width: int, height: int) -> NDArray[np.uint8]:
        bitmap = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, rev_byteorder=True)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        where = (bitmap, page, 0, 0, width, height, 0, raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER)
        raw.FPDF_RenderPageBitmap(*where)
        if self._document.formenv:
            raw.FPDF_FFLDraw(self._document.formenv, *where)
        pixels = bitmap.to_numpy()
        gray = all(np.array_equal(pixels[..., 0], pixels[..., channel]) for channel in (1, 2))
        pixels = np.array(pixels[..., 0] if gray else pixels, order="C")
        bitmap.close()
        return pixels


_OPEN: WeakSet[PdfFile] = WeakSet()


@atexit.register
def _close_all() -> None:
    """Before pypdfium2 does, since it complains of each."""
    for file in list(_OPEN):
        file.__del__()
