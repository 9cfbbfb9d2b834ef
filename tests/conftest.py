"""Every picture here is synthetic. Tests that need the public data skip without it."""

import os
import shutil
from functools import partial
from itertools import product
from pathlib import Path

import pytest
from PIL import Image

from inkcase.cases.runs import kinds
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Details
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Task
from tests.support import commands, samples

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def _private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("INKCASE_HOME", str(tmp_path / "home"))
    for name in ("INKCASE_PASSPHRASE", "INKCASE_PASSWORD", "INKCASE_DEBUG"):
        monkeypatch.delenv(name, raising=False)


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


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A laboratory's collection: two samples by each of 24 imaginary writers."""
    folder, rows = tmp_path_factory.mktemp("lab"), ["file,writer,document"]
    for hand, sitting in product(range(24), range(2)):
        samples.save(folder / f"{hand}-{sitting}.png", samples.page(hand, sitting)[100:400, 100:1300])
        rows.append(f"{hand}-{sitting}.png,{hand},{sitting}")
    (folder / "files.csv").write_text("\n".join(rows))
    return folder


@pytest.fixture(scope="session")
def bundle_file(tmp_path_factory):
    """A PDF of three pages by one imaginary writer, and a fourth by another."""
    hands = samples.FIRST, samples.FIRST, samples.FIRST, samples.SECOND
    first, *others = (Image.fromarray(samples.page(hand, sitting)) for sitting, hand in enumerate(hands))
    path = tmp_path_factory.mktemp("bundle") / "bundle.pdf"
    first.save(path, save_all=True, append_images=others, resolution=300)
    return path


@pytest.fixture
def case(tmp_path):
    return Case.create(tmp_path / "Müller 案件 #1%20.inkcase", Details("A case", "An examiner"))


@pytest.fixture(scope="session")
def analysed_file(tmp_path_factory, pool, scans):
    case = Case.create(tmp_path_factory.mktemp("analysed") / "a.inkcase", Details("A case", "Ann Examiner"))
    samples.fill(case, pool, scans)
    list(kinds.run(case, pool, "writer", Task()))
    return case.store.path


@pytest.fixture
def analysed(analysed_file, tmp_path):
    """Q1 compared with writers A and B."""
    return Case.open(shutil.copy(analysed_file, tmp_path / "moved.inkcase"))


@pytest.fixture
def inkcase(tmp_path, pool, monkeypatch):
    """Runs a command in this process, on workers that are already warm."""
    monkeypatch.chdir(tmp_path)
    return partial(commands.in_process, pool)


@pytest.fixture
def installed_inkcase(tmp_path):
    """Runs the installed command, for what only a process of its own can show."""
    return partial(commands.installed, folder=tmp_path)


@pytest.fixture
def install_plugins(tmp_path, monkeypatch):
    """Installs entry points as any package would."""

    def install(*lines):
        info = tmp_path / "site" / "extra-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Name: extra\nVersion: 1\n")
        (info / "entry_points.txt").write_text("\n".join(["[inkcase.analyzers]", *lines]))
        monkeypatch.syspath_prepend(info.parent)
        installed.cache_clear()

    yield install
    installed.cache_clear()


@pytest.fixture
def faulty_plugins(install_plugins):
    """The analyzers of tests/support/faulty.py."""
    names = ("hangs", "exits", "raises", "chatters", "unloadable")
    lines = (f"{name} = tests.support.faulty:{name.upper()}" for name in names)
    install_plugins(*lines, "broken = tests.no_such_module:ANALYZER")


@pytest.fixture
def inks_plugin(install_plugins):
    """Makes the analyzer of tests/support/inks.py the only one that is installed."""
    install_plugins("inks = tests.support.inks:INKS")
    for name in installed().analyzers.keys() - {"inks"}:
        del installed().analyzers[name]
