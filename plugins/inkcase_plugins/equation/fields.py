"""A line as fields that a person can correct: one for each symbol, and one for the whole line."""

import base64
from dataclasses import replace

import cv2
import numpy as np

from inkcase.sdk import Field, InkcaseError, Point, Reading, Sample
from inkcase_plugins.equation.parsing.alphabet import BAR, PROSE, ROOT
from inkcase_plugins.equation.parsing.notation import SIGNS, latex, tokens_of
from inkcase_plugins.equation.parsing.symbols import Array
from inkcase_plugins.equation.vision.recognition import RecognisedLine
from inkcase_plugins.equation.vision.views import Picture, corners, rotation, transformed, translation

LINE = "line"
SURE = 0.9  # a field with less confidence is doubtful
MOST_ALTERNATIVES = 4
SHOWN_SIZE, WIDEST_SHOWN = 40, 1600  # pixels, in the picture of a line's ink


def _ink(picture: Picture, line: RecognisedLine, box: Array) -> str:
    zoom = min(SHOWN_SIZE / line.symbols.size, WIDEST_SHOWN / (box[2:] - box[:2]).max())
    matrix = rotation(0, zoom) @ translation(*-box[:2]) @ rotation(line.found.angle)
    gray, inside = picture.cut(matrix, *np.ceil((box[2:] - box[:2]) * zoom).astype(int))
    gray = cv2.convertScaleAbs(gray, alpha=245 / max(float(np.percentile(gray, 80)), 40)) | ~inside
    return base64.b64encode(cv2.imencode(".jpg", gray, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]).decode()


def reading_of(line: RecognisedLine, picture: Picture, sample: Sample) -> Reading:
    """Its layout lists the line's tokens, with a field's index in place of each symbol."""
    to_page, size = translation(sample.area.x, sample.area.y) @ rotation(-line.found.angle), line.symbols.size

    def place(box: Array) -> tuple[Point, ...]:
        return tuple((round(x, 1), round(y, 1)) for x, y in transformed(to_page, corners(box)).tolist())

    fields, layout = list[Field](), list[str | int]()
    for token, symbol in line.placed:
        if symbol < 0 or token in (BAR, ROOT):
            layout.append(token)
            continue
        box, ((_, confidence), *others) = line.found.symbols.boxes[symbol], line.choices[symbol]
        spare = np.maximum(0.4 * size - (box[2:] - box[:2]), 0.12 * size) / 2
        others = [
            (SIGNS.get(label, label), round(chance, 5))
            for label, chance in others
            if label not in (BAR, ROOT, PROSE)
        ]
        layout.append(len(fields))
        fields.append(
            Field(
                f"s{len(fields) + 1}",
                place(box + np.concatenate([-spare, spare])),
                SIGNS.get(token, token),
                round(confidence, 5),
                tuple(others[:MOST_ALTERNATIVES]),
                handwritten=True,
            )
        )
    box = line.symbols.bounds + size * np.array([-0.3, -0.2, 0.3, 0.2], np.float32)
    (tokens, confidence), *rivals = line.readings[: MOST_ALTERNATIVES + 1]
    alternatives = tuple((latex(own), round(chance, 5)) for own, chance in rivals)
    whole = Field(LINE, place(box), latex(tokens), round(confidence, 5), alternatives, handwritten=True)
    facts = {"tokens": layout, "size": round(size, 1), "ink": _ink(picture, line, box)}
    return Reading((*fields, whole), facts | {"page": [sample.page.width, sample.page.height]}, whole.place)


def typed(text: str) -> Reading:
    return Reading((Field(LINE, (), text),), {"tokens": tokens_of(text)})


def spelt(reading: Reading) -> list[tuple[str, Field | None]]:
    """The line's tokens, each with the field that it came from."""
    tokens: list[tuple[str, Field | None]] = []
    for entry in reading.layout["tokens"]:
        if isinstance(entry, str):
            tokens.append((entry, None))
        else:
            tokens += [(token, reading.fields[entry]) for token in tokens_of(reading.fields[entry].text)]
    return tokens


def settled(reading: Reading) -> Reading:
    """After a correction: a retyped line replaces its symbols, and a retyped symbol changes its line."""
    *symbols, line = reading.fields
    if line.corrected:
        if not (tokens := tokens_of(line.text)):
            raise InkcaseError("Type the line as plain maths or LaTeX.")
        return replace(reading, fields=(line,), layout=reading.layout | {"tokens": tokens})
    if not any(symbol.corrected for symbol in symbols):
        return reading
    text = latex([token for token, _ in spelt(reading)])
    return replace(reading, fields=(*symbols, replace(line, text=text, alternatives=())))


def doubtful(reading: Reading) -> list[Field]:
    """The doubtful symbols; or the line, if what is in doubt is its layout or something left unread."""
    *symbols, line = reading.fields
    if found := [symbol for symbol in symbols if symbol.confidence < SURE]:
        return found
    checked = any(symbol.corrected for symbol in symbols)
    return [line] if line.confidence < SURE and not checked else []
