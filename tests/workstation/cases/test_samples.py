"""Pages and regions with a role and a writer of their own."""

from dataclasses import replace

import numpy as np
import pytest

from inkcase.cases.bench import charts
from inkcase.cases.evidence.page_numbers import typed_pages
from inkcase.cases.evidence.samples import Samples, rejoin, set_apart
from inkcase.cases.runs import kinds
from inkcase.cases.runs.running import input_name
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.records import Description, Selection
from inkcase.sdk import InkcaseError, Region, Task
from tests.support import samples
from tests.support.samples import add, objects, pdf_pages

QUESTIONED, KNOWN = Description("", "questioned"), Description("", "known", "A")


@pytest.fixture
def bundle(case, pool, bundle_file):
    add(case, pool, bundle_file)
    return case


def labels(case, role=None):
    return {each.about.label: each.page_ids for each in Samples.of(case).present(role)}


def test_pages_of_one_pdf_are_compared_on_the_command_line(bundle, inkcase, tmp_path):
    def do(command, *arguments, **options):
        return inkcase("case", command, bundle.store.path, *arguments, **options)

    assert (
        do("item", "X1", "--pages", "1-2", "--role", "questioned").stdout
        == "Q1 (questioned) is pages 1–2 of X1.\n"
    )
    assert do("item", "X1", "--pages", "3", "--writer", "A").stdout == "K1 (known: A) is page 3 of X1.\n"
    do("item", "X1", "--pages", "4", "--writer", "B")
    same, other = objects(do("run", "writer", "--json"))
    assert (same["subject"], other["subject"]) == ("Q1 and writer A", "Q1 and writer B")
    assert same["log10_lr"] > 1 > 0 > other["log10_lr"]
    (shown,) = objects(do("show", "--json"))
    assert [(each["label"], each["pages"]) for each in shown["samples"]] == [
        ("Q1", [1, 2]),
        ("K1", [3]),
        ("K2", [4]),
    ]
    assert [each["page"] for each in shown["runs"][0]["plan"]["questioned"]] == [1, 2]
    assert all(line["reproduces"] for line in objects(do("rerun", "--json")))
    do("report", "-o", "r.pdf")
    assert "Q1 questioned Writing in pages 1–2 of X1" in " ".join(pdf_pages(tmp_path / "r.pdf"))
    do("export", "--originals", "out")
    assert "K1 (known: A) is page 3 of X1" in (tmp_path / "out" / "items.csv").read_text("utf-8")


def test_questioned_is_compared_with_questioned(bundle, pool, inkcase):
    for page_id in (1, 2, 4):
        set_apart(bundle, [page_id], None, QUESTIONED)
    results = list(kinds.run(bundle, pool, "writer", Task()))
    signs = {kinds.title(bundle, each.run.plan): each.ratio.log10 > 0 for each in results}
    assert signs == {"Q1 and Q2": True, "Q1 and Q3": False, "Q2 and Q3": False}
    assert results[0].statement.endswith("“the known writer” is whoever wrote the second.")
    set_apart(bundle, [3], None, KNOWN)
    assert Standings(bundle).current() == results
    for option, subjects in (((), "Q1 and writer A"), (("--questioned",), "Q1 and Q2")):
        lines = objects(inkcase("case", "run", bundle.store.path, "writer", *option, "--json"))
        assert len(lines) == 3 and lines[0]["subject"] == subjects
    assert "Q2 and" not in inkcase("case", "rank", bundle.store.path).stdout


def test_a_page_belongs_to_one_sample_and_results_follow_it(bundle, pool):
    bundle.describe(1, replace(bundle.about(1), role="questioned"))
    key = set_apart(bundle, [3, 4], None, KNOWN)
    assert labels(bundle) == {"Q1": (1, 2), "K1": (3, 4)}
    (result,) = kinds.run(bundle, pool, "writer", Task())
    last = set_apart(bundle, [4], None, Description("", "known", "B"))
    assert labels(bundle, "known") == {"K1": (3,), "K2": (4,)}
    assert Standings(bundle).of(result).change == "the pages to compare have changed"
    rejoin(bundle, Samples.of(bundle).by_key[last])
    assert Standings(bundle).of(result).current
    bundle.describe(key, replace(bundle.about(key), withdrawn=True))
    assert labels(bundle) == {"Q1": (1, 2)}  # withdrawn pages do not become questioned
    bundle.describe(key, replace(bundle.about(key), withdrawn=False))
    bundle.describe(1, replace(bundle.about(1), withdrawn=True))
    assert labels(bundle) == {}


def test_one_form_holds_an_entry_a_specimen_and_a_signature(case, pool, tmp_path):
    entry, specimen = (samples.page(hand, 1)[:800] for hand in (samples.SECOND, samples.FIRST))
    add(case, pool, samples.save(tmp_path / "form.png", np.vstack([entry, specimen])), "questioned")
    lower, corner = Region(0, 800, 2100, 800), Region(1500, 1300, 600, 300)
    set_apart(case, [1], lower, KNOWN)
    set_apart(case, [1], corner, replace(QUESTIONED, signature=True))
    written, signed = kinds.run(case, pool, "writer", Task())
    plan = written.run.plan
    assert [(each.region, set(each.excluded)) for each in plan.inputs] == [
        (None, {lower, corner}),
        (lower, {corner}),
    ]
    assert written.ratio.log10 < 0  # the specimen's ink is no part of the questioned side
    assert signed.status == "unsuitable" and "it is a signature" in signed.statement
    for top in (200, 1000):
        case.select(Selection(1, Region(100, top, 200, 100), word="the"))
    (chart,) = charts.charts(case)
    assert [[each.region.y for each in side] for side in chart.rows[0][1:]] == [[200], [1000]]


def test_a_page_of_signatures_stays_a_signature_and_custody_stays_with_its_item(bundle, inkcase):
    path = bundle.store.path
    inkcase("case", "item", path, "X1", "--signature")
    inkcase("case", "item", path, "X1", "--pages", "2", "--role", "questioned")
    assert [each["signature"] for each in objects(inkcase("case", "show", path, "--json"))[0]["samples"]] == [
        True
    ] * 2
    (entry,) = objects(inkcase("case", "custody", path, "Q1", "--from", "A", "--to", "B", "--json"))
    assert entry["item"] == "X1"


@pytest.mark.parametrize("height", [400, 600, 1000])
def test_a_crop_stays_with_its_sample_when_a_part_of_it_is_set_apart(bundle, height):
    known, crop, part = (
        set_apart(bundle, [3], None, KNOWN),
        Region(0, 0, 2100, 1000),
        Region(0, 0, 2100, height),
    )
    bundle.select(Selection(3, crop))
    other = set_apart(bundle, [3], part, QUESTIONED)
    bundle.select(Selection(3, inner := Region(10, 10, 900, 300)))
    now = Samples.of(bundle)
    assert [(each.region, each.excluded) for each in now.inputs(now.by_key[known], "")] == [(crop, (part,))]
    assert [each.region for each in now.inputs(now.by_key[other], "")] == [inner]


def test_a_run_names_the_samples_that_it_used_whatever_has_become_of_them(bundle, pool, inkcase, tmp_path):
    known = set_apart(bundle, [3], Region(0, 0, 2100, 800), KNOWN)
    set_apart(bundle, [3], Region(0, 0, 2100, 450), QUESTIONED)
    (result,) = kinds.run(bundle, pool, "writer", Task())
    bundle.describe(known, replace(bundle.about(known), label="Z"))
    inkcase("case", "report", bundle.store.path, "-o", "r.pdf")
    text = " ".join(pdf_pages(tmp_path / "r.pdf"))
    assert "used Q1 (X1, page 3, region at 0, 0); Z (X1, page 3" in text and "Z was K1" in text
    rejoin(bundle, Samples.of(bundle).by_key[known])
    assert [input_name(bundle, each).split()[0] for each in result.run.plan.inputs] == ["Q1", "Z"]


def test_setting_pages_apart_afresh_does_not_hide_the_earlier_run(bundle, pool):
    set_apart(bundle, [3], None, KNOWN)
    for _ in range(2):
        key = set_apart(bundle, [1], None, QUESTIONED)
        (result,) = kinds.run(bundle, pool, "writer", Task())
        said = Standings(bundle).other_runs(result)
        rejoin(bundle, Samples.of(bundle).by_key[key])
    assert "of which 1 asked this same question" in said


def test_no_writing_changes_sides_unasked(bundle, inkcase):
    def do(words, status=0):
        command, *arguments = words.split()
        done = inkcase("case", command, bundle.store.path, *arguments, status=status)
        return done.stdout + done.stderr

    do("item X1 --pages 1-2 --role questioned")
    do("item X1 --pages 3-4 --writer A")
    assert "belong to Q1 and K1" in do("item X1 --pages 2-3 --form copy", 2)
    assert "For other pages, name the item" in do("item K1 --pages 1 --writer B", 2)
    assert "Taken from K1 (known: A)" in do("item X1 --pages 4 --writer B")
    do("item K2 --withdraw")
    assert "Restore it first" in do("item K2 --rejoin", 1)
    do("region K1 0 0 2100 400 --role questioned")
    do("region K1 0 900 2100 400 --exclude")
    assert "must lie within Q2" in do("region Q2 0 500 2100 300", 2)
    do("region Q2 --clear")
    bundle.refresh()
    assert len(bundle.records(Selection)) == 1


@pytest.mark.parametrize("typed", ["1-2,4", " 1 – 2; 4 ", "4 1 2", "1,2,2,4,"])
def test_pages_as_people_type_them(bundle, typed):
    assert typed_pages(bundle.items[1], typed) == (1, 2, 4)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "not a list"),
        ("1.2", "not a list"),
        ("3-1", "has pages 1–4"),
        ("0", "has pages"),
        ("5", "has pages"),
    ],
)
def test_pages_that_are_not_there_are_refused(bundle, typed, cause):
    with pytest.raises(InkcaseError, match=cause):
        typed_pages(bundle.items[1], typed)
