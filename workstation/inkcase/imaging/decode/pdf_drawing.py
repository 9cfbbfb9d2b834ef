"""Drawing with PDFium: a page with its scan on the pixel grid, and a scan by itself."""

from typing import Any

import numpy as np
import pikepdf
from numpy.typing import NDArray
from pikepdf import Matrix
from pypdfium2 import raw

from inkcase.imaging.decode.limits import Size, Undecodable
from inkcase.imaging.decode.pdf_content import Picture, fill_colour
from inkcase.imaging.decode.pdf_covers import masked_part
from inkcase.imaging.decode.pdf_geometry import POINTS_PER_INCH, UNIT_SQUARE, View, inverse, union
from inkcase.imaging.decode.pdf_scan import Plan, Scan
from inkcase.imaging.decode.pdf_store import as_bytes

# PDFium stretches a picture over every pixel that it touches, so a rounding error adds a row and blurs all.
INSET = 0.05  # pixels; far more than the error of 32-bit floats, and less than would change the count
MOST_STRETCH = 0.002  # of a side, besides one pixel: what rounding the page's size to points accounts for
SAMPLE_STEP = 16  # pixels between those that are looked at first, to settle most pages quickly


def _span(start: float, length: float, pixels: int, origin: float, step: int) -> tuple[float, float]:
    """A picture's start and length along one axis, on whole pixels if it has the page's resolution."""
    whole = pixels * max(round(length / pixels), 1)
    if abs(whole - length) > step + length * MOST_STRETCH:
        return start, length
    return round(origin) + round(start - origin) + INSET, whole - 2 * INSET


def align(pictures: list[Picture], plan: Plan, view: View) -> None:
    """Moves an open page's pictures by a fraction of a pixel, so that they are copied, not resampled."""
    if plan.anchor is None:
        return
    to_pixels = Matrix(plan.size[0] / view.box.width, 0, 0, plan.size[1] / view.box.height, 0, 0)
    origin = plan.anchor.box.through(to_pixels)
    for picture in pictures:
        if not picture.is_straight:
            continue
        box = picture.box.through(to_pixels)
        left, width = _span(box.left, box.width, picture.pixels[0], origin.left, plan.enlargement)
        top, height = _span(box.top, box.height, picture.pixels[1], origin.top, plan.enlargement)
        moved = Matrix(1, 0, 0, 1, -box.left, -box.top) @ Matrix(
            width / box.width, 0, 0, height / box.height, left, top
        )
        matrix = picture.matrix @ to_pixels @ moved @ inverse(picture.container @ to_pixels)
        raw.FPDFPageObj_SetMatrix(picture.handle, raw.FS_MATRIX(*matrix.shorthand))


def _is_grey(pixels: NDArray[np.uint8]) -> bool:
    return all(np.array_equal(pixels[..., 0], pixels[..., channel]) for channel in (1, 2))


def is_flat(pixels: NDArray[np.uint8]) -> bool:
    """Whether a page is all of one colour."""
    return all((part == pixels[0, 0]).all() for part in (pixels[::SAMPLE_STEP, ::SAMPLE_STEP], pixels))


def draw(page: Any, size: Size, *, smooth: bool = True, grey: bool = False) -> NDArray[np.uint8]:
    """A PDFium page at `size`, in grey if it has no colour. `grey` says so beforehand, which is quicker."""
    width, height = size
    layout = raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGR
    pixels = np.full((height, width) if grey else (height, width, 3), 255, np.uint8)
    bitmap = raw.FPDFBitmap_CreateEx(width, height, layout, pixels.ctypes.data, pixels.strides[0])
    if not bitmap:
        raise MemoryError
    flags = raw.FPDF_ANNOT
    if not grey:
        flags |= raw.FPDF_REVERSE_BYTE_ORDER
    if not smooth:
        flags |= raw.FPDF_RENDER_NO_SMOOTHIMAGE
    where = (bitmap, page, 0, 0, width, height, 0, flags)
    raw.FPDF_RenderPageBitmap(*where)
    if page.pdf.formenv:
        raw.FPDF_FFLDraw(page.pdf.formenv, *where)
    raw.FPDFBitmap_Destroy(bitmap)
    if not grey and _is_grey(pixels[::SAMPLE_STEP, ::SAMPLE_STEP]) and _is_grey(pixels):
        return np.ascontiguousarray(pixels[..., 0])
    return pixels


def is_decodable(picture: Picture) -> bool:
    """Whether PDFium can decode the picture. One that it cannot is left out of the page without a word."""
    bitmap = raw.FPDFImageObj_GetBitmap(picture.handle)
    if not bitmap:
        return False
    raw.FPDFBitmap_Destroy(bitmap)
    return True


def scan_alone(scan: Scan, view: View) -> bytes:
    """A PDF in memory whose one page is the whole scan, straight and upright, and nothing else."""
    points = POINTS_PER_INCH / view.units_per_inch
    straighten = Matrix().rotated(-scan.tiles[0].angle) @ Matrix(points, 0, 0, -points, 0, 0)
    box = union(UNIT_SQUARE.through(picture.matrix @ straighten) for picture in scan.pictures)
    with pikepdf.new() as document:
        streams, instructions = pikepdf.Dictionary(), []
        for picture in scan.pictures:
            if picture.stored is None:
                raise Undecodable("its scan cannot be taken out of the page")
            name = f"/P{picture.order}"
            streams[name] = document.copy_foreign(picture.stored.stream)
            if picture in scan.tiles and masked_part(picture):
                for key in {"/SMask", "/Mask"} & set(streams[name].keys()):
                    del streams[name][key]
            colour = " ".join(f"{value / 255:f}" for value in fill_colour(picture.handle)[:3])
            matrix = " ".join(f"{value:f}" for value in (picture.matrix @ straighten).shorthand)
            instructions.append(f"q {colour} rg {matrix} cm {name} Do Q")
        page = document.add_blank_page().obj
        page.MediaBox = list(box)
        page.Resources = pikepdf.Dictionary(XObject=streams)
        page.Contents = document.make_stream(" ".join(instructions).encode())
        return as_bytes(document)
