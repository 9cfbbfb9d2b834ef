from dataclasses import replace

from inkcase.cases.runs import analysis, readings, running
from inkcase.cases.runs.planning import Planner
from inkcase.cases.runs.reproduction import rerun
from inkcase.cases.storage.records import Rerun, Selection
from inkcase.sdk import Finding, Region, Task
from inkcase_resources import puzzles
from tests.support.samples import add, save, sql, store


def outcomes(case, pool, *result_ids):
    return [outcome for _, outcome in rerun(case, pool, result_ids or list(case.results), Task())]


def test_every_stored_result_reproduces_whatever_has_changed_since(analysed, pool, tmp_path):
    add(analysed, pool, save(tmp_path / "s.png", puzzles.sudoku()))
    nothing, read = readings.read(analysed, pool, "auto", Task(), [1, 4])
    readings.correct(analysed, pool, read.id, "r1c1", "9", Task())
    analysed.select(Selection(1, Region(0, 0, 90, 90)))
    blank, _ = analysis.run(analysed, pool, "writer", Task())
    assert nothing.status == blank.status == "unsuitable" and "Q1" in blank.statement
    analysed.describe(1, replace(analysed.about(1), label="Letter", withdrawn=True))
    sql(analysed.store.path, "UPDATE features SET data = x'00'")  # the cache must play no part
    results, current = dict(analysed.results), Planner(analysed).current()
    assert outcomes(analysed, pool) == [Rerun("reproduces")] * 7
    assert analysed.results == results and Planner(analysed).current() == current
    assert len(analysed.records(Rerun)) == 7


def test_a_result_that_comes_out_otherwise_is_named_with_the_likely_cause(analysed, pool):
    real, finding = analysed.results[1], analysed.finding(1)
    plan, models = replace(real.run.plan, version="0"), dict.fromkeys(real.run.models, "0" * 64)
    (number,) = running.store_run(
        analysed, plan, models, [replace(finding, data=finding.data | {"score": 77.0})]
    )
    (words,) = running.store_run(
        analysed, real.run.plan, real.run.models, [replace(finding, statement="Guilty.")]
    )
    first, second = outcomes(analysed, pool, number.id, words.id)
    assert first.verdict == second.verdict == "does not reproduce"
    assert all(each in str(first) for each in ("score was 77.0", "was version 0", "Its models have changed"))
    assert second.remarks == (f"Finding 4 said “Guilty.” and now says “{finding.statement}”",)


def test_without_its_analyzer_or_its_original_a_result_cannot_be_rerun(analysed, pool):
    store(analysed, 1, Finding("Found", "Found."))
    sql(analysed.store.path, "UPDATE originals SET data = x'00' WHERE id = 2")
    changed, sound, gone = outcomes(analysed, pool)
    assert changed.verdict == gone.verdict == "could not be rerun" and sound.verdict == "reproduces"
    assert "same.png has changed" in str(changed) and "no analyzer “gone”" in str(gone)
