"""From stored samples to 8-bit grey or sRGB: bit depth, colour profiles and transparency.

A function that takes `notes` appends to it what an examiner should know about the conversion.
"""

import io
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

FULL_16_BITS = 65535
FULL_14_BITS = 16383  # scanners put 10, 12 or 14 bits at the bottom of 16 without saying so
WHITE_IS_ZERO = 0  # a value of TIFF's PhotometricInterpretation
# A profile that moves no sample by more levels than this describes an ordinary picture, which is left alone.
# sRGB profiles differ from each other by rounding; gamma 2.2 differs from sRGB's curve by 9 in the shadows.
ORDINARY_LEVELS = {"RGB": 2, "L": 10}
PROFILE_SPACES = {"L": "GRAY", "RGB": "RGB", "CMYK": "CMYK"}  # ICC's name for each of Pillow's modes


def _scaled(values: NDArray[Any], notes: list[str]) -> NDArray[np.uint8]:
    """Deep samples in 8 bits. Those that do not use the range of 16 bits are stretched to their own."""
    black, white = min(float(values.min()), 0), float(values.max())
    if black == 0 and FULL_14_BITS < white <= FULL_16_BITS:
        white = FULL_16_BITS
    elif white > black:
        notes.append(
            f"Its stored values were stretched so that {black:g} is black and {white:g} is white. "
            "Its shades cannot be compared with those of another picture."
        )
    if black:
        values = values.astype(np.float32) - black
    return (values * np.float32(255 / (white - black or 1)) + 0.5).astype(np.uint8)


def from_deep_grey(image: Image.Image, notes: list[str]) -> Image.Image:
    """An 8-bit grey picture from one of 16 or 32 bits, whole or floating."""
    values = np.asarray(image)
    blank = np.zeros(values.shape, bool)
    if image.mode == "F":
        blank = ~np.isfinite(values)
        if blank.any():
            notes.append(f"Pixels that hold no number are shown white; it has {int(blank.sum()):,}.")
            values = np.where(blank, np.float32(0), values)
    gray = _scaled(values, notes)
    if getattr(image, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation) == WHITE_IS_ZERO:
        gray = 255 - gray
    if "transparency" in image.info:
        blank |= values == image.info["transparency"]
    gray[blank] = 255
    return Image.fromarray(gray)


def uses_few_bits(high: Image.Image) -> bool:
    """Whether a 16-bit colour picture, of which these are the high bytes, keeps to the bottom 14 bits."""
    ranges: Any = high.getextrema()
    return all(brightest <= FULL_14_BITS >> 8 for _, brightest in ranges[:3])


def from_deep_colour(high: Image.Image, low: Image.Image, notes: list[str]) -> Image.Image:
    """An 8-bit colour picture from the high and low bytes of a 16-bit one."""
    values = np.asarray(high).astype(np.uint16) << 8 | np.asarray(low)
    image = Image.fromarray(_scaled(values[..., :3], notes))
    if high.mode == "RGBA":
        image.putalpha(Image.fromarray(_scaled(values[..., 3], [])))
    return image


@lru_cache(maxsize=4)
def _conversion(profile: bytes, mode: str) -> tuple[Any, str] | None:
    """The transform to sRGB and the profile's name, or None if the profile calls for no change."""
    from PIL import ImageCms

    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    if source.profile.xcolor_space.strip() != PROFILE_SPACES[mode]:
        return None  # left over from before the picture was made grey or RGB; viewers ignore it too
    transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    if mode in ORDINARY_LEVELS:
        levels = range(0, 256, 15)
        samples = list(product(levels, repeat=3)) if mode == "RGB" else list(levels)
        probe = Image.fromarray(np.array([samples], np.uint8))
        change = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"))
        if np.abs(change).max() <= ORDINARY_LEVELS[mode]:
            return None
    return transform, " ".join((source.profile.profile_description or "unnamed").split())


def _through_profile(image: Image.Image, profile: bytes, notes: list[str]) -> Image.Image:
    from PIL import ImageCms

    try:
        conversion = _conversion(profile, image.mode)
    except (OSError, TypeError, ImageCms.PyCMSError):
        notes.append("Its colour profile is damaged and was not used, so its colours may be wrong.")
        return image
    if conversion is None:
        return image
    transform, name = conversion
    notes.append(f"Its colours were converted to sRGB from its colour profile, “{name}”.")
    if image.mode == "L":
        shades = transform.apply(Image.frombytes("L", (256, 1), bytes(range(256))))
        return image.point(list(shades.getchannel("G").tobytes()))
    return transform.apply(image)


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    return image if image.mode == mode else image.convert(mode)


def on_white(image: Image.Image, profile: bytes | None, notes: list[str]) -> Image.Image:
    """An 8-bit picture in grey or sRGB, through its ICC `profile`, with transparent parts on white."""
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.mode == "1":
        profile = None
    opacity = None
    if image.has_transparency_data:
        image = image.convert(mode + "A")
        opacity = image.getchannel("A")
    if image.mode != "CMYK":
        image = _in_mode(image, mode)
    if profile:
        image = _through_profile(image, profile, notes)
    image = _in_mode(image, mode)
    if opacity is None:
        return image
    return Image.composite(image, Image.new(mode, image.size, "white"), opacity)
