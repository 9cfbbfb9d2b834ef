"""What PDFium does not tell, read by pikepdf: pictures' masks and streams, layers and attachments."""

import io
import logging
import math
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pikepdf
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image

from inkcase.imaging.decode import damage
from inkcase.imaging.decode.limits import Size, Undecodable
from inkcase.imaging.decode.raster import is_from_camera

JPEG, JPEG_2000, FAX, JBIG2, FLATE = (
    "/DCTDecode",
    "/JPXDecode",
    "/CCITTFaxDecode",
    "/JBIG2Decode",
    "/FlateDecode",
)
PICTURE_CODECS = (JPEG, JPEG_2000, FAX, JBIG2)
COMPONENTS = {"/DeviceRGB": 3, "/CalRGB": 3, "/Lab": 3, "/DeviceCMYK": 4}  # the other named spaces have one
FIRST_PNG_PREDICTOR = 10  # from here on, each row starts with a byte of its own
DEEPEST_FORM = 40  # forms within forms; PDFium stops at about this depth
LONGEST_QUOTATION = 80  # characters

logging.getLogger("pikepdf").addHandler(logging.NullHandler())
warnings.filterwarnings("ignore", module=r"pikepdf\.")  # what matters in them is noted or raised
warnings.filterwarnings("ignore", message=".*not reachable from /AcroForm")  # on saving a copy in memory


def listed(value: Any) -> list[Any]:
    """The items of an entry that may be absent, one value or an array."""
    if value is None:
        return []
    if isinstance(value, pikepdf.Array):
        return list(value)
    return [value]


def entry(value: Any, *keys: Any) -> Any:
    """The entry under these keys in nested dictionaries, or None where one is absent or is no dictionary."""
    for key in keys:
        if not isinstance(value, pikepdf.Dictionary | pikepdf.Stream):
            return None
        value = value.get(key)
    return value


def quoted(text: object) -> str:
    """Text from the file, on one line and in quotation marks."""
    words = " ".join("".join(letter if letter.isprintable() else " " for letter in str(text)).split())
    if len(words) > LONGEST_QUOTATION:
        words = words[:LONGEST_QUOTATION] + "…"
    return f"“{words}”"


def as_bytes(document: pikepdf.Pdf) -> bytes:
    """The document saved in memory without encryption, its streams left as they are."""
    file = io.BytesIO()
    document.save(
        file,
        compress_streams=False,
        stream_decode_level=pikepdf.StreamDecodeLevel.none,
        fix_metadata_version=False,
    )
    return file.getvalue()


@dataclass(frozen=True)
class StoredPicture:
    """An image XObject, or the mask of one."""

    stream: Any
    switched_off: bool = False  # it is in a layer that viewers do not show
    veiled: bool = False  # it is drawn through a soft mask that is not its own

    @cached_property
    def size(self) -> Size:
        return int(self.stream.get("/Width", 0)), int(self.stream.get("/Height", 0))

    @cached_property
    def filters(self) -> list[str]:
        return [str(name) for name in listed(self.stream.get("/Filter"))]

    @property
    def codec(self) -> str:
        """The innermost filter, if any."""
        return self.filters[-1] if self.filters else ""

    @cached_property
    def is_stencil(self) -> bool:
        """Whether it only says where to paint one colour."""
        return bool(self.stream.get("/ImageMask", False))

    @property
    def bits(self) -> int:
        return 1 if self.is_stencil else int(self.stream.get("/BitsPerComponent", 1))

    @cached_property
    def mask(self) -> "StoredPicture | None":
        for key in ("/SMask", "/Mask"):
            if isinstance(stream := self.stream.get(key), pikepdf.Stream):
                return StoredPicture(stream)
        return None

    @property
    def may_be_hidden(self) -> bool:
        """Whether a mask applies whose effect is known only by drawing: the page's, or a range of colours."""
        return self.veiled or isinstance(self.stream.get("/Mask"), pikepdf.Array)

    def with_mask(self) -> list["StoredPicture"]:
        """This picture, and its mask if it has one."""
        return [self, self.mask] if self.mask else [self]

    @property
    def is_plain_grey(self) -> bool:
        return str(self.stream.get("/ColorSpace")) == "/DeviceGray" and self.mask is None

    def is_from_camera(self) -> bool:
        """Whether it is a JPEG whose EXIF data describes a lens."""
        if self.codec != JPEG or b"Exif\0" not in self._compressed:
            return False
        try:
            return is_from_camera(Image.open(io.BytesIO(self._compressed), formats=["JPEG"]))
        except OSError:
            return False  # `check` reports it

    def transparent_parts(self) -> NDArray[np.bool_] | None:
        """Where this mask hides its picture; None if it is in a form that only PDFium reads."""
        if self.codec in PICTURE_CODECS or self.bits not in (1, 8):
            return None
        width, height = self.size
        data = self.stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
        if len(data) < height * self._row_bytes():
            return None  # `check` reports it
        rows = np.frombuffer(data, np.uint8, height * self._row_bytes()).reshape(height, -1)
        low = rows < 128 if self.bits == 8 else np.unpackbits(rows, axis=1, count=width) == 0
        inverted = listed(self.stream.get("/Decode"))[:1] == [1]
        return low if self.is_stencil == inverted else ~low

    def check(self) -> list[str]:
        """Refuses a picture that is cut short or damaged, and returns notes on lesser doubts."""
        try:
            return self._check()
        except (pikepdf.PdfError, pikepdf.DataDecodingError, pdfium.PdfiumError):
            raise Undecodable(damage.DAMAGED) from None

    def _check(self) -> list[str]:
        if self.codec == JPEG:
            return damage.check_jpeg(self._compressed, self.size)
        if self.codec == JPEG_2000:
            return damage.check_jpeg_2000(self._compressed)
        if self.codec == JBIG2:
            return damage.check_jbig2(self._compressed)
        row, height = self._row_bytes(), self.size[1]
        if self.codec == FLATE:
            if self._parameter("/Predictor") >= FIRST_PNG_PREDICTOR:
                row += 1
            return damage.check_flate(self._compressed, least=row * (height - 1), most=row * height)
        if self.codec == FAX:
            damage.check_fax(self._compressed, self._parameter("/K") < 0, self._decode_fax)
        elif len(self.stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)) < row * (height - 1):
            raise Undecodable(damage.CUT_SHORT)
        return []

    @property
    def _parameters(self) -> Any:
        """The innermost filter's parameters, or None."""
        every = listed(self.stream.get("/DecodeParms"))
        return every[-1] if every else None

    def _parameter(self, key: str) -> int:
        return int(entry(self._parameters, key) or 0)

    def _row_bytes(self) -> int:
        name, *details = listed(self.stream.get("/ColorSpace")) or [""]
        if str(name) == "/ICCBased":
            components = int(entry(details[0], "/N") or 1)
        elif str(name) == "/DeviceN":
            components = len(details[0])
        else:
            components = COMPONENTS.get(str(name), 1)
        if self.is_stencil:
            components = 1
        return math.ceil(self.size[0] * components * self.bits / 8)

    @cached_property
    def _compressed(self) -> bytes:
        """The data as the innermost filter receives it."""
        data = self.stream.read_raw_bytes()
        if len(self.filters) < 2:
            return data
        with pikepdf.new() as scratch:
            outer = scratch.make_stream(data, Filter=[pikepdf.Name(name) for name in self.filters[:-1]])
            return outer.read_bytes(pikepdf.StreamDecodeLevel.specialized)

    def _decode_fax(self, data: bytes) -> NDArray[np.uint8]:
        """What PDFium makes of this picture with other data in it."""
        parameters = {
            key: value for key, value in (self._parameters or {}).items() if isinstance(value, int | bool)
        }
        with pikepdf.new() as scratch:
            picture = scratch.make_stream(
                data,
                Subtype=pikepdf.Name.Image,
                Width=self.size[0],
                Height=self.size[1],
                ImageMask=True,
                Filter=pikepdf.Name(FAX),
                DecodeParms=pikepdf.Dictionary(parameters),
            )
            page = scratch.add_blank_page()
            page.obj.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(P=picture))
            page.obj.Contents = scratch.make_stream(b"/P Do")
            with closing(pdfium.PdfDocument(as_bytes(scratch))) as document:
                return np.array(next(document[0].get_objects()).get_bitmap().to_numpy())


class StoredPage:
    """The pictures that a page draws, in order, and whether any of its instructions or pictures are lost."""

    def __init__(self, document: pikepdf.Pdf, page: pikepdf.Page) -> None:
        self._page = page
        self._off = {layer.objgen for layer in _layers_off(document)}
        self._lacks_pictures = self._has_inline = False
        self.pictures = list(self._walk(page, page.obj.get("/Resources"), ()))
        if self._has_inline:
            page.externalize_inline_images(min_size=0)
            self.pictures = list(self._walk(page, page.obj.get("/Resources"), ()))

    def _is_off(self, layer: Any) -> bool:
        layers = listed(entry(layer, "/OCGs") or layer)
        return bool(layers) and all(getattr(one, "objgen", None) in self._off for one in layers)

    def _walk(
        self, content: Any, resources: Any, forms: tuple[Any, ...], off: bool = False, veiled: bool = False
    ) -> Iterator[StoredPicture]:
        """The pictures of a page or form. `forms` are those that hold it, and the flags are theirs."""
        try:
            instructions = pikepdf.parse_content_stream(content, "Do BMC BDC EMC BI ID EI q Q gs")
        except (pikepdf.PdfError, pikepdf.DataDecodingError, TypeError):
            self._lacks_pictures = True
            return
        sections = [off]  # for each open marked section, whether it is switched off
        states = [veiled]  # for each saved graphics state, whether it has a soft mask
        for instruction in instructions:
            operator = str(instruction.operator)
            if operator == "INLINE IMAGE":
                self._has_inline = True
            elif operator == "q":
                states.append(states[-1])
            elif operator == "Q" and len(states) > 1:
                states.pop()
            elif operator == "gs":
                mask = entry(self._named(instruction, resources, "/ExtGState"), "/SMask")
                if mask is not None:
                    states[-1] = veiled or isinstance(mask, pikepdf.Dictionary)
            elif operator in ("BMC", "BDC"):
                sections.append(
                    sections[-1] or self._is_off(self._named(instruction, resources, "/Properties"))
                )
            elif operator == "EMC" and len(sections) > 1:
                sections.pop()
            elif operator == "Do":
                drawn = self._named(instruction, resources, "/XObject")
                hidden = sections[-1] or self._is_off(entry(drawn, "/OC"))
                if not isinstance(drawn, pikepdf.Stream):
                    self._lacks_pictures = True
                elif drawn.get("/Subtype") == "/Image":
                    yield StoredPicture(drawn, hidden, states[-1])
                elif drawn.objgen not in forms and len(forms) < DEEPEST_FORM:
                    own = drawn.get("/Resources", resources)
                    yield from self._walk(drawn, own, (*forms, drawn.objgen), hidden, states[-1])

    def _named(self, instruction: Any, resources: Any, kind: str) -> Any:
        """The resource that an instruction names, from its form's resources or else the page's; or None."""
        operands = instruction.operands
        if not len(operands) or not isinstance(name := operands[-1], pikepdf.Name):
            return None
        found = entry(resources, kind, name)
        return entry(self._page.obj, "/Resources", kind, name) if found is None else found

    def is_incomplete(self) -> bool:
        """Whether the page names a picture that the file lacks, or its own instructions are damaged."""
        for stream in listed(self._page.obj.get("/Contents")):
            if listed(entry(stream, "/Filter")) == [FLATE] and not damage.flate_ends(stream.read_raw_bytes()):
                return True
        return self._lacks_pictures


def _layers_off(document: pikepdf.Pdf) -> list[Any]:
    layers = listed(entry(document.Root, "/OCProperties", "/D", "/OFF"))
    return [layer for layer in layers if isinstance(layer, pikepdf.Dictionary)]


def file_notes(document: pikepdf.Pdf) -> list[str]:
    """Notes on what the file holds besides its pages."""
    notes = []
    if entry(document.Root, "/AcroForm", "/XFA") is not None:
        if document.Root.get("/NeedsRendering", False) or not listed(
            entry(document.Root, "/AcroForm", "/Fields")
        ):
            notes.append(
                "This is an XFA form, whose content cannot be shown: the page is only its placeholder. "
                "Print the form to a new PDF from Adobe Reader."
            )
        else:
            notes.append(
                "The file also holds an XFA form, which cannot be shown and may differ from this page."
            )
    if isinstance(tree := entry(document.Root, "/Names", "/EmbeddedFiles"), pikepdf.Dictionary):
        files = pikepdf.NameTree(document.make_indirect(tree)).items()
        names = ", ".join(quoted(entry(file, "/UF") or entry(file, "/F") or key) for key, file in files)
        if names and "/Collection" in document.Root:
            notes.append(
                f"This is a PDF portfolio, and the page is only its cover. Its attached files are not shown: "
                f"{names}. Save them from a PDF viewer, and import them."
            )
        elif names:
            notes.append(f"The PDF has attached files, which are not shown: {names}.")
    if names := ", ".join(quoted(layer.get("/Name", "")) for layer in _layers_off(document)):
        notes.append(f"The PDF has layers that are switched off, and are not shown: {names}.")
    return notes
