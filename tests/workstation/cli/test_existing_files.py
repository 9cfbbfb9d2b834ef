"""Every command that writes a file, against a file that is there."""

import shutil
from pathlib import Path

import pytest
import typer

from inkcase.cases.storage import locking
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Details
from inkcase.cli.app import app
from inkcase_resources import puzzles
from tests.support import samples

# Each command's words, the file that they write, and an input of theirs.
WRITERS = {
    "inspect": ("inspect q.png --png out", "out/q-1.png", "q.png"),
    "compare": ("compare q.png same.png --csv out/a.csv", "out/a.csv", "same.png"),
    "compare --pairs": ("compare --pairs pairs.csv --csv out/a.csv", "out/a.csv", "pairs.csv"),
    "read": ("read sudoku sudoku.png --overlay out", "out/sudoku-1.png", "sudoku.png"),
    "survey": ("survey q.png -o out/a.png", "out/a.png", "q.png"),
    "survey --output FOLDER": ("survey q.png -o out", "out/q-1.png", "q.png"),
    "live": ("live film.mp4 -o out/a.mp4", "out/a.mp4", "film.mp4"),
    "validate": ("validate lab -o out/a.pdf", "out/a.pdf", "lab/0-0.png"),
    "case rank": ("case rank a.inkcase --csv out/a.csv", "out/a.csv", "q.png"),
    "case export --csv": ("case export a.inkcase --csv out/a.csv", "out/a.csv", "q.png"),
    "case export --originals": ("case export a.inkcase --originals out", "out/q.png", "same.png"),
    "case report": ("case report a.inkcase -o out/a.pdf", "out/a.pdf", "q.png"),
    "case report --preview": ("case report a.inkcase -o out/a.pdf --preview", "out/a.pdf", "q.png"),
    "case reports": ("case reports a.inkcase R1 -o out/a.pdf", "out/a.pdf", "q.png"),
}
NEVER_REPLACE = {"case new", "calibrate", "demo"}  # their own tests show that
NAMES_NO_OUTPUT = {"analyzers", "hands", "solve"}
CHANGE_ONLY_THE_CASE = {
    "add", "contents", "correct", "custody", "history", "ink", "item", "lock", "one-hand", "opinion",
    "region", "rerun", "review", "run", "search", "separate", "set", "show", "uncover", "verify",
}  # fmt: skip


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, scans, analysed_file, lab):
    folder = tmp_path_factory.mktemp("inputs")
    for scan in scans.values():
        shutil.copy(scan, folder)
    shutil.copytree(lab, folder / "lab")
    shutil.copy(analysed_file, folder / "a.inkcase")
    samples.save(folder / "sudoku.png", puzzles.sudoku())
    samples.film(folder / "film.mp4", 3)
    (folder / "pairs.csv").write_text("questioned,known\nq.png,same.png\n")
    Case.create(folder / "open.inkcase", Details("Open", "Ann"))
    locking.lock(Case.create(folder / "locked.inkcase", Details("Locked", "Ann")).store, "secret")
    return folder


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_is_replaced_only_with_overwrite_and_never_an_input_or_a_case(
    name, inputs, inkcase, tmp_path, request
):
    if name.startswith("survey"):
        request.getfixturevalue("inks_plugin")
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    command, target, an_input = WRITERS[name]
    words, target = command.split(), Path(target)
    target.parent.mkdir()
    if name == "case reports":
        inkcase("case", "report", "a.inkcase", "-o", "issued.pdf")
    case_before = Path("a.inkcase").read_bytes()

    target.write_bytes(b"somebody's own")
    assert "already" in inkcase(*words, status=1).stderr
    assert target.read_bytes() == b"somebody's own"
    for evidence in (an_input, "open.inkcase", "locked.inkcase"):
        target.unlink()
        target.hardlink_to(evidence)
        assert "never replaced" in inkcase(*words, "--overwrite", status=1).stderr
        assert target.samefile(evidence) and target.read_bytes() == (inputs / evidence).read_bytes()
    assert list(target.parent.iterdir()) == [target] and Path("a.inkcase").read_bytes() == case_before

    target.unlink()
    target.write_bytes(b"somebody's own")
    inkcase(*words, "--overwrite")
    assert target.stat().st_size > 100


def test_no_command_is_missing_from_that_test():
    top = typer.main.get_command(app).commands
    commands = {name for name in top if name != "case"} | {f"case {name}" for name in top["case"].commands}
    tested = {name.split(" --")[0] for name in WRITERS}
    others = NEVER_REPLACE | NAMES_NO_OUTPUT | {f"case {name}" for name in CHANGE_ONLY_THE_CASE}
    assert commands == tested | others


def test_a_new_case_replaces_nothing(inkcase, scans, tmp_path):
    scan = shutil.copy(scans["q"], tmp_path / "q.png")
    assert (
        "already exists" in inkcase("case", "new", scan, "--title", "T", "--examiner", "E", status=1).stderr
    )
    assert scan.read_bytes() == scans["q"].read_bytes()


def test_a_report_whose_file_cannot_be_replaced_is_not_issued(analysed, inkcase, tmp_path, monkeypatch):
    (held := tmp_path / "r.pdf").write_text("open in a viewer")
    replace = Path.replace

    def as_on_windows(source, target):
        if held.name in (source.name, target.name):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    done = inkcase("case", "report", analysed.store.path, "-o", held, "--overwrite", status=1)
    assert "another program has it open" in done.stderr and held.read_text() == "open in a viewer"
    assert "No report has been issued" in inkcase("case", "reports", analysed.store.path).stdout
