"""A page's scale from a ruler in the picture."""

import math
import re
import unicodedata

from inkcase.cases.storage.bench_records import Scale
from inkcase.cases.storage.case import Case
from inkcase.ink.units import MM_PER_INCH
from inkcase.sdk import InkcaseError, Point

UNITS = {"mm": 1.0, "cm": 10.0, "inches": MM_PER_INCH}
SHORTEST = 20  # pixels; over fewer, one pixel's slip is more than 5%
PLAUSIBLE = 10, 20_000  # dpi: from a photograph of a wall to one through a microscope


def ruler(case: Case, page_id: int) -> Scale | None:
    return case.records(Scale).get(str(page_id))


def _number(typed: str) -> float:
    """With a decimal point or a decimal comma."""
    text = unicodedata.normalize("NFKC", typed).strip()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        whole, part = text.replace(",", ""), text.replace(",", ".")
        raise InkcaseError(f"“{text}” could be {whole} or {part}. Type one of those.")
    if not re.fullmatch(r"\d*[.,]?\d+", text) or (length := float(text.replace(",", "."))) < 0.001:
        raise InkcaseError(
            "Type the length that the line covers on the ruler, as a number such as 50 or 2.5."
        )
    return length


def measured(start: Point, end: Point, length: str, unit: str) -> Scale:
    """The scale at which two points are as far apart as was typed."""
    if math.dist(start, end) < SHORTEST:
        raise InkcaseError(f"Take a longer stretch of the ruler: at least {SHORTEST} pixels.")
    scale = Scale(start, end, round(_number(length.strip().removesuffix(unit)) * UNITS[unit], 4))
    if not PLAUSIBLE[0] <= scale.dpi <= PLAUSIBLE[1]:
        raise InkcaseError(f"That would make the page {scale.dpi:,g} dpi. Check the length and its unit.")
    return scale
