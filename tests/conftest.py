"""Every picture here is synthetic. Tests that need the public data skip without it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from inkcase.cases.runs import analysis
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Details
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Task
from tests.support import samples

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def _private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("INKCASE_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("INKCASE_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not (folder / "formats").is_dir():
        pytest.skip("the public data is not here; set INKCASE_DATA")
    return folder


@pytest.fixture(scope="session")
def pool():
    with Pool(2) as workers:
        yield workers


@pytest.fixture(scope="session")
def scans(tmp_path_factory):
    """A questioned page, a page by the same imaginary writer, and one by another."""
    folder = tmp_path_factory.mktemp("Müller 案件 #1")
    pages = {
        "q": samples.page(samples.FIRST, 0),
        "same": samples.page(samples.FIRST, 1),
        "other": samples.page(samples.SECOND, 1),
    }
    return {name: samples.save(folder / f"{name}.png", pixels) for name, pixels in pages.items()}


@pytest.fixture
def case(tmp_path):
    return Case.create(tmp_path / "Müller 案件 #1%20.inkcase", Details("A case", "An examiner"))


@pytest.fixture(scope="session")
def analysed_file(tmp_path_factory, pool, scans):
    case = Case.create(tmp_path_factory.mktemp("analysed") / "a.inkcase", Details("A case", "Ann Examiner"))
    samples.fill(case, pool, scans)
    list(analysis.run(case, pool, "writer", Task()))
    return case.store.path


@pytest.fixture
def analysed(analysed_file, tmp_path):
    """Q1 compared with writers A and B."""
    return Case.open(shutil.copy(analysed_file, tmp_path / "moved.inkcase"))


@pytest.fixture
def inkcase(tmp_path):
    """Runs the installed command."""

    def run(*arguments, status=0, stdin=""):
        command = [str(Path(sys.executable).with_name("inkcase")), *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def faulty_plugins(tmp_path, monkeypatch):
    """Installs the analyzers of tests/support/faulty.py as any package would."""
    names = ("hangs", "exits", "raises", "chatters", "unloadable")
    lines = [
        *(f"{name} = tests.support.faulty:{name.upper()}" for name in names),
        "broken = tests.no_such_module:ANALYZER",
    ]
    info = tmp_path / "site" / "faulty-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (info / "entry_points.txt").write_text("\n".join(["[inkcase.analyzers]", *lines]))
    monkeypatch.syspath_prepend(info.parent)
    installed.cache_clear()
    yield
    installed.cache_clear()
