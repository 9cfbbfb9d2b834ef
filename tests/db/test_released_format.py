"""synthetic-format-0001.sqlite is a case as version 0.1.0 wrote it, of drawn pages. Never renew it."""

import hashlib
import shutil
from pathlib import Path

import pytest

from inkcase.cases.evidence import stored_pages
from inkcase.cases.runs.corrections import corrections_table
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.verify import verify
from inkcase.files.outputs import Destination
from inkcase.report.issuing import issue
from inkcase.sdk import Region, Task
from tests.support.samples import pdf_pages


@pytest.fixture
def released(tmp_path):
    fixture = Path(__file__).with_name("synthetic-format-0001.sqlite")
    return Case.open(shutil.copy(fixture, tmp_path / "old.inkcase"))


def test_it_opens_whole(released):
    assert (released.details.number, released.details.examiner) == ("TEST-1", "Test examiner")
    described = [(released.about(item.id).label, item.name) for item in released.items.values()]
    assert described == [("Q1", "q.png"), ("K1", "k.png"), ("X1", "sliding.png")]
    for item in released.items.values():
        assert hashlib.sha256(stored_pages.original(released, item)).hexdigest() == item.sha256
        assert stored_pages.load_page(released, item.pages[0].id).width == item.pages[0].width
    assert [each.region for each in released.selections(1).values()] == [Region(1040, 0, 60, 60)]
    assert [released.finding(number).headline for number in released.results] == [
        "LR 1,000: strong support for the same writer",
        "15 moves (optimal)",
        "Not a full set of tiles",
    ]
    assert released.finding(1).plots and released.finding(1).method and released.finding(2).steps
    assert corrections_table(released, released.results[3]).rows[0][:3] == ("r1c1", "5", "1")
    assert [result.id for result in Standings(released).current()] == [1, 3]
    assert verify(released.store, Task()) == []


def test_it_reports(released, pool, tmp_path):
    issue(released, pool, Destination(tmp_path / "r.pdf"), Task())
    text = " ".join(pdf_pages(tmp_path / "r.pdf"))
    assert all(released.results[number].statement in text for number in (1, 3)) and "TEST-1-R2" in text
    assert verify(released.store, Task()) == []
