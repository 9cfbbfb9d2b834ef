"""Synthetic handwriting for the demo and the tests. No person wrote any of it."""

import cv2
import numpy as np
from numpy.typing import NDArray

# Each letter's strokes as "x,y" knots in tenths of the x-height, y upward. "|" lifts the pen, a repeated
# knot makes a corner, and "/" starts another form of the letter.
_BOWL = "7,8 4,10 1,7 0,3 2,0 5,2 7,8"
ALPHABET = {
    "a": f"{_BOWL} 7,9 7,9 7,2 9,0/1,9 4,10 7,8 7,1 7,1 7,5 3,5 0,2 2,0 7,2 9,0",
    "b": "1,20 0,9 0,0 0,0 1,6 4,10 7,6 5,1 0,1/0,7 4,16 3,20 1,15 0,4 3,0 6,4 5,10 5,10 9,9",
    "c": "7,8 4,10 1,7 0,3 3,0 7,2",
    "d": f"{_BOWL} 8,20 8,20 7,3 9,0/6,8 3,9 0,5 2,0 6,2 7,9 5,16 1,19",
    "e": "0,4 5,6 6,9 3,10 0,6 1,1 4,0 8,2/0,1 5,6 4,10 1,6 3,0 8,2",
    "f": "7,18 5,20 3,16 2,5 2,-5|0,9 6,10/0,7 5,16 4,20 2,14 1,-8 3,-9 4,-4 2,3 7,5",
    "g": f"{_BOWL} 7,9 7,9 7,-4 4,-9 1,-7 4,-2 9,2/{_BOWL} 7,9 7,9 7,-5 4,-8 0,-6",
    "h": "1,20 0,9 0,0 0,0 2,7 5,10 7,6 7,1 9,0/0,7 4,16 3,20 1,14 1,0 1,0 3,7 6,9 7,2 9,0",
    "i": "1,10 0,3 1,0 3,1|1,15 2,16",
    "j": "3,10 3,-4 1,-9 -2,-7|3,15 4,16",
    "k": "1,20 0,9 0,0|6,11 1,5 1,5 7,0",
    "l": "1,20 0,8 1,1 3,0/0,3 4,14 3,20 1,14 1,3 3,0 5,1",
    "m": "0,10 0,0 0,0 2,8 5,9 5,0 5,0 7,8 10,9 11,2 13,0/0,10 1,0 1,0 5,10 5,10 6,1 6,1 10,10 10,10 12,0",
    "n": "0,10 0,0 0,0 2,7 5,10 7,6 7,1 9,0/0,10 1,0 1,0 6,10 6,10 8,0",
    "o": "5,10 1,8 0,3 3,0 7,3 7,8 3,10/5,10 1,8 0,3 3,0 7,4 6,9 4,8 9,8",
    "p": "0,10 0,0 0,-9|0,7 4,10 7,6 5,1 0,1",
    "q": f"{_BOWL} 7,9 7,9 7,-9 7,-9 10,-5",
    "r": "0,10 1,0 1,0 2,7 4,10 7,9/0,1 2,10 2,10 6,9 6,9 6,2 8,0",
    "s": "6,9 3,10 1,8 3,5 6,3 4,0 0,1/0,2 3,10 3,10 6,3 4,0 1,1",
    "t": "3,17 2,5 3,0 6,1|0,10 7,11/3,18 2,0|-1,12 9,14",
    "u": "0,10 0,3 2,0 5,3 7,10 7,10 7,2 9,0",
    "v": "0,10 3,0 3,0 7,10",
    "w": "0,10 2,0 2,0 5,8 5,8 8,0 8,0 11,10/0,10 0,3 2,0 5,7 5,7 7,0 10,4 10,10",
    "x": "0,10 7,0|7,10 0,0",
    "y": "0,10 0,3 3,1 7,10 7,10 6,-4 3,-9 1,-7 9,1/0,10 4,1|8,10 4,0 0,-9",
    "z": "0,10 7,10 7,10 0,0 0,0 8,0",
    "0": "5,16 1,12 0,5 3,0 7,4 8,11 5,16",
    "1": "0,8 6,16 6,16 5,0/0,3 5,16 5,16 8,0/1,12 4,16 4,16 4,0|0,0 8,0/2,16 1,0",
    "2": "0,12 4,16 8,12 4,5 0,0 0,0 9,0/1,13 5,16 8,11 3,1 0,1 2,4 8,0",
    "3": "1,14 5,16 7,12 3,9 3,9 8,5 5,0 0,2/1,16 8,16 8,16 3,9 3,9 8,6 5,0 0,1",
    "4": "3,16 0,6 0,6 9,6|7,12 6,0/6,0 6,16 6,16 0,5 0,5 9,5",
    "5": "2,16 1,9 1,9 6,9 8,4 4,0 0,2|2,16 9,16",
    "6": "7,16 2,12 0,4 3,0 7,3 6,8 1,6",
    "7": "0,16 8,16 8,16 3,0|1,8 9,8/0,13 0,16 0,16 8,16 8,16 4,0|2,7 9,8/0,16 8,16 8,16 3,0",
    "8": "7,14 4,16 1,13 4,8 8,4 4,0 0,3 4,9 7,14",
    "9": "8,14 4,16 0,12 3,9 8,13 8,13 8,5 5,0 0,2/8,14 4,16 0,12 3,9 8,14 8,14 7,0",
    ".": "1,0 2,1",
    ",": "2,1 0,-3",
    "+": "0,7 10,7|5,12 5,2",
    "-": "0,7 9,7",
    "×": "0,12 8,3|8,12 0,3",
    "=": "0,10 10,10|0,5 10,5",
    "(": "4,19 0,12 0,4 4,-3",
    ")": "0,19 4,12 4,4 0,-3",
}
DPI = 300


def _curve(knots: NDArray[np.float64]) -> NDArray[np.float64]:
    """A Catmull-Rom spline through the knots."""
    p = np.vstack([knots[0], knots, knots[-1]])[:, None]
    t = np.linspace(0, 1, 8)[:, None]
    a, b, c, d = p[:-3], p[1:-2], p[2:-1], p[3:]
    return (b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2).reshape(-1, 2)


class Hand:
    """An imaginary writer: a number picks letter forms, slant, proportions and a habit of joining."""

    def __init__(self, number: int) -> None:
        rng = np.random.default_rng(number)
        self._slant, self._width = rng.uniform(-0.2, 0.55), rng.uniform(0.85, 1.4)
        self._reach, self._joining = rng.uniform(0.7, 1.25), rng.uniform(0.1, 1)
        self._letters = {}
        for letter, forms in ALPHABET.items():
            form = str(rng.choice(forms.split("/")))
            habit = np.eye(2) + rng.normal(0, 0.07, (2, 2))
            strokes = ([knot.split(",") for knot in stroke.split()] for stroke in form.split("|"))
            self._letters[letter] = [np.array(stroke, float) @ habit for stroke in strokes]

    def strokes(self, word: str, rng: np.random.Generator) -> list[NDArray[np.float64]]:
        """The pen's paths at 300 dpi, from the left end of the baseline."""
        joined: list[NDArray[np.float64]] = []
        added, x = [], 0.0
        for letter in word:
            sway = np.eye(2) * rng.normal(1, 0.07) + rng.normal(0, 0.045, (2, 2))
            strokes = [s @ sway + rng.normal(0, 0.3, s.shape) + (x, 0) for s in self._letters[letter]]
            if joined and letter.isalpha() and joined[-1][-1, 1] > -3 and rng.random() < self._joining:
                joined[-1] = np.vstack([joined[-1], strokes[0][0], strokes[0]])
            else:
                joined.append(strokes[0])
            added += strokes[1:]
            x = max(stroke[:, 0].max() for stroke in strokes) + rng.normal(2, 0.5)
        curves = [_curve(stroke) for stroke in joined + added]
        for curve in curves:
            curve[:, 1] += (self._reach - 1) * (curve[:, 1] - np.clip(curve[:, 1], 0, 10))
        return [curve @ np.array([[self._width, 0], [self._slant, -1]]) * 3.1 for curve in curves]

    def write(self, text: str, sitting: int, size: tuple[int, int] = (2100, 1480)) -> NDArray[np.uint8]:
        """A grey page of (width, height) at 300 dpi. Each `sitting` varies as a hand does."""
        rng = np.random.default_rng([sitting, len(text)])
        page = np.full(size[::-1], 246, np.uint8)
        margin = min(size) // 10
        x, y = float(margin), margin + 70.0
        for word in text.lower().split():
            curves = self.strokes(word, rng)
            width = max(curve[:, 0].max() for curve in curves)
            if x + width > size[0] - margin and x > margin:
                x, y = margin + rng.uniform(0, 25), y + rng.normal(128, 4)
            start, tilt = np.array([x, y + rng.normal(0, 2.5)]), rng.normal(0, 0.015)
            lines = [((c @ np.array([[1, tilt], [0, 1]]) + start) * 16).astype(np.int32) for c in curves]
            cv2.polylines(page, lines, False, (int(rng.integers(35, 70)),), 3, cv2.LINE_AA, 4)
            x += width + rng.normal(42, 7)
        return cv2.GaussianBlur(page, (0, 0), 0.8)
