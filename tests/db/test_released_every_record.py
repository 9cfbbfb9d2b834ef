"""synthetic-0.2.0-every-record.sqlite is a case as version 0.2.0 wrote it, of drawn pages. Never renew it."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from inkcase.cases.bench.exhibits import exhibits
from inkcase.cases.evidence import custody, stored_pages
from inkcase.cases.runs import kinds
from inkcase.cases.runs.reproduction import rerun
from inkcase.cases.runs.standing import Standings
from inkcase.cases.signoff import issued, opinions, report_parts, reviews
from inkcase.cases.storage import locking
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Record
from inkcase.cases.storage.verify import verify
from inkcase.files.outputs import Destination
from inkcase.report.issuing import issue
from inkcase.runner.discovery import installed
from inkcase.sdk import InkcaseError, Task
from inkcase.sdk.serialization import to_json
from tests.support.samples import objects, pdf_pages, sql

FIXTURE = Path(__file__).with_name("synthetic-0.2.0-every-record.sqlite")
ROWS_BY_KIND = {
    "annotation": 9, "chosencalibration": 1, "custody": 4, "description": 7, "design": 1, "details": 1,
    "opinion": 2, "rerun": 2, "review": 1, "savedfigure": 1, "scale": 1, "selection": 7,
}  # fmt: skip


@pytest.fixture
def released(tmp_path):
    return Case.open(shutil.copy(FIXTURE, tmp_path / "old.inkcase"))


def holds(new, old):
    """A later version may add fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_every_record_plan_and_finding_is_read_as_it_was_stored(released):
    kinds = [kind for kind in Record.__subclasses__() if kind.__module__.startswith("inkcase.")]
    entries = {kind.stored_name: released.entries(kind) for kind in kinds}
    assert {name: len(own) for name, own in entries.items() if own} == ROWS_BY_KIND
    read = [(entry.record, entry.body) for own in entries.values() for entry in own if entry.body]
    stored = "SELECT findings.id, body, plan FROM findings JOIN runs ON runs.id = run_id"
    for number, body, plan in sql(released.store.path, stored):
        read += [(released.finding(number), body), (released.results[number].run.plan, plan)]
    assert all(holds(json.loads(to_json(value)), json.loads(text)) for value, text in read)
    assert len(released.results) == 14


def test_it_opens_whole_and_unchanged(released):
    for item in released.items.values():
        assert hashlib.sha256(stored_pages.original(released, item)).hexdigest() == item.sha256
        for page in item.pages:
            assert stored_pages.load_page(released, page.id).pixels.shape[:2] == (page.height, page.width)
    assert [result.id for result in Standings(released).current()] == [1, 2, 6, 7, 8, 9, 10, 11, 12, 13, 14]
    assert Standings(released).of(released.results[3]).change == "the calibration has changed"
    assert opinions.opinion_on(released, released.results[1]) == "Much support."
    assert reviews.state(reviews.reviews(released)) == "reviewed"
    assert [each.remark for each in custody.handovers(released)] == ["", "", "Struck out: Entered by mistake"]
    parts = report_parts.parts(released, report_parts.saved_design(released))
    assert parts[0].name == "2" and [part.name for part in parts if not part.shown] == ["6"]
    assert len(exhibits(released)) == 4
    (report,) = issued.reports(released)
    assert issued.pdf_of(released, report).startswith(b"%PDF")
    assert verify(released.store, Task()) == [] and released.store.path.read_bytes() == FIXTURE.read_bytes()


def test_its_readings_reproduce_and_its_comparisons_name_the_change_of_method(released, pool):
    outcomes = list(rerun(released, pool, released.results, Task()))
    assert [str(outcome) for run, outcome in outcomes if run.plan.kind == "read"] == ["reproduces."] * 3
    compared = [outcome for run, outcome in outcomes if run.plan.kind == "compare"]
    assert len(compared) == 6 and all("The analyzer was version 1 and" in str(each) for each in compared)
    assert "does not reproduce" not in [each.verdict for each in compared]


def test_its_comparisons_are_marked_as_faulty_until_they_are_run_again(released, inkcase, tmp_path):
    path, fault = released.store.path, installed().get("writer").faults["1"]
    for command in ("show", "history", "rank"):
        assert fault in inkcase("case", command, path).stdout
    inkcase("case", "report", path, "-o", "r.pdf", "--preview")
    summary, *others = pdf_pages(tmp_path / "r.pdf")
    assert fault in summary and any(fault in page for page in others)
    inkcase("case", "run", path, "writer")
    (shown,) = objects(inkcase("case", "show", path, "--json"))
    assert [run["id"] for run in shown["runs"] if fault in run["fault"]] == [1, 2, 3, 4, 7, 8]
    listed = objects(inkcase("case", "history", path, "--json"))
    assert [(each["standing"], each["fault"]) for each in listed[-2:]] == [("current", "")] * 2


def test_a_calibration_for_earlier_models_is_refused_by_name(released, pool, monkeypatch):
    monkeypatch.setattr(pool, "call", lambda *_, **__: {"writer/word_and.npz": "0" * 64})
    with pytest.raises(InkcaseError, match=r"“Test population” was fitted to .* or use the shipped one"):
        list(kinds.run(released, pool, "writer-and", Task()))
    ((_, outcome),) = rerun(released, pool, [12], Task())
    assert outcome.verdict == "could not be rerun" and "“Test population” fits only" in str(outcome)


def test_it_is_locked_and_its_report_amended(released, pool, tmp_path):
    case = Case(locking.lock(released.store, "secret"))
    issue(case, pool, Destination(tmp_path / "r.pdf"), Task(), amends=issued.amendment(case, "R1", "Locked."))
    text = " ".join(pdf_pages(tmp_path / "r.pdf"))
    assert "replaces report TEST-2-R1" in text and case.results[1].statement in text
    assert verify(case.store, Task()) == []
