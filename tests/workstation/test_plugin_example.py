"""The examples in docs/plugins.md, taken from that page."""

import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from tests.support.samples import FIRST, add, objects, page, pdf_pages, save

PAGE = Path(__file__).parents[2] / "docs" / "plugins.md"


def install(heading, folder):
    """Builds the wheel and unpacks it, which is all there is to installing one of pure Python."""
    section = PAGE.read_text("utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    for name, text in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", section, re.M | re.S):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=folder, check=True)
    (wheel,) = folder.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := folder.with_name("site"))
    return site


def test_it_installs_reads_is_corrected_and_is_reported_once_it_has_gone(
    installed_inkcase, case, pool, tmp_path, monkeypatch
):
    inkcase = installed_inkcase
    pixels = np.full((400, 600), 255, np.uint8)
    for top in (50, 150, 250):
        pixels[top : top + 30, 40:560:3] = 0
    add(case, pool, letter := save(tmp_path / "letter.png", pixels))
    path = case.store.path
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", str(install("A reader", tmp_path / "source")))
        assert "lines: Line count, version 1" in inkcase("analyzers").stdout
        assert objects(inkcase("read", "lines", letter, "--json"))[0]["findings"][0]["count"] == 3
        assert objects(inkcase("case", "run", path, "lines", "--json"))[0]["count"] == 3
        assert objects(inkcase("case", "correct", path, 1, "band2", "", "--json"))[0]["count"] == 2
    inkcase("case", "report", path, "-o", "r.pdf")
    text = " ".join(pdf_pages(tmp_path / "r.pdf"))
    assert all(
        words in text for words in ("There are 2 lines of writing.", "Counting lines", "band2 line empty")
    )


def test_the_comparer_weighs_slant_and_is_given_signatures(
    installed_inkcase, case, pool, tmp_path, monkeypatch
):
    upright = page(FIRST, 0)
    leaning = cv2.warpAffine(
        upright, np.array([[1, -0.5, 200], [0, 1, 0]]), upright.shape[::-1], borderValue=245
    )
    add(case, pool, save(tmp_path / "q.png", upright), "questioned")
    add(case, pool, save(tmp_path / "a.png", page(FIRST, 1)), "known", "A")
    add(case, pool, save(tmp_path / "b.png", leaning), "known", "B")
    case.describe(1, replace(case.about(1), signature=True))
    monkeypatch.setenv("PYTHONPATH", str(install("A comparer", tmp_path / "source")))
    alike, unlike = objects(installed_inkcase("case", "run", case.store.path, "slant", "--json"))
    assert alike["log10_lr"] > 0 and (unlike["log10_lr"], unlike["capped"]) == (-1, True)
    assert "moderate support for the proposition that someone else" in unlike["statement"]
