import csv
import os
import signal
import subprocess
import sys

import pytest

from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Details
from inkcase.files import staging
from inkcase.files.outputs import Destination, PictureFolder
from inkcase.sdk import InkcaseError


def refuse(*_, **__):
    raise PermissionError(13, "Permission denied")


@pytest.fixture(params=["this system", "no unnamed files", "no links either"])
def any_system(request, monkeypatch):
    """As on Linux; as on Windows and macOS; and as on a FAT stick."""
    if request.param != "this system":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    if request.param == "no links either":
        monkeypatch.setattr(os, "link", refuse)


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


def test_exported_text_is_never_a_formula(tmp_path):
    Destination(path := tmp_path / "out.csv").write_csv(("name", "value"), [("=1+1", -1.5), ("", None)])
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines()))[1:] == [["'=1+1", "-1.5"], ["", ""]]


def test_a_file_is_replaced_only_by_agreement(tmp_path, any_system):
    Destination(path := tmp_path / "a.txt").write(b"first")
    with pytest.raises(InkcaseError, match="already exists"):
        Destination(path).write(b"second")
    assert contents(tmp_path) == {"a.txt": "first"}
    Destination(path, overwrite=True).write(b"third")
    assert contents(tmp_path) == {"a.txt": "third"}


def test_a_file_that_comes_during_the_work_is_kept(tmp_path, any_system):
    path = tmp_path / "a.txt"
    with pytest.raises(InkcaseError, match="already exists"), staging.staged_bytes(path, b"ours") as stage:
        path.write_text("theirs")
        stage.publish(replace=False)
    assert contents(tmp_path) == {"a.txt": "theirs"}


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_another_name(tmp_path, link):
    (scan := tmp_path / "scan.png").write_text("evidence")
    link(scan, other := tmp_path / "other.csv")
    with pytest.raises(InkcaseError, match="is an input"):
        Destination(other, overwrite=True, inputs=[scan]).write(b"")


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    (path := tmp_path / "film.mp4").write_text("old")
    with pytest.raises(InkcaseError, match="No space"), Destination(path, overwrite=True).writing() as aside:
        aside.write_text("half")
        raise OSError(28, "No space left on device")
    assert contents(tmp_path) == {"film.mp4": "old"}


def test_a_failed_commit_puts_the_old_file_back(tmp_path, any_system):
    (path := tmp_path / "report.pdf").write_text("old")
    with pytest.raises(InkcaseError, match="Permission denied"):
        Destination(path, overwrite=True).write_after(b"new", refuse)
    assert contents(tmp_path) == {"report.pdf": "old"}
    Destination(path, overwrite=True).write_after(b"new", lambda: None)
    assert contents(tmp_path) == {"report.pdf": "new"}


KILLED_WHILE_WRITING = """
import os, signal, sys, pathlib
from inkcase.files import staging
{prepare}
with staging.staged_bytes(pathlib.Path(sys.argv[1]), b"half"):
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has unnamed files")
def test_a_kill_leaves_no_part_and_elsewhere_the_next_try_clears_it(tmp_path, monkeypatch):
    def killed(prepare):
        script = KILLED_WHILE_WRITING.format(prepare=prepare)
        assert (
            subprocess.run([sys.executable, "-c", script, tmp_path / "a.txt"]).returncode == -signal.SIGKILL
        )
        return list(contents(tmp_path).values())

    assert killed("") == []
    assert killed("del os.O_TMPFILE") == ["half"]
    monkeypatch.delattr(os, "O_TMPFILE")
    Destination(tmp_path / "a.txt").write(b"whole")
    assert contents(tmp_path) == {"a.txt": "whole"}


def test_of_two_that_create_one_case_only_one_succeeds(tmp_path, any_system, monkeypatch):
    path, publish = tmp_path / "a.inkcase", staging.NamedStage.publish

    def overtaken(stage, replace):
        monkeypatch.setattr(staging.NamedStage, "publish", publish)
        Case.create(path, Details("Theirs", "B"))
        publish(stage, replace)

    monkeypatch.setattr(staging.NamedStage, "publish", overtaken)
    with pytest.raises(InkcaseError, match="already exists"):
        Case.create(path, Details("Ours", "A"))
    assert Case.open(path).details.title == "Theirs" and list(tmp_path.iterdir()) == [path]


def test_pictures_with_the_same_stem_do_not_collide(tmp_path):
    folder = PictureFolder(tmp_path, [tmp_path / "a.jpg", tmp_path / "a-1.png"], overwrite=False)
    assert [folder.save(tmp_path / "a.jpg", 1, b"").name for _ in range(2)] == ["a-1 (2).png", "a-1 (3).png"]
