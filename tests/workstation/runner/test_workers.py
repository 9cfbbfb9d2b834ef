import pytest

from inkcase.cases.runs import kinds
from inkcase.cases.storage.verify import verify
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Cancelled, InkcaseError, Task
from tests.support import faulty
from tests.support.samples import add


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("hangs", "error", "time limit of 3 seconds"),
        ("exits", "error", "exit status 7"),
        ("raises", "error", "ZeroDivisionError: a bug"),
        ("unloadable", "error", "Missing"),
        ("chatters", "ok", "Width 2100"),
    ],
)
def test_a_misbehaving_plugin_is_recorded_and_survived(
    faulty_plugins, case, pool, scans, name, status, words
):
    add(case, pool, scans["q"], "questioned")
    add(case, pool, scans["same"], "known", "A")
    (result,) = kinds.run(case, pool, name, Task())
    assert result.status == status and words in result.statement
    assert add(case, pool, scans["other"]).item and verify(case.store, Task()) == []


def test_a_plugin_that_fails_on_import_is_named_and_the_rest_are_listed(faulty_plugins):
    assert "writer" in installed().analyzers
    with pytest.raises(InkcaseError, match="broken: ModuleNotFoundError"):
        installed().get("broken")


def test_workers_stay_warm_until_a_job_is_cancelled(pool):
    first = pool.call(faulty.process_id, task=Task())
    assert pool.call(faulty.process_id, task=Task()) == first
    task = Task(lambda *progress: task.stop.set())
    with pytest.raises(Cancelled):
        pool.call(faulty.sleeper, task=task)
    assert pool.call(faulty.process_id, task=Task()) != first


@pytest.mark.parametrize("debug", ["1", ""])
def test_debugging_shows_a_plugins_traceback_and_no_evidence(
    faulty_plugins, case, pool, scans, capfd, monkeypatch, debug
):
    add(case, pool, scans["q"], "questioned")
    add(case, pool, scans["same"], "known", "Jo Suspect")
    monkeypatch.setenv("INKCASE_DEBUG", debug)
    with Pool(1) as fresh:
        (result,) = kinds.run(case, fresh, "raises", Task())
    log = capfd.readouterr().err
    assert ('faulty.py", line' in log and "ZeroDivisionError" in log) if debug else log == ""
    assert "2100 pixels" in result.statement
    assert not any(evidence in log for evidence in ("2100 pixels", "q.png", "Jo Suspect"))
