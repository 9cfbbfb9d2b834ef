import sqlite3
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import ExifTags, Image

from inkcase.cases import analysis, history, issued, running
from inkcase.cases.planning import Planner
from inkcase.cases.plans import Plan
from inkcase.cases.records import Selection
from inkcase.report.issuing import issue
from inkcase.sdk import Finding, InkcaseError, Mark, Region, Task, box
from tests.samples import add, fill, pdf_pages
from tests.workstation.imaging.test_decode import STORED


def test_the_report_has_what_a_court_needs(case, pool, scans, tmp_path):
    case.set_details(
        replace(case.details, client="a<b & c>d <i>Łukasz Иванов √ ≤ \U00013000", question="Who? " * 4000)
    )
    fill(case, pool, scans)
    list(analysis.run(case, pool, "writer", Task()))
    case.select(Selection(1, Region(50, 50, 2000, 700)))
    results = list(analysis.run(case, pool, "writer", Task()))
    last_hash = history.log(case)[-1].hash
    identifier = issue(case, pool, path := tmp_path / "report.pdf", Task())
    pages = pdf_pages(path)
    for number, page in enumerate(pages, 1):
        assert f"page {number} of {len(pages)}" in page and identifier in page
    text = " ".join(pages)
    for expected in (
        *("a<b & c>d <i>Łukasz Иванов √ ≤ [U+13000]", last_hash, "End of report", "has not been reviewed"),
        *("disguise", "Cllr", "Verbal scale", "A search is not an identification", "stale", " mm"),
        "Other runs on Q1: 3, of which 1",
        *(item.sha256 for item in case.items.values()),
        *(result.statement for result in results),
    ):
        assert expected in text
    assert not any(word in text.lower() for word in ("identified", "tamper-proof", "a match"))
    assert len(issued.reports(case)) == 1


@pytest.mark.parametrize("orientation", [3, 5, 6])
def test_a_mark_lands_on_its_ink_whatever_the_exif_turn(case, pool, tmp_path, orientation):
    pixels, exif = np.full((300, 500, 3), 255, np.uint8), Image.Exif()
    pixels[40:100, 320:440] = (255, 0, 255)
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(pixels).transpose(Image.Transpose[STORED[orientation]]).save(
        tmp_path / "a.jpg", exif=exif
    )
    add(case, pool, tmp_path / "a.jpg")
    # No such plugin is installed: a finding is printed from the case alone.
    plan = Plan("gone", "1", "Gone", "", (Planner(case).whole_page(1),))
    running.store_run(
        case, plan, {}, [Finding("Found", "Found.", marks=(Mark("patch", box(316, 36, 128, 68)),))]
    )
    issue(case, pool, tmp_path / "r.pdf", Task())
    drawn = np.vstack(
        [page.render(rev_byteorder=True).to_numpy() for page in pypdfium2.PdfDocument(tmp_path / "r.pdf")]
    )
    _, columns = np.nonzero((drawn[..., 0] > 200) & (drawn[..., 1] < 80))
    assert (
        len(columns) > 1000 and columns.max() < drawn.shape[1] / 2
    )  # seen in the clean figure, hidden in the marked


def test_a_changed_case_gets_no_report(case, pool, scans, tmp_path):
    add(case, pool, scans["q"])
    with sqlite3.connect(case.store.path) as connection:
        connection.execute("UPDATE items SET name = 'other.png'")
    with pytest.raises(InkcaseError, match="does not verify"):
        issue(case, pool, tmp_path / "r.pdf", Task())
    assert not (tmp_path / "r.pdf").exists()
