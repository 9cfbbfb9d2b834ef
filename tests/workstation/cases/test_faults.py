"""Kills, full disks, and cases that are read-only, open twice or moved."""

import shutil
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
import sqlcipher3

from inkcase.cases.evidence import stored_pages
from inkcase.cases.runs import kinds
from inkcase.cases.runs.reproduction import rerun
from inkcase.cases.signoff import export, opinions
from inkcase.cases.storage import locking, store
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Description, Details, Rerun
from inkcase.cases.storage.verify import verify
from inkcase.sdk import InkcaseError, Task
from tests.support.samples import add, objects, pdf_pages, sql

crashes = pytest.importorskip(
    "tests.support.crashes", reason="file-size limits need POSIX", exc_type=ImportError
)


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    return crashes.commands(crashes.make_scans(tmp_path_factory.mktemp("noise"), 12))


@pytest.mark.parametrize(
    ("work", "seed", "seconds", "passphrase"),
    [
        ("import", 1, 0.05, ""),
        ("analysis", 3, 0, ""),
        ("export", 2, 0, ""),
        ("report", 2, 0, ""),
        ("import", 3, 0.05, "secret"),
    ],
)
def test_a_killed_command_loses_nothing(analysed, commands, tmp_path, work, seed, seconds, passphrase):
    if passphrase:
        locking.lock(analysed.store, passphrase)
    trial = crashes.Trial(analysed.store.path, tmp_path / "trial", commands[work], passphrase)
    ended = trial.kill(seed, seconds)
    assert (ended.status, ended.complaint) == (-signal.SIGKILL, "")  # so it was at work, and had not failed
    assert len(trial.check(ended).items) >= 3


def test_a_case_is_synced_through_its_journal(case):
    with case.store.reading() as connection:
        settings = [
            connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("synchronous", "fullfsync")
        ]
    assert settings == [3, 1]  # EXTRA, and on


def test_read_only_is_learnt_by_trying(case):
    """Here the journal cannot be made, though every permission says that it can."""
    path, before = case.store.path, case.store.path.read_bytes()
    assert not Case.open(path).store.read_only and path.read_bytes() == before
    reopened = Case.open(path)
    path.with_name(f"{path.name}-journal").symlink_to(path.parent / "nowhere" / "journal")
    assert reopened.store.read_only


def test_a_change_that_was_half_written_is_undone_on_opening(analysed):
    path, before = analysed.store.path, analysed.store.path.read_bytes()
    script = (
        "import os, sys, pathlib; from inkcase.cases.storage.case import Case, tables\n"
        "with Case.open(pathlib.Path(sys.argv[1])).changing() as transaction:\n"
        "    transaction.add(tables.originals, 'Half', sha256='', data=bytes(9_000_000)); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", script, path], check=False)
    assert path.stat().st_size > len(before)
    path.chmod(0o444)
    with pytest.raises(InkcaseError, match="together with the “-journal” file"):
        Case.open(path)
    path.chmod(0o644)
    assert verify(Case.open(path).store, Task()) == [] and path.read_bytes() == before


@pytest.mark.parametrize(
    ("work", "room"), [("import", 3_000_000), ("analysis", 0), ("report", 0), ("export", None)]
)
def test_a_full_disk_is_named_and_loses_nothing(analysed_file, commands, tmp_path, work, room):
    trial = crashes.Trial(analysed_file, tmp_path / "trial", commands[work])
    ended = trial.run(1000 if room is None else analysed_file.stat().st_size + room)
    assert ended.status == 1 and len(ended.complaint.splitlines()) == 1
    assert "may be full" in ended.complaint or "Cannot write" in ended.complaint
    assert len(trial.check(ended).items) == (5 if work == "import" else 3)
    assert not list(trial.folder.rglob(".*")) and not (trial.folder / "report.pdf").exists()


def test_work_goes_on_once_there_is_room_again(case, pool, scans, monkeypatch):
    add(case, pool, scans["q"], "questioned")
    add(case, pool, scans["same"], "known", "A")
    connect = store.Store._connect

    def cramped(self, patience=None):
        (connection := connect(self, patience)).execute(
            "PRAGMA max_page_count = 1"
        )  # that is, no more than it has
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(store.Store, "_connect", cramped)
        with pytest.raises(InkcaseError, match="the disk is full"):
            list(kinds.run(Case.open(case.store.path), pool, "writer", Task()))
    assert [result.status for result in kinds.run(case, pool, "writer", Task())] == ["ok"]
    assert len(case.results) == 1 and verify(case.store, Task()) == []


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (None, "Stored the original same.png) has been changed."),
        ("UPDATE findings SET statement = 'Guilty.' WHERE id = 2", "Finding for Q1 and writer B"),
        ("DELETE FROM log WHERE id = 9", "Log entry 9 has been deleted."),
    ],
)
def test_the_command_names_a_changed_byte_an_edited_finding_and_a_deleted_entry(
    analysed, inkcase, scans, edit, named
):
    path = analysed.store.path
    if edit:
        sql(path, edit)
    else:  # in the file itself, as a failing disk would
        data, original = bytearray(path.read_bytes()), scans["same"].read_bytes()
        data[max(data.find(original[start : start + 40]) for start in (9000, 10_000))] ^= 1
        path.write_bytes(data)
    assert named in inkcase("case", "verify", path, status=1).stdout


def test_verify_names_text_that_is_no_longer_text(analysed):
    sql(analysed.store.path, "UPDATE findings SET statement = CAST(x'ff41' AS TEXT) WHERE id = 2")
    assert "Finding for Q1 and writer B" in verify(analysed.store, Task())[0]


def test_a_file_that_is_cut_short_is_called_damaged(analysed):
    path = analysed.store.path
    path.write_bytes(path.read_bytes()[:60_000])
    with pytest.raises(InkcaseError, match="damaged"):
        Case.open(path)


def test_a_read_only_case_can_be_viewed_checked_and_exported(analysed, pool, scans, inkcase, tmp_path):
    (path := analysed.store.path).chmod(0o444)
    before, case = path.read_bytes(), Case.open(path)
    assert stored_pages.load_page(case, 1).width == 2100 and verify(case.store, Task()) == []
    assert [outcome for _, outcome in rerun(case, pool, [1], Task())] == [Rerun("reproduces")]
    assert export.export_originals(case, tmp_path / "out", Task()).is_file()
    assert "No report was issued" in inkcase("case", "report", path, "-o", "r.pdf").stderr
    assert "Draft, not issued" in pdf_pages(tmp_path / "r.pdf")[0]
    for change in (
        lambda: add(case, pool, scans["q"]),
        lambda: kinds.run(case, pool, "writer", Task()),
        lambda: opinions.give(case, "Mine."),
    ):
        with pytest.raises(InkcaseError, match="it is read-only"):
            change()
    assert path.read_bytes() == before


def test_two_windows_keep_each_others_edits(analysed):
    second = Case.open(analysed.store.path)
    analysed.set_details(replace(analysed.details, client="A client"))
    analysed.describe(2, replace(analysed.about(2), label="K9"))
    second.describe(2, replace(second.about(2), description="Creased"))
    second.set_details(
        replace(Details("A case", "Ann Examiner"), number="7"), Details("A case", "Ann Examiner")
    )
    assert (second.details.client, second.details.number) == ("A client", "7")
    assert (second.about(2).label, second.about(2).description) == ("K9", "Creased")
    second.describe(3, replace(second.about(3), label="K8"))
    with pytest.raises(InkcaseError, match="already labelled K8"):
        analysed.describe(2, replace(analysed.about(2), label="K8"))


def test_two_commands_import_at_once(case, commands):
    command = [crashes.INKCASE, "case", "add", case.store.path, *commands["import"][1:]]
    both = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    case.refresh()
    assert sorted(int(about.label[1:]) for about in case.records(Description).values()) == list(range(1, 13))
    assert verify(case.store, Task()) == []


def test_a_case_held_by_another_program_says_so(case, monkeypatch):
    connect = store.Store._connect
    monkeypatch.setattr(store.Store, "_connect", lambda self, patience=0: connect(self, 0))
    case = Case.open(case.store.path)
    with closing(sqlcipher3.connect(case.store.path, isolation_level=None)) as other:
        assert not case.store.busy
        other.execute("BEGIN EXCLUSIVE")
        assert case.store.busy
        with pytest.raises(InkcaseError, match="another program is writing"):
            opinions.give(case, "Mine.")


def test_a_moved_case_needs_none_of_its_sources(case, pool, scans, inkcase, tmp_path):
    for name, role, writer in (("q", "questioned", ""), ("same", "known", "A")):
        add(case, pool, source := shutil.copy(scans[name], tmp_path / f"{name}.png"), role, writer)
        source.unlink()
    (tmp_path / "elsewhere?").mkdir()
    moved = case.store.path.rename(tmp_path / "elsewhere?" / "Müller 案件 #1?.inkcase")
    assert objects(inkcase("case", "run", moved, "writer", "--json"))[0]["log10_lr"] > 1
    with pytest.raises(InkcaseError, match="it has been moved"):
        opinions.give(case, "Typed in a window that was left open.")
    assert not case.store.path.exists()


def test_a_case_that_is_replaced_while_open_is_not_mixed_with_the_new_one(case, analysed):
    shutil.copy(analysed.store.path, case.store.path)
    with pytest.raises(InkcaseError, match="has been replaced"):
        opinions.give(case, "Meant for the other case.")
