"""What a PDF page draws, in order and with its place in view space. Read by PDFium."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pikepdf import Matrix
from pypdfium2 import raw

from inkcase.imaging.decode.limits import Size, check_pixels
from inkcase.imaging.decode.pdf_geometry import UNIT_SQUARE, Box, Point, View, around
from inkcase.imaging.decode.pdf_store import StoredPicture

TEXT, DRAWING, BOX, WHITE_BOX, BLACK_BOX = "Text", "A drawing", "A filled box", "A white box", "A black box"
UNPAINTED_TEXT = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
NEARLY_WHITE, NEARLY_BLACK = 245, 10  # of 255; a CMYK or calibrated white is a few levels off
STRAIGHT = 0.5  # pixels by which a side may lean; PDFium draws less than this as straight
Clip = list[list[Point]]  # the outlines of one clipping path, with curves replaced by their control points


@dataclass(frozen=True)
class Mark:
    """Visible text or drawing."""

    order: int
    kind: str
    box: Box


@dataclass(frozen=True, eq=False)
class Picture:
    """A picture where it is drawn. Its handle is valid while the page is open."""

    order: int
    handle: Any
    stored: StoredPicture | None  # None if pikepdf finds no such picture on the page
    own_size: Size  # without regard to its mask
    matrix: Matrix  # from the unit square to view space
    container: Matrix  # from the space of the page or form that holds it to view space
    clips: list[Clip]
    units_per_inch: float

    @cached_property
    def box(self) -> Box:
        return UNIT_SQUARE.through(self.matrix)

    @property
    def mask(self) -> StoredPicture | None:
        return self.stored.mask if self.stored else None

    @property
    def is_stencil(self) -> bool:
        return self.stored is not None and self.stored.is_stencil

    @cached_property
    def size(self) -> Size:
        """The stored pixels: its own or its mask's, whichever are finer."""
        mask = self.mask.size if self.mask else (0, 0)
        return max(self.own_size[0], mask[0]), max(self.own_size[1], mask[1])

    @property
    def _is_turned(self) -> bool:
        return abs(self.matrix.b) > abs(self.matrix.a)

    @cached_property
    def pixels(self) -> Size:
        """The stored pixels across and down the view."""
        return (self.size[1], self.size[0]) if self._is_turned else self.size

    @cached_property
    def stored_sides(self) -> Point:
        """The lengths of its stored rows and columns."""
        return math.hypot(self.matrix.a, self.matrix.b), math.hypot(self.matrix.c, self.matrix.d)

    @cached_property
    def sides(self) -> Point:
        """The lengths of the sides that run across and down the view."""
        first, second = self.stored_sides
        return (second, first) if self._is_turned else (first, second)

    @cached_property
    def resolution(self) -> Point:
        """Dots per inch across and down the view."""
        across, down = (
            self.units_per_inch * n / side for n, side in zip(self.pixels, self.sides, strict=True)
        )
        return across, down

    @property
    def dpi(self) -> float:
        return max(self.resolution)

    @property
    def own_dpi(self) -> float:
        """The finer resolution, without regard to its mask."""
        width, height = self.own_size
        across, down = self.stored_sides
        return self.units_per_inch * max(width / across, height / down)

    @cached_property
    def is_straight(self) -> bool:
        """Whether its sides are parallel to the page's."""
        lean = max(self.box.width - self.sides[0], self.box.height - self.sides[1])
        return lean * self.dpi / self.units_per_inch < STRAIGHT

    @property
    def angle(self) -> float:
        """Degrees clockwise from the nearest quarter turn."""
        return (math.degrees(math.atan2(self.matrix.b, self.matrix.a)) + 45) % 90 - 45


def _values(function: Any, handle: Any, kind: Any, count: int) -> list[Any] | None:
    """The results of a PDFium function that gives them through pointers, or None if it fails."""
    values = [kind() for _ in range(count)]
    if not function(handle, *values):
        return None
    return [value.value for value in values]


def fill_colour(handle: Any) -> list[int]:
    """An object's red, green, blue and opacity, each to 255. A pattern counts as opaque grey."""
    return _values(raw.FPDFPageObj_GetFillColor, handle, ctypes.c_uint, 4) or [128, 128, 128, 255]


def _matrix(handle: Any) -> Matrix:
    found = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, found)
    return Matrix(found.a, found.b, found.c, found.d, found.e, found.f)


def _point(segment: Any) -> Point:
    x, y = _values(raw.FPDFPathSegment_GetPoint, segment, ctypes.c_float, 2) or (0, 0)
    return x, y


def _clips(handle: Any, container: Matrix) -> list[Clip]:
    paths = raw.FPDFPageObj_GetClipPath(handle)
    clips = []
    for path in range(raw.FPDFClipPath_CountPaths(paths)):
        outlines: Clip = []
        for index in range(raw.FPDFClipPath_CountPathSegments(paths, path)):
            segment = raw.FPDFClipPath_GetPathSegment(paths, path, index)
            if not outlines or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
                outlines.append([])
            outlines[-1].append(container.transform(_point(segment)))
        if outlines:
            clips.append(outlines)
    return clips


def _is_rectangle(path: Any) -> bool:
    count = raw.FPDFPath_CountSegments(path)
    if count not in (4, 5):
        return False
    points = [_point(raw.FPDFPath_GetPathSegment(path, index)) for index in range(count)]
    return set(points) == set(around(points).corners())


def _kind(handle: Any, object_type: int) -> str | None:
    """What a note calls this text, path or shading; None if it paints nothing."""
    if object_type == raw.FPDF_PAGEOBJ_TEXT:
        mode = raw.FPDFTextObj_GetTextRenderMode(handle)
        if mode in UNPAINTED_TEXT or (mode == raw.FPDF_TEXTRENDERMODE_FILL and not fill_colour(handle)[3]):
            return None
        return TEXT
    if object_type != raw.FPDF_PAGEOBJ_PATH:
        return DRAWING
    filled, stroked = _values(raw.FPDFPath_GetDrawMode, handle, ctypes.c_int, 2) or (0, 0)
    *colour, opacity = fill_colour(handle)
    if not (filled and opacity):
        return DRAWING if stroked else None
    if not _is_rectangle(handle):
        return DRAWING
    if min(colour) >= NEARLY_WHITE:
        return WHITE_BOX
    return BLACK_BOX if max(colour) <= NEARLY_BLACK else BOX


def _objects(
    handles: list[Any], container: Matrix, clips: list[Clip]
) -> Iterator[tuple[Any, int, Matrix, list[Clip]]]:
    """Each object in drawing order, with its type, and the matrix and clips of the forms that hold it."""
    for handle in handles:
        object_type = raw.FPDFPageObj_GetType(handle)
        if object_type == raw.FPDF_PAGEOBJ_FORM:
            inner = [
                raw.FPDFFormObj_GetObject(handle, i) for i in range(raw.FPDFFormObj_CountObjects(handle))
            ]
            yield from _objects(inner, _matrix(handle) @ container, clips + _clips(handle, container))
        else:
            yield handle, object_type, container, clips


def read_content(page: Any, view: View, stored: list[StoredPicture]) -> tuple[list[Picture], list[Mark]]:
    """The pictures on a PDFium page, and the marks that are drawn with them; no marks if there is no picture.

    `stored` is pikepdf's list of the same pictures, in the same order. One over the size limit is refused.
    """
    handles = [raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page))]
    objects = list(_objects(handles, view.matrix, []))
    if all(object_type != raw.FPDF_PAGEOBJ_IMAGE for _, object_type, _, _ in objects):
        return [], []
    pictures, marks, unmatched = [], [], list(stored)
    for order, (handle, object_type, container, clips) in enumerate(objects):
        if object_type == raw.FPDF_PAGEOBJ_IMAGE:
            width, height = _values(raw.FPDFImageObj_GetImagePixelSize, handle, ctypes.c_uint, 2) or (0, 0)
            found = next((index for index, one in enumerate(unmatched) if one.size == (width, height)), None)
            match = None if found is None else unmatched.pop(found)
            matrix, clips = _matrix(handle) @ container, clips + _clips(handle, container)
            picture = Picture(
                order, handle, match, (width, height), matrix, container, clips, view.units_per_inch
            )
            check_pixels(*picture.size)  # it is decoded in full, however small it is drawn
            if width and height and min(picture.sides) > 0 and not (match and match.switched_off):
                pictures.append(picture)
        elif kind := _kind(handle, object_type):
            bounds = _values(raw.FPDFPageObj_GetBounds, handle, ctypes.c_float, 4) or (0, 0, 0, 0)
            box = Box(*bounds).through(container).within(view.box)
            if box.area:
                marks.append(Mark(order, kind, box))
    return pictures, marks
