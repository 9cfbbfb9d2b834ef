"""Image files' scale, depth and colour. Every file here is synthetic, and so are the colour profiles."""

import struct

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from inkcase.imaging.decode.document import Document
from inkcase.imaging.decode.limits import Undecodable
from tests.support.pdfs import noise, saved

Tag = ExifTags.Base
GREY, COLOUR = noise(60, 40), noise(60, 40, [3])
D50 = 0.9642, 1, 0.8249
ADOBE_PRIMARIES = (0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457)


def page_of(pixels, kind, size=None, **options):
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    return Document(saved(image, kind, **options), "scan").page(1, size)


def exif_with(**tags):
    exif = Image.Exif()
    exif.update({Tag[name]: value for name, value in tags.items()})
    return exif


def fixed(values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def profile(kind, space, connection, tags):
    """An ICC profile of version 2."""
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(D50), **tags}
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(
        ">I4xI4s4s4s12x4s28x", start + len(body), 0x02100000, kind, space, connection, b"acsp"
    )
    return (header + fixed(D50)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def curve(gamma):
    return b"curv" + struct.pack(">4xIH", 1, round(gamma * 256))


def grey_profile(gamma):
    return profile(b"mntr", b"GRAY", b"XYZ ", {b"kTRC": curve(gamma)})


def wide_profile():
    tags = {}
    for letter, primary in zip((b"r", b"g", b"b"), ADOBE_PRIMARIES, strict=True):
        tags |= {letter + b"XYZ": b"XYZ \0\0\0\0" + fixed(primary), letter + b"TRC": curve(2.2)}
    return profile(b"mntr", b"RGB ", b"XYZ ", tags)


def press_profile():
    """Full black ink has a lightness of 20, and the other inks do nothing."""
    ramp, corners = bytes(range(256)), bytes([255, 128, 128, 51, 128, 128]) * 8
    table = b"mft1\0\0\0\0\4\3\2\0" + fixed(np.eye(3).flat) + ramp * 4 + corners + ramp * 3
    return profile(b"prtr", b"CMYK", b"Lab ", {b"A2B0": table})


@pytest.mark.parametrize("dpi", [120, 144, 192])
def test_a_screens_resolution_is_not_a_scale(dpi):
    page = page_of(GREY, "PNG", dpi=(dpi, dpi))
    assert page.dpi is None and "screen" in page.notes[0]


@pytest.mark.parametrize("dpi", [100, 150, 200])
def test_a_coarse_scan_keeps_its_scale(dpi):
    assert page_of(GREY, "PNG", dpi=(dpi, dpi)).dpi == dpi


def test_a_resolution_in_exif_has_two_axes_and_a_unit():
    unequal = page_of(GREY, "JPEG", exif=exif_with(XResolution=200, YResolution=100, ResolutionUnit=2))
    assert (unequal.width, unequal.height, unequal.dpi) == (60, 80, 200)
    assert (
        page_of(GREY, "JPEG", exif=exif_with(XResolution=300, YResolution=300, ResolutionUnit=1)).dpi is None
    )
    assert (
        page_of(GREY, "JPEG", exif=exif_with(XResolution=100, YResolution=100, ResolutionUnit=3)).dpi == 254
    )


def test_a_page_is_the_same_each_time():
    data = saved(
        Image.fromarray(GREY), "TIFF", dpi=(200, 100), tiffinfo={Tag.Orientation: 6}, compression="tiff_lzw"
    )
    document = Document(data, "scan")
    assert [document.page(1).pixels.shape for _ in range(3)] == [(60, 80)] * 3


def test_a_page_comes_back_at_the_size_that_a_case_holds():
    natural, same = (page_of(GREY, "PNG", size, dpi=(200, 100)) for size in (None, (60, 80)))
    assert np.array_equal(natural.pixels, same.pixels) and (natural.dpi, natural.notes) == (
        same.dpi,
        same.notes,
    )
    stored = page_of(GREY, "PNG", (60, 40), dpi=(200, 100))
    assert np.array_equal(stored.pixels, GREY) and stored.dpi is None
    half = page_of(GREY, "PNG", (30, 20), dpi=(300, 300))
    assert (half.width, half.height, half.dpi) == (30, 20, 150)


@pytest.mark.parametrize("bits", [10, 12, 14, 16])
@pytest.mark.parametrize(
    ("suffix", "options"),
    [(".png", []), (".tif", []), (".tif", [cv2.IMWRITE_TIFF_COMPRESSION, 1])],
    ids=["PNG", "LZW TIFF", "plain TIFF"],
)
def test_deep_colour_is_as_bright_as_eight_bits(bits, suffix, options):
    deep = np.round(COLOUR[..., ::-1] / 255 * (2**bits - 1)).astype(np.uint16)
    page = Document(cv2.imencode(suffix, deep, options)[1].tobytes(), "scan").page(1)
    assert np.array_equal(page.pixels, COLOUR) and bool(page.notes) == (bits < 16)


def test_deep_grey_has_the_same_shades_either_side_of_half_the_range():
    first, second = (page_of(np.array([[16000, top]], np.uint16), "TIFF") for top in (32000, 33000))
    assert first.pixels[0, 0] == second.pixels[0, 0] == 62
    assert "stretched" in page_of(np.array([[0, 4000]], np.uint16), "TIFF").notes[0]


def test_pixels_without_a_number_do_not_blacken_the_page():
    page = page_of(np.array([[0, 0.5, 1, np.nan, np.inf]], np.float32), "TIFF")
    assert page.pixels.tolist() == [[0, 128, 255, 255, 255]] and "no number" in page.notes[0]


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "JPEG", "WEBP"])
def test_a_wide_colour_profile_is_applied(kind):
    page = page_of(Image.new("RGB", (16, 16), (100, 150, 100)), kind, icc_profile=wide_profile(), quality=100)
    assert page.pixels[8, 8].tolist() == pytest.approx([66, 151, 97], abs=4)  # by Adobe RGB's matrix
    assert "converted to sRGB" in page.notes[0]


def test_grey_and_cmyk_profiles_are_applied():
    linear = page_of(Image.new("LA", (1, 1), (55, 255)), "PNG", icc_profile=grey_profile(1))
    assert linear.pixels.tolist() == [[128]]
    press = page_of(Image.new("CMYK", (1, 1), (255, 0, 0, 0)), "TIFF", icc_profile=press_profile())
    assert press.pixels.min() > 250  # without the profile it is cyan


def test_ordinary_profiles_change_nothing_and_a_damaged_one_is_named():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for pixels, stored in ((COLOUR, srgb), (GREY, grey_profile(2.2)), (GREY, wide_profile())):
        page = page_of(pixels, "PNG", icc_profile=stored)
        assert np.array_equal(page.pixels, pixels) and not page.notes
    page = page_of(COLOUR, "PNG", icc_profile=srgb[:90])
    assert np.array_equal(page.pixels, COLOUR) and "profile is damaged" in page.notes[0]


def test_a_raw_files_preview_is_not_taken_for_its_picture():
    with pytest.raises(Undecodable, match="preview"):
        page_of(GREY, "TIFF", tiffinfo={Tag.NewSubfileType: 1, Tag.DNGVersion: b"\1\4\0\0"})


@pytest.mark.parametrize("pixels", [GREY, COLOUR], ids=["grey", "colour"])
def test_a_cut_jpeg_with_an_end_mark_is_not_filled_with_grey(pixels):
    data = saved(Image.fromarray(pixels), "JPEG")
    with pytest.raises(Undecodable, match="cut short"):
        Document(data[: len(data) * 2 // 3] + b"\xff\xd9", "scan").page(1)
    assert (page_of(np.full_like(pixels, 128), "JPEG").pixels == 128).all()


def test_a_jpeg_with_a_lost_sector_is_noted():
    data = saved(Image.fromarray(noise(channels=[3])), "JPEG", subsampling=1)
    page = Document(data[:20000] + bytes(4096) + data[24096:], "scan").page(1)
    assert "may be wrong" in page.notes[0]


def test_heic_opens():
    import pillow_heif

    pillow_heif.register_heif_opener()
    page = page_of(Image.new("RGB", (64, 48), (200, 30, 30)), "HEIF")
    assert page.pixels.shape == (48, 64, 3) and page.pixels[9, 9].tolist() == pytest.approx(
        [200, 30, 30], abs=4
    )
