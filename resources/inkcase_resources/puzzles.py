"""Synthetic pictures of puzzles for the demo and the tests. The puzzles are our own."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from inkcase_resources import FONT
from inkcase_resources.handwriting import Hand

Gray = NDArray[np.uint8]
SUDOKU = ".5..18..9.8..7314....5...2...8.25..65.......74..86.5...6...2....7265..9.3..78..6."
ENTRIES = {0: 2, 2: 3, 3: 4, 6: 6, 7: 7, 9: 6, 12: 5}  # by cell; the last is a mistake
KAKURO = (
    ("#", "16\\", "24\\", "#", "#"),
    ("\\17", ".", ".", "8\\", "#"),
    ("\\20", ".", ".", ".", "10\\"),
    ("#", "\\17", ".", ".", "."),
    ("#", "#", "\\4", ".", "."),
)
SLIDING = (5, 1, 7, 3, 9, 2, 11, 4, 13, 6, 15, 8, 0, 10, 14, 12)
MARGIN = 90


def _sheet(rows: int, columns: int, cell: int, cells: Sequence[str], box: int) -> Image.Image:
    """Cells are numbers, or blocks in Kakuro's notation. Every `box` lines is a heavy one."""
    image = Image.new("L", (2 * MARGIN + columns * cell, 2 * MARGIN + rows * cell), 245)
    draw = ImageDraw.Draw(image)
    large, small = (ImageFont.truetype(FONT, share * cell) for share in (0.55, 0.28))
    draw.text((MARGIN, MARGIN / 3), "Synthetic sample", 60, ImageFont.truetype(FONT, 22))
    for index, text in enumerate(cells):
        x, y = MARGIN + index % columns * cell, MARGIN + index // columns * cell
        if text == "#" or "\\" in text:
            draw.rectangle((x, y, x + cell, y + cell), 185)
            draw.line((x, y, x + cell, y + cell), 20, 2)
            for clue, (across, down) in zip(
                text.strip("#").split("\\"), ((0.28, 0.74), (0.72, 0.27)), strict=False
            ):
                draw.text((x + across * cell, y + down * cell), clue, 20, small, "mm")
        elif text not in ("0", "."):
            draw.text((x + cell / 2, y + cell / 2), text, 20, large, "mm")
    for line in range(max(rows, columns) + 1):
        at, width = MARGIN + line * cell, 2 if line % box else 4
        draw.line((MARGIN, at, MARGIN + columns * cell, at), 20 if line <= rows else 245, width)
        draw.line((at, MARGIN, at, MARGIN + rows * cell), 20 if line <= columns else 245, width)
    return image


def sudoku(cells: str = SUDOKU, by_hand: Mapping[int, int] | None = None) -> Gray:
    """`by_hand` maps cells, numbered from 0 row by row, to digits written in with a pen."""
    page, rng = np.array(_sheet(9, 9, 70, cells, 3)), np.random.default_rng(0)
    for index, digit in (by_hand or {}).items():
        start = MARGIN + 70 * np.array([index % 9, index // 9]) + (20, 56)
        lines = [(0.85 * stroke + start).astype(np.int32) for stroke in Hand(2).strokes(str(digit), rng)]
        cv2.polylines(page, lines, False, (90,), 2, cv2.LINE_AA)
    return page


def kakuro(rows: Sequence[Sequence[str]] = KAKURO) -> Gray:
    return np.array(_sheet(len(rows), len(rows[0]), 100, [cell for row in rows for cell in row], 100))


def sliding(tiles: Sequence[int] = SLIDING) -> Gray:
    side = round(len(tiles) ** 0.5)
    return np.array(_sheet(side, side, 130, list(map(str, tiles)), side))


def photographed(sheet: Gray, sway: float = 0.0, size: tuple[int, int] = (1280, 960)) -> Gray:
    """The sheet on a desk, in perspective and uneven light. `sway` moves the camera."""
    height, width = sheet.shape
    seen = np.array([(-0.39, -0.43), (0.41, -0.39), (0.46, 0.44), (-0.45, 0.41)]) * size[1]
    turn = np.array([[1, 0.08 * np.sin(sway)], [-0.08 * np.sin(sway), 1]])
    seen = seen @ turn + np.array(size) / 2 + (0.08 * size[0] * np.sin(0.7 * sway), 0)
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    matrix = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    photo = cv2.warpPerspective(cv2.GaussianBlur(sheet, (0, 0), 0.8), matrix, size, borderValue=(95,))
    return (photo * np.linspace(1, 0.78, size[0])).astype(np.uint8)
