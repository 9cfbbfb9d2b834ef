"""Marks as pixels, for saved overlays and for video."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

import inkcase_resources
from inkcase.imaging.display import drawing
from inkcase.ink.pixels import Pixels as Pixels
from inkcase.sdk import Mark, Point

FONT_PIXELS = 48


@cache
def _lettering(text: str) -> tuple[Pixels, float]:
    """Text with its baseline at y = FONT_PIXELS, and its length in font sizes."""
    font = ImageFont.truetype(inkcase_resources.FONT, FONT_PIXELS)
    image = Image.new("L", (round(font.getlength(text)) + 4, round(1.4 * FONT_PIXELS)))
    ImageDraw.Draw(image).text((0, FONT_PIXELS), text, 255, font, "ls")
    return np.asarray(image), font.getlength(text) / FONT_PIXELS


def _dashed(points: list[Point], dashes: Sequence[float]) -> list[NDArray[np.float64]]:
    if not dashes:
        return [np.array(points)]
    pieces = []
    for start, end in pairwise(np.array(points)):
        length = float(np.linalg.norm(end - start))
        for at in np.arange(0, length, sum(dashes)):
            pieces.append(start + np.outer([at, min(at + dashes[0], length)], end - start) / length)
    return pieces


def layer(marks: Sequence[Mark], width: int, height: int) -> Pixels:
    """RGBA, with the colours already multiplied by alpha."""
    canvas, pen = np.zeros((height, width, 4), np.uint8), max(round(max(width, height) / 600), 2)
    for mark in marks:
        style = drawing.STYLES[mark.tone]
        colour = (*ImageColor.getrgb(style.colour), 255)
        if mark.shape == "patch":
            cv2.fillConvexPoly(canvas, np.round(mark.points).astype(np.int32), (255,) * 4, cv2.LINE_AA)
        elif mark.shape != "text":
            lines = _dashed(drawing.polyline(mark), [1.5 * pen * dash for dash in style.dashes])
            cv2.polylines(
                canvas,
                [np.round(16 * line - 8).astype(np.int32) for line in lines],
                False,
                colour,
                pen,
                cv2.LINE_AA,
                4,
            )
        else:
            glyphs, length = _lettering(mark.text)
            a, b, c, d, x, y = drawing.text_frame(mark, length)
            left, top = np.maximum(np.min(mark.points, 0), 0).astype(int)
            right, bottom = np.maximum(np.max(mark.points, 0), 0).astype(int) + 1
            if (place := canvas[top:bottom, left:right]).size:
                matrix = np.array([[a, c, 0], [b, d, 0]]) / FONT_PIXELS + [
                    [0, 0, x - c - left],
                    [0, 0, y - d - top],
                ]
                smooth = cv2.GaussianBlur(glyphs, (0, 0), max(0.35 * FONT_PIXELS / (np.hypot(a, b) + 1), 0.3))
                cover = cv2.warpAffine(smooth, matrix, place.shape[1::-1])[..., None] / np.float32(255)
                place[:] = place + cover * (np.array(colour, np.float32) - place)
    return canvas


def over(pixels: Pixels, marks: Pixels) -> Pixels:
    """An RGB picture of a layer laid on a grey or RGB page of the same size."""
    rgb = cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if pixels.ndim == 2 else pixels
    clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(marks, 3)), cv2.COLOR_GRAY2RGB)
    return cv2.add(cv2.multiply(rgb, clear, scale=1 / 255), cv2.cvtColor(marks, cv2.COLOR_RGBA2RGB))
