import math
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest

from inkcase.cases.bench import annotations, charts, scales, similar
from inkcase.cases.bench.editing import Editor, adding, withdrawing
from inkcase.cases.bench.exhibits import exhibits
from inkcase.cases.runs import history, kinds
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.bench_records import Annotation, SavedFigure, Scale, View
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.cases.storage.verify import verify
from inkcase.imaging.display.view_settings import Filters, Overlay, Placing
from inkcase.ink import regions
from inkcase.report.exhibits import add_exhibit
from inkcase.report.pdf.layout import Layout
from inkcase.sdk import InkcaseError, Region, Task
from tests.support import samples

AND = Region(1046, 279, 149, 92)  # on the questioned page
NOTE = Annotation(1, "note", ((500, 300),), "a<b & c>d")


@pytest.fixture
def filled(case, pool, scans):
    samples.fill(case, pool, scans)
    return case


def printed(case, path):
    out = Layout("Exhibits", "R")
    out.heading("Findings")
    for exhibit in exhibits(case):
        add_exhibit(out, case, exhibit, Task())
    path.write_bytes(out.pdf())
    return " ".join(samples.pdf_pages(path))


def test_undo_and_redo_only_add_to_the_log(filled):
    editor = Editor(filled)
    editor.make([change := adding(filled, NOTE)])
    editor.make([withdrawing(filled, change.key, NOTE)])
    before = history.log(filled)
    assert editor.undo() == "Undid: Withdrew a note on Q1" and annotations.notes(filled)[0].text == NOTE.text
    assert editor.undo() == "Undid: Added a note on Q1" and not annotations.notes(filled)
    assert editor.undo() == "" and editor.redo() == "Redid: Added a note on Q1"
    editor.make([adding(filled, replace(NOTE, text="new"), "Reworded", change.key)])
    assert editor.to_redo == "" and len(history.log(filled)) == len(before) + 4
    assert history.log(filled)[: len(before)] == before and verify(filled.store, Task()) == []
    assert [note.text for note in annotations.notes(Case.open(filled.store.path))] == ["new"]


def test_undo_does_not_overwrite_another_windows_change(filled):
    editor = Editor(filled)
    editor.make([change := adding(filled, NOTE)])
    Case.open(filled.store.path).save(Annotation, change.key, replace(NOTE, text="theirs"), "Reworded")
    with pytest.raises(InkcaseError, match="another window has changed it"):
        editor.undo()
    assert annotations.notes(filled)[0].text == "theirs" and editor.to_undo == ""


def test_a_ruler_reaches_the_analyzer_and_makes_results_stale_until_undone(filled, pool):
    editor, first = Editor(filled), next(kinds.run(filled, pool, "writer", Task()))
    editor.make([adding(filled, scales.measured((0, 0), (300, 400), "8", "inches"), "Set", "1")])
    assert filled.dpi(1) == 62.5 and Standings(filled).of(first).stale
    again = next(kinds.run(filled, pool, "writer", Task()))
    before, after = (
        next(row for table in filled.finding(result.id).tables for row in table.rows if "mm" in "".join(row))
        for result in (first, again)
    )
    assert float(after[1].split()[0]) == pytest.approx(float(before[1].split()[0]) * 300 / 62.5, rel=0.05)
    editor.undo()
    assert filled.dpi(1) == 300 and not Standings(filled).of(first).stale


@pytest.mark.parametrize("typed", ["25.4", "25,4", " 25.40 mm", "２５.４"])
def test_a_length_is_read_as_people_type_it(typed):
    assert scales.measured((0, 0), (300, 0), typed, "mm").dpi == 300


@pytest.mark.parametrize(
    "end, typed, cause",
    [
        (300, "1,250", "1250 or 1.250"),
        (300, "0", "as a number"),
        (300, "nan", "as a number"),
        (300, "2 cm", "as a number"),
        (9, "1", "longer"),
        (300, "0.1", "Check"),
    ],
)
def test_a_doubtful_length_is_refused(end, typed, cause):
    with pytest.raises(InkcaseError, match=cause):
        scales.measured((0, 0), (end, 0), typed, "mm")


def test_measurements():
    distance = Annotation(1, "distance", ((0, 0), (180, 240)))
    assert [annotations.reading(distance, dpi) for dpi in (300, None)] == ["25.4 mm", "300 px"]
    assert annotations.reading(Annotation(1, "angle", ((10, 0), (0, 0), (-5, 5))), None) == "135.0°"
    top = 100 * math.cos(math.radians(70)), -100 * math.sin(math.radians(70))
    for turn in (0, 12, 180):  # a page that needs this turn to level it, dragged either way
        stroke = [Placing(1, -turn, (400, 400))(point) for point in ((0, 0), top)]
        for ends in (stroke, stroke[::-1]):
            slant = Annotation(1, "slant", annotations.slant_points(*ends, turn))
            assert annotations.reading(slant, None) == "70.0°"


def test_proposals_skip_what_is_collected_left_out_or_withdrawn(filled, pool):
    editor = Editor(filled)
    editor.collect(Selection(1, AND, word="and"))
    assert "already" in editor.collect(Selection(1, regions.grown(AND, 5), word="and"))
    entries, (own, known, _) = len(history.log(filled)), similar.propose(filled, pool, "and", Task())
    assert any(regions.overlap(each.instance.region, Region(144, 529, 139, 94)) > 0.9 for each in known[:2])
    assert own and not any(regions.overlap(each.instance.region, AND) > 0.5 for each in own)
    assert len(history.log(filled)) == entries
    filled.select(Selection(2, Region(0, 500, 2100, 150), exclude=True))
    filled.describe(3, replace(filled.about(3), withdrawn=True))
    _, known = similar.propose(filled, pool, "and", Task())
    assert not any(500 < regions.middle(each.instance.region)[1] < 650 for each in known)


def test_charts_and_measurements_are_printed(filled, tmp_path):
    editor = Editor(filled)
    for page_id, word in ((1, "<a>"), (2, "<a>"), (3, "A")):
        editor.collect(Selection(page_id, AND, word=charts.tidy(f" {word} ")))
    for n in range(30):
        editor.collect(Selection(2, Region(60 * n, 900, 55, 300), word="<a>"))
    editor.make([adding(filled, Annotation(2, "distance", ((0, 0), (300, 0)), "=1+1"))])
    editor.make([adding(filled, Scale((0, 0), (600, 0), 25.4), "Set", "2")])
    assert [each.key for each in exhibits(filled)] == ["chart:1:A", "chart:1:B", "measurements"]
    text = printed(filled, tmp_path / "a.pdf")
    assert "“<a>”: 1 from Q1 and 31 from writer A, at one scale." in text and "“<a>”, continued" in text
    assert "K1 · 1046, 279" in text and "None collected." in text
    assert "K1 (600 dpi, from a ruler) distance 12.7 mm 0, 0 =1+1" in text


def test_a_figure_states_all_that_was_done_to_it(filled, tmp_path):
    overlay = Overlay(2, Placing(1.05, -2), Filters(gamma=0.5), 0.4)
    long_note = replace(NOTE, text=NOTE.text + " word" * 3000)
    unseen = replace(NOTE, points=((2000, 1400),), text="out of sight")
    partly = Annotation(1, "distance", ((600, 300), (1800, 300)))
    left = View(
        1, (600, 300), (900, 500), 90, Filters(True, "red", 10, 200), overlay, (unseen, long_note, partly)
    )
    figure = SavedFigure("<b>Title", "The caption.", (left, View(3, (600, 300), (700, 500))))
    Editor(filled).make([adding(filled, figure)])
    text = printed(Case.open(filled.store.path), tmp_path / "a.pdf")
    for words in (
        "<b>Title",
        "101.6 mm",
        "Left: Q1 (300 dpi), turned 90° clockwise.",
        "Viewing filters on Q1: ruling removed, red channel only, levels 10 to 200.",
        "K1 (300 dpi) is laid over it at 105.0% of its true size, turned 2° anticlockwise; opacity 40%.",
        "Viewing filters on K1: gamma 0.5.",
        "No viewing filters on K2. Both are shown at the same scale.",
        "The caption. [1] a<b & c>d word",
    ):
        assert words in text
    assert "out of sight" not in text


def test_a_printed_mark_lies_on_its_ink_and_pages_of_two_resolutions_are_one_size(case, pool, tmp_path):
    shown = []
    for page_id, zoom in ((1, 1), (2, 2)):
        pixels = np.full((400 * zoom, 600 * zoom, 3), 255, np.uint8)
        pixels[100 * zoom : 160 * zoom, 350 * zoom : 470 * zoom] = (0, 255, 0)
        samples.add(case, pool, samples.save(tmp_path / f"{zoom}.png", pixels, dpi=(300 * zoom,) * 2))
        mark = Annotation(page_id, "box", ((340 * zoom, 90 * zoom), (480 * zoom, 170 * zoom)))
        shown.append(
            View(page_id, (380 * zoom, 170 * zoom), (300 + 400 * zoom, 800), 25, annotations=(mark,))
        )
    Editor(case).make([adding(case, SavedFigure("Blocks", "", tuple(shown)))])
    printed(case, path := tmp_path / "a.pdf")
    page = pypdfium2.PdfDocument(path.read_bytes())[0].render(3).to_numpy().astype(int)
    areas = []
    for half in np.array_split(page, 2, axis=1):
        greenness = half[..., 1] - half[..., 0]
        block, pen = np.argwhere(greenness > 128), np.argwhere(greenness < -60)
        assert block.mean(0) == pytest.approx(pen.mean(0), abs=2)
        areas.append(len(block))
    assert areas[0] == pytest.approx(areas[1], rel=0.03)
