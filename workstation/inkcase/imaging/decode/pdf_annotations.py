"""A page's annotations and form fields: what each is, and an appearance for those that PDFium would omit."""

import re
import textwrap
from dataclasses import dataclass
from typing import Any

import pikepdf

from inkcase.imaging.decode.pdf_geometry import Box, around
from inkcase.imaging.decode.pdf_store import StoredPicture, entry, listed, quoted

HIDDEN_FLAGS = 2 | 32  # Hidden and NoView (ISO 32000, 12.5.3)
KINDS = {
    "/Text": "a sticky note",
    "/FreeText": "typed text",
    "/Square": "a box",
    "/Circle": "an ellipse",
    "/Line": "a line",
    "/PolyLine": "a line",
    "/Polygon": "a polygon",
    "/Ink": "drawn ink",
    "/Stamp": "a stamp or picture",
    "/Highlight": "a highlight",
    "/Underline": "an underline",
    "/Squiggly": "an underline",
    "/StrikeOut": "a strike-through",
    "/Redact": "a mark for redaction",
    "/Caret": "an insertion mark",
    "/FileAttachment": "an attached file",
    "/Watermark": "a watermark",
    "/Link": "a link",
}
BOXES: dict[tuple[float, ...], str] = {
    (1,): "a white box",
    (1, 1, 1): "a white box",
    (0, 0, 0): "a black box",
}
DRAWN_BY_PDFIUM = {
    "/Text",
    "/Square",
    "/Circle",
    "/Ink",
    "/Highlight",
    "/Underline",
    "/Squiggly",
    "/StrikeOut",
}
OUTLINES = {"/Line": "/L", "/PolyLine": "/Vertices", "/Polygon": "/Vertices"}  # where each keeps its points
PEN_LIKE = {"/FreeText", "/Ink", "/Stamp", "/Widget", *OUTLINES}
COLOUR_OPERATORS = {1: "g", 3: "rg", 4: "k"}  # for filling, by the number of components
PAINTING = rb"Tj|TJ|Do|['\"]|\sc\s"  # instructions that show text, a picture or a letter's outline
DEEPEST_FIELD = 32  # parents of a form field; a damaged file may have a loop
DEFAULT_FONT_SIZE = 10  # points
LETTER_WIDTH = 0.5  # of the font size; about Helvetica's average


@dataclass(frozen=True)
class Annotation:
    """An annotation or form field that has something to show."""

    source: Any  # its dictionary
    subtype: str
    box: Box  # in the page's own space

    @property
    def is_hidden(self) -> bool:
        return bool(int(self.source.get("/F", 0)) & HIDDEN_FLAGS)

    @property
    def appearance(self) -> Any:
        """The stream that draws it, or None."""
        normal = entry(self.source, "/AP", "/N")
        if isinstance(normal, pikepdf.Dictionary):
            normal = normal.get(self.source.get("/AS", "/Off"))
        if not isinstance(normal, pikepdf.Stream):
            return None
        if self._typed and not re.search(PAINTING, normal.read_bytes()):
            return None  # programs that fill in forms may leave the empty field's appearance
        return normal

    @property
    def _typed(self) -> str:
        """What has been typed or chosen in a form field."""
        if self.subtype != "/Widget" or self.inherited("/FT") not in ("/Tx", "/Ch"):
            return ""
        values = [str(one) for one in listed(self.inherited("/V")) if isinstance(one, pikepdf.String)]
        return "\n".join(values).strip()

    @property
    def text(self) -> str:
        """The words that it shows on the page; for a ticked box with no stored appearance, a cross."""
        if self.subtype == "/FreeText":
            return str(self.source.get("/Contents", ""))
        if self.inherited("/FT") == "/Btn" and entry(self.source, "/AP") is None:
            return "" if self.source.get("/AS", self.source.get("/V", "/Off")) == "/Off" else "X"
        return self._typed

    @property
    def background(self) -> Any:
        """The colour of its ground, or None."""
        if self.subtype == "/FreeText":
            return self.source.get("/C")
        return entry(self.source, "/MK", "/BG")

    @property
    def is_signature(self) -> bool:
        return self.subtype == "/Widget" and self.inherited("/FT") == "/Sig"

    @property
    def is_improvised(self) -> bool:
        """Whether the file stores no appearance for it, and Inkcase makes one."""
        return self.appearance is None and bool(
            self.subtype in OUTLINES or self.text or _numbers(self.background)
        )

    @property
    def is_drawn(self) -> bool:
        if self.is_hidden:
            return False
        return self.appearance is not None or self.is_improvised or self.subtype in DRAWN_BY_PDFIUM

    @property
    def is_pen_like(self) -> bool:
        """Whether it may have lines that are too fine for a coarse scan's resolution."""
        return self.is_drawn and self.subtype in PEN_LIKE

    @property
    def needs_preparing(self) -> bool:
        return self.subtype == "/Widget" or self.is_improvised

    @property
    def name(self) -> str:
        """What a note calls it."""
        if self.is_signature:
            return "A signature field"
        if self.subtype == "/Widget":
            return f"A form field ({quoted(self.text)})" if self.text else "A form field"
        kind = KINDS.get(self.subtype, "of an unusual kind")
        filling = tuple(_numbers(self.source.get("/IC")))
        if self.subtype == "/Square" and filling:
            kind = BOXES.get(filling, "a filled box")
        if words := entry(self.source, "/FS", "/UF") or entry(self.source, "/FS", "/F") or self.text:
            kind += f", {quoted(words)}"
        return f"An annotation ({kind})"

    def inherited(self, key: str) -> Any:
        """A form field's entry, which may be kept by one of its parents."""
        field = self.source
        for _ in range(DEEPEST_FIELD):
            if entry(field, key) is not None:
                break
            field = entry(field, "/Parent")
        return entry(field, key)

    def pictures(self) -> list[StoredPicture]:
        """The pictures in its appearance, such as that of a signature."""
        found, seen, forms = [], set(), listed(self.appearance)
        while forms:
            for drawn in (entry(forms.pop(), "/Resources", "/XObject") or {}).values():
                if not isinstance(drawn, pikepdf.Stream) or drawn.objgen in seen:
                    continue
                seen.add(drawn.objgen)
                if drawn.get("/Subtype") == "/Image":
                    found.append(StoredPicture(drawn))
                else:
                    forms.append(drawn)
        return found


def _numbers(value: Any) -> list[float]:
    try:
        return [float(number) for number in listed(value)]
    except (TypeError, ValueError):
        return []


def read_annotations(page: pikepdf.Page) -> list[Annotation]:
    """The page's annotations, without pop-up windows, plain links and empty form fields."""
    found = []
    for source in listed(page.obj.get("/Annots")):
        corners = _numbers(entry(source, "/Rect"))
        if len(corners) != 4:
            continue
        box = around([(corners[0], corners[1]), (corners[2], corners[3])])
        annotation = Annotation(source, str(source.get("/Subtype")), box)
        if annotation.subtype in OUTLINES and not box.area:
            annotation = Annotation(source, annotation.subtype, box.grown(_line_width(source)))
        is_empty = annotation.appearance is None and not annotation.is_improvised
        if annotation.subtype == "/Popup" or (annotation.subtype in ("/Link", "/Widget") and is_empty):
            continue
        if annotation.box.area:
            found.append(annotation)
    return found


def _line_width(source: Any) -> float:
    stated = _numbers(entry(source, "/BS", "/W")) or _numbers(source.get("/Border"))[2:]
    return stated[0] if stated else 1


def _filling(colour: Any) -> str:
    """The instruction that sets a filling colour, or nothing for no colour."""
    values = _numbers(colour)
    if len(values) not in COLOUR_OPERATORS:
        return ""
    return " ".join([*(f"{value:f}" for value in values), COLOUR_OPERATORS[len(values)]])


def _outline(annotation: Annotation) -> bytes:
    source = annotation.source
    values = _numbers(source.get(OUTLINES[annotation.subtype]))
    points = [f"{x:f} {y:f}" for x, y in zip(values[::2], values[1::2], strict=False)]
    if len(points) < 2:
        return b""
    filling = _filling(source.get("/IC"))
    painting = "S"
    if annotation.subtype == "/Polygon":
        painting = "b" if filling else "s"
    stroking = _filling(source.get("/C")).upper()
    path = f"{points[0]} m " + " ".join(f"{point} l" for point in points[1:])
    return f"{stroking} {filling} {_line_width(source):f} w {path} {painting}".encode()


def _lettering(annotation: Annotation) -> bytes:
    box, style = annotation.box, str(annotation.inherited("/DA") or "")
    size = min(DEFAULT_FONT_SIZE, box.height)
    if stated := re.search(r"(\d+(?:\.\d+)?)\s+Tf", style):
        size = float(stated[1]) or size
    colour = re.search(r"(?:[\d.]+\s+)+(?:g|rg|k)\b", style)
    parts = []
    if ground := _filling(annotation.background):
        parts.append(f"{ground} {box.left:f} {box.top:f} {box.width:f} {box.height:f} re f")
    parts.append(colour[0] if colour else "0 g")
    parts.append(f"BT /Text {size:f} Tf {size:f} TL {box.left + 1:f} {box.bottom + size / 6:f} Td")
    letters = max(int(box.width / (size * LETTER_WIDTH)), 1)
    for paragraph in annotation.text.splitlines():
        for line in textwrap.wrap(paragraph, letters) or [""]:
            parts.append(f"<{line.encode('cp1252', 'replace').hex()}> '")
    return " ".join([*parts, "ET"]).encode()


def prepare(document: pikepdf.Pdf) -> None:
    """Changes a copy of a document so that PDFium draws every annotation that a viewer would.

    PDFium draws form fields only in a file that has a form, and lines, polygons and typed text only if they
    store an appearance. Each becomes a stamp with an appearance.
    """
    name = pikepdf.Name
    font = pikepdf.Dictionary(
        Type=name.Font, Subtype=name.Type1, BaseFont=name.Helvetica, Encoding=name.WinAnsiEncoding
    )
    for page in document.pages:
        for annotation in read_annotations(page):
            if not annotation.needs_preparing:
                continue
            appearance = annotation.appearance
            if appearance is None:
                appearance = document.make_stream(
                    _outline(annotation) if annotation.subtype in OUTLINES else _lettering(annotation),
                    Subtype=name.Form,
                    BBox=list(annotation.box),
                    Resources=pikepdf.Dictionary(Font=pikepdf.Dictionary(Text=font)),
                )
            annotation.source.AP = pikepdf.Dictionary(N=appearance)
            annotation.source.Rect = list(annotation.box)
            annotation.source.Subtype = name.Stamp
