import csv
import shutil
import subprocess
import time
from dataclasses import replace

import pytest

from inkcase.cases.evidence import custody
from inkcase.cases.evidence.custody import Custody
from inkcase.cases.evidence.dates import past_date
from inkcase.cases.evidence.intake import add_picture
from inkcase.cases.evidence.people import could_be_one
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs import history, kinds
from inkcase.cases.runs.standing import Standings
from inkcase.cases.search import search
from inkcase.cases.signoff import export, opinions, report_parts, reviews
from inkcase.cases.storage.bench_records import Annotation, Scale
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Description, Selection
from inkcase.cases.storage.verify import verify
from inkcase.files.outputs import Destination
from inkcase.imaging.decode.document import encode
from inkcase.sdk import Finding, InkcaseError, Region, Task
from tests.support.samples import sql, store
from tests.workstation.imaging.test_decode import PICTURE

REGION = Selection(1, Region(50, 50, 2000, 700))


def review(case, name="Bo Reviewer", **more):
    reviews.record(case, replace(reviews.blank(case), reviewer=name, **more))


def state(case):
    return reviews.state(reviews.reviews(case))


@pytest.mark.parametrize(
    "typed",
    ["2020-03-25", " 2020/3/25 ", "25.03.2020", "25/03/2020", "3/25/2020", "25 March 2020", "Mar 25th, 2020"],
)
def test_a_day_as_people_type_it(typed):
    assert past_date(typed) == "2020-03-25"


@pytest.mark.parametrize(
    "typed", ["2020-03-25T14:30:00+01:00", "25 Mar 2020, 1:30 pm UTC", "2020-03-25 13:30Z"]
)
def test_a_time_is_kept_in_utc(typed):
    assert past_date(typed) == "2020-03-25T13:30:00+00:00"


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set")
def test_a_time_without_an_offset_is_local(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "XXX-9")
        time.tzset()
        found = past_date("2020-03-25 09:00")
    time.tzset()
    assert found == "2020-03-25T00:00:00+00:00"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("01/02/2020", "could be 2020-01-02 or 2020-02-01"),
        ("2020-02-30", "not a date"),
        ("1/2/20", "not a date"),
        ("2020-03-25 25:00", "not a date"),
        ("yesterday", "not a date"),
        ("2999-01-01", "in the future"),
    ],
)
def test_a_doubtful_date_is_refused(typed, cause):
    with pytest.raises(InkcaseError, match=cause):
        past_date(typed)


def test_custody_is_ordered_and_shows_gaps_and_struck_entries(analysed):
    custody.hand_over(analysed, [1], Custody(0, "The store", "Ann Examiner", "2020-03-27"))
    custody.hand_over(analysed, [1, 2], Custody(0, "The client", "The desk", "2020-03-25", "sealed"))
    found = custody.handovers(analysed)
    assert [(each.number, each.remark) for each in found] == [
        (2, ""),
        (1, "Gap: the entry before leaves it with The desk."),
        (3, ""),
    ]
    custody.strike_out(analysed, 1, "wrong giver")
    custody.hand_over(analysed, [1], Custody(0, "the  desk", "Ann Examiner"))
    assert [each.remark for each in custody.handovers(analysed)] == ["", "Struck out: wrong giver", "", ""]
    with pytest.raises(InkcaseError, match="both who gave"):
        custody.hand_over(analysed, [1], Custody(0, " ", "Ann"))
    assert verify(analysed.store, Task()) == []


@pytest.mark.parametrize(
    "name",
    ["ann  EXAMINER", "Examiner, Ann", "Dr. A. Examiner", "Ánn Examiner", "Ann B. Examiner", "Examiner"],
)
def test_nobody_reviews_their_own_work(analysed, name):
    with pytest.raises(InkcaseError, match="someone else must review"):
        review(analysed, name)
    assert state(analysed) == "not reviewed"


def test_different_people_are_told_apart():
    pairs = (
        ("Ann Examiner", "Bo Examiner"),
        ("Ann Examiner", "Ann Other"),
        ("A. Doe", "Di Archer"),
        ("王伟", "王芳"),
    )
    assert not any(could_be_one(*pair) for pair in pairs)


def test_handing_the_case_on_does_not_let_its_examiner_review_it(analysed):
    analysed.set_details(replace(analysed.details, examiner="Cy Successor"))
    for name in ("Ann Examiner", "Cy Successor"):
        with pytest.raises(InkcaseError, match="has worked on this case"):
            review(analysed, name)


@pytest.mark.parametrize(
    "change",
    [
        lambda case: case.select(REGION),
        lambda case: opinions.give(case, "It is A's."),
        lambda case: case.set_details(replace(case.details, second_proposition="B wrote it.")),
        lambda case: case.save(Annotation, "a", Annotation(1, "note", ((5, 5),), "See this"), "Noted"),
        lambda case: store(case, 1, Finding("Found", "Found.")),
        lambda case: report_parts.save_design(
            case, report_parts.Design(left_out=(case.place(case.results[2]),))
        ),
    ],
)
def test_a_review_does_not_cover_what_comes_after_it(analysed, change):
    review(analysed)
    report_parts.save_design(analysed, report_parts.Design(paper="Letter"))
    assert state(analysed) == "reviewed" and history.log(analysed)[-2].author == "Bo Reviewer"
    change(analysed)
    assert state(analysed) == "changed since its review"
    assert reviews.standing(reviews.reviews(analysed))[0] == reviews.UNREVIEWED
    review(analysed)
    assert state(analysed) == "reviewed"


def test_a_review_does_not_cover_what_another_window_did_while_it_was_typed(analysed):
    form = reviews.blank(analysed)
    Case.open(analysed.store.path).select(REGION)
    reviews.record(analysed, replace(form, reviewer="Bo Reviewer"))
    assert state(analysed) == "changed since its review"


def test_a_second_review_does_not_hide_a_disagreement(analysed):
    with pytest.raises(InkcaseError, match="what the reviewer disagrees with"):
        review(analysed, verdict="disagrees")
    review(analysed, verdict="disagrees", comments="Too little writing.")
    review(analysed, "Cy Other")
    assert state(analysed) == "reviewer disagrees" and len(reviews.standing(reviews.reviews(analysed))) == 2


def test_an_opinion_stays_only_with_the_result_that_it_was_given_on(analysed):
    (first,) = store(analysed, 1, Finding("Even", "It is even."))
    opinions.give(analysed, " I agree. ", first)
    (same,) = store(analysed, 1, Finding("Even", "It is even."))
    (other,) = store(analysed, 1, Finding("Odd", "It is odd."))
    assert [opinions.opinion_on(analysed, each) for each in (same, other, None)] == ["I agree.", "", ""]
    with pytest.raises(InkcaseError, match="changed in another window"):
        opinions.give(analysed, "Typed over a form that was opened before.", same)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda case: case.select(REGION), "the regions have changed"),
        (lambda case: case.save(Scale, "1", Scale((0, 0), (100, 0), 10), "Scaled"), "the scale has changed"),
        (lambda case: case.describe(1, replace(case.about(1), withdrawn=True)), "Q1 is withdrawn"),
        (
            lambda case: case.describe(3, replace(case.about(3), writer="A")),
            "the items to compare have changed",
        ),
    ],
)
def test_the_history_says_why_a_result_is_stale(analysed, change, why):
    assert [each["standing"] for each in history.facts(analysed)] == ["current"] * 2
    change(analysed)
    assert [each["standing"] for each in history.facts(analysed)] == [f"stale: {why}"] * 2


def test_a_failure_replaces_only_failures(analysed):
    (answer,) = store(analysed, 1, Finding("Found", "Found."))
    _, (failure,) = (store(analysed, 1, Finding.failed("No.")) for _ in range(2))
    assert Standings(analysed).current()[2:] == [answer, failure]


def test_a_word_comparer_gets_only_the_marked_instances(analysed, pool):
    analysed.select(replace(REGION, word="and"))
    with pytest.raises(InkcaseError, match="Mark “and” on a questioned item and on a known"):
        list(kinds.run(analysed, pool, "writer-and", Task()))
    analysed.select(replace(REGION, page_id=3, word="and"))
    assert [result.run.plan.writer for result in kinds.run(analysed, pool, "writer-and", Task())] == ["B"]


def test_search_covers_items_and_all_that_people_wrote(analysed):
    analysed.describe(2, replace(analysed.about(2), description="From Łódź, 100% cotton"))
    analysed.save(Annotation, "a", Annotation(3, "note", ((5, 5),), "Cotton fibres in the ink"), "Noted")
    custody.hand_over(analysed, [1], Custody(0, "Müller", "Ann", note="in a cotton bag"))
    opinions.give(analysed, "The cotton is irrelevant.")

    def found(query):
        return [(hit.source, hit.where) for hit in search(analysed, query)]

    assert found("COTTON") == [("item", "K1"), ("note", "K2"), ("custody", "Q1"), ("opinion", "The case")]
    assert found("cotton lodz") == found("%") == found(analysed.items[2].sha256[:12]) == [("item", "K1")]
    assert found("muller") == [("custody", "Q1")] and found("writer B support") == [
        ("finding", "Q1 and writer B")
    ]
    assert found(".*") == found("' OR 1=1 --") == found(" ") == []


NAMES = (
    "a.png",
    "A.PNG",
    "SHA256SUMS.txt",
    "back\\slash\nline.png",
    "案件 *#1?.png",
    "-",
    "con.png",
    "é" * 200,
)


def test_originals_come_out_byte_for_byte_whatever_they_are_called(case, pool, tmp_path):
    files = [encode(PICTURE[number:]) for number in range(len(NAMES))]
    for name, data in zip(NAMES, files, strict=True):
        add_picture(case, pool, name, data, Description("", "other"), Task())
    case.describe(1, replace(case.about(1), withdrawn=True))
    manifest = export.export_originals(case, folder := tmp_path / "new" / "out", Task())
    rows = list(csv.DictReader((folder / "items.csv").open(encoding="utf-8-sig", newline="")))
    assert [(folder / row["file"]).read_bytes() for row in rows] == files
    assert [row["file"] for row in rows[:2]] == ["a.png", "A (X2).PNG"] and len(list(folder.iterdir())) == 10
    if shutil.which("sha256sum"):
        checked = subprocess.run(
            ["sha256sum", "--strict", "-c", manifest.name], cwd=folder, capture_output=True
        )
        assert checked.returncode == 0 and checked.stdout.count(b": OK") == len(NAMES) + 1


def test_an_export_replaces_nothing_and_can_be_finished(analysed, scans, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "same.png").write_text("somebody's own")
    with pytest.raises(InkcaseError, match=r"already holds a different same\.png"):
        export.export_originals(analysed, folder, Task())
    assert [path.read_text() for path in folder.iterdir()] == ["somebody's own"]
    shutil.copy(scans["same"], folder)
    assert len(export.export_originals(analysed, folder, Task()).read_text().splitlines()) == 4


def test_a_changed_case_exports_no_manifest_and_no_results(analysed, tmp_path):
    sql(analysed.store.path, "UPDATE originals SET data = x'00' WHERE id = 2")
    with pytest.raises(InkcaseError, match=r"same\.png has changed"):
        export.export_originals(analysed, tmp_path / "out", Task())
    with pytest.raises(InkcaseError, match="does not verify"):
        export.export_results(analysed, Destination(tmp_path / "r.csv"), Task())
    assert not (tmp_path / "out" / export.MANIFEST).exists() and not (tmp_path / "r.csv").exists()


def test_exported_results_keep_text_as_text_and_numbers_as_numbers(analysed, tmp_path):
    opinions.give(analysed, "=1+1", analysed.results[2])
    store(analysed, 1, Finding("=1+1", '-2 + 3,\n"twice"'))
    analysed.select(Selection(2, REGION.region))
    path = tmp_path / "results.csv"
    assert export.export_results(analysed, Destination(path), Task()) == 3
    stale, other, typed = csv.DictReader(path.open(encoding="utf-8-sig", newline=""))
    assert stale["standing"].startswith("stale") and (other["standing"], other["opinion"]) == (
        "current",
        "'=1+1",
    )
    assert float(other["log10_lr"]) == analysed.results[2].data["log10_lr"] < 0
    assert (typed["headline"], typed["statement"]) == ("'=1+1", '\'-2 + 3,\n"twice"')


def test_a_writer_is_one_writer_however_the_name_is_typed(analysed):
    for item_id, name in ((2, "Zo\u00eb Lee"), (3, "zoe\u0308\u00a0LEE\u200b")):
        analysed.describe(item_id, replace(analysed.about(item_id), writer=name))
    assert list(Samples.of(analysed).writers) == ["Zo\u00eb Lee"]
