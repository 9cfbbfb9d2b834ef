"""Synthetic PDFs, built the ways that scanners, apps and editors build theirs."""

import io
import zlib

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name
from PIL import Image

SIZE = 144, 72  # points
WHOLE = "144 0 0 72 0 0"  # the matrix of a picture that fills the page


def noise(width=600, height=300, channels=(), seed=0):
    """Pixels that any resampling changes. The default size fills the default page at 300 dpi."""
    return np.random.default_rng(seed).integers(0, 256, (height, width, *channels), np.uint8)


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def group_4(ink):
    """The CCITT data of a two-toned picture."""
    data = saved(Image.fromarray(ink), "TIFF", compression="group4", strip_size=1 << 30)
    tags = Image.open(io.BytesIO(data)).tag_v2
    return data[tags[273][0] :][: tags[279][0]]


class Sheet:
    """A PDF of one page. Each method draws on top of what is there."""

    def __init__(self, size=SIZE, **entries):
        self.pdf = pikepdf.new()
        self.page = self.pdf.add_blank_page(page_size=size).obj
        font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)
        self.page.Resources = Dictionary(XObject=Dictionary(), Font=Dictionary(F=font))
        for key, value in entries.items():
            self.page[f"/{key}"] = value
        self.content = b""

    def stream(self, pixels, data=None, codec="FlateDecode", **entries):
        """An image XObject: a stencil if the pixels are Booleans, in which true is ink."""
        if pixels.dtype == bool:
            samples, kind = np.packbits(~pixels, axis=1), {"ImageMask": True, "BitsPerComponent": 1}
        else:
            space = Name.DeviceGray if pixels.ndim == 2 else Name.DeviceRGB
            samples, kind = pixels, {"ColorSpace": space, "BitsPerComponent": 8}
        return self.pdf.make_stream(
            zlib.compress(samples.tobytes()) if data is None else data,
            Subtype=Name.Image,
            Width=pixels.shape[1],
            Height=pixels.shape[0],
            Filter=Name(f"/{codec}"),
            **kind | entries,
        )

    def form(self, content, box=(0, 0, *SIZE), **entries):
        return self.pdf.make_stream(content.encode(), Subtype=Name.Form, BBox=list(box), **entries)

    def write(self, content):
        self.content += b" " + (content if isinstance(content, bytes) else content.encode())
        return self

    def place(self, stream, matrix=WHOLE):
        name = f"/X{len(self.page.Resources.XObject)}"
        self.page.Resources.XObject[name] = stream
        return self.write(f"q {matrix} cm {name} Do Q")

    def picture(self, pixels, matrix=WHOLE, **options):
        return self.place(self.stream(pixels, **options), matrix)

    def annotate(self, subtype, rect=(12, 12, 48, 36), appearance=None, **entries):
        if appearance:
            entries["AP"] = Dictionary(N=self.form(appearance, (0, 0, 1, 1)))
        annotation = Dictionary(Type=Name.Annot, Subtype=Name(f"/{subtype}"), Rect=list(rect), **entries)
        self.page.Annots = [*self.page.get("/Annots", []), self.pdf.make_indirect(annotation)]
        return self

    def data(self, **options):
        if self.content:
            self.page.Contents = self.pdf.make_stream(self.content)
        self.pdf.save(file := io.BytesIO(), compress_streams=False, **options)
        return file.getvalue()


def bound(sheets):
    """The sheets as the pages of one file."""
    sources = [pikepdf.open(io.BytesIO(sheet.data())) for sheet in sheets]
    whole = Sheet()
    whole.pdf.pages[:] = [source.pages[0] for source in sources]
    return whole.data()
