import shutil
from dataclasses import replace

import pytest

from inkcase.cases.evidence import stored_pages
from inkcase.cases.runs import corrections, kinds, ranking
from inkcase.cases.runs.corrections import corrections_table
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.cases.storage.store import Store
from inkcase.cases.storage.verify import verify
from inkcase.sdk import InkcaseError, Region, Task
from inkcase_resources import puzzles
from tests.support.samples import add, save, sql
from tests.workstation.imaging.test_decode import PICTURE, scanned_pdf


def test_originals_are_kept_byte_for_byte_and_duplicates_noticed(case, pool, scans, tmp_path):
    item = add(case, pool, scans["q"], "questioned").item
    assert stored_pages.original(case, item) == scans["q"].read_bytes()
    again = add(case, pool, shutil.copy(scans["q"], tmp_path / "copy.png"), "known", "A")
    assert again.duplicate and "duplicate of Q1" in again.words(case) and len(case.items) == 1


@pytest.mark.parametrize("length", [0, 3, 4000])
def test_a_bad_file_leaves_the_case_unchanged(case, pool, scans, tmp_path, length):
    (bad := tmp_path / "bad.png").write_bytes(scans["q"].read_bytes()[:length])
    before = case.store.path.read_bytes()
    assert "bad.png" in str(add(case, pool, bad).error)
    assert case.store.path.read_bytes() == before


def test_a_locked_pdf_opens_later_and_its_password_is_not_kept(case, pool, tmp_path):
    (path := tmp_path / "locked.pdf").write_bytes(scanned_pdf(encrypt="open sesame"))
    item = add(case, pool, path, password="open sesame", store_unlocked=True).item
    assert (stored_pages.load_page(Case.open(case.store.path), item.pages[0].id).pixels == PICTURE).all()
    assert b"open sesame" not in case.store.path.read_bytes()


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (
            (
                "UPDATE originals SET data = CAST(substr(data, 1, 99) || x'00' || substr(data, "
                "101) AS BLOB) WHERE id = 2"
            ),
            "original same.png",
        ),
        ("UPDATE findings SET statement = 'Guilty.' WHERE id = 1", "Finding for Q1 and writer A"),
        ("UPDATE records SET body = 'nonsense' WHERE id = 2", "Labelled q.png"),
        ("UPDATE features SET data = x'00' WHERE id = 1", "Measured"),
        ("DELETE FROM findings WHERE id = 2", "writer B"),
        ("DELETE FROM log WHERE id = 4", "Log entry 4 has been deleted"),
        ("DELETE FROM log WHERE id = (SELECT max(id) FROM log)", "has been deleted"),
        ("UPDATE log SET author = 'Another' WHERE id = 3", "Log entry 3"),
    ],
)
def test_verify_names_what_changed(analysed, edit, named):
    assert verify(analysed.store, Task()) == []
    sql(analysed.store.path, edit)
    assert named in verify(Store.open(analysed.store.path), Task())[0]


def test_a_newer_case_is_refused_untouched(case):
    sql(case.store.path, "UPDATE alembic_version SET version_num = '9999'")
    before = case.store.path.read_bytes()
    with pytest.raises(InkcaseError, match="newer Inkcase"):
        Case.open(case.store.path)
    assert case.store.path.read_bytes() == before


def test_other_files_are_not_cases_and_a_case_is_never_replaced(case, scans):
    with pytest.raises(InkcaseError, match="not an Inkcase case"):
        Case.open(scans["q"])
    with pytest.raises(InkcaseError, match="already exists"):
        Case.create(case.store.path, case.details)


def test_writers_are_ranked_and_features_are_measured_once(analysed, pool):
    (ranked,) = ranking.rankings(analysed, Task())
    assert [result.run.plan.writer for result in ranked] == ["A", "B"]
    again = list(kinds.run(analysed, pool, "writer", Task()))
    assert [result.data for result in again] == [result.data for result in ranked]
    assert sql(analysed.store.path, "SELECT count(*) FROM features") == [(3,)]
    assert Standings(analysed).current() == again and len(analysed.results) == 4


def test_a_result_is_stale_while_its_inputs_differ(analysed, pool):
    def stale():
        return [Standings(analysed).of(result).stale for result in analysed.results.values()]

    known = analysed.item_called("K1")
    key = analysed.select(Selection(known.pages[0].id, Region(100, 100, 1800, 300)))
    assert stale() == [True, False]
    analysed.deselect(key)
    assert stale() == [False, False]
    analysed.describe(known.id, replace(analysed.about(known.id), writer="b "))
    assert stale() == [True, True] and analysed.about(known.id).writer == "B"


def test_a_region_stands_for_its_page_and_a_signature_is_declined(analysed, pool):
    item = analysed.item_called("Q1")
    analysed.select(Selection(item.pages[0].id, Region(100, 140, 1900, 130)))
    result, _ = kinds.run(analysed, pool, "writer", Task())
    assert result.data["amount"] < analysed.results[1].data["amount"] / 2
    analysed.describe(item.id, replace(analysed.about(item.id), signature=True))
    assert all("signature" in result.statement for result in kinds.run(analysed, pool, "writer", Task()))


def test_a_case_open_twice_can_be_changed_during_a_run(analysed, pool):
    second = Case.open(analysed.store.path)
    task = Task(
        lambda text, done, total: second.set_details(replace(second.details, client=f"{text} {done}"))
    )
    assert len(list(kinds.run(analysed, pool, "writer", task))) == 2
    assert (
        Case.open(analysed.store.path).details.client == "Comparing 2" and verify(second.store, Task()) == []
    )


def test_a_correction_is_concluded_again_and_both_values_are_kept(case, pool, tmp_path):
    cell = puzzles.SUDOKU.index(".")
    repeated = puzzles.SUDOKU[:9].strip(".")[-1]
    misprint = puzzles.SUDOKU[:cell] + repeated + puzzles.SUDOKU[cell + 1 :]
    add(case, pool, save(tmp_path / "s.png", puzzles.sudoku(misprint)))
    (first,) = kinds.run(case, pool, "auto", Task())
    assert first.data["solutions"] == "none" and f"r1c{cell + 1}" in first.data["conflicts"]
    with pytest.raises(InkcaseError, match="1 to 9"):
        corrections.correct(case, pool, first.id, f"r1c{cell + 1}", "x", Task())
    second = corrections.correct(case, pool, first.id, f"r1c{cell + 1}", "", Task())
    assert second.data["solutions"] == "unique" and Standings(case).current() == [second]
    assert corrections_table(case, second).rows[0][:3] == (f"r1c{cell + 1}", repeated, "empty")
    assert case.finding(first.id).data["reading"][0][cell] == int(repeated)
