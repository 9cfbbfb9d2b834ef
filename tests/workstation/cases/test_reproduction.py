from dataclasses import replace

import pytest

from inkcase.cases.runs import corrections, kinds, readings, running
from inkcase.cases.runs.reproduction import rerun
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.records import Rerun, Selection
from inkcase.sdk import Finding, Region, Task, verbal
from inkcase_resources import puzzles
from tests.support.samples import add, objects, pdf_pages, save, sql, store


def outcomes(case, pool, *result_ids):
    return [outcome for _, outcome in rerun(case, pool, result_ids or list(case.results), Task())]


def test_every_stored_result_reproduces_whatever_has_changed_since(analysed, pool, tmp_path):
    add(analysed, pool, save(tmp_path / "s.png", puzzles.sudoku()))
    nothing, read = readings.read(analysed, pool, "auto", Task(), [1, 4])
    corrections.correct(analysed, pool, read.id, "r1c1", "9", Task())
    analysed.select(Selection(1, Region(0, 0, 90, 90)))
    blank, _ = kinds.run(analysed, pool, "writer", Task())
    assert nothing.status == blank.status == "unsuitable" and "Q1" in blank.statement
    analysed.describe(1, replace(analysed.about(1), label="Letter", withdrawn=True))
    sql(analysed.store.path, "UPDATE features SET data = x'00'")  # the cache must play no part
    results, current = dict(analysed.results), Standings(analysed).current()
    assert outcomes(analysed, pool) == [Rerun("reproduces")] * 7
    assert analysed.results == results and Standings(analysed).current() == current
    assert len(analysed.records(Rerun)) == 7


def rerun_as_if_stored(case, pool, result_id, plan=None, models=None, **changes):
    """The outcome for a stored result like this one, but for some changes."""
    run, finding = case.results[result_id].run, case.finding(result_id)
    changes["data"] = finding.data | changes.get("data", {})
    (stored,) = running.store_run(
        case, plan or run.plan, "", models or run.models, [replace(finding, **changes)]
    )
    (outcome,) = outcomes(case, pool, stored.id)
    return outcome


def test_a_result_that_comes_out_otherwise_is_named(analysed, pool):
    number = rerun_as_if_stored(analysed, pool, 1, data={"score": 77.0})
    words = rerun_as_if_stored(analysed, pool, 1, statement="Guilty.")
    assert number.verdict == words.verdict == "does not reproduce" and "score was 77.0" in str(number)
    assert words.remarks == (f"Finding 4 said “Guilty.” and now says “{analysed.results[1].statement}”",)


@pytest.mark.parametrize(("shift", "verdict"), [(0.04, "reproduces"), (0.06, "does not reproduce")])
def test_a_ratio_may_move_by_arithmetic_and_no_more(analysed, pool, shift, verdict):
    moved = analysed.results[2].ratio.log10 + shift
    assert verbal.statement(moved) != analysed.results[2].statement
    changes = {"statement": verbal.statement(moved), "data": {"log10_lr": moved, "families": {"patch": 0}}}
    assert rerun_as_if_stored(analysed, pool, 2, **changes).verdict == verdict


@pytest.mark.parametrize(("shift", "verdict"), [(1.9, "reproduces"), (2.1, "does not reproduce")])
def test_corners_may_move_by_two_pixels(case, pool, tmp_path, shift, verdict):
    add(case, pool, save(tmp_path / "s.png", puzzles.sudoku()))
    (read,) = readings.read(case, pool, "sudoku", Task())
    corners = [[x + shift, y] for x, y in read.data["corners"]]
    assert rerun_as_if_stored(case, pool, read.id, data={"corners": corners}).verdict == verdict


def test_a_run_by_an_earlier_method_is_called_that_and_is_no_failure(analysed, pool, inkcase, tmp_path):
    run = analysed.results[1].run
    plan, models = replace(run.plan, version="0"), dict.fromkeys(run.models, "0" * 64)
    outcome = rerun_as_if_stored(analysed, pool, 1, plan, models, data={"log10_lr": 1.0})
    assert outcome.verdict == "was made by an earlier method"
    assert all(each in str(outcome) for each in ("log10_lr was 1.0", "was version 0", "models have changed"))
    (line,) = objects(inkcase("case", "rerun", analysed.store.path, 3, "--json", status=0))
    assert (line["verdict"], line["reproduces"]) == (outcome.verdict, False)
    inkcase("case", "report", analysed.store.path, "-o", "r.pdf")
    text = " ".join(pdf_pages(tmp_path / "r.pdf"))
    assert "made by an earlier method" in text and "did not reproduce" not in text


def test_without_its_analyzer_or_its_original_a_result_cannot_be_rerun(analysed, pool):
    store(analysed, 1, Finding("Found", "Found."))
    sql(analysed.store.path, "UPDATE originals SET data = x'00' WHERE id = 2")
    changed, sound, gone = outcomes(analysed, pool)
    assert changed.verdict == gone.verdict == "could not be rerun" and sound.verdict == "reproduces"
    assert "same.png has changed" in str(changed) and "no analyzer “gone”" in str(gone)
