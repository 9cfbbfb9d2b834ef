"""Test writers reach no stage of fitting, and calibration writers reach no fitting of features."""

import csv
import io
import zipfile
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from inkcase.sdk import Unsuitable
from inkcase_plugins.common.comparison.spaces import Design
from inkcase_plugins.common.survey import suitability
from inkcase_plugins.common.survey.kinds import Kind
from inkcase_plugins.writer.word import word_features
from inkcase_training.common import datasets, parallel, specimens
from inkcase_training.common.datasets import ARABIC, CEDAR, COPISTE, IAM, ICDAR
from inkcase_training.writer import extraction, fusion, hybrids

SETS = {IAM: "Latin", ICDAR: "Greek", ARABIC: "Arabic", CEDAR: "Latin"}  # with the script of each
TRAINING_WRITERS, TEST_WRITERS, CALIBRATION_WRITERS, SEEN_WRITERS = 12, 6, 4, 2


def write_set(archive, prefix, script="Latin"):
    """Writers of three documents each, whose names say their split."""
    picture = io.BytesIO()
    Image.fromarray(np.tile(np.uint8([0, 0, 0, 255, 255, 255]), (20, 25))).save(picture, "PNG")
    rows = ["file,writer,document,split,script"]
    with zipfile.ZipFile(archive, "w") as files:
        for split, count in (("train", TRAINING_WRITERS), ("test", TEST_WRITERS)):
            for writer in (f"{prefix}-{split}-{number}" for number in range(count)):
                for document in (f"{writer}-{letter}" for letter in "abc"):
                    rows.append(f"{document}.png,{writer},{document},{split},{script}")
                    files.writestr(f"{document}.png", picture.getvalue())
        files.writestr("index.csv", "\n".join(rows))


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """A synthetic data folder, with a CSAFE that claims to have training writers, and a cache."""
    writers = tmp_path / "data" / "writers"
    writers.mkdir(parents=True)
    for name, script in (SETS | {"csafe": "Latin"}).items():
        write_set(writers / f"{name}.zip", name, script)
    with zipfile.ZipFile(writers / "csafe.zip") as files:
        files.extractall(writers / "csafe")
    monkeypatch.setattr(datasets, "CALIBRATION_WRITERS", dict.fromkeys(SETS, CALIBRATION_WRITERS))
    monkeypatch.setattr(datasets, "PROSE", (IAM, ICDAR, ARABIC))
    monkeypatch.setattr(datasets, "SEEN_WRITERS", SEEN_WRITERS)
    return tmp_path / "data", tmp_path / "cache"


@pytest.fixture
def opened(monkeypatch):
    """Gives the names of the files that were opened. Extraction is replaced, as only its input matters."""
    names, open_picture = set(), Image.open

    def recording(file):
        names.add(getattr(file, "name", ""))
        return open_picture(file)

    def decline(sample):
        raise Unsuitable("it is not looked at")

    monkeypatch.setattr(Image, "open", recording)
    monkeypatch.setattr(parallel, "each", lambda function, arguments: list(map(function, arguments)))
    monkeypatch.setattr(specimens.Specimen, "standardized", None)
    monkeypatch.setattr(suitability, "surveyed", decline)
    monkeypatch.setattr(word_features, "extract", decline)
    return lambda: names - {""}


def writers_in(entries, *parts):
    return {entry.writer for entry in entries if entry.part in parts}


def files_in(entries, *parts):
    return {entry.path.name for entry in entries if entry.part in parts}


def check_split(name, data, cache):
    """Against the set's own index. Returns the counts of feature, calibration and test writers."""
    with zipfile.ZipFile(data / "writers" / f"{name}.zip") as files:
        rows = list(csv.DictReader(io.StringIO(files.read("index.csv").decode())))
    testing = {row["writer"] for row in rows if row["split"] == "test"}
    entries, fitted = datasets.load(name, data, cache), datasets.for_features(name, data, cache)
    groups = {entry.writer for entry in fitted}, writers_in(entries, "calibrate"), testing
    assert all(one.isdisjoint(other) for one, other in combinations(groups, 2))
    assert writers_in(entries, "test") == testing
    assert files_in(entries, "seen").isdisjoint(entry.path.name for entry in fitted)
    return tuple(map(len, groups))


@pytest.mark.parametrize("name", SETS)
def test_features_calibration_and_testing_have_different_writers(folders, name):
    fitted = TRAINING_WRITERS - CALIBRATION_WRITERS
    assert check_split(name, *folders) == (fitted, CALIBRATION_WRITERS, TEST_WRITERS)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        (IAM, (203, 80, 137)),
        (CEDAR, (1010, 200, 115)),
        (ICDAR, (136, 70, 64)),
        (ARABIC, (81, 45, 38)),
        (COPISTE, (133, 37, 45)),
    ],
)
def test_the_real_sets_are_split_as_the_model_cards_say(data, tmp_path, name, counts):
    with zipfile.ZipFile(data / "writers" / f"{name}.zip") as files:
        files.extract("index.csv", tmp_path / "data" / name)  # with its index in the cache, it stays packed
    assert check_split(name, data, tmp_path) == counts


def files_of(names, folders, *parts):
    return {file for name in names for file in files_in(datasets.load(name, *folders), *parts)}


def test_networks_are_trained_only_on_feature_writers(folders, opened):
    specimens.handwriting(*folders)
    assert opened() == files_of(SETS, folders, "fit")


@pytest.mark.parametrize(
    ("measure", "names"), [(extraction.any_text, (IAM, ICDAR, ARABIC)), (extraction.word_and, (CEDAR,))]
)
def test_fusion_and_calibration_open_only_training_writers(folders, opened, measure, names):
    measure(*folders)
    assert opened() == files_of(names, folders, "fit", "calibrate")


def test_the_examples_of_other_words_are_by_feature_writers(folders, opened):
    extraction.other_words(*folders)
    assert opened() and opened() <= files_of(SETS, folders, "fit")


def test_a_script_that_is_left_out_reaches_no_stage(folders, opened, monkeypatch):
    monkeypatch.setattr(datasets, "left_out", {"Arabic"})
    extraction.any_text(*folders)
    assert opened() == files_of((IAM, ICDAR), folders, "fit", "calibrate")
    assert {specimen.kind for specimen in specimens.handwriting(*folders)} == {Kind.LATIN, Kind.GREEK}


def measured(kind):
    """Random features for 70 writers of three documents each, of whom the last 20 are for calibration."""
    rng = np.random.default_rng(0)
    return [
        extraction.Measured(
            "synthetic",
            f"w{writer:02}",
            f"w{writer:02}-{document}",
            "fit" if writer < 50 else "calibrate",
            Kind.LATIN,
            kind,
            {"amount": np.array(30.0), "doubt": np.array(0.0)},
            {"family": (hand + rng.normal(0, 0.3, (1, 12))).astype(np.float32)},
        )
        for writer, hand in enumerate(rng.normal(size=(70, 12)))
        for document in range(3)
    ]


def study_of(samples):
    return fusion.Study(samples, {"family": Design(8, 0.05, 4, np.inf)})


def changed(sample):
    return replace(sample, vectors={"family": 5 * sample.vectors["family"]})


@pytest.mark.parametrize(
    ("kind", "protocols"), [("page", hybrids.text_protocols), ("word", hybrids.word_protocols)]
)
def test_calibration_pairs_are_of_calibration_writers(kind, protocols):
    samples = measured(kind)
    groups = [group for protocol in protocols(samples) for group in protocol.questioned + protocol.known]
    assert {samples[index].part for group in groups for index in group} == {"calibrate"}


def test_calibration_writers_do_not_shape_the_projection():
    samples = measured("page")
    others = [changed(each) if each.part == "calibrate" else each for each in samples]
    assert study_of(others).bases["family"].axes == pytest.approx(study_of(samples).bases["family"].axes)


def test_a_pair_is_scored_in_a_reference_fitted_without_its_writers():
    """A reference that had seen a writer would move with their third document, which is in no pair."""
    samples = measured("page")
    pages = [[index] for writer in fusion.by_writer(samples, "page") for (index,) in writer[:2]]
    before, after = (
        study_of(each).trials(fusion.Protocol("page, page", pages, pages), 10_000)
        for each in (samples, [*samples[:-1], changed(samples[-1])])
    )
    theirs = (before.writers == before.writers.max()).any(1)
    assert after.values[theirs] == pytest.approx(before.values[theirs])
    assert after.values[~theirs] != pytest.approx(before.values[~theirs])
    assert before.same.sum() == 2 * 20  # each writer's two documents, both ways, and none against itself
