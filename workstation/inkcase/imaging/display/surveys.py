"""What a survey looks like on its page, in the window and in a saved picture alike."""

from collections.abc import Sequence

import cv2
import numpy as np

from inkcase.imaging.display.overlay import layer, over
from inkcase.ink import regions
from inkcase.ink.outlines import Outline, labelled
from inkcase.ink.pixels import Pixels
from inkcase.sdk import Mark, Page, Region
from inkcase.sdk.handwriting import Survey

Surveys = Sequence[tuple[Region, Survey]]  # those of one page, each with the area that it spans
LEGEND = "Highlighted strokes are compared. Solid outlines are used, and dashed ones are set aside."
HIGHLIGHT = (255, 225, 70)
HALO = 1 / 160  # the highlighter's width round a stroke, as a share of the page's longer side


def survey_marks(surveys: Surveys, width: int, height: int) -> list[Mark]:
    areas = (area for _, survey in surveys for area in survey.areas)
    return labelled([Outline(a.corners, a.kind, "good" if a.used else "bad") for a in areas], width, height)


def highlighter(surveys: Surveys, width: int, height: int) -> Pixels:
    """An RGB picture of the page's size: white, with a highlighter's colour on the strokes to compare."""
    strokes = np.zeros((height, width), np.uint8)
    for area, survey in surveys:
        if survey.strokes:
            own = cv2.imdecode(np.frombuffer(survey.strokes, np.uint8), cv2.IMREAD_GRAYSCALE)
            strokes[area.within(regions.ORIGIN)] |= cv2.resize(own, (area.width, area.height)) > 127
    halo = round(HALO * max(width, height)) | 1
    strokes = cv2.dilate(strokes, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (halo, halo)))
    return np.array([(255, 255, 255), HIGHLIGHT], np.uint8)[strokes]


def highlighted(pixels: Pixels, highlights: Pixels) -> Pixels:
    """Grey or RGB pixels under a `highlighter` picture of the same size, which leaves their ink legible."""
    rgb = cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if pixels.ndim == 2 else pixels
    return cv2.multiply(rgb, highlights, scale=1 / 255)


def survey_picture(page: Page, surveys: Surveys) -> Pixels:
    size = page.width, page.height
    marks = layer(survey_marks(surveys, *size), *size)
    return over(highlighted(page.pixels, highlighter(surveys, *size)), marks)
