"""Real photos of pupils' lines from HME100K, with symbols placed by a half-trained detector.

The set gives each line's tokens but not their places. Only lines outside the school subset are used,
which leaves all of that subset for measuring.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.imaging.decode.document import Document
from inkcase.sdk import Task
from inkcase_plugins.equation.parsing.alphabet import BAR, INDEX, ROOT
from inkcase_plugins.equation.parsing.symbols import Array, Symbols
from inkcase_plugins.equation.vision.inputs import CELL, SIZE, stretched
from inkcase_plugins.equation.vision.line_finding import find
from inkcase_plugins.equation.vision.recognition import recognised
from inkcase_plugins.equation.vision.views import Picture, corners, rotation, transformed, translation
from inkcase_training.equation import picture_sets
from inkcase_training.equation.targets import HEIGHT, UNSURE, WIDTH, Example, Sheet, example
from inkcase_training.equation.writing import Writing

GAP, WORST = 4.0, 6.5  # costs in the alignment: of an unpaired symbol, and at most of a pair


@dataclass(frozen=True)
class Photo:
    picture: Picture
    size: float
    classes: list[int]
    levels: list[int]
    boxes: Array
    whole: bool  # every token has its place, so the rest is background


def _paired(costs: Array) -> list[tuple[int, int]]:
    """The cheapest alignment of rows with columns, as a path of index pairs with -1 for a gap."""
    total = np.add.outer(np.arange(len(costs) + 1), np.arange(costs.shape[1] + 1)) * GAP
    for i, j in np.ndindex(costs.shape):
        total[i + 1, j + 1] = min(total[i, j] + costs[i, j], total[i, j + 1] + GAP, total[i + 1, j] + GAP)
    path, (i, j) = [], costs.shape
    while i or j:
        if i and j and total[i, j] == total[i - 1, j - 1] + costs[i - 1, j - 1]:
            path.append((i := i - 1, j := j - 1))
        elif i and (not j or total[i, j] == total[i - 1, j] + GAP):
            path.append((i := i - 1, -1))
        else:
            path.append((-1, j := j - 1))
    return path[::-1]


def _aligned(picture: Picture, read: Symbols, tokens: list[str]) -> Photo | None:
    numbered, labels = [], list[str]()
    for token in tokens:
        if token in "^_{}":
            numbered.append((token, -1))
        else:
            numbered.append((token, len(labels)))
            labels.append(token.lower() if token in "CKOPSUVWXYZ" else token)
    truth = np.array([INDEX.get(label, UNSURE) for label in labels])
    costs = np.where(truth == UNSURE, 3, np.minimum(-np.log(read.chances[:, truth] + 1e-9), WORST))
    path, levels = _paired(costs), Writing(labels, [], numbered).levels
    pairs = [
        (i, j)
        for at, (i, j) in enumerate(path)
        if min(i, j) >= 0 and (costs[i, j] < 1 or np.min(path[max(at - 1, 0) : at + 2]) >= 0)
    ]
    if sum(costs[pair] < 3.5 for pair in pairs) < 0.6 * len(labels):
        return None
    classes, own_levels = [UNSURE] * len(read), [0] * len(read)
    for i, j in pairs:
        if read.labels[i] == truth[j] or not {read.labels[i], truth[j]} & {INDEX[BAR], INDEX[ROOT]}:
            classes[i], own_levels[i] = truth[j], levels[j]
    whole = len(pairs) == len(labels)
    kept = [i for i, _ in pairs] if whole else list(range(len(read)))
    return Photo(
        picture, read.size, [classes[i] for i in kept], [own_levels[i] for i in kept], read.boxes[kept], whole
    )


def photos(data: Path) -> list[Photo]:
    found = []
    for path, tokens in picture_sets.for_training(data):
        picture = Picture(Document(path.read_bytes(), path.name).page(1).gray)
        lines = sorted(find(picture, Task())[0], key=lambda line: line.symbols.evidence)
        if lines and (line := recognised(lines[-1])):
            found.append(_aligned(picture, line.symbols.moved(rotation(-line.found.angle)), tokens))
    return [photo for photo in found if photo]


def _own(sheet: Sheet, ink: NDArray[np.uint8], photo: Photo, matrix: NDArray[np.float64]) -> None:
    """Gives each inked cell to the smallest symbol whose box holds it."""
    inked = ink.reshape(HEIGHT // CELL, CELL, -1, CELL).max((1, 3)) > 110
    strong = inked & (cv2.resize(ink, inked.shape[::-1], interpolation=cv2.INTER_AREA) > 45)
    if not photo.whole:
        sheet.owner[inked] = sheet.add(UNSURE, 0, [0, 0, 1, 1])
    centres = transformed(matrix, corners(photo.boxes)).mean(1)
    half = (photo.boxes[:, 2:] - photo.boxes[:, :2]) / 2 * np.diag(matrix)[:2]
    boxes = np.hstack([centres - half, centres + half])
    for number in np.argsort(-half.prod(1)):
        left, top, right, bottom = np.maximum((boxes[number] + (0, 0, CELL, CELL)) // CELL, 0).astype(int)
        own = sheet.add(photo.classes[number], photo.levels[number], boxes[number].tolist())
        cells = np.s_[top:bottom, left:right]
        sheet.owner[cells][strong[cells] if strong[cells].any() else inked[cells]] = own


def sheet_of(rng: np.random.Generator, photos: list[Photo]) -> Example:
    sheet, page, y = Sheet(), np.zeros((HEIGHT, WIDTH), np.uint8), rng.uniform(0, 8)
    while y < HEIGHT - SIZE:
        photo = photos[rng.integers(len(photos))]
        zoom = SIZE * np.exp(rng.normal(0, 0.15)) / photo.size
        shape = np.array([[np.exp(rng.normal(0, 0.12)), rng.normal(0, 0.12), 0], [0, 1, 0], [0, 0, 1]])
        matrix = shape @ rotation(rng.normal(0, 0.02), zoom)
        spare = WIDTH - 8 - photo.picture.width * matrix[0, 0]
        matrix = translation(4 + rng.random() * spare, y) @ matrix
        gray, inside = photo.picture.cut(matrix, WIDTH, HEIGHT)
        noisy = cv2.GaussianBlur(gray, (0, 0), rng.uniform(0.1, 0.8)) + rng.normal(
            0, rng.uniform(0, 2), gray.shape
        )
        ink = stretched(noisy.clip(0, 255).astype(np.uint8), inside)
        ink = cv2.convertScaleAbs(255 * (ink / 255) ** np.exp(rng.normal(0, 0.2)))
        _own(sheet, ink, photo, matrix)
        np.maximum(page, ink, out=page)
        y += photo.picture.height * zoom + rng.uniform(6, 14)
    return example(page, sheet)
