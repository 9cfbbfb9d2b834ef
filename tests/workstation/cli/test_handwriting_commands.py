"""Surveys, hands and overruling on the command line, with and without a case."""

import csv

import numpy as np
import pytest
from PIL import Image

from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs.features import FeatureCache
from inkcase.cases.storage import chain
from inkcase.imaging.display.surveys import HIGHLIGHT
from inkcase.ink import regions
from inkcase.runner.discovery import installed
from inkcase.sdk import Task
from tests.support import inks, samples
from tests.support.inks import BLACK, BLOCKS, BLUE, PRINT, RED
from tests.support.samples import objects

pytestmark = pytest.mark.usefixtures("inks_plugin")
LOWER = tuple(vars(BLOCKS[1]).values())


@pytest.fixture
def bundle(tmp_path):
    return inks.save(tmp_path / "bundle.tif", [BLACK], [BLUE], [], [BLACK, RED], [BLUE])


@pytest.fixture
def black(tmp_path):
    return inks.save(tmp_path / "black.tif", [BLACK])


@pytest.fixture
def on_case(inkcase, case):
    return lambda command, *arguments, **options: inkcase(
        "case", command, case.store.path, *arguments, **options
    )


def standings(on_case):
    return [run["standing"] for run in objects(on_case("show", "--json"))[0]["runs"]]


def report_text(on_case, tmp_path):
    on_case("report", "-o", "r.pdf", "--preview", "--overwrite")
    return " ".join(samples.pdf_pages(tmp_path / "r.pdf"))


def test_hands_hold_across_files_and_a_bad_file_stops_nothing(inkcase, bundle, black, tmp_path):
    (tmp_path / "bad.png").write_text("not a picture")
    lines = objects(inkcase("hands", bundle, "bad.png", black, "--json", status=1))
    assert [(each["page"], each["status"], [a["hand"] for a in each["hands"]]) for each in lines] == [
        (1, "ok", ["A"]),
        (2, "ok", ["B"]),
        (3, "unsuitable", []),
        (4, "ok", ["A", "C"]),
        (5, "ok", ["B"]),
        (None, "error", []),
        (1, "ok", ["A"]),
    ]
    assert regions.overlap(regions.around(lines[3]["hands"][1]["corners"]), BLOCKS[1]) == 1
    words = inkcase("hands", bundle).stdout
    assert "page 3: Not suitable, because it is blank." in words and "proposals" in words


def test_without_an_analyzer_for_it_the_cause_is_named(inkcase, black):
    installed().analyzers.clear()
    assert "groups writing by hand" in inkcase("hands", black, status=1).stderr
    assert "surveys a page" in inkcase("survey", black, status=1).stderr


def test_a_survey_lists_areas_and_highlights_only_what_is_compared(inkcase, bundle, tmp_path):
    form = inks.save(tmp_path / "form.tif", [PRINT, BLUE])
    (line,) = objects(inkcase("survey", form, "--json", "-o", "s.png"))
    assert [(a["kind"], a["used"]) for a in line["areas"]] == [("print", False), ("Latin handwriting", True)]
    lit = (np.asarray(Image.open(tmp_path / "s.png")) == HIGHLIGHT).all(axis=2)
    assert [lit[block.within(regions.ORIGIN)].any() for block in BLOCKS] == [False, True]
    assert "already exists" in inkcase("survey", form, "-o", "s.png", status=1).stderr
    assert "because it is printed" in inkcase("survey", form, "--ink", "202020").stdout
    assert "name a folder" in inkcase("survey", bundle, "-o", "t.png", status=2).stderr
    inkcase("survey", bundle, "-o", "pages")
    assert len(list((tmp_path / "pages").iterdir())) == 5


def test_several_hands_give_a_result_each_unless_one_hand_is_stated(inkcase, bundle, black, tmp_path):
    (line,) = objects(inkcase("compare", bundle, black, "--json"))
    assert (line["status"], line["method"], line["log10_lr"]) == ("unsuitable", "inks", None)
    assert [part["log10_lr"] for part in line["parts"]] == [2, -2, -2]
    (tmp_path / "pairs.csv").write_text("questioned,known\nbundle.tif,black.tif\n")
    words = inkcase("compare", "--pairs", "pairs.csv", "--csv", "out.csv").stdout
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    second = f"page 2 of bundle.tif; page 5 of bundle.tif against black.tif: {line['parts'][1]['statement']}"
    assert second in words and second in row["remarks"]
    assert (
        objects(inkcase("compare", bundle, black, "--json", "--one-hand", "questioned"))[0]["log10_lr"] == 2
    )
    inkcase("compare", bundle, black, "--one-hand", "both", status=2)


def test_a_run_of_hands_is_kept_reported_reproduced_and_goes_stale(on_case, bundle, black, tmp_path):
    assert "nothing to group" in on_case("run", "hands", status=1).stderr
    on_case("add", bundle, "--role", "questioned")
    on_case("add", black, "--writer", "Smith")
    words = on_case("run", "hands").stdout
    assert "3 hands" in words and "Q1, page 3 was left out, because it is blank." in words
    on_case("run", "inks")
    assert sum("Measured" in each["action"] for each in objects(on_case("history", "--log", "--json"))) == 6
    assert [each["verdict"] for each in objects(on_case("rerun", "--json"))] == ["reproduces"] * 2
    text = report_text(on_case, tmp_path)
    for said in (
        "are proposals",
        "C 4 part of Q1, page 4",
        "4: C",
        "Each pair of hands",
        "told apart by shade",
    ):
        assert said in text
    assert "The method of shades" in text and "A likelihood ratio (LR) says" in text
    on_case("item", "K1", "--signature")
    assert standings(on_case)[0] == "stale: the items to compare have changed"
    assert "no longer hold" in on_case("separate", status=1).stderr


def test_the_groups_become_samples_that_are_compared_apart(on_case, bundle, black):
    on_case("add", bundle, "--role", "questioned")
    on_case("add", black, "--writer", "Smith")
    assert "No groups" in on_case("separate", status=1).stderr
    on_case("run", "hands")
    assert "no area 9" in on_case("separate", "9=A", status=1).stderr
    assert "needs a hand" in on_case("separate", "2=", status=1).stderr
    on_case("separate", "B", status=2)
    words = on_case("separate").stdout
    assert (
        "Q2 (questioned) is pages 2, 5 of Q1" in words
        and "Q3 (questioned) is a region of Q1, page 4" in words
    )
    assert [each["log10_lr"] for each in objects(on_case("run", "inks", "--json"))] == [2, -2, -2]


def test_hands_that_the_examiner_joins_are_not_parted_again(on_case, bundle, black):
    on_case("add", bundle, "--role", "questioned")
    on_case("add", black, "--writer", "Smith")
    on_case("run", "hands")
    on_case("separate", "4=a", "5=D")
    found = objects(on_case("run", "inks", "--json"))
    assert [(each["subject"][:2], each["log10_lr"]) for each in found] == [("Q1", 2), ("Q2", -2), ("Q3", -2)]


@pytest.mark.parametrize("rejoined", ["Q2", "Q3"])
def test_a_statement_of_one_hand_lapses_when_pages_or_a_region_rejoin(on_case, bundle, black, rejoined):
    on_case("add", bundle, "--role", "questioned")
    on_case("add", black, "--writer", "Smith")
    on_case("run", "hands")
    on_case("separate")
    on_case("one-hand", "Q1")
    on_case("item", rejoined, "--rejoin")
    assert objects(on_case("run", "inks", "--json"))[0]["status"] == "unsuitable"


def test_pages_that_are_set_apart_keep_the_picked_ink(on_case, case, bundle):
    on_case("add", bundle, "--role", "questioned")
    on_case("ink", "Q1", "--colour", "3246C8", "--page", 2)
    on_case("item", "Q1", "--pages", 2, "--writer", "Smith")
    case.refresh()
    assert [each.ink for each in Samples.of(case).handwriting] == [BLUE] * 5


def test_a_writers_several_hands_become_writers(on_case, bundle, black):
    on_case("add", black, "--role", "questioned")
    on_case("add", bundle, "--writer", "Smith")
    on_case("run", "hands")
    on_case("separate")
    found = {each["subject"]: each["log10_lr"] for each in objects(on_case("run", "inks", "--json"))}
    assert found == {
        f"Q1 and writer Smith (hand {h})": ratio for h, ratio in zip("ABC", (2, -2, -2), strict=True)
    }


def test_a_statement_of_one_hand_is_kept_and_lapses_with_a_new_specimen(on_case, bundle, black, tmp_path):
    on_case("add", black, "--role", "questioned")
    on_case("add", bundle, "--writer", "Smith")
    on_case("run", "inks")
    assert "not been stated" in on_case("one-hand", "K1", "--withdraw", status=1).stderr
    on_case("one-hand", "K1")
    assert standings(on_case) == ["stale: what is stated to be by one hand has changed"]
    assert objects(on_case("run", "inks", "--json"))[0]["log10_lr"] == 2
    assert "stated that one hand wrote all of the known specimens" in report_text(on_case, tmp_path)
    on_case("add", inks.save(tmp_path / "red.tif", [RED]), "--writer", "Smith")
    assert objects(on_case("run", "inks", "--json"))[0]["status"] == "unsuitable"
    assert {each["verdict"] for each in objects(on_case("rerun", "--json"))} == {"reproduces"}
    on_case("item", "K2", "--role", "other")
    assert "is not compared" in on_case("one-hand", "X1", status=1).stderr


def test_a_region_of_handwriting_and_a_picked_ink_reach_the_analyzer(on_case, scans, tmp_path):
    def compared():
        return objects(on_case("run", "inks", "--json"))[0]

    on_case("add", inks.save(tmp_path / "form.tif", [BLUE, PRINT]), "--role", "questioned")
    on_case("add", inks.save(tmp_path / "blue.tif", [BLUE]), "--writer", "Smith")
    assert compared()["log10_lr"] == 2
    on_case("region", "Q1", *LOWER, "--handwriting", "--exclude", status=2)
    on_case("region", "Q1", *LOWER, "--handwriting")
    assert standings(on_case) == ["stale: the regions have changed"] and len(compared()["parts"]) == 2
    y, x = np.argwhere((inks.page(BLUE) == BLUE).all(axis=2))[0]
    assert "no stroke" in on_case("ink", "Q1", "--at", 5, 5, status=1).stderr
    on_case("ink", "Q1", "--at", x, y)
    assert standings(on_case)[1] == "stale: the picked ink has changed" and compared()["log10_lr"] == 2
    text = report_text(on_case, tmp_path)
    assert "marked regions as handwriting on Q1" in text and "#3246C8, was used on Q1" in text
    on_case("ink", "Q1", "--clear")
    assert standings(on_case)[2] == "stale: the picked ink has changed"
    assert {each["verdict"] for each in objects(on_case("rerun", "--json"))} == {"reproduces"}
    on_case("add", scans["q"])
    assert "page is grey" in on_case("ink", "X1", "--colour", "3246C8", status=1).stderr


def test_an_input_with_no_overruling_has_the_cache_key_that_it_had(case, pool, black):
    samples.add(case, pool, black)
    (page,) = Samples.of(case).handwriting
    cache = FeatureCache(case, pool, inks.INKS, {}, Task())
    as_before = (
        f'{{"item_id":1,"page_id":1,"page":1,"sha256":"{page.sha256}","dpi":300.0,'
        '"region":null,"excluded":[],"signature":false,"excerpt":""}'
    )
    assert cache._key(page) == chain.digest({"maker": cache._maker, "sample": as_before})
