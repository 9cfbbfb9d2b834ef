"""The files of the public data's faults.zip, against its expected.csv."""

import csv
import zipfile

import numpy as np

from inkcase.imaging.decode.document import Document
from inkcase.imaging.decode.limits import Undecodable


def is_fine(page):
    """Whether a page has the size, scale and ink of the set's 300 dpi sample."""
    return (page.width, page.height, page.dpi) == (1200, 600, 300) and np.ptp(page.gray) > 100


def noted(page, words):
    return words in " ".join(page.notes)


def is_pasted(page):
    return page.dpi == 300 and noted(page, "second picture")


REFUSED = {"cut-jpeg.pdf": "cut short", "jpeg_zeroed_head.pdf": "damaged", "subifd.dng": "preview"}
EXPECTED = {
    "mrc_mask.pdf": is_fine,
    "mrc_smask.pdf": is_fine,
    "smask_2x2.pdf": is_fine,
    "userunit.pdf": is_fine,
    "mrc-patches.pdf": lambda page: page.dpi == 300 and not noted(page, "over the scan"),
    "jbig2_as_mask.pdf": lambda page: is_fine(page) and noted(page, "JBIG2"),
    "vector-ink-on-paper.pdf": lambda page: page.dpi >= 300,
    "pillow_a4.pdf": lambda page: page.pixels.shape == (3508, 2480) and np.isin(page.pixels, (0, 255)).all(),
    "sig_extracted.pdf": lambda page: not page.gray[320:500, 100:480].any(),
    "line_noap.pdf": lambda page: page.gray.min() == 0 and noted(page, "a line"),
    "polygon_noap.pdf": lambda page: page.gray.min() == 0 and noted(page, "a polygon"),
    "whiteout.pdf": lambda page: page.gray[400:780, 200:2400].min() == 255 and noted(page, "covers part"),
    "pasted-signature-3024.pdf": is_pasted,
    "pasted-signature.pdf": is_pasted,
    "crop.pdf": lambda page: noted(page, "crop box hides 50%"),
    "photo-on-a4.pdf": lambda page: page.dpi is None,
    "xfa.pdf": lambda page: noted(page, "XFA form, whose content cannot be shown"),
    "portfolio.pdf": lambda page: noted(page, "a.pdf"),
    "screenshot144.png": lambda page: page.dpi is None,
    "exif_unequal.jpg": lambda page: (page.width, page.height) == (2100, round(1480 * 204 / 98)),
    "exif_nounit.jpg": lambda page: page.dpi is None,
    "rgb12in16.png": lambda page: np.median(page.gray) > 200,
    "ir32000.tif": lambda page: page.gray.max() == round(32000 / 257),
    "ir33000.tif": lambda page: page.gray.max() == round(33000 / 257),
    "nan.tif": lambda page: np.median(page.gray) > 200 and page.gray.min() < 128,
    "icc_default_cmyk.icc.tif": lambda page: np.abs(page.pixels - np.array([26, 25, 26])).max() <= 3,
    "twice.tif": lambda page: (page.width, page.height) == (2960, 2100),
}


def is_as_expected(name, data):
    document = Document(data, name)
    try:
        first, again = document.page(1), document.page(1)
    except Undecodable as error:
        return name in REFUSED and name in str(error) and REFUSED[name] in str(error)
    return name in EXPECTED and EXPECTED[name](first) and np.array_equal(first.pixels, again.pixels)


def test_every_faulty_file_is_shown_as_it_is(data):
    with zipfile.ZipFile(data / "faults.zip") as archive:
        rows = csv.DictReader(archive.read("expected.csv").decode().splitlines())
        names = [
            row["file"] for row in rows if not row["file"].startswith("w0")
        ]  # those are for the writer plugin
        assert set(names) == {*EXPECTED, *REFUSED}
        assert [name for name in names if not is_as_expected(name, archive.read(name))] == []
