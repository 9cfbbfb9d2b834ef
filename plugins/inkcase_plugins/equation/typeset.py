"""A picture of a line as it was read, set under its ink."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from PIL import Image, ImageDraw, ImageFont

import inkcase_resources
from inkcase_plugins.equation.parsing.alphabet import BAR, OPERATORS, RELATIONS, ROOT
from inkcase_plugins.equation.parsing.notation import SIGNS

EM = 44  # pixels
SMALLEST = 22
WIDEST = 2400
AXIS = 0.32  # of a fraction bar above the baseline, in ems
DOUBT = "#d17a00"
Marked = tuple[str, bool]  # a token, and whether it is doubtful


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(inkcase_resources.FONT, size)


@dataclass
class _Box:
    """From the left end of its baseline, with y down."""

    width: float = 0
    top: float = 0
    bottom: float = 0
    texts: list[tuple[float, float, str, int, bool]] = field(default_factory=list)
    paths: list[list[tuple[float, float]]] = field(default_factory=list)

    def put(self, other: "_Box", x: float, y: float) -> None:
        self.texts += [(u + x, v + y, *rest) for u, v, *rest in other.texts]  # type: ignore[misc]
        self.paths += [[(u + x, v + y) for u, v in path] for path in other.paths]
        self.width = max(self.width, x + other.width)
        self.top, self.bottom = min(self.top, y + other.top), max(self.bottom, y + other.bottom)


def _argument(tokens: Iterator[Marked], size: float) -> _Box:
    next(tokens, None)
    return _row(tokens, max(round(size), SMALLEST), "}")


def _row(tokens: Iterator[Marked], size: int, end: str = "") -> _Box:
    row, before = _Box(top=-0.78 * size, bottom=0.08 * size), "("
    for token, doubtful in tokens:
        x, pad, small = row.width, 0.14 * size, max(round(0.66 * size), SMALLEST)
        if token == end:
            break
        if token == BAR:
            over, under = _argument(tokens, 0.88 * size), _argument(tokens, 0.88 * size)
            width, y = max(over.width, under.width) + 2 * pad, -AXIS * size
            row.put(over, x + pad / 2 + (width - over.width) / 2, y - pad - over.bottom)
            row.put(under, x + pad / 2 + (width - under.width) / 2, y + pad - under.top)
            row.put(_Box(width + pad, paths=[[(pad / 2, y), (width + pad / 2, y)]]), x, 0)
        elif token == ROOT:
            indexed = next(tokens, ("", False))[0] == "["
            index = _row(tokens, SMALLEST, "]") if indexed else _Box()
            inside = _argument(tokens, size) if indexed else _row(tokens, size, "}")
            left, top, low = x + max(index.width - 2 * pad, pad / 2), inside.top - pad, inside.bottom
            hook = [(0, low - 2.6 * pad), (pad, low - 3.2 * pad), (2 * pad, low), (3.6 * pad, top)]
            row.put(index, x, low - 4.2 * pad)
            row.put(
                _Box(inside.width + 5 * pad, top, paths=[[*hook, (inside.width + 4.5 * pad, top)]]), left, 0
            )
            row.put(inside, left + 4 * pad, 0)
        elif token in ("^", "_"):
            script = _argument(tokens, small)
            row.put(script, x, -0.38 * size - script.bottom if token == "^" else 0.22 * size)
        else:
            binary = (
                token in (*OPERATORS, ";")
                and token != "/"
                and before not in ("(", "[", *OPERATORS, *RELATIONS)
            )
            spaced = (binary or token in RELATIONS) and size > small + 8
            space, text = 1.5 * pad if spaced else 0.0, SIGNS.get(token, token)
            row.put(
                _Box(_font(size).getlength(text) + 2 * space, texts=[(space, 0, text, size, doubtful)]), x, 0
            )
        before = token
    return row


def picture(tokens: Sequence[Marked], ink: bytes) -> bytes:
    """A PNG. `ink` is a picture file of the line as written. Doubtful symbols are dotted under."""
    box, margin = _row(iter(tokens), EM), EM // 4
    written = Image.open(io.BytesIO(ink))
    width = min(max(round(box.width) + 2 * margin, written.width), WIDEST)
    baseline = written.height + margin - box.top
    sheet = Image.new("RGB", (width, round(baseline + box.bottom) + 2 * margin), "white")
    sheet.paste(written)
    draw = ImageDraw.Draw(sheet)
    for x, y, text, size, doubtful in box.texts:
        x, y = x + margin, y + baseline
        draw.text((x, y), text, DOUBT if doubtful else "black", _font(size), "ls")
        for dot in range(2, round(_font(size).getlength(text)) - 2, 7) if doubtful else ():
            draw.rectangle((x + dot, y + 0.2 * size, x + dot + 3, y + 0.2 * size + 3), DOUBT)
    for path in box.paths:
        draw.line([(x + margin, y + baseline) for x, y in path], "black", 3, "curve")
    sheet.save(file := io.BytesIO(), "PNG", compress_level=2)
    return file.getvalue()
