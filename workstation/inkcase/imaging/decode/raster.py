"""Pages from image files."""

import io
import sys

import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps, TiffImagePlugin, UnidentifiedImageError

from inkcase.imaging import scale
from inkcase.imaging.decode import damage, tones
from inkcase.imaging.decode.limits import MAX_PAGES, Size, Undecodable, check_pixels, resized_note
from inkcase.sdk import Page

Image.MAX_IMAGE_PIXELS = None  # check_pixels states the real limit
FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "JPEG2000")
Tag = ExifTags.Base
NO_UNIT, INCH, CENTIMETRE = 1, 2, 3  # values of TIFF's and EXIF's ResolutionUnit
REDUCED_COPY = 1  # a bit of TIFF's NewSubfileType
SEPARATE_PLANES = 2  # a value of TIFF's PlanarConfiguration
Resolution = tuple[float, float, bool]  # across, down, and whether it is per inch rather than only a ratio
UNSTATED: Resolution = (1, 1, False)


def is_from_camera(image: Image.Image) -> bool:
    """Whether the picture's EXIF data describes a lens. Its "resolution" is then not the paper's."""
    tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
    return any(tag in tags for tag in (Tag.FocalLength, Tag.FNumber, Tag.LensModel))


def _is_screenshot(image: Image.Image) -> bool:
    """Whether the picture says so itself, as those of macOS and iOS do."""
    comment = image.getexif().get_ifd(ExifTags.IFD.Exif).get(Tag.UserComment, "")
    return "Screenshot" in str(comment) or ">Screenshot<" in str(image.info.get("xmp", ""))


def _tagged_resolution(tags: Image.Exif | TiffImagePlugin.ImageFileDirectory_v2) -> Resolution:
    try:
        x = float(tags.get(Tag.XResolution, 0))
        y = float(tags.get(Tag.YResolution, x))
    except (TypeError, ValueError):
        return UNSTATED
    unit = tags.get(Tag.ResolutionUnit, INCH)
    if unit == CENTIMETRE:
        return x * 2.54, y * 2.54, True
    return x, y, unit != NO_UNIT


def _resolution(image: Image.Image) -> Resolution:
    """The stated resolution, along the sides of the upright picture."""
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        x, y, physical = _tagged_resolution(image.tag_v2)
    elif image.format in ("JPEG", "MPO") and not image.info.get("jfif_unit"):
        x, y, physical = _tagged_resolution(image.getexif())  # Pillow's "dpi" drops the y and the unit
    else:
        physical = "dpi" in image.info
        x, y = map(float, image.info.get("dpi") or image.info.get("aspect") or (0, 0))
    if not (x > 0 and y > 0):
        return UNSTATED
    if image.getexif().get(Tag.Orientation, 1) in (5, 6, 7, 8):
        return y, x, physical
    return x, y, physical


def _upright(image: Image.Image) -> Image.Image:
    image.load()  # TIFF and HEIC turn themselves upright here, and drop the tag
    if image.getexif().get(Tag.Orientation, 1) != 1:
        return ImageOps.exif_transpose(image)
    return image


def _raw_mode(image: ImageFile.ImageFile) -> str:
    """Pillow's name for the layout of samples that are not yet loaded, such as "RGB;16B"."""
    if not image.tile or image.format not in ("PNG", "TIFF"):
        return ""
    arguments = image.tile[0].args
    return str(arguments[0] if isinstance(arguments, tuple) else arguments)


def _low_bytes(image: ImageFile.ImageFile) -> Image.Image:
    """The half of each 16-bit colour sample that Pillow drops, got by reading in the other byte order."""
    layout, order = _raw_mode(image).split(";16")
    little_endian = order == "L" or (order == "N" and sys.byteorder == "little")
    swapped = f"{layout};16B" if little_endian else f"{layout};16L"
    image.tile = [
        tile._replace(args=(swapped, *tile.args[1:]) if isinstance(tile.args, tuple) else swapped)
        for tile in image.tile
    ]
    return _upright(image)


def _tiff_notes(image: TiffImagePlugin.TiffImageFile, size: Size | None) -> list[str]:
    """Refuses the TIFF pages that Pillow would get wrong, and gives the notes on the others."""
    tags = image.tag_v2
    planes = tags.get(Tag.PlanarConfiguration) == SEPARATE_PLANES and len(image.getbands()) > 1
    if planes and 16 in tags.get(Tag.BitsPerSample, ()) and image.info["compression"] == "raw":
        raise Undecodable("uncompressed 16-bit colour in separate planes is not supported")
    if not tags.get(Tag.NewSubfileType, 0) & REDUCED_COPY:
        return []
    is_raw_file = Tag.SubIFDs in tags or Tag.DNGVersion in tags
    if is_raw_file and size is None:  # a case may hold the preview already
        raise Undecodable(
            "only its small preview can be read, as in a camera's raw file; export the full picture as a TIFF"
        )
    return ["The file marks this picture as a reduced copy of another."]


class RasterFile:
    """An image file. Its pages are counted from 0."""

    locked = False

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._image = self._open()
        self._decoded: int | None = None  # the page that self._image has loaded
        if self._image.format == "HEIF" and damage.cut_box(data) == b"mdat":
            raise Undecodable("it is cut short")  # libheif would draw the missing tiles as flat colour
        self.count = self._count()

    def _open(self) -> ImageFile.ImageFile:
        formats: tuple[str, ...] = FORMATS
        if self._data[4:8] == b"ftyp":
            import pillow_heif

            pillow_heif.register_heif_opener()
            formats = ("HEIF",)
        try:
            return Image.open(io.BytesIO(self._data), formats=formats)
        except UnidentifiedImageError:
            raise Undecodable(
                "it is damaged, or is not a PNG, JPEG, TIFF, HEIC, WebP, BMP, GIF, JPEG 2000 or PDF file"
            ) from None

    def _count(self) -> int:
        if self._image.format == "MPO":  # a phone's JPEG: its further pictures are previews and depth maps
            return 1
        if self._image.format != "TIFF":
            return int(getattr(self._image, "n_frames", 1))
        # Walk the directories themselves, so that a page in an unknown layout is counted and then named.
        big = 43 in self._data[2:4]
        directory = TiffImagePlugin.ImageFileDirectory_v2(self._data[: 16 if big else 8])
        file = io.BytesIO(self._data)
        seen: set[int] = set()
        while directory.next and directory.next not in seen and len(seen) <= MAX_PAGES:
            seen.add(directory.next)
            file.seek(directory.next)
            directory.next = -1  # stays so if the directory cannot be read to its end
            directory.load(file)
            if directory.next == -1:
                raise Undecodable(f"it is cut short at page {len(seen)}")
        return len(seen)

    def _unloaded(self, index: int) -> ImageFile.ImageFile:
        """The page as it is stored. Loading changes its tags, so a loaded page is opened again."""
        if self._decoded == index:
            self._image = self._open()
        if self._image.tell() != index:
            self._image.seek(index)
        self._decoded = index
        return self._image

    def check_size(self, index: int) -> None:
        """Refuses a page that is over the limit, without decoding it."""
        # An animation's frames are as large as its first, and to reach one is to decode those before it.
        if index and self._image.format in ("TIFF", "HEIF"):
            self._image.seek(index)
        check_pixels(*self._image.size)

    def page(self, index: int, size: Size | None = None) -> Page:
        """The upright page, with square pixels or else resampled to `size`."""
        stored = self._unloaded(index)
        check_pixels(*stored.size)
        notes = _tiff_notes(stored, size) if isinstance(stored, TiffImagePlugin.TiffImageFile) else []
        x, y, physical = _resolution(stored)
        dpi = None
        if physical and not is_from_camera(stored):
            if scale.is_screen(max(x, y)) or _is_screenshot(stored):
                notes.append(f"The scale is unknown: the {max(x, y):.0f} dpi that it states is a screen's.")
            else:
                dpi = scale.believed(max(x, y))
        image = self._eight_bit(stored, index, notes)
        if size is None and stored.format in ("JPEG", "MPO") and damage.looks_damaged(stored, self._data):
            notes += damage.check_jpeg(self._data)
        natural = image.size
        if not scale.is_square(x, y):
            natural = round(image.width * max(x, y) / x), round(image.height * max(x, y) / y)
        if size is not None and size != natural:
            notes.append(resized_note(natural))
            across, down = size[0] / natural[0], size[1] / natural[1]
            dpi = scale.tidied(dpi * across) if dpi and scale.is_square(across, down) else None
        elif natural != image.size:
            notes.append(scale.unequal_note(x, y))
        size = size or natural
        if size != image.size:
            check_pixels(*size)
            image = image.resize(size, Image.Resampling.BILINEAR)
        return Page(np.asarray(image), dpi, tuple(notes))

    def _eight_bit(self, stored: ImageFile.ImageFile, index: int, notes: list[str]) -> Image.Image:
        """The upright picture in grey or sRGB. What was done to it is added to `notes`."""
        deep_colour = _raw_mode(stored).startswith(("RGB;16", "RGBA;16", "RGBX;16"))
        profile = stored.info.get("icc_profile")
        image = _upright(stored)
        if image.mode.startswith(("I", "F")):
            image = tones.from_deep_grey(image, notes)
        elif deep_colour and tones.uses_few_bits(image):
            image = tones.from_deep_colour(image, _low_bytes(self._unloaded(index)), notes)
        return tones.on_white(image, profile, notes)

    def bare_scan(self, index: int) -> None:
        """An image file has no scan apart from its page."""
