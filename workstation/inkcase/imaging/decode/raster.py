"""Pages from image files."""

import io

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

from inkcase.imaging.decode.limits import MAX_PAGES, Undecodable, check_pixels
from inkcase.imaging.scale import believed
from inkcase.sdk import Page

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # check_pixels states the real limit
FORMATS = ("PNG", "JPEG", "TIFF", "HEIF", "WEBP", "BMP", "GIF", "JPEG2000")
Tag = ExifTags.Base


def _resolution(image: Image.Image) -> tuple[float, float, bool]:
    """The stated x and y resolution, and whether it is per inch rather than only a ratio."""
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        x, y = (float(image.tag_v2.get(tag, 0)) for tag in (Tag.XResolution, Tag.YResolution))
        unit = image.tag_v2.get(Tag.ResolutionUnit, 2)
        x, y, physical = x * (2.54 if unit == 3 else 1), y * (2.54 if unit == 3 else 1), unit != 1
    else:
        physical = "dpi" in image.info
        x, y = map(float, image.info.get("dpi") or image.info.get("aspect") or (0, 0))
    return (x, y, physical) if x > 0 and y > 0 else (1, 1, False)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Grey or RGB, with anything transparent laid on white."""
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        top = float(values.max())
        # Scanners put 10, 12 or 14 bits at the bottom of 16 without saying so.
        full = 65535 if 32768 <= top <= 65535 else top or 1
        gray = (np.maximum(values, 0) * np.float32(255 / full) + 0.5).astype(np.uint8)
        if getattr(image, "tag_v2", {}).get(Tag.PhotometricInterpretation) == 0:
            gray = 255 - gray
        if "transparency" in image.info:
            gray[values == image.info["transparency"]] = 255
        return Image.fromarray(gray)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        layered = image.convert(mode + "A")
        image = Image.new(mode, image.size, "white")
        image.paste(layered, mask=layered)
    return image if image.mode == mode else image.convert(mode)


def _boxes_are_whole(data: bytes) -> bool:
    """Whether a HEIC file is as long as it says. libheif would draw the missing tiles as flat colour."""
    at = 0
    while at + 8 <= len(data):
        size = int.from_bytes(data[at : at + 4])
        size = int.from_bytes(data[at + 8 : at + 16]) if size == 1 else size
        if data[at + 4 : at + 8] == b"mdat" and at + size > len(data):
            return False
        at += size or len(data)  # 0 means "to the end"
    return True


class RasterFile:
    def __init__(self, data: bytes) -> None:
        try:
            self._image = Image.open(io.BytesIO(data), formats=FORMATS)
        except UnidentifiedImageError:
            raise Undecodable(
                "it is damaged, or is not a PNG, JPEG, TIFF, HEIC, WebP, BMP, GIF, JPEG 2000 or PDF file"
            ) from None
        if self._image.format == "HEIF" and not _boxes_are_whole(data):
            raise Undecodable("it is cut short")
        self._data = data
        self.count = self._count()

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

    def check_size(self, index: int) -> None:
        # An animation's frames are as large as its first, and to reach one is to decode those before it.
        if index and self._image.format in ("TIFF", "HEIF"):
            self._image.seek(index)
        check_pixels(*self._image.size)

    def page(self, index: int) -> Page:
        if self._image.tell() != index:
            self._image.seek(index)
        image: Image.Image = self._image
        check_pixels(*image.size)
        x, y, physical = _resolution(image)
        exif = image.getexif()
        if exif.get(Tag.Orientation, 1) in (5, 6, 7, 8):
            x, y = y, x
        # A camera's "resolution" says nothing about the size of the paper.
        camera = {Tag.FocalLength, Tag.FNumber} & exif.get_ifd(ExifTags.IFD.Exif).keys()
        image.load()  # TIFF and HEIC turn themselves upright here, and drop the tag
        if image.getexif().get(Tag.Orientation, 1) != 1:
            image = ImageOps.exif_transpose(image)
        image = _eight_bit(image)
        notes = []
        if abs(x / y - 1) > 0.005:
            size = round(image.width * max(x, y) / x), round(image.height * max(x, y) / y)
            check_pixels(*size)
            image = image.resize(size, Image.Resampling.BILINEAR)
            notes.append(f"Stored with unequal resolution ({x:.0f} by {y:.0f}); its pixels were made square.")
        return Page(np.asarray(image), believed(max(x, y)) if physical and not camera else None, tuple(notes))
