"""An analyzer that tells hands apart by the shade of their ink, and pages for it."""

from dataclasses import replace
from itertools import product
from string import ascii_uppercase

import cv2
import numpy as np
from PIL import Image

from inkcase.ink import regions
from inkcase.sdk import (
    SAME_WRITER,
    Analyzer,
    Finding,
    LikelihoodRatio,
    Mark,
    Region,
    Section,
    Table,
    Unsuitable,
    box,
    verbal,
)
from inkcase.sdk.handwriting import HandArea, Survey, SurveyedArea
from tests.support import samples

INKS = Analyzer("Inks", "compare", "tests.support.inks:Inks", "1", surveys=True, finds_hands=True)
BLACK, BLUE, RED = (10, 10, 10), (50, 70, 200), (230, 90, 90)  # three hands
PRINT = (0, 0, 0)  # set aside, unless it is marked as handwriting
SIZE = 1500, 1100
BLOCKS = Region(220, 120, 1150, 290), Region(220, 620, 1150, 290)


def page(*inks):
    """A block of writing in each ink, one under the other."""
    pixels = np.full((*SIZE[::-1], 3), 255, np.uint8)
    for sitting, (ink, block) in enumerate(zip(inks, BLOCKS, strict=False)):
        writing = samples.page(samples.FIRST, sitting)[100 : 100 + block.height, 100 : 100 + block.width]
        pixels[block.within(regions.ORIGIN)][writing < 150] = ink
    return pixels


def save(path, *pages):
    """A TIFF. Each page is given as its inks."""
    first, *others = (Image.fromarray(page(*inks)) for inks in pages)
    first.save(path, save_all=True, append_images=others, dpi=(300, 300), compression="tiff_lzw")
    return path


def _blocks(sample):
    """Each block's place on the page, its shade, whether it is used, and its strokes."""
    for block in BLOCKS:
        inside = np.zeros(sample.gray.shape, bool)
        inside[block.within(sample.area)] = True
        if (strokes := inside & (sample.gray < 200)).any():
            x, y, width, height = cv2.boundingRect(strokes.astype(np.uint8))
            place = Region(x + sample.area.x, y + sample.area.y, width, height)
            shade = int(np.median(sample.gray[strokes]))
            yield (
                place,
                shade,
                shade > 0 or any(regions.overlap(place, r) for r in sample.handwritten),
                strokes,
            )


def _corners(place):
    return box(place.x, place.y, place.width, place.height)


class Inks:
    def models(self):
        return {}

    def survey(self, sample, task):
        areas, compared = [], np.zeros(sample.gray.shape, np.uint8)
        for place, _, used, strokes in _blocks(sample):
            areas.append(SurveyedArea("Latin handwriting" if used else "print", _corners(place), used))
            compared[strokes] = 255 * used
        refusal = "" if compared.any() else "it is printed" if areas else "it is blank"
        return Survey(tuple(areas), cv2.imencode(".png", compared[::2, ::2])[1].tobytes(), refusal)

    def describe(self, sample, task):
        if refusal := self.survey(sample, task).refusal:
            raise Unsuitable(refusal)
        used = [(place, shade) for place, shade, used, _ in _blocks(sample) if used]
        return {"corners": np.array([_corners(p) for p, _ in used]), "shades": np.array([s for _, s in used])}

    def hands(self, described, settings):
        labels, areas = {}, []
        for index, sample in enumerate(described):
            for corners, shade in zip(
                sample.features.get("corners", ()), sample.features.get("shades", ()), strict=True
            ):
                hand = labels.setdefault(shade, ascii_uppercase[len(labels)])
                areas.append(HandArea(index, hand, tuple(map(tuple, corners.tolist()))))
        return areas, {index: sample.refusal for index, sample in enumerate(described) if sample.refusal}

    def compare(self, questioned, known, settings, explain):
        both, sides = [*questioned, *known], {"questioned": {}, "known": {}}
        areas, left_out = self.hands(both, settings)
        for area in areas:
            side = "questioned" if area.sample < len(questioned) else "known"
            hand = next(iter(sides[side]), area.hand) if side in settings.get("one_hand", ()) else area.hand
            sides[side].setdefault(hand, []).append(both[area.sample].name)
        if not all(sides.values()):
            raise Unsuitable(next(iter(left_out.values())))
        pairs = list(product(sides["questioned"], sides["known"]))
        found = [verbal.finding(LikelihoodRatio(2 if a == b else -2), SAME_WRITER) for a, b in pairs]
        if len(found) == 1:
            return found[0]
        parts = [
            {"questioned": sides["questioned"][a], "known": sides["known"][b], "status": "ok"}
            | {"statement": each.statement, **each.data}
            for (a, b), each in zip(pairs, found, strict=True)
        ]
        rows = tuple((a, b, each.headline) for (a, b), each in zip(pairs, found, strict=True))
        return replace(
            Finding("Several hands", "There are several hands, which are weighed apart.", "unsuitable"),
            data={"parts": parts},
            remarks=("The hands were told apart by shade.",),
            marks=tuple(Mark("polygon", area.corners, sample=area.sample) for area in areas),
            tables=(Table("Each pair of hands", ("Questioned", "Known", "Result"), rows),),
            method=(Section("The method of shades", ("It takes the median.",)),),
        )
