"""What the comparer declines, and what the examiner and a laboratory can do about it."""

import zipfile
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from inkcase.imaging.decode.document import Document
from inkcase.sdk import Described, Page, Region, Sample, Task, Unsuitable, calibration
from inkcase.sdk.serialization import to_json_value
from inkcase_plugins.common.survey.kinds import RUNNING, Kind
from tests.support import samples
from tests.support.comparing import compare, described
from tests.support.samples import FIRST, page, word


@pytest.fixture(scope="module")
def pages(text):
    return described(text, [page(FIRST, 0), page(FIRST, 1)])


def in_script(sample, script):
    chances = np.array([kind == script for kind in RUNNING], np.float32)
    return replace(sample, features=sample.features | {"scripts": chances})


def test_the_finding_names_its_population(text, pages):
    finding = text.compare(pages[:1], pages[1:], {}, False)
    assert finding.data["population"].startswith("Latin handwriting by ")
    assert finding.data["population"] in finding.remarks[-1]


@pytest.mark.parametrize(
    ("script", "cause"),
    [(Kind.CAPITALS, "block capitals, for which"), (Kind.OTHER_SCRIPT, "another script, for which")],
)
def test_a_script_without_a_reference_population_is_declined(text, pages, script, cause):
    with pytest.raises(Unsuitable, match=cause):
        text.compare(*([in_script(sample, script)] for sample in pages), {}, False)


def test_two_scripts_are_not_compared(text, pages, monkeypatch):
    monkeypatch.setattr(text.shipped, "is_novel", lambda sample, script: False)
    with pytest.raises(Unsuitable, match=r"questioned writing is Greek handwriting and the known .* Latin"):
        text.compare([in_script(pages[0], Kind.GREEK)], pages[1:], {}, False)


@pytest.mark.parametrize("keys", [("outside",), ("patch", "hinge", "vlad")])
def test_writing_far_from_the_population_is_declined_though_its_script_is_known(text, pages, keys):
    features = pages[0].features | {key: 3 * pages[0].features[key] for key in keys}
    strange = Described("strange", features | {"id": np.array(len(keys))})
    with pytest.raises(Unsuitable, match="unlike the reference population"):
        text.compare([strange], pages[1:], {}, False)


def test_a_word_in_a_broad_pen_or_dithered_is_taken_by_its_path(words):
    plain = word(FIRST, 0)
    broad, dithered = (
        cv2.erode(plain, np.ones((5, 5))),
        np.asarray(Image.fromarray(plain).convert("1").convert("L")),
    )
    inks = [each.features["word"].mean() for each in described(words, [plain, broad, dithered])]
    assert inks[1] < inks[0] and inks[2] == pytest.approx(inks[1], rel=0.15)


def test_letters_that_repeat_exactly_are_declined_until_the_examiner_overrules(text):
    copies = np.tile(np.hstack([word(FIRST, 0, each) for each in ("and", "the", "big", "dog")]), (6, 2))
    with pytest.raises(Unsuitable, match="like those of a font"):
        compare(text, copies, page(FIRST, 1))
    marked = Sample(Page(copies), handwritten=(Region(0, 0, *copies.shape[::-1]),))
    assert "font" not in text.survey(marked, Task()).refusal


def test_the_survey_sets_print_aside_and_uses_the_handwriting(text):
    letterhead = samples.printed((2100, 400))
    survey = text.survey(Sample(Page(np.vstack([letterhead, page(FIRST, 0)]))), Task())
    tops = {(area.kind, area.used): min(y for _, y in area.corners) for area in reversed(survey.areas)}
    assert not survey.refusal and tops["print", False] < len(letterhead) < tops["Latin handwriting", True]


@pytest.mark.parametrize("name", ["hku85f00.tif", "sfp41a00-page5_1.tif"])
def test_an_engraved_letterhead_is_not_compared_as_handwriting(text, data, name):
    with zipfile.ZipFile(data / "documents" / "tobacco800.zip") as letters:
        letter = Sample(Document(letters.read(name), name).page(1))
    assert "printed or typed" in text.survey(letter, Task()).refusal


def invented_writers(text, model, count):
    """Two samples by each of `count` writers in a script of their own, as features alone."""
    rng, populations = np.random.default_rng(0), text.shipped.reference.populations
    found = []
    for writer in range(count):
        for sitting in range(2):
            rows = {}
            for family, own in populations.items():
                habits, script = own.centres[writer], own.centres[-1]
                rows[family] = (habits + script + rng.normal(0, 0.004, (1, len(habits)))).astype(np.float32)
            facts = {"id": np.array([writer, sitting]), "shapes": np.zeros_like(model.features["shapes"])}
            found.append(Described(f"{writer}-{sitting}", model.features | rows | facts))
    return [in_script(sample, Kind.OTHER_SCRIPT) for sample in found]


def test_a_laboratory_can_add_a_script(text, pages):
    ours = invented_writers(text, pages[0], 25)
    pairs = [(first, second) for second in range(len(ours)) for first in range(second)]
    reference, scores = text.refit(ours, [index // 2 for index in range(len(ours))], pairs, Task())
    fitted = replace(calibration.fit("ours", "invented writers", scores, ()), reference=reference)
    settings = {"calibration": to_json_value(fitted)}
    same, other = (text.compare(ours[:1], [ours[index]], settings, False).data for index in (1, 2))
    assert same["log10_lr"] > 1 > -1 > other["log10_lr"]
    assert same["population"] == "handwriting in another script by 25 of the laboratory's writers"
