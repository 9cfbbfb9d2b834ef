"""What is not running handwriting, or is in a script that the other side or the reference lacks."""

import json
import re
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkcase_training.common.datasets import grouped, stack_lines
from tests.benchmarks.writer import sets
from tests.benchmarks.writer.scoring import AND, report

FONT_FOLDER = Path("/usr/share/fonts")
FONTS = {  # by Debian package; keep these families out of all training
    "fonts-dkg-handwriting": "truetype/fifthhorseman/dkg.ttf",
    "fonts-kristi": "truetype/kristi/Kristi.ttf",
    "fonts-femkeklaver": "truetype/femkeklaver/femkeklaver.ttf",
    "fonts-rufscript": "truetype/rufscript/Rufscript010.ttf",
    "fonts-dancingscript": "opentype/dancingscript/DancingScript-Regular.otf",
    "fonts-ecolier-court": "truetype/ecolier-court/Ecolier-court.ttf",
}
SAMPLES_A_FONT = 8
LINES_A_PAGE = 8
SIGNERS = {"ssbi": slice(None), "bengali": slice(40), "cedar": slice(30, None)}  # the rest may be trained on
SIGNATURES_OF_A_KIND = 4
BENGALI_WRITERS = 50
WORD_GAP = 19  # pixels; marks nearer than this are one word
AND_SHAPE = (140, 60)  # a typical width and height


def _two_pages_each(given, name, pieces, across=1):
    """Each writer's pieces of writing, dealt onto two pages with `across` of them in a line."""

    def page(own):
        grays = [piece.gray() for piece in own]
        lines = [grays[start : start + across] for start in range(0, len(grays), across)]
        return stack_lines([stack_lines([gray.T for gray in line], 50, 0).T for line in lines], 25)

    pages = []
    for writer, own in sets.by_writer(pieces).items():
        for half in range(2) if len(own) > 1 else ():
            draw = partial(page, own[half::2][: LINES_A_PAGE * across])
            pages.append(sets.single(sets.prepared(given, f"{name}/{writer}-{half}.png", draw), writer))
    return pages


def _truth(folder):
    return [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]


def _expressions(given, year, pattern=".*"):
    """CROHME's test expressions whose LaTeX fits, where the file's name gives their writer."""
    folder = sets.unpacked(given, f"equations/crohme-test{year}")
    return [
        sets.single(folder / each["file"], each["file"].split("_em_")[0])
        for each in _truth(folder)
        if "_em_" in each["file"] and re.fullmatch(pattern, each["lines"][0])
    ]


def _numerals(given):
    arithmetic = r"([\d +\-=.,/()]|\\times|\\div)+"
    pieces = _expressions(given, 2014, arithmetic) + _expressions(given, 2016, arithmetic)
    return _two_pages_each(given, "numerals", pieces)


def _maths_photos(given):
    """One from each source, since a source may hold several hands or repeat a page."""
    folder = given.data / "equations" / "photos"
    sources = grouped(_truth(folder), lambda each: each["source"])
    return [sets.single(folder / own[0]["file"], source) for source, own in sources.items()]


def _typed(package, text, size, margin):
    if not (path := FONT_FOLDER / FONTS[package]).exists():
        raise SystemExit(f"The font {path} is missing. Install Debian's {package}.")
    style = {"font": ImageFont.truetype(path, size), "spacing": size // 2}
    left, top, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, **style)
    page = Image.new("L", (right - left + 2 * margin, bottom - top + 2 * margin), 255)
    ImageDraw.Draw(page).text((margin - left, margin - top), text, fill=30, **style)
    return np.asarray(page)


def _font_pairs(given, name, texts, margin):
    """Pairs in one font and at different sizes. Anyone can type in it, so each has a writer of its own."""
    pairs = []
    for package in FONTS:
        typed = []
        for number, text in enumerate(texts):
            draw = partial(_typed, package, text, 70 + 4 * number, margin)
            path = sets.prepared(given, f"{name}/{package}-{number}.png", draw)
            typed.append(sets.single(path, path.stem))
        pairs += combinations(typed, 2)
    return pairs


def _paragraphs(given):
    lines = [row["text"] for row in sets.rows(given.data / "writers" / "iam-text.csv")]
    starts = np.linspace(0, len(lines) - LINES_A_PAGE, SAMPLES_A_FONT, dtype=int)
    return ["\n".join(lines[start : start + LINES_A_PAGE]) for start in starts]


def _signatures(given, name, kind):
    folder = sets.unpacked(given, f"signatures/{name}")
    rows = (row for row in sets.rows(folder / "index.csv") if row["kind"] == kind)
    return sets.by_writer(sets.single(folder / row["file"], row["writer"]) for row in rows)


def _forgery_pairs(given, name):
    """Each signature against its own forgeries, and against others by its writer."""
    genuine, forged = (_signatures(given, name, kind) for kind in ("genuine", "forged"))
    pairs = []
    for writer in sorted(genuine)[SIGNERS[name]]:
        own = genuine[writer][:SIGNATURES_OF_A_KIND]
        forgeries = [replace(each, writer=f"forger of {writer}") for each in forged.get(writer, ())]
        pairs += [*combinations(own, 2), *product(forgeries[:SIGNATURES_OF_A_KIND], own)]
    return pairs


def _bengali_pages(given):
    writers = list(_signatures(given, "bengali", "genuine").values())[:BENGALI_WRITERS]
    return _two_pages_each(given, "bengali", [each for own in writers for each in own], across=3)


def _one_word(page):
    """The group of marks that is nearest to "and" in width and height."""
    ink = ~sets.bilevel(page.gray())
    words = cv2.dilate(ink.astype(np.uint8), np.ones((3, WORD_GAP), np.uint8))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(words)
    best = 1 + np.abs(np.log(boxes[1:, 2:4] / AND_SHAPE)).sum(axis=1).argmin()
    x, y, width, height = boxes[best, :4]
    return ~(ink & (labels == best))[y : y + height, x : x + width]


def _word_pairs(given, name, pages):
    return sets.pairs([sets.redrawn(given, f"words/{name}-{p.name}.png", p, _one_word) for p in pages])


def measure(given):
    numerals, bengali, greek = _numerals(given), _bengali_pages(given), sets.icdar_greek(given)
    text = {
        "numerals": sets.pairs(numerals),
        "pages of maths": sets.pairs(_two_pages_each(given, "maths", _expressions(given, 2016))),
        "photographs of maths": sets.pairs(_maths_photos(given)),
        "typed in one font": _font_pairs(given, "fonts", _paragraphs(given), margin=100),
        **{f"signatures and forgeries, {name}": _forgery_pairs(given, name) for name in SIGNERS},
        "Bengali pages": sets.pairs(bengali),
        "English against Greek": sets.pairs(sets.icdar_english(given), greek),
    }
    report(given, text)
    foreign = {"numerals": numerals, "Greek": greek, "Arabic": sets.arabic(given), "Bengali": bengali}
    word = {
        "“and” typed in one font": _font_pairs(given, "font-words", ["and"] * SAMPLES_A_FONT, margin=4),
        **{f"{name} as “and”": _word_pairs(given, name, pages) for name, pages in foreign.items()},
    }
    report(given, word, *AND)
