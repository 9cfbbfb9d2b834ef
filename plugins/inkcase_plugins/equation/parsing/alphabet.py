"""The symbols that the detector tells apart, as LaTeX tokens, and their usual proportions."""

import string

import numpy as np
from numpy.typing import NDArray

DIGITS = tuple(string.digits)
# C, P, S, V, X and Y differ from their small letters only in size, and are read as those.
CAPITALS = tuple("ABEFGHLMNRT")
LETTERS = (*string.ascii_lowercase, *CAPITALS)
RELATIONS = ("=", "<", ">", r"\leq", r"\geq", r"\neq")
OPERATORS = ("+", "-", r"\times", r"\div", "/", "*", ":", r"\cdot", r"\pm")
BAR, ROOT = r"\frac", r"\sqrt"
UNKNOWN = "?"  # a symbol of other mathematics, such as an integral sign
PROSE = "prose"  # the ink of words
LABELS = (
    *(*DIGITS, *LETTERS, *RELATIONS, *OPERATORS),
    *("(", ")", "[", "]", "|", "!", ".", ",", r"\pi", UNKNOWN, BAR, ROOT, PROSE),
)
SCHOOL = tuple(label for label in LABELS if label not in (*CAPITALS, "|", "!", r"\pm", UNKNOWN))
INDEX = {label: index for index, label in enumerate(LABELS)}
LEVELS = ("", "^", "_")  # on the line, in an exponent, in a subscript

# Top and bottom, upward from the baseline, in heights of a digit.
_EXTENTS = {
    (1.0, 0.0): (*DIGITS, *CAPITALS, "i", "t", "!"),
    (1.15, 0.0): tuple("bdhkl"),
    (0.7, 0.0): (*"acemnorsuvwxz", r"\pi"),
    (0.68, -0.5): tuple("gpqy"),
    (1.1, -0.4): tuple("fj"),
    (0.8, 0.1): ("+", r"\times", r"\div", "*", ":", "<", ">"),
    (0.92, -0.02): (r"\leq", r"\geq", r"\neq", r"\pm"),
    (1.15, -0.2): (*"()[]|/", UNKNOWN),
    (0.62, 0.28): ("=",),
    (0.48, 0.42): ("-", r"\cdot", BAR),
    (0.06, 0.0): (".",),
    (0.12, -0.25): (",",),
    (1.3, -0.1): (ROOT, PROSE),
}
EXTENT = {label: extent for extent, labels in _EXTENTS.items() for label in labels}
HEIGHTS = np.array([EXTENT[label][0] - EXTENT[label][1] for label in LABELS])
_STEADY = np.array([1.0 if label in (*DIGITS, *LETTERS, r"\pi") else 0.2 for label in LABELS])
_STEADY[HEIGHTS < 0.6] = _STEADY[[INDEX[ROOT], INDEX[PROSE]]] = 0


def writing_size(labels: NDArray[np.integer], boxes: NDArray[np.floating]) -> float:
    """The height that a digit on the line would have. Boxes are (left, top, right, bottom).

    It is a little above the median, because exponents are small.
    """
    weights = _STEADY[labels]
    if not weights.any():
        return max(float(np.median(boxes[:, 2:] - boxes[:, :2], axis=0).max()) / 0.8, 1e-6)
    sizes = (boxes[:, 3] - boxes[:, 1]) / HEIGHTS[labels]
    order = np.argsort(sizes)
    return max(float(sizes[order][np.searchsorted(np.cumsum(weights[order]), 0.6 * weights.sum())]), 1e-6)
