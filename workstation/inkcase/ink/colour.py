"""Tells inks apart by their colour.

An ink's optical density, −ln(pixel / paper), grows in the same proportions in red, green and blue however
thickly it lies (Beer–Lambert). Those proportions, less their mean, are its chromaticity: zero for black and
grey, and about the same for the light and the dark parts of one pen's strokes.
"""

import math
import re

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask, regions
from inkcase.ink.pixels import Pixels, reduced
from inkcase.sdk import InkcaseError, Point, Region, Unsuitable

Colour = tuple[int, int, int]  # red, green and blue, from 0 to 255, as the ink would look on white paper
Densities = NDArray[np.float32]  # (..., 3)

PAPER_SIDE, PAPER_REACH = 600, 15  # the paper is estimated at this size, under marks up to this thick
FLARE = 12  # grey levels added to ink and paper, so that noise in the darkest ink has no colour
GREY_SPREAD = 3  # a page whose channels differ by no more than this is grey
INKED = 0.1  # the least mean density of ink
STROKE = 0.2  # the least mean density of a stroke that can be picked
PICK_REACH = 1 / 250  # how far from a click its stroke may lie, as a share of the page's longer side
SMOOTHING = 1 / 900  # of the longer side: colour is averaged, since JPEG smears it and scanners fringe it
CROSSING = 1 / 200  # of the longer side: the longest gap that is bridged where another ink crosses
# Set on Copiste's training pages, where black pens lie within 0.02 of grey, and blue ones up to 0.35 from it.
NEUTRAL = 0.05  # an ink this near to grey has no hue, and takes in all that is this near to it
DULLEST = 0.28  # the least share of a coloured ink's saturation that its darkest parts keep
WIDEST_HUE = math.radians(35)


def parse_colour(typed: str) -> Colour:
    """From "#RRGGBB", with or without the sign."""
    if not (found := re.fullmatch(r"#?([0-9a-fA-F]{6})", typed.strip())):
        raise InkcaseError(f"“{typed}” is not a colour. Give red, green and blue in hex, such as 2840A0.")
    red, green, blue = bytes.fromhex(found[1])
    if _density(np.array([red, green, blue]), np.array(255)).mean() < INKED:
        raise InkcaseError(f"{typed} is too pale to tell from paper.")
    return red, green, blue


def format_colour(colour: Colour) -> str:
    return f"#{bytes(colour).hex().upper()}"


def _is_grey(pixels: Pixels) -> bool:
    """However it is stored."""
    return pixels.ndim == 2 or bool(np.ptp(reduced(pixels, PAPER_SIDE), axis=2).max() <= GREY_SPREAD)


def require_colour(pixels: Pixels) -> None:
    if _is_grey(pixels):
        raise InkcaseError("The page is grey, so no ink can be picked by its colour. Scan it in colour.")


def _paper(pixels: Pixels) -> Pixels:
    small = cv2.morphologyEx(
        reduced(pixels, PAPER_SIDE), cv2.MORPH_CLOSE, np.ones((PAPER_REACH, PAPER_REACH), np.uint8)
    )
    return cv2.resize(small, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR)


def _density(pixels: Pixels, paper: Pixels) -> Densities:
    ratio = np.add(paper, FLARE, dtype=np.float32) / np.add(pixels, FLARE, dtype=np.float32)
    return np.maximum(np.log(ratio), 0)


def _chromaticity(density: Densities) -> Densities:
    return density / density.sum(axis=-1, keepdims=True) - np.float32(1 / 3)


def colour_at(pixels: Pixels, point: Point) -> Colour:
    """The colour of the stroke at or beside an (x, y) point of uint8 RGB pixels."""
    require_colour(pixels)
    reach = max(round(PICK_REACH * max(pixels.shape)), 3)
    x, y = map(round, point)
    near = regions.grown(Region(x, y, 1, 1), reach).within(regions.ORIGIN)
    density = _density(pixels[near], _paper(pixels)[near]).reshape(-1, 3)
    strength = density.mean(axis=1)
    if not (strength > STROKE).any():
        raise InkcaseError(f"There is no stroke at {x}, {y}. Choose a point on the ink.")
    on_white = (255 + FLARE) * np.exp(-density[strength > INKED].mean(axis=0)) - FLARE
    red, green, blue = (max(round(float(level)), 0) for level in on_white)
    return red, green, blue


def _is_like(chromaticity: Densities, colour: Colour) -> NDArray[np.bool_]:
    picked = _chromaticity(_density(np.array(colour), np.array(255)))
    saturation = float(np.linalg.norm(picked))
    if saturation <= NEUTRAL:
        return np.linalg.norm(chromaticity - picked, axis=1) < NEUTRAL
    along = chromaticity @ picked / saturation
    same_hue = along > math.cos(WIDEST_HUE) * np.linalg.norm(chromaticity, axis=1)
    return same_hue & (along > DULLEST * saturation)


def _bridged(strokes: Mask, length: int) -> Mask:
    """With the gaps closed that are shorter than `length` along a level, upright or diagonal line."""
    level, diagonal = np.ones((1, length), np.uint8), np.eye(length, dtype=np.uint8)
    lines = level, level.T, diagonal, np.fliplr(diagonal).copy()
    return np.maximum.reduce([cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, line) for line in lines])


def only_ink(pixels: Pixels, colour: Colour) -> Pixels:
    """uint8 RGB pixels with every mark of another colour painted as paper.

    Where another ink crosses a stroke, the stroke is kept whole. Raises Unsuitable for a grey page.
    """
    if _is_grey(pixels):
        raise Unsuitable("an ink was picked by its colour, and the page is grey")
    side, paper = max(pixels.shape), _paper(pixels)
    density = _density(pixels, paper)
    inked = density.mean(axis=2) > INKED
    density[~inked] = 0
    smooth = cv2.GaussianBlur(density, (0, 0), max(SMOOTHING * side, 1))
    strokes = np.zeros(inked.shape, np.uint8)
    strokes[inked] = _is_like(_chromaticity(smooth[inked]), colour)
    strokes = _bridged(strokes, max(round(CROSSING * side), 9) | 1) & inked
    with_edges = cv2.dilate(strokes, np.ones((3, 3), np.uint8)).astype(bool)
    return np.where(with_edges[..., None], pixels, paper)
