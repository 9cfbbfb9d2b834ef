"""Specimens made from fonts: print in many scripts, and imitation handwriting.

An imitation is a font's skeleton, bent differently in every letter. It stands in for the scripts and the
capitals of which there is no real handwriting. Latin, Greek and Arabic are imitated too, so that looking like
an imitation says nothing about the script.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkcase.ink import Mask
from inkcase.ink.isolate import above
from inkcase.ink.strokes import thin
from inkcase_plugins.common.survey.kinds import Kind
from inkcase_training.common import clutter, fonts
from inkcase_training.common.noise import Rng, pick, smooth
from inkcase_training.common.specimens import Specimen, paragraph

FONT_PIXELS = 60
LINES, LINE_WIDTH = 5, 900
FEWEST_CAPITALS = 95  # separate ones in a specimen; flourished capitals run together, and are left out
TYPEFACE, HAND_FONT, IMITATION = "typeface", "hand font", "imitation"


def _between(first: int, last: int, step: int = 1) -> str:
    return "".join(map(chr, range(first, last + 1, step)))


CHINESE = "的一是在不了有和人这中大为上个国我以要他时来用们生到作地于出就分对成会可主发年动同工也能下过子说"
# For each script: its letters, the commonest repeated; signs that may follow a letter; a Noto typeface.
ALPHABETS = {
    "greek": ("αααάοοόιιίεεέτττσσννηηήυρρππκκμμλλωδγχθφβξζψς", "", "NotoSerif-"),
    "arabic": ("اااالللييممووننررتتببةعدسفهكقأحجشطصىخضزثذغظ", "", "NotoNaskhArabic-"),
    "cyrillic": ("ооооееааииннттссррввллккммддппууяыьгзбчйхжшюцщэф", "", "NotoSerif-"),
    "hebrew": (_between(0x5D0, 0x5EA), "", "NotoSansHebrew-"),
    "devanagari": (_between(0x915, 0x939), "ाािीुेों", "NotoSerifDevanagari-"),
    "thai": (_between(0xE01, 0xE2E), "าิีุ่้ั", "NotoSerifThai-"),
    "tamil": ("கஙசஞடணதநபமயரலவழளறன", "ாிுெ்", "NotoSansTamil-"),
    "armenian": (_between(0x561, 0x586), "", "NotoSerifArmenian-"),
    "georgian": (_between(0x10D0, 0x10F0), "", "NotoSansGeorgian-"),
    "ethiopic": (_between(0x1200, 0x1246), "", "NotoSansEthiopic-"),
    "chinese-simplified": (CHINESE, "", ""),
    "korean": ("이다는에의을하고가한지로기서은사도를리자대어시나인수아있정일그", "", ""),
}  # fmt: skip
KINDS = {"latin": Kind.LATIN, "greek": Kind.GREEK, "arabic": Kind.ARABIC}


def _word(rng: Rng, script: str, numbers: float) -> str:
    if script == "latin":
        return clutter.word(rng, numbers)
    letters, signs, _ = ALPHABETS[script]
    syllables = (
        pick(rng, letters) + (pick(rng, signs) if signs and rng.random() < 0.5 else "")
        for _ in range(rng.integers(2, 8))
    )
    return "".join(syllables)


def _set(rng: Rng, font_file: Path, script: str, capitals: bool, numbers: float = 0) -> Mask:
    font = ImageFont.truetype(font_file, FONT_PIXELS)
    lines = []
    for _ in range(LINES):
        text = ""
        while font.getlength(text) < LINE_WIDTH and len(text) < 60:
            text += _word(rng, script, numbers) + " "
        left, top, right, bottom = map(int, font.getbbox(text := text.upper() if capitals else text))
        line = Image.new("L", (right - left + 20, bottom - top + 2), 0)
        ImageDraw.Draw(line).text((10 - left, 1 - top), text, 255, font)
        lines.append(np.asarray(line))
    return np.pad(paragraph(lines, 1, int(rng.integers(8, 140))), 20)


def _imitated(rng: Rng, ink: Mask) -> Mask:
    middle = cv2.dilate(thin(above(ink, 100), 10), np.ones((2, 2), np.uint8))
    y, x = np.indices(ink.shape, np.float32)
    sloppiness = rng.uniform(0.7, 1.4)
    x += (y - len(ink) / 2) * np.float32(rng.normal(0.03, 0.15))
    for scale, reach in ((14, 1.3), (32, 3.2), (110, 4)):
        for axis in (x, y):
            axis += sloppiness * reach * cv2.blur(smooth(rng, ink.shape, scale), (scale // 2,) * 2)
    bent = cv2.remap(middle, x, y, cv2.INTER_LINEAR)
    return above(cv2.GaussianBlur(bent, (0, 0), 1.4), rng.uniform(45, 80))


def specimens(rng: Rng, cache: Path) -> Iterator[Specimen]:
    typefaces = [(path, "latin") for path in fonts.files(fonts.TEXT + fonts.DISPLAY)]
    typefaces += [font for font in fonts.web_files(cache, fonts.TYPEWRITERS) if font[1] == "latin"] * 12
    foreign = [(path, script) for script, row in ALPHABETS.items() if row[2] for path in fonts.noto(row[2])]
    hands = [(path, "latin") for path in fonts.files(fonts.SURVEY_HANDS)]
    hands += fonts.web_files(cache, fonts.WEB_HANDS)
    hands = [(path, script) for path, script in hands if script == "latin" or script in ALPHABETS]
    # The commonest other scripts have few fonts, so those are used more often.
    hands += [(path, script) for path, script in hands if script != "latin"] * 3
    for path, script in typefaces + foreign * 2:
        ink = _set(rng, path, script, rng.random() < 0.2, pick(rng, (0.05, 0.05, 0.05, 0.7)))
        yield Specimen.of(ink, Kind.PRINT, TYPEFACE)
    for path, script in hands:
        yield Specimen.of(_set(rng, path, script, rng.random() < 0.1, 0.03), Kind.PRINT, HAND_FONT)
    for path, script in hands + foreign:
        kind = KINDS.get(script, Kind.OTHER_SCRIPT)
        yield Specimen.of(_imitated(rng, _set(rng, path, script, False)), kind, IMITATION)
    for path, script in hands * 2 + fonts.web_files(cache, fonts.WEB_CAPITALS) * 6:
        if script in ("latin", "greek"):
            ink = _set(rng, path, script, True)
            if cv2.connectedComponents(above(ink, 100))[0] >= FEWEST_CAPITALS:
                yield Specimen.of(_imitated(rng, ink), Kind.CAPITALS, IMITATION)
