import hashlib
from itertools import product

import numpy as np
import pytest

from inkcase.cases.storage.records import Selection
from inkcase.sdk import Region, Task
from inkcase.validation.calibrations import calibration_file, choose_calibration, load_calibration
from tests.support.samples import add, objects, save
from tests.support.shades import REFERENCE

WRITERS = 24


def shade(path, value):
    save(path, np.full((40, 40), value, np.uint8))


@pytest.fixture
def shades(tmp_path, install_plugins):
    """Two pages by each writer. One of the first writer's is blank."""
    install_plugins("plain = tests.support.shades:PLAIN", "refitting = tests.support.shades:REFITTING")
    rows = ["file,writer,document"]
    for writer, sitting in product(range(WRITERS), range(2)):
        shade(tmp_path / f"{writer}-{sitting}.png", 10 * writer + sitting * (writer % 3))
        rows.append(f"{writer}-{sitting}.png,{writer},{sitting}")
    shade(tmp_path / "0-0.png", 255)
    (tmp_path / "index.csv").write_text("\n".join(rows))
    return tmp_path


def test_validation_gives_figures_without_refusals_and_with_them_as_lr_1(inkcase, shades):
    (found,) = objects(inkcase("validate", shades, "--word", "plain", "--json"))
    answered, every = found["rows"]
    assert (answered["same_pairs"], every["same_pairs"]) == (WRITERS - 1, WRITERS)
    assert sum(found["left_out"].values()) == 2 * WRITERS - 1
    right = np.log2(1.01)  # the cost of an LR of 100; that of a refusal is 1
    assert answered["figures"]["cllr"][0] == pytest.approx(right, abs=1e-4)
    assert every["figures"]["cllr"][0] == pytest.approx(right + (1 - right) / WRITERS, abs=1e-4)


def test_a_comparer_that_does_not_refit_keeps_its_own_reference(inkcase, shades):
    inkcase("calibrate", shades, "--word", "plain", "--name", "ours")
    assert load_calibration("ours").calibration.reference == b""


def test_refitting_adds_a_population_that_was_declined(inkcase, shades):
    word = "--word", "refitting"
    assert "unknown script" in inkcase("validate", shades, *word, status=1).stderr
    inkcase("calibrate", shades, *word, "--name", "ours")
    fitted = load_calibration("ours").calibration
    assert fitted.reference == REFERENCE and fitted.validation[0].same_pairs == WRITERS - 1
    (found,) = objects(inkcase("compare", "3-0.png", "3-1.png", *word, "--calibration", "ours", "--json"))
    assert found["log10_lr"] > 1 and found["reference"] == hashlib.sha256(REFERENCE).hexdigest()


def test_refitting_names_what_kept_it_from_enough_writers(inkcase, shades):
    command = "calibrate", shades, "--word", "refitting", "--name", "ours"
    for writer in range(5):
        shade(shades / f"{writer}-0.png", 255)
    complaint = inkcase(*command, status=1).stderr
    assert "Too few writers: 19 " in complaint and "was declined: it is blank" in complaint
    (shades / "9-0.png").write_text("not a picture")
    assert "9-0.png" in inkcase(*command, status=1).stderr and not calibration_file("ours").exists()


def test_a_case_keeps_the_reference_once_for_all_its_runs(inkcase, shades, case, pool):
    inkcase("calibrate", shades, "--word", "refitting", "--name", "ours")
    add(case, pool, shades / "4-0.png", "questioned")
    add(case, pool, shades / "4-1.png", "known", "A")
    for page_id in case.pages:
        case.select(Selection(page_id, Region(0, 0, 30, 30), word="refitting"))
    choose_calibration(case, pool, "ours", Task())
    calibration_file("ours").unlink()
    size = case.store.path.stat().st_size
    for _ in range(3):
        (found,) = objects(inkcase("case", "run", case.store.path, "refitting", "--json"))
        assert found["reference"] == hashlib.sha256(REFERENCE).hexdigest()
    assert size < 1.5 * len(REFERENCE) and case.store.path.stat().st_size - size < len(REFERENCE) / 20
    assert all(each["reproduces"] for each in objects(inkcase("case", "rerun", case.store.path, "--json")))
