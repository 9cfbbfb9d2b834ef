"""Pages that an earlier decoder read otherwise, and scans that something covers."""

import hashlib

import numpy as np
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from inkcase.cases.evidence import intake, stored_pages
from inkcase.cases.storage import locking
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Description
from inkcase.cases.storage.verify import verify
from inkcase.runner import jobs
from inkcase.sdk import Task
from tests.support import samples
from tests.support.samples import add, objects, page, save


def stored_as(case, path, width, height, dpi):
    """As if an earlier version had imported it so."""
    data = path.read_bytes()
    facts = jobs.PageFacts(1, hashlib.sha256(data).hexdigest(), width, height, dpi)
    return intake._store(case, path, data, [facts], Description("", "other")).item


def test_a_page_keeps_its_stored_size_and_its_file_can_be_added_anew(case, pool, scans):
    old = stored_as(case, scans["q"], 1050, 740, 150.0)
    assert stored_pages.load_page(case, old.pages[0].id).pixels.shape == (740, 1050)
    assert stored_pages.is_read_otherwise_now(case, pool, old, "0.1.0", Task())
    outcome = add(case, pool, scans["q"])
    assert outcome.item.pages[0].width == 2100 and "an earlier Inkcase read otherwise" in outcome.words(case)
    assert not stored_pages.is_read_otherwise_now(case, pool, outcome.item, "0.1.0", Task())
    assert add(case, pool, scans["q"]).duplicate and verify(case.store, Task()) == []


def test_a_damaged_page_that_a_case_holds_is_still_shown(case, pool, tmp_path):
    whole = save(tmp_path / "whole.jpg", page(samples.FIRST, 0)).read_bytes()
    (cut := tmp_path / "cut.jpg").write_bytes(whole[: len(whole) // 2] + b"\xff\xd9")
    assert "cut short" in str(add(case, pool, cut).error)
    old = stored_as(case, cut, 2100, 1480, 300.0)
    assert stored_pages.load_page(case, old.pages[0].id).pixels[:400].min() < 100


def covered_pdf(path, **options):
    """A drawn page with a white box over its first lines."""
    scan = Image.fromarray(page(samples.FIRST, 0))
    width, height = scan.width * 72 / 300, scan.height * 72 / 300
    canvas = Canvas(str(path), (width, height), **options)
    canvas.drawImage(ImageReader(scan), 0, 0, width, height)
    canvas.setFillGray(1)
    canvas.rect(0, height - 100, width, 100, stroke=0, fill=1)
    canvas.save()
    return np.asarray(scan)


@pytest.mark.parametrize("password", [None, "secret"])
def test_the_scan_under_a_white_box_is_named_and_can_be_taken_out(
    case, inkcase, tmp_path, monkeypatch, password
):
    scan, path = covered_pdf(tmp_path / "a.pdf", encrypt=password), case.store.path
    if password:
        locking.lock(case.store, password)
        monkeypatch.setenv("INKCASE_PASSPHRASE", password)
        monkeypatch.setenv("INKCASE_PASSWORD", password)
    (line,) = objects(inkcase("inspect", "a.pdf", "--png", "out", "--json"))
    assert np.asarray(Image.open(line["png"]))[:400].min() == 255
    assert np.array_equal(Image.open(line["scan_png"]), scan)
    assert "A white box in the PDF lies over the scan" in inkcase("case", "add", path, "a.pdf").stdout
    assert inkcase("case", "uncover", path, "X1").stdout == "a-1-scan.png is X2.\n"
    opened = Case.open(path, password)
    assert np.array_equal(stored_pages.load_page(opened, 2).pixels, scan) and opened.dpi(2) == 300
    assert "Nothing is known to cover" in inkcase("case", "uncover", path, "X2", status=1).stderr
