"""Synthetic inputs, and short ways to do what many tests do."""

import json
import sqlite3
from contextlib import closing, contextmanager

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFont

import inkcase_resources
from inkcase.cases.evidence import intake
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs import running
from inkcase.cases.runs.kinds import title
from inkcase.cases.storage.plans import Plan
from inkcase.cases.storage.records import Description
from inkcase.demo import sample_case
from inkcase.sdk import Finding, Mark, Task, box
from inkcase_resources import puzzles
from inkcase_resources.handwriting import Hand

FIRST, SECOND = sample_case.HAND_A, sample_case.HAND_B
TEXTS = (sample_case.NOTE, sample_case.SPECIMEN, sample_case.LETTER)


def page(hand, sitting):
    return Hand(hand).write(TEXTS[sitting % 3], sitting)


def word(hand, sitting, text="and"):
    return Hand(hand).write(text, sitting, (260, 130))


def printed(size=(2100, 900)):
    image = Image.new("L", size, 250)
    text = "\n".join(sample_case.LETTER[start : start + 70] for start in range(0, 210, 70))
    ImageDraw.Draw(image).multiline_text(
        (120, 100), text, 10, ImageFont.truetype(inkcase_resources.FONT, 46), spacing=25
    )
    return np.asarray(image)


def save(path, pixels, **options):
    Image.fromarray(pixels).save(path, **{"dpi": (300, 300), **options})
    return path


def add(case, pool, path, role="other", writer="", **options):
    (outcome,) = intake.add_files(case, pool, [path], Description("", role, writer), Task(), **options)
    return outcome


def fill(case, pool, scans):
    add(case, pool, scans["q"], "questioned")
    add(case, pool, scans["same"], "known", "A")
    add(case, pool, scans["other"], "known", "B")


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


@contextmanager
def files_limited_to(size):
    """As on a disk that is nearly full."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def store(case, page_id, *findings):
    """A run by an analyzer that is not installed."""
    plan = Plan("read", "gone", "1", "Gone", (str(page_id),), (Samples.of(case).whole_page(page_id),))
    return running.store_run(case, plan, title(case, plan), {}, findings)


def lines(count, width=2100, height=900):
    """Findings as a reader of many lines gives them."""
    step = height / (count + 1)
    return [
        Finding(
            f"Line {n}",
            f"Line {n} holds.",
            marks=(Mark("polygon", box(120, n * step, width / 2, 0.8 * step)),),
        )
        for n in range(1, count + 1)
    ]


def objects(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def pdf_pages(path):
    """The text of each page, on one line."""
    return [
        " ".join(each.get_textpage().get_text_bounded().split())
        for each in pypdfium2.PdfDocument(path.read_bytes())
    ]


def film(path, frames):
    """A swaying camera over the sample Sudoku."""
    writer, sheet = (
        cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 30, (1280, 720)),
        puzzles.sudoku(),
    )
    for frame in range(frames):
        writer.write(cv2.cvtColor(puzzles.photographed(sheet, frame / 12, (1280, 720)), cv2.COLOR_GRAY2BGR))
    writer.release()
    return path
