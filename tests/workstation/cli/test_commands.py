import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from inkcase.files.outputs import Destination
from inkcase.live.video import recording
from inkcase.sdk import InkcaseError
from inkcase_resources import puzzles
from tests.support import samples
from tests.support.samples import objects, pdf_pages, save


def test_from_a_new_case_to_its_report(inkcase, scans, tmp_path):
    inkcase("case", "new", "a.inkcase", "--title", "A [red]note", "--examiner", "An examiner")
    (tmp_path / "empty.png").touch()
    failed = inkcase("case", "add", "a.inkcase", "empty.png", scans["q"], "--role", "questioned", status=1)
    assert failed.stderr == "Cannot open empty.png: the file is empty.\n"
    inkcase("case", "add", "a.inkcase", scans["same"], "--role", "known", "--writer", "=A")
    inkcase("case", "add", "a.inkcase", scans["other"], "--role", "known", "--writer", "B")
    same, other = objects(inkcase("case", "run", "a.inkcase", "writer", "--json"))
    assert same["log10_lr"] > 1 > 0 > other["log10_lr"]
    (shown,) = objects(inkcase("case", "show", "a.inkcase", "--json"))
    assert [shown["items"][0][key] for key in ("name", "role", "pages")] == ["q.png", "questioned", 1]
    assert len(shown["runs"]) == 2 and "A [red]note" in inkcase("case", "show", "a.inkcase").stdout
    assert "not an identification" in inkcase("case", "rank", "a.inkcase", "--csv", "rank.csv").stdout
    assert ",1,'=A,ok," in (tmp_path / "rank.csv").read_text("utf-8")
    inkcase("case", "report", "a.inkcase", "-o", "report.pdf")
    assert same["statement"] in pdf_pages(tmp_path / "report.pdf")[0]
    inkcase("case", "verify", "a.inkcase")


def test_pairs_keep_their_order_and_one_bad_file_stops_nothing(inkcase, scans):
    listing = scans["q"].with_name("pairs.csv")
    listing.write_text(
        "questioned,known\nq.png,same.png\nq.png,lost.png\nq.png,q.png\nq.png,other.png|same.png\n"
    )
    found = objects(inkcase("compare", "--pairs", listing, "--json", status=1))
    assert [each["status"] for each in found] == ["ok", "error", "unsuitable", "unsuitable"]
    assert "lost.png" in found[1]["message"] and found[2]["log10_lr"] is None
    assert found[3]["known"] == "other.png|same.png"
    assert [part["log10_lr"] > 0 for part in found[3]["parts"]] == [False, True]
    assert (
        objects(inkcase("compare", scans["q"], scans["same"], "--json"))[0]["log10_lr"]
        == found[0]["log10_lr"]
    )


def test_inspect_gives_every_page(inkcase, tmp_path):
    Image.new("L", (30, 20)).save(tmp_path / "two.tif", save_all=True, append_images=[Image.new("L", (8, 9))])
    found = objects(inkcase("inspect", "two.tif", "--json", "--png", "out"))
    assert [(p["page"], p["width"], p["height"], p["dpi"]) for p in found] == [
        (1, 30, 20, None),
        (2, 8, 9, None),
    ]
    assert Image.open(tmp_path / "out" / "two-2.png").size == (8, 9)


@pytest.mark.parametrize(
    "arguments",
    [
        ("compare", "one.png"),
        ("compare", "a", "b", "--word", "the"),
        ("read", "chess", "a.png"),
        ("case", "add", "a", "b", "--role", "known"),
        ("nonsense",),
    ],
)
def test_wrong_usage_exits_with_2(inkcase, arguments):
    assert "Usage" in inkcase(*arguments, status=2).stderr


def test_help_and_the_first_window_load_nothing_heavy():
    script = (
        "import sys; from inkcase.cli.app import app; app(['--help'], standalone_mode=False)\n"
        "from PyQt6.QtWidgets import QApplication; from inkcase.gui.shell.window import MainWindow\n"
        "application = QApplication([]); MainWindow().show()\n"
        "heavy = {'onnxruntime', 'numba', 'sympy', 'tensorflow', 'numpy', 'sqlalchemy', 'inkcase_models'}\n"
        "sys.exit(sorted(heavy & sys.modules.keys()) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_laboratory_validates_calibrates_and_names_its_calibration(inkcase, lab, tmp_path):
    folder = shutil.copytree(lab, tmp_path / "lab")
    rows = (lab / "files.csv").read_text().splitlines()
    (folder / "files.csv").write_text("\n".join(rows[:21]))
    assert "Too few writers: 10 " in inkcase("calibrate", folder, "--name", "ours", status=1).stderr
    (folder / "files.csv").write_text("\n".join(rows))
    (found,) = objects(inkcase("validate", folder, "--json"))
    assert found["rows"][0]["same_pairs"] == 24 and found["rows"][0]["figures"]["eer"][0] < 0.3
    assert all(
        plot in " ".join(pdf_pages(tmp_path / "validation.pdf"))
        for plot in ("Tippett", "DET", "Calibration plot")
    )
    inkcase("calibrate", folder, "--name", "ours")
    assert "already a calibration" in inkcase("calibrate", folder, "--name", "ours", status=1).stderr
    inkcase("case", "new", "a.inkcase", "--title", "T", "--examiner", "E")
    inkcase("case", "add", "a.inkcase", folder / "0-0.png", "--role", "questioned")
    inkcase("case", "add", "a.inkcase", folder / "0-1.png", "--writer", "A")
    inkcase("case", "set", "a.inkcase", "--calibration", "ours")
    (result,) = objects(inkcase("case", "run", "a.inkcase", "writer", "--json"))
    assert result["calibration"] == "ours" and abs(result["log10_lr"]) <= np.log10(24 + 1)
    inkcase("case", "report", "a.inkcase", "-o", "r.pdf")
    assert "The calibration used is “ours”" in " ".join(pdf_pages(tmp_path / "r.pdf"))


def test_auto_tells_the_puzzles_apart_and_draws_them(inkcase, scans, tmp_path):
    kinds = ("sudoku", "kakuro", "sliding")
    paths = [save(tmp_path / f"{kind}.jpg", puzzles.photographed(getattr(puzzles, kind)())) for kind in kinds]
    *found, letter = objects(inkcase("read", "auto", *paths, scans["q"], "--json", "--overlay", "out"))
    assert [[finding["kind"] for finding in page["findings"]] for page in found] == [[kind] for kind in kinds]
    assert found[1]["findings"][0]["reading"] == list(map(list, puzzles.KAKURO))
    assert (letter["status"], letter["findings"]) == ("unsuitable", [])
    drawn = np.asarray(Image.open(tmp_path / "out" / "sudoku-1.png")).astype(int)
    assert np.sum(drawn[..., 2] - drawn[..., 0] > 100) > 5000


def test_typed_problems_get_a_line_each(inkcase):
    typed = f"{puzzles.SUDOKU}\r\n\r\n123\n{'0' * 81}\n11{'.' * 79}\n"
    found = objects(inkcase("solve", "sudoku", "-", "--json", stdin=typed, status=1))
    assert [each.get("solutions") for each in found] == ["unique", None, "several", "none"]
    assert found[1]["message"].startswith("Line 3:")
    (found,) = objects(inkcase("solve", "kakuro", "-", "--json", stdin=json.dumps({"grid": puzzles.KAKURO})))
    assert found["solutions"] == "unique" and found["solution"][0] == [0] * 5


def test_live_follows_a_video_and_solves_once(inkcase, tmp_path):
    samples.film(tmp_path / "in.mp4", 40)
    (found,) = objects(inkcase("live", "in.mp4", "-o", "out.mp4", "--json"))
    assert found["frames"] == found["frames_with_overlay"] == 40
    assert [finding["solutions"] for finding in found["findings"]] == ["unique"]
    assert cv2.VideoCapture(str(tmp_path / "out.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 40
    assert "no video file" in inkcase("live", "missing.mp4", "-o", "new.mp4", status=1).stderr


@pytest.mark.parametrize("share", [0.5, 0.999])
def test_a_video_that_does_not_fit_on_the_disk_is_an_error(tmp_path, share):
    frames = [puzzles.photographed(puzzles.sudoku(), sway, (640, 360)) for sway in range(12)]

    def record(path):
        with recording(Destination(path), 30) as write:
            for frame in frames:
                write(np.dstack([frame] * 3))

    record(whole := tmp_path / "whole.mp4")
    room = int(share * whole.stat().st_size)
    with samples.files_limited_to(room), pytest.raises(InkcaseError, match="disk may be full"):
        record(tmp_path / "cut.mp4")
    assert list(tmp_path.iterdir()) == [whole]


def test_redirected_output_is_utf_8_whatever_the_code_page(installed_inkcase, case):
    case.set_details(replace(case.details, title="Łódź 案件"))
    done = installed_inkcase("case", "show", case.store.path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.stdout.startswith("Łódź 案件")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a name is always text")
def test_names_that_are_not_utf_8_are_taken(inkcase, scans, tmp_path):
    name, path = os.fsdecode(b"caf\xe9.png"), os.fsdecode(b"aff\xe9.inkcase")
    shutil.copy(scans["q"], tmp_path / name)
    (tmp_path / os.fsdecode(b"vid\xe9.png")).touch()
    inkcase("case", "new", path, "--title", "T", "--examiner", "E")
    done = inkcase("case", "add", path, ".", "--role", "questioned", status=1)
    assert "Added caf\ufffd.png" in done.stdout and "vid\ufffd.png: the file is empty" in done.stderr
    assert "caf\ufffd.png is Q1" in inkcase("case", "item", path, name, "--form", "copy").stdout
    assert "not UTF-8" in inkcase("case", "set", path, "--client", name, status=1).stderr
    assert "must be UTF-8" in inkcase("live", name, "--json", status=1).stderr
    inkcase("case", "report", path, "-o", os.fsdecode(b"r\xe9.pdf"))
    inkcase("compare", name, scans["same"], "--csv", "out.csv")
    assert "caf\\udce9.png" in (tmp_path / "out.csv").read_text("utf-8")
