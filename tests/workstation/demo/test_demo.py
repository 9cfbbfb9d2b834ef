"""The demo, built once by the installed command, with an empty home folder and no display."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import INKCASE
from tests.support.samples import objects, pdf_pages

PROGRAM = os.environ.get("INKCASE_DEMO_PROGRAM", INKCASE)  # CI gives the one that it installed from the wheel
UNSET = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "INKCASE_", "XDG_", "ORT_", "CI")
OTHER_ARITHMETIC = {
    "OPENCV_IPP": "disabled",
    "OPENCV_CPU_DISABLE": "AVX,AVX2,FMA3,FP16,AVX512F,AVX512-SKX,AVX512-COMMON,AVX512-ICL",
}
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")


def environment(root):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(UNSET)}
    return kept | {"HOME": str(root / "home"), "TMPDIR": str(root / "temporary")}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("demo")
    for name in ("home", "temporary", "work"):
        (root / name).mkdir()
    command = [PROGRAM, "demo"]
    if shutil.which("strace"):
        command = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket", "-o", root / "calls.txt", *command]
    done = subprocess.run(command, cwd=root / "work", env=environment(root), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    (root / "printed.txt").write_text(done.stdout)
    return root


def test_without_a_display_it_says_where_it_wrote(root, installed_inkcase):
    printed = (root / "printed.txt").read_text()
    assert "inkcase-demo/demo.pdf" in printed and "no display" in printed
    summary = pdf_pages(root / "work" / "inkcase-demo" / "demo.pdf")[0]
    for words in ("Q1 and writer A", "Sudoku has one solution", "Kakuro has one", "is solved in"):
        assert words in summary
    assert "no display" in installed_inkcase(status=1, env=environment(root)).stderr


def test_it_leaves_nothing_but_its_outputs(root):
    left = {path.relative_to(root) for path in root.glob("*/**/*") if path.is_file()}
    assert left == {Path("work/inkcase-demo/demo.inkcase"), Path("work/inkcase-demo/demo.pdf")}


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_it_opens_no_network_socket(root):
    calls = (root / "calls.txt").read_text()
    assert calls.count("+++ exited") > 1  # its workers were followed too
    assert set(re.findall(r"socket\((\w+)", calls)) <= {"AF_UNIX"}


def test_its_runs_reproduce_with_another_processors_arithmetic(root, installed_inkcase, tmp_path):
    copy = shutil.copy(root / "work" / "inkcase-demo" / "demo.inkcase", tmp_path)
    done = installed_inkcase("case", "rerun", copy, "--json", env=os.environ | OTHER_ARITHMETIC)
    assert [line["verdict"] for line in objects(done)] == ["reproduces"] * 8
