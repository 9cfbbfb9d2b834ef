import csv
import io
import re

import numpy as np
import pytest
from PIL import ExifTags, Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from inkcase.imaging.decode.document import Document, encode
from inkcase.imaging.decode.limits import NeedsPassword, Undecodable
from inkcase.runner.importing import every_page
from inkcase.runner.jobs import Source, inspect
from inkcase.sdk import Task
from tests.support import oversized

PICTURE = np.random.default_rng(0).integers(0, 256, (6, 9), np.uint8).repeat(16, 0).repeat(16, 1)
STORED = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def first_page(data, password=None):
    return Document(data, "scan", password).page(1)


def scanned_pdf(dpi=200, **options):
    size = [side * 72 / dpi for side in PICTURE.shape[::-1]]
    canvas = Canvas(file := io.BytesIO(), size, **options)
    canvas.drawImage(ImageReader(Image.fromarray(PICTURE)), 0, 0, *size)
    canvas.save()
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(kind, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = Image.fromarray(PICTURE).transpose(Image.Transpose[STORED[orientation]])
    options = {"quality": 95} if kind in ("JPEG", "WEBP") else {}
    assert np.abs(first_page(saved(stored, kind, exif=exif, **options)).gray.astype(int) - PICTURE).mean() < 3


def test_fax_pixels_are_made_square():
    page = first_page(saved(Image.new("1", (204, 98)), "TIFF", dpi=(204, 98), compression="group3"))
    assert (page.width, page.height, page.dpi) == (204, 204, 204)


def test_placeholder_resolutions_are_not_believed():
    image, exif = Image.fromarray(PICTURE), Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLength] = 4.2
    assert first_page(saved(image, "PNG", dpi=(300, 300))).dpi == 300
    for data in (
        saved(image, "JPEG", dpi=(72, 72)),
        saved(image, "TIFF"),
        saved(image, "JPEG", dpi=(300, 300), exif=exif),
    ):
        assert first_page(data).dpi is None


@pytest.mark.parametrize("top", [4095, 65535])
def test_sixteen_bits_are_scaled(top):
    gray = first_page(saved(Image.fromarray(np.array([[0, top // 2, top]], np.uint16)), "TIFF")).gray
    assert gray.tolist() == [[0, 127, 255]]


def test_transparency_lies_on_white():
    assert first_page(encode(np.array([[(0, 0, 0, 0), (0, 0, 0, 255)]], np.uint8))).gray.tolist() == [
        [255, 0]
    ]


def test_a_scanned_pdf_keeps_its_own_pixels():
    page = first_page(scanned_pdf())
    assert page.dpi == 200 and np.array_equal(page.pixels, PICTURE)


def test_a_locked_pdf_asks_for_its_password():
    data = scanned_pdf(encrypt="secret")
    for password, words in ((None, "needs a password"), ("guess", "password is wrong")):
        with pytest.raises(NeedsPassword, match=words):
            first_page(data, password)
    assert np.array_equal(first_page(data, "secret").pixels, PICTURE)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "JPEG2000", "PDF"])
def test_a_file_cut_short_is_refused_in_one_line(kind):
    image = Image.fromarray(PICTURE)
    data = saved(
        image, kind, **({"save_all": True, "append_images": [image] * 2} if kind in ("TIFF", "PDF") else {})
    )
    for share in (0, 0.05, 0.4, 0.7):
        with pytest.raises(Undecodable, match=r"^Cannot open [^\n]*scan[^\n]*$"):
            document = Document(data[: int(share * len(data))], "scan")
            for number in document.numbers:
                document.page(number)


@pytest.mark.parametrize("name", oversized.FILES)
def test_a_file_past_a_limit_is_refused_before_any_page_is_decoded(name, tmp_path):
    oversized.FILES[name](path := tmp_path / name)
    limit = {"pixels": "300,000,000 a page", "pages": "2,000", "bytes": "900,000,000"}[
        re.match("[a-z]+", name)[0]
    ]
    with pytest.raises(Undecodable, match=f"{name}.* the limit of {limit}"):
        next(every_page(Task(), Source(name, path)))


def test_a_page_that_fails_is_named_and_the_others_are_not_lost(tmp_path):
    oversized.FILES["pixels-on-page-3.tif"](path := tmp_path / "a.tif")
    first, second, third = inspect(Task(), Source(path.name, path))
    assert (first.width, second.width) == (24, 24) and third.error.startswith("Cannot open page 3 of a.tif")


def test_a_pdf_with_unequal_resolution_comes_out_in_proportion():
    canvas = Canvas(file := io.BytesIO(), (72, 72))
    canvas.drawImage(ImageReader(Image.new("L", (204, 98))), 0, 0, 72, 72)
    canvas.save()
    page = first_page(file.getvalue())
    assert (page.width, page.height, page.dpi) == (204, 204, 204)


def test_a4_at_1200_dpi_opens():
    page = first_page(saved(Image.new("1", (9921, 14031), 1), "TIFF", dpi=(1200, 1200), compression="group4"))
    assert (page.width, page.height, page.dpi) == (9921, 14031, 1200)


def test_the_real_formats_open_as_listed(data):
    passwords = {"libreoffice-writer-password.pdf": "openpassword", "scan_aes256_password.pdf": "sample"}
    for row in csv.DictReader((data / "formats" / "expected.csv").read_text().splitlines()):
        path = data / "formats" / row["file"]
        document = Document(path.read_bytes(), path.name, passwords.get(path.name))
        page, (x, y) = document.page(1), (float(row[key] or 1) for key in ("dpi_x", "dpi_y"))
        assert len(document.numbers) == int(row["pages"]), path.name
        assert (
            page.dpi == pytest.approx(x, abs=0.5) if x >= 100 else page.dpi is None or path.suffix == ".pdf"
        )
        if row["width"] and path.name != "cdfn2c08.png":
            assert (page.width, page.height) == (int(row["width"]), round(int(row["height"]) * x / y)), (
                path.name
            )
    document = Document((data / "formats/tiff/shapes_multi_color.tif").read_bytes(), "colours.tif")
    with pytest.raises(Undecodable, match="page 4 of colours"):
        document.page(4)
    assert document.page(5).width == 128
    with pytest.raises(Undecodable, match="cut short"):
        first_page((data / "formats/heic/arrow.heic").read_bytes()[:-50_000])
