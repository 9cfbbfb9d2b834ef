"""Nothing is used that the log does not vouch for, and stored records are checked as they are read."""

import importlib
import json
import pkgutil
from dataclasses import dataclass

import pytest

from inkcase import cases
from inkcase.cases.runs import kinds
from inkcase.cases.storage.case import Case, put
from inkcase.cases.storage.records import STORED_NAMES, Description, Record
from inkcase.sdk import Finding, InkcaseError, Mark, Task
from inkcase_db import tables
from tests.support.samples import sql, store

SWAP_THE_KNOWNS = (
    "WITH old AS MATERIALIZED (SELECT id, {0} FROM features) "
    "UPDATE features SET {0} = (SELECT {0} FROM old WHERE old.id = 5 - features.id) WHERE id IN (2, 3)"
)


@pytest.mark.parametrize(
    "edit",
    [
        SWAP_THE_KNOWNS.format("data"),
        SWAP_THE_KNOWNS.format("key"),
        "UPDATE features SET data = x'00'",
        "UPDATE features SET data = 'text'",
    ],
)
def test_a_damaged_cache_is_measured_again(analysed, pool, edit):
    before = [result.data for result in analysed.results.values()]
    sql(analysed.store.path, edit)
    for _ in range(2):
        assert [result.data for result in kinds.run(analysed, pool, "writer", Task())] == before
    assert sql(analysed.store.path, "SELECT count(*) FROM features")[0][0] in (5, 6)


EDITS = {
    "a finding": "UPDATE findings SET data = json_set(data, '$.log10_lr', 9) WHERE id = 2",
    "a lost finding": "DELETE FROM findings WHERE id = 1",
    "a writer": "UPDATE records SET body = json_set(body, '$.writer', 'Z') WHERE id = 3",
    "a name": "UPDATE items SET name = 'another.png' WHERE id = 1",
    "the log": "UPDATE log SET author = 'Another' WHERE id = 3",
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize(
    "command", ["rank --csv out.csv", "export --originals out", "show", "rerun", "history"]
)
def test_an_edited_case_gives_no_results_and_no_manifest(analysed, inkcase, tmp_path, edit, command):
    sql(analysed.store.path, EDITS[edit])
    name, *options = command.split()
    done = inkcase("case", name, analysed.store.path, *options, status=1)
    assert "the case does not verify" in done.stderr and done.stdout == ""
    assert not [*tmp_path.rglob("*.csv"), *tmp_path.rglob("SHA256SUMS.txt")]


def test_the_originals_can_be_saved_from_a_case_whose_results_were_changed(
    analysed, inkcase, scans, tmp_path
):
    sql(analysed.store.path, EDITS["a finding"])
    inkcase("case", "export", analysed.store.path, "--originals", "out", status=1)
    assert (tmp_path / "out" / "q.png").read_bytes() == scans["q"].read_bytes()


def test_nothing_is_run_on_edited_entries_and_an_edited_finding_is_not_shown(analysed, pool):
    for edit in ("a writer", "a finding"):
        sql(analysed.store.path, EDITS[edit])
    case = Case.open(analysed.store.path)
    with pytest.raises(InkcaseError, match="Nothing was run, because the case does not verify"):
        list(kinds.run(case, pool, "writer", Task()))
    with pytest.raises(InkcaseError, match="Finding 2 has been changed"):
        case.finding(2)


def test_every_stored_name_has_one_kind():
    for module in pkgutil.walk_packages(cases.__path__, "inkcase.cases."):
        importlib.import_module(module.name)

    own = [kind for kind in Record.__subclasses__() if kind.__module__.startswith("inkcase.")]
    assert sorted(kind.stored_name for kind in own) == sorted(STORED_NAMES)


def test_a_stored_name_does_not_follow_its_class(case):
    @dataclass(frozen=True)
    class Renamed(Record):
        stored_name = "rerun"
        verdict: str

    with case.changing() as transaction:
        put(transaction, Renamed, "1", Renamed("reproduces"), "")
    assert sql(case.store.path, "SELECT kind FROM records") == [("details",), ("rerun",)]


@pytest.mark.parametrize(
    ("kind", "body", "cause"),
    [
        ("description", {"label": "Q1", "role": "banana"}, "Invalid enum value 'banana' - at `..role`"),
        ("description", {"label": "Q1", "role": "other", "colour": "red"}, "Unknown field `colour`"),
        ("description", {"label": 7, "role": "other"}, "Expected `str`, got `int`"),
        ("description", {"label": "Q1"}, "missing required field `role`"),
        ("worksheet", {}, "no kind of record called “worksheet”"),
    ],
)
def test_a_record_that_makes_no_sense_is_named(case, kind, body, cause):
    with case.store.writing("") as transaction:
        transaction.add(tables.records, "", kind=kind, key="1", author="", time="", body=json.dumps(body))
    with pytest.raises(InkcaseError, match=cause):
        Case.open(case.store.path).records(Description)


@pytest.mark.parametrize("faulty", [{"data": {"x": float("nan")}}, {"marks": (Mark("blob", ()),)}])
def test_a_finding_that_could_not_be_read_back_is_stored_as_a_failure(analysed, faulty):
    (result,) = store(analysed, 1, Finding("Found", "Found.", **faulty))
    assert result.status == "error" and "cannot be stored" in analysed.finding(result.id).statement
