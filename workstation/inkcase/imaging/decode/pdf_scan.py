"""Which of a page's pictures are its scan, the resolution to draw it at, and whether that is its scale."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from pikepdf import Matrix

from inkcase.imaging import scale
from inkcase.imaging.decode.limits import Size
from inkcase.imaging.decode.pdf_content import DRAWING, TEXT, Mark, Picture
from inkcase.imaging.decode.pdf_geometry import POINTS_PER_INCH, UNIT_SQUARE, Box, Point, View, union

DRAWN_DPI = 300  # for text and drawing, as for an ordinary scan
FINEST_DRAWN_DPI = 600  # a picture among text raises the resolution no further
# Shares of the page. These are judgements, not measurements.
MAIN_SHARE = 0.5  # a scan that is the page; between a word processor's margins it takes about 0.6
SCAN_SHARE = 0.1  # a scan among text, such as a cheque with a caption
TRIFLING_SHARE = 0.02  # a logo or a bar code
BACKDROP_DPI = 30  # anything coarser is a wash of colour
COARSE_DPI = 199  # below a 200 dpi scan, a fine pen line is less than a pixel wide
COARSE_PIXELS = 2500  # the longer side of a coarse page; Legal at 150 dpi has 2,100
SAME = 0.02  # resolutions that differ by less than this share are the same
SAME_ANGLE = 0.1  # degrees
SEAM = 1.5  # points by which tiles may overlap or stand apart
MOST_OVERLAP = 0.1  # of the smaller tile; some drivers repeat a row or two at each seam
MOST_COMPARED = 200  # groups of tiles that a picture is compared with, since a page may have thousands
# Scanners' ink patches are many or large. A pasted signature or two is neither.
LEAST_PATCHES, LEAST_PATCH_SHARE = 5, 0.15
PAPER_SIDES = (595.3, 612, 841.9, 792)  # of A4 and Letter in points: what apps fit a photo to
PAPER_TOLERANCE = 1  # point

CAMERA_NOTE = "The scale is unknown: its picture comes from a camera."
FITTED_NOTE = (
    "The scale is unknown: its picture seems to have been fitted to the page, "
    "since {dpi:.0f} dpi is not a scanner's setting."
)
SCREEN_NOTE = "The scale is unknown: its picture has a screen's resolution, {dpi:.0f} dpi."
PAGE_SCALE_NOTE = "The scale is that of the PDF's page. What its pictures show may have had another size."


@dataclass(frozen=True)
class Scan:
    """One picture or several side by side, and any layers of ink that a scanner has stored over them."""

    tiles: list[Picture]
    layers: list[Picture]
    is_the_page: bool  # rather than an illustration among text

    @cached_property
    def pictures(self) -> list[Picture]:
        return sorted(self.tiles + self.layers, key=lambda picture: picture.order)

    @cached_property
    def box(self) -> Box:
        return union(picture.box for picture in self.pictures)

    @cached_property
    def finest(self) -> list[Picture]:
        """The pictures that have the scan's finest resolution."""
        dpi = max((layer.dpi for layer in self.layers), default=0)
        if dpi <= self.tiles[0].dpi:
            return self.tiles
        return [layer for layer in self.layers if _same(layer.dpi, dpi)]


@dataclass(frozen=True)
class Plan:
    """How to draw a page."""

    size: Size
    dpi: float | None  # None if the scale is unknown
    anchor: Picture | None = None  # the picture whose pixels are the page's
    enlargement: int = 1  # page pixels to the side of one of the anchor's
    notes: list[str] = field(default_factory=list)


def _same(first: float, second: float) -> bool:
    return abs(first / second - 1) <= SAME


def _share(pictures: list[Picture], of: Box) -> float:
    return sum(picture.box.within(of).area for picture in pictures) / of.area


def _overlap(first: Box, second: Box) -> bool:
    """Whether two boxes overlap by more than tiles do at a seam."""
    common = first.within(second)
    return (
        min(common.width, common.height) > SEAM or common.area > min(first.area, second.area) * MOST_OVERLAP
    )


class _Tiling:
    """Pictures of one resolution that touch and do not overlap."""

    def __init__(self, first: Picture) -> None:
        self.tiles = [first]
        self._straighten = Matrix().rotated(-first.angle)
        self._bounds = UNIT_SQUARE.through(first.matrix @ self._straighten)
        self._boxes = [self._bounds]

    def takes(self, picture: Picture) -> bool:
        """Adds the picture if it continues the tiles, and says whether it did."""
        if not any(map(_same, picture.resolution, self.tiles[0].resolution)):
            return False
        box = UNIT_SQUARE.through(picture.matrix @ self._straighten)
        if not box.grown(SEAM).within(self._bounds).area:
            return False
        if _overlap(box, self._bounds) and any(_overlap(box, other) for other in self._boxes):
            return False
        self.tiles.append(picture)
        self._boxes.append(box)
        self._bounds = union([self._bounds, box])
        return True


def _tilings(pictures: list[Picture]) -> list[list[Picture]]:
    """The pictures grouped into those that adjoin, in drawing order."""
    tilings: list[_Tiling] = []
    for picture in pictures:
        for tiling in tilings[:MOST_COMPARED]:
            if tiling.takes(picture):
                break
        else:
            tilings.append(_Tiling(picture))
    return [tiling.tiles for tiling in tilings]


def _could_be_ink(picture: Picture, paper: Picture, box: Box) -> bool:
    """Whether a picture over the paper is stored as scanners store ink in mixed raster content (MRC).

    That is a stencil, or colours behind a mask that is two-toned or finer than they are. A picture pasted
    with transparency has a mask of many tones and of its own size.
    """
    is_two_toned = picture.is_stencil or (picture.mask is not None and picture.mask.bits == 1)
    if not is_two_toned and picture.size == picture.own_size:
        return False
    ratio = picture.dpi / paper.dpi
    if ratio < 1 - SAME or abs(picture.angle - paper.angle) > SAME_ANGLE:
        return False
    if _share([picture], box) >= MAIN_SHARE:
        return True
    # A patch is cut from the same scan as the paper, so its resolution is a simple multiple of the paper's.
    return box.grown(SEAM * 2).holds(picture.box) and _same(2 * ratio, round(2 * ratio))


def _ink_layers(tiles: list[Picture], pictures: list[Picture]) -> list[Picture]:
    box, paper = union(tile.box for tile in tiles), tiles[0]
    later = [picture for picture in pictures if picture.order > paper.order and picture not in tiles]
    found = [picture for picture in later if _could_be_ink(picture, paper, box)]
    if not found:
        return []
    largest = max(found, key=lambda picture: picture.box.area)
    found = [one for one in found if _same(one.dpi, largest.dpi) or _share([one], box) >= MAIN_SHARE]
    least_share = MAIN_SHARE if _same(largest.dpi, paper.dpi) else LEAST_PATCH_SHARE
    if len(found) >= LEAST_PATCHES or _share(found, box) >= least_share:
        return found
    return []


def find_scan(pictures: list[Picture], marks: list[Mark], view: View) -> Scan | None:
    """The lowest group of pictures that takes most of the page, or the largest; None if all are small."""
    groups = _tilings(pictures)
    if len(groups) > 1 or marks:
        groups = [group for group in groups if group[0].dpi >= BACKDROP_DPI]
    if not groups:
        return None
    main = [group for group in groups if _share(group, view.box) >= MAIN_SHARE]
    tiles = main[0] if main else max(groups, key=lambda group: _share(group, view.box))
    box, share = union(tile.box for tile in tiles), _share(tiles, view.box)
    alone = all(box.grown(SEAM).holds(mark.box) for mark in marks if mark.kind in (TEXT, DRAWING))
    alike = [picture for picture in pictures if _same(picture.dpi, tiles[0].dpi)]
    is_the_page = bool(main) or (alone and _share(alike, view.box) > TRIFLING_SHARE)
    if not is_the_page and share < SCAN_SHARE:
        return None
    if not main and len(alike) >= LEAST_PATCHES and all(picture.is_stencil for picture in alike):
        tiles = alike  # a scanner has dropped the white paper, and kept only patches of ink
    return Scan(tiles, _ink_layers(tiles, pictures), is_the_page)


def _size(view: View, resolution: Point) -> Size:
    width = round(view.box.width * resolution[0] / view.units_per_inch)
    height = round(view.box.height * resolution[1] / view.units_per_inch)
    return max(width, 1), max(height, 1)


def _resolution(pictures: list[Picture]) -> Point:
    """The resolution across and down of pictures that share one, with their rounding averaged out."""
    across, down = (
        sum(one.resolution[axis] * one.sides[axis] for one in pictures)
        / sum(one.sides[axis] for one in pictures)
        for axis in (0, 1)
    )
    return across, down


def _from_camera(pictures: list[Picture]) -> bool:
    return any(picture.stored and picture.stored.is_from_camera() for picture in pictures)


def _was_fitted(pictures: list[Picture], view: View) -> bool:
    """Whether the pictures were sized to suit the page, rather than the page to suit their resolution."""
    if any(scale.is_scanner_setting(dpi) for dpi in _resolution(pictures)):
        return False
    box = union(picture.box for picture in pictures)
    fills = box.grown(SEAM).holds(view.sheet) and view.sheet.grown(SEAM).holds(box)
    points = [side * POINTS_PER_INCH / view.units_per_inch for side in (view.sheet.width, view.sheet.height)]
    is_paper = any(abs(side - usual) <= PAPER_TOLERANCE for side in points for usual in PAPER_SIDES)
    return is_paper or not fills


def _doubt(pictures: list[Picture], view: View) -> str | None:
    """The note on why the pictures' resolution is not the paper's scale, if it is not."""
    dpi = max(_resolution(pictures))
    if _from_camera(pictures):
        return CAMERA_NOTE
    if scale.is_screen(dpi):
        return SCREEN_NOTE.format(dpi=dpi)
    if scale.believed(dpi) and _was_fitted(pictures, view):
        return FITTED_NOTE.format(dpi=dpi)
    return None


def own_scale(scan: Scan, view: View) -> float | None:
    """The scan's resolution, if it is believed."""
    return None if _doubt(scan.finest, view) else scale.believed(max(_resolution(scan.finest)))


def _drawn_plan(pictures: list[Picture], view: View) -> Plan:
    """For a page of text and drawing, with or without illustrations."""
    sizeable = [picture for picture in pictures if _share([picture], view.box) > TRIFLING_SHARE]
    finest = max((picture.dpi for picture in sizeable), default=0)
    dpi = max(DRAWN_DPI, min(finest, FINEST_DRAWN_DPI))
    size = _size(view, (dpi, dpi))
    large = [picture for picture in sizeable if _share([picture], view.box) >= SCAN_SHARE]
    if _from_camera(large):
        return Plan(size, None, notes=[CAMERA_NOTE])
    return Plan(size, scale.tidied(dpi), notes=[PAGE_SCALE_NOTE] if large else [])


def plan(scan: Scan | None, pictures: list[Picture], details: list[Box], view: View) -> Plan:
    """How to draw the page. `details` are the places of visible text, drawing and pen-like annotations."""
    if scan is None or not scan.is_the_page:
        return _drawn_plan(pictures, view)
    own = set(scan.pictures)
    others = [one for one in pictures if one not in own]
    beside = [
        one for one in others if not _overlap(one.box, scan.box) and _share([one], view.box) >= SCAN_SHARE
    ]
    finer = [one for one in others if one.dpi > scan.finest[0].dpi * (1 + SAME)]
    rivals = [one for one in finer if one in beside or _share([one], scan.box) >= MAIN_SHARE]
    source = [max(rivals, key=lambda picture: picture.dpi)] if rivals else scan.finest
    anchor = max(source, key=lambda picture: picture.box.area)
    across, down = _resolution(source)
    dpi, notes = max(across, down), []
    if not scale.is_square(across, down):
        notes.append(scale.unequal_note(across, down))
        across = down = dpi
    if not anchor.is_straight:
        notes.append(
            f"The scan is placed at an angle of {abs(anchor.angle):.1f}°, so its pixels were resampled."
        )
    width, height = _size(view, (across, down))
    has_finer_parts = bool(details) or any(one not in source for one in finer)
    enlargement = 1
    if has_finer_parts and dpi < COARSE_DPI and max(width, height) < COARSE_PIXELS:
        enlargement = math.ceil(DRAWN_DPI / dpi - SAME)
        notes.append(
            f"The scan has {dpi:.0f} dpi. It is enlarged {enlargement} times to show what else is there."
        )
    # Text or ink drawn on a coarse picture has the page's scale, whatever the picture's resolution.
    is_backdrop = enlargement > 1 and any(box.within(scan.box).area for box in details)
    believed = None
    if _from_camera(beside):
        notes.append(CAMERA_NOTE)
    elif doubt := _doubt(source, view):
        notes.append(doubt)
    elif scale.believed(dpi):
        believed = scale.tidied(dpi * enlargement)
    elif is_backdrop:
        believed = scale.tidied(dpi * enlargement)
        notes.append(PAGE_SCALE_NOTE)
    return Plan((width * enlargement, height * enlargement), believed, anchor, enlargement, notes)


def scale_at(size: Size, pictures: list[Picture], view: View) -> float | None:
    """The resolution of the whole page drawn at `size`; None if its pixels are then not square.

    A stored size was rounded from a picture's resolution or a fixed one, which is recovered if it fits.
    """
    fixed = [dpi * view.units_per_inch / POINTS_PER_INCH for dpi in (DRAWN_DPI, FINEST_DRAWN_DPI)]
    for dpi in [*sorted((picture.own_dpi for picture in pictures), reverse=True), *fixed]:
        if _size(view, (dpi, dpi)) == size:
            return scale.believed(dpi)
    across, down = size[0] / view.box.width, size[1] / view.box.height
    return scale.believed(across * view.units_per_inch) if scale.is_square(across, down) else None
