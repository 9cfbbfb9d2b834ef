"""The one place where text becomes markup: escaped, and in a font that has its letters."""

import os
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.platypus import Paragraph

import inkcase_resources

FONT, BOLD = "DejaVuSans", "DejaVuSans-Bold"
pdfmetrics.registerFont(TTFont(FONT, inkcase_resources.FONT))
pdfmetrics.registerFont(TTFont(BOLD, inkcase_resources.BOLD_FONT))
_FONT_FOLDERS = (
    "/usr/share/fonts",
    "/System/Library/Fonts",
    f"{os.environ.get('WINDIR', 'C:/Windows')}/Fonts",
)
# Widely installed TrueType fonts with Chinese, Japanese and Korean.
_FALLBACKS = (
    "droidsansfallback",
    "wqy-",
    "ipag",
    "nanumgothic.",
    "msyh.",
    "msgothic",
    "malgun.",
    "arial unicode",
)


def _style(name: str, size: float, font: str = FONT, **more: object) -> ParagraphStyle:
    return ParagraphStyle(name, fontName=font, fontSize=size, leading=1.35 * size, **more)


BODY = _style("body", 9.5, spaceAfter=5)
RESULT = _style("result", 10, BOLD, spaceAfter=6)
OPINION = _style(
    "opinion", 9.5, spaceAfter=5, leftIndent=4, backColor="#f0f0f0", borderPadding=(3, 4, 3, 4), spaceBefore=4
)
ENTRY = _style("entry", 9, BOLD, spaceAfter=2)
REMARK = _style("remark", 8.5, spaceAfter=2)
SMALL = _style("small", 7.5)
SMALL_BOLD = _style("small bold", 7.5, BOLD)
CAPTION = _style("caption", 8, spaceBefore=3, spaceAfter=9, textColor="#333333")
TABLE_TITLE = _style("table title", 8.5, BOLD, spaceBefore=5, spaceAfter=3)
TITLE = _style("title", 18, BOLD, spaceAfter=8)
HEADING = _style("heading", 13, BOLD, spaceBefore=14, spaceAfter=6)
SUBHEADING = _style("subheading", 10.5, BOLD, spaceBefore=10, spaceAfter=4)


@cache
def _system_fonts() -> list[str]:
    names = []
    for path in sorted(path for folder in _FONT_FOLDERS for path in Path(folder).rglob("*.tt[fc]")):
        if path.name.lower().startswith(_FALLBACKS):
            try:
                pdfmetrics.registerFont(TTFont(path.stem, path))
            except TTFError:
                continue
            names.append(path.stem)
    return names


@cache
def _letter(letter: str, font: str) -> str:
    def has(name: str) -> bool:
        return bool(pdfmetrics.getFont(name).face.charToGlyph.get(ord(letter)))

    if letter in "\n\t\r":
        return "<br/>" if letter == "\n" else " "
    # Right-to-left scripts would come out backwards and unjoined, which misstates a name.
    if unicodedata.bidirectional(letter) not in ("R", "AL"):
        if has(font):
            return escape(letter)
        for name in (FONT, *_system_fonts()):
            if has(name):
                return f'<font name="{name}">{letter}</font>'
    return f"[U+{ord(letter):04X}]"


def paragraph(text: str, style: ParagraphStyle = BODY) -> Paragraph:
    letters = unicodedata.normalize("NFC", text)
    return Paragraph("".join(_letter(letter, style.fontName) for letter in letters), style)


@lru_cache(20_000)
def _width(word: str, font: str) -> float:
    """A letter from another font is taken to be as wide as the widest in this one."""
    marked = (_letter(letter, font) if letter > "~" else letter for letter in word)
    return float(pdfmetrics.stringWidth("".join("W" if "</" in each else each for each in marked), font, 1))


def width(text: str, style: ParagraphStyle) -> float:
    return _width(text, style.fontName) * style.fontSize


def cell(text: str, style: ParagraphStyle, room: float) -> str | Paragraph:
    """For a table. Plain lines are several times quicker than a paragraph, and are never read as markup."""
    text, lines, space = unicodedata.normalize("NFC", text), [], width(" ", style)
    if any(_letter(letter, style.fontName) != escape(letter) for letter in set(text) - {"\n"}):
        return paragraph(text, style)
    for line in text.split("\n"):
        lines.append("")
        used = -space
        for word in line.split():
            if (length := width(word, style)) > room:
                return paragraph(text, style)
            if (used := used + space + length) > room:
                lines.append("")
                used = length
            lines[-1] += f" {word}" if lines[-1] else word
    return "\n".join(lines)
