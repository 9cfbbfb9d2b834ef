"""What lies over a scan or hides part of it, and the notes that tell an examiner what and where."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pikepdf import Matrix
from PIL import Image, ImageDraw

from inkcase.imaging.decode.limits import Size
from inkcase.imaging.decode.pdf_annotations import Annotation
from inkcase.imaging.decode.pdf_content import Clip, Mark, Picture
from inkcase.imaging.decode.pdf_geometry import UNIT_SQUARE, Box, View, around, inverse, union
from inkcase.imaging.decode.pdf_scan import BACKDROP_DPI, MAIN_SHARE, Scan

SLACK = 1  # point; page sizes are rounded to whole points, so a scan may overhang by less
GRID = 1000  # cells along the scan's longer side, for measuring what is hidden
NEIGHBOURS = 12  # points; things of one kind that are closer than a line of text are named as one
MOST_PLACES = 6  # named for one kind of thing
MOST_NOTES = 30  # a page may have thousands of pictures, each of its own size
WHOLE_PAGE = 0.9  # a share of the page
PLACES = (
    ("top left", "top", "top right"),
    ("left", "centre", "right"),
    ("bottom left", "bottom", "bottom right"),
)


@dataclass(frozen=True)
class Remark:
    """The start of a note, and the place on the page that it concerns, if any."""

    words: str
    box: Box | None = None


def masked_part(picture: Picture) -> Box | None:
    """Where a picture's mask hides a lesser part of it; None if it hides nothing, or shapes the ink."""
    if picture.mask is None or picture.size != picture.own_size:
        return None
    hidden = picture.mask.transparent_parts()
    if hidden is None or not 0 < hidden.mean() < MAIN_SHARE:
        return None
    height, width = hidden.shape
    return _extent(hidden).through(Matrix(1 / width, 0, 0, -1 / height, 0, 1) @ picture.matrix)


def _extent(cells: NDArray[np.bool_]) -> Box:
    columns, rows = np.flatnonzero(cells.any(axis=0)), np.flatnonzero(cells.any(axis=1))
    return Box(float(columns[0]), float(rows[0]), float(columns[-1] + 1), float(rows[-1] + 1))


def _inside(outlines: Clip, to_grid: Matrix) -> NDArray[np.bool_]:
    """The cells of the grid that are inside an odd number of the outlines."""
    cells = np.zeros((GRID, GRID), bool)
    for outline in outlines:
        if len(outline) > 2:
            image = Image.new("1", (GRID, GRID))
            ImageDraw.Draw(image).polygon([to_grid.transform(point) for point in outline], fill=1)
            cells ^= np.asarray(image)
    return cells


def _outline(picture: Picture) -> Clip:
    """The picture's outline, less the slack."""
    across, down = (min(SLACK / side, 0.5) for side in picture.stored_sides)
    return [
        [picture.matrix.transform(corner) for corner in Box(across, down, 1 - across, 1 - down).corners()]
    ]


def _leaves_whole(clip: Clip, box: Box) -> bool:
    """Whether a clipping path is one rectangle that holds the box."""
    bounds = around(clip[0])
    return len(clip) == 1 and set(clip[0]) == set(bounds.corners()) and bounds.grown(SLACK).holds(box)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "less than 1%"


def _edges(box: Box, shown: Box) -> str:
    """The edges of what is shown that a box reaches beyond."""
    beyond = {
        "top": shown.top - box.top,
        "bottom": box.bottom - shown.bottom,
        "left": shown.left - box.left,
        "right": box.right - shown.right,
    }
    names = [name for name, length in beyond.items() if length > SLACK]
    if len(names) > 1:
        return f"{', '.join(names[:-1])} and {names[-1]} edges"
    return f"{names[0]} edge"


def _hidden_parts(scan: Scan, view: View) -> Iterator[Remark]:
    box = scan.box
    on_sheet = box.within(view.sheet)
    if not view.box.grown(SLACK).holds(on_sheet):
        share = (on_sheet.area - box.within(view.box).area) / box.area
        yield Remark(
            f"The crop box hides {_percent(share)} of the scan, beyond the {_edges(on_sheet, view.box)}"
        )
    if not view.sheet.grown(SLACK).holds(box):
        yield Remark(
            f"Part of the scan lies off the page and is hidden, beyond the {_edges(box, view.sheet)}"
        )
    cells_per_unit = GRID / max(box.width, box.height)
    to_grid = Matrix(1, 0, 0, 1, -box.left, -box.top) @ Matrix(cells_per_unit, 0, 0, cells_per_unit, 0, 0)
    for tile in scan.tiles:
        if masked := masked_part(tile):
            yield Remark("A transparency mask hides part of the scan", masked)
        if tile.stored and tile.stored.may_be_hidden:
            yield Remark("A transparency mask may hide part of the scan", tile.box)
        shown = tile.box.within(view.box)
        for clip in tile.clips:
            if _leaves_whole(clip, shown):
                continue
            hidden = _inside(_outline(tile), to_grid) & _inside([shown.grown(-SLACK).corners()], to_grid)
            hidden &= ~_inside(clip, to_grid)
            if hidden.any():
                yield Remark(
                    "A clipping path hides part of the scan", _extent(hidden).through(inverse(to_grid))
                )


def _is_over(box: Box, scan_box: Box, view: View) -> bool:
    return box.within(view.box).within(scan_box.grown(-SLACK / 2)).area > 0


def find_covers(
    scan: Scan, pictures: list[Picture], marks: list[Mark], annotations: list[Annotation], view: View
) -> list[Remark]:
    """Everything that is drawn over the scan, and everything that keeps part of it from being drawn."""
    box, own, first = scan.box, set(scan.pictures), scan.pictures[0].order
    covers = list(_hidden_parts(scan, view))
    for picture in pictures:
        if picture not in own and picture.order > first and _is_over(picture.box, box, view):
            words = "A second picture ({} × {} pixels) lies over the scan".format(*picture.size)
            covers.append(Remark(words, picture.box))
    for mark in marks:
        if mark.order > first and _is_over(mark.box, box, view):
            covers.append(Remark(f"{mark.kind} in the PDF lies over the scan", mark.box))
    for annotation in annotations:
        place = annotation.box.through(view.matrix)
        if annotation.is_drawn and _is_over(place, box, view):
            covers.append(Remark(f"{annotation.name} covers part of the scan", place))
    return covers


def other_remarks(
    scan: Scan | None, pictures: list[Picture], annotations: list[Annotation], view: View
) -> Iterator[Remark]:
    """Remarks on what does not cover a scan: its layers, pictures under it, and the other annotations."""
    if scan and scan.layers:
        yield Remark(
            f"The scan is stored as {len(scan.pictures)} pictures in layers, as scanners do to save space. "
            "The edges and colours of its ink are not as scanned, and a part added in the same form would "
            "look like one of the layers"
        )
    if scan and len(scan.tiles) > 1:
        yield Remark(f"The scan is stored as {len(scan.tiles)} pictures side by side")
    if scan and scan.is_the_page:
        box, first = scan.box, scan.pictures[0].order
        for picture in pictures:
            if picture.order < first and picture.dpi >= BACKDROP_DPI and _is_over(picture.box, box, view):
                yield Remark("Another picture lies under the scan", picture.box)
    for annotation in annotations:
        place = annotation.box.through(view.matrix)
        if annotation.is_hidden:
            yield Remark(f"{annotation.name} is marked as hidden, and is not drawn", place)
        elif not annotation.is_drawn:
            yield Remark(f"{annotation.name} has no stored appearance, and is not drawn", place)
        elif annotation.is_improvised:
            yield Remark(
                f"{annotation.name} has no stored appearance, so a viewer may draw it differently", place
            )
        elif not (scan and _is_over(place, scan.box, view)):
            yield Remark(f"{annotation.name} is drawn on the page", place)


def _merged(boxes: list[Box]) -> list[Box]:
    """The boxes from the top down, with neighbours joined."""
    merged: list[Box] = []
    for box in sorted(boxes, key=lambda box: (box.top, box.left)):
        for other in merged[-MOST_PLACES:]:
            if other.grown(NEIGHBOURS).within(box).area:
                merged.remove(other)
                box = union([box, other])
        merged.append(box)
    return merged


def _place(box: Box, view: View, size: Size) -> str:
    shares = box.through(Matrix(1 / view.box.width, 0, 0, 1 / view.box.height, 0, 0)).within(UNIT_SQUARE)
    if not shares.area:
        return "outside the page"
    if shares.area >= WHOLE_PAGE:
        return "across the whole page"
    column, row = int(3 * (shares.left + shares.right) / 2), int(3 * (shares.top + shares.bottom) / 2)
    left, top, right, bottom = shares.through(Matrix(size[0], 0, 0, size[1], 0, 0))
    return f"at the {PLACES[row][column]} (pixels x {left:.0f}–{right:.0f}, y {top:.0f}–{bottom:.0f})"


def as_notes(remarks: list[Remark], view: View, size: Size) -> list[str]:
    """One sentence for each kind of remark, with its places on a page of `size` pixels."""
    grouped: dict[str, list[Box]] = {}
    for remark in remarks:
        boxes = grouped.setdefault(remark.words, [])
        if remark.box is not None:
            boxes.append(remark.box)
    notes = []
    for words, boxes in grouped.items():
        merged = _merged(boxes)
        places = [_place(box, view, size) for box in merged[:MOST_PLACES]]
        if rest := merged[MOST_PLACES:]:
            places.append(f"and {len(rest)} more {_place(union(rest), view, size)}")
        notes.append(f"{words}, {'; '.join(places)}." if places else f"{words}.")
    if len(notes) > MOST_NOTES:
        return [*notes[:MOST_NOTES], f"{len(notes) - MOST_NOTES} more things on this page are not listed."]
    return notes
