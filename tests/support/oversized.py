"""Small files that say they are past the limits of pixels, pages or size."""

import io
import struct
import zlib

import pypdfium2
from PIL import Image

from inkcase.imaging.decode.limits import MAX_BYTES, MAX_PAGES

SIDE = 60_000
A4 = 595.2, 841.92  # points


def _saved(kind, pages=1):
    first, *rest = (Image.new("L", (24, 17), page % 256) for page in range(pages))
    first.save(file := io.BytesIO(), kind, **({"save_all": True, "append_images": rest} if rest else {}))
    return file.getvalue()


def _png():
    data = bytearray(_saved("PNG"))
    data[16:24] = struct.pack(">II", SIDE, SIDE)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def _jpeg():
    return _saved("JPEG").replace(struct.pack(">HH", 17, 24), struct.pack(">HH", SIDE, SIDE))


def _last_tiff_page():
    data = _saved("TIFF", 3)
    for tag, side in ((256, 24), (257, 17)):
        data = struct.pack("<HHII", tag, 4, 1, SIDE).join(
            data.rsplit(struct.pack("<HHII", tag, 4, 1, side), 1)
        )
    return data


def _many_tiff_pages():
    """Each directory is a copy of the first, and names the next."""
    data = _saved("TIFF")
    directory = data[8 : 10 + 12 * data[8]]
    starts = range(len(data), len(data) + 100_000 * (len(directory) + 4), len(directory) + 4)
    chain = b"".join(directory + struct.pack("<I", following) for following in (*starts[1:], 0))
    return data[:4] + struct.pack("<I", starts[0]) + data[8:] + chain


def pdf(sizes, jpeg=None, filling=True):
    """Every page has its own copy of the picture."""
    document = pypdfium2.PdfDocument.new()
    for width, height in sizes:
        page = document.new_page(width, height)
        if jpeg:
            (image := pypdfium2.PdfImage.new(document)).load_jpeg(io.BytesIO(jpeg), inline=True)
            image.set_matrix(pypdfium2.PdfMatrix().scale(*((width, height) if filling else (1, 1))))
            page.insert_obj(image)
            page.gen_content()
    document.save(file := io.BytesIO())
    return file.getvalue()


def _too_long(path):
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)


def _writing(make):
    return lambda path: path.write_bytes(make())


FILES = {
    "pixels.png": _writing(_png),
    "pixels.jpg": _writing(_jpeg),
    "pixels-on-page-3.tif": _writing(_last_tiff_page),
    "pixels-on-page-500.pdf": _writing(lambda: pdf([A4] * 499 + [(14_000, 14_000)])),
    "pixels-drawn-small.pdf": _writing(lambda: pdf([A4], _jpeg(), filling=False)),
    "pages.pdf": _writing(lambda: pdf([A4] * (MAX_PAGES + 1))),
    "pages.tif": _writing(_many_tiff_pages),
    "pages.gif": _writing(lambda: _saved("GIF", MAX_PAGES + 1)),
    "bytes.png": _too_long,
}
