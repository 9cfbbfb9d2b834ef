"""Test writers reach no stage of fitting, and calibration writers reach no fitting of features."""

import csv
import io
import zipfile
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from inkcase.sdk import Page, Sample
from inkcase_plugins.writer import any_text_features
from inkcase_plugins.writer.word import word_features
from inkcase_training.common import datasets
from inkcase_training.common.datasets import CEDAR, IAM
from inkcase_training.writer import extraction, fusion, hybrids
from tests.support.samples import FIRST, page

TRAINING_WRITERS, TEST_WRITERS, CALIBRATION_WRITERS, SEEN_WRITERS = 12, 6, 4, 2


def write_set(archive, prefix):
    """Writers of three documents each, whose names say their split."""
    picture = io.BytesIO()
    Image.fromarray(np.tile(np.uint8([0, 0, 0, 255, 255, 255]), (20, 25))).save(picture, "PNG")
    rows = ["file,writer,document,split"]
    with zipfile.ZipFile(archive, "w") as files:
        for split, count in (("train", TRAINING_WRITERS), ("test", TEST_WRITERS)):
            for writer in (f"{prefix}-{split}-{number}" for number in range(count)):
                for document in (f"{writer}-{letter}" for letter in "abc"):
                    rows.append(f"{document}.png,{writer},{document},{split}")
                    files.writestr(f"{document}.png", picture.getvalue())
        files.writestr("index.csv", "\n".join(rows))


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """A synthetic data folder, with a CSAFE that claims to have training writers, and a cache."""
    writers = tmp_path / "data" / "writers"
    writers.mkdir(parents=True)
    for name in (IAM, CEDAR, "csafe"):
        write_set(writers / f"{name}.zip", name)
    with zipfile.ZipFile(writers / "csafe.zip") as files:
        files.extractall(writers / "csafe")
    monkeypatch.setattr(datasets, "CALIBRATION_WRITERS", dict.fromkeys((IAM, CEDAR), CALIBRATION_WRITERS))
    monkeypatch.setattr(datasets, "SEEN_WRITERS", SEEN_WRITERS)
    return tmp_path / "data", tmp_path / "cache"


@pytest.fixture
def opened(monkeypatch):
    """The names of the pictures that are opened. Extraction is replaced, as only its input matters here."""
    names, open_picture = set(), Image.open

    def recording(path):
        names.add(path.name)
        return open_picture(path)

    monkeypatch.setattr(Image, "open", recording)
    for features in (any_text_features, word_features):
        monkeypatch.setattr(features, "extract", lambda sample: ({}, {}))
    return names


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


@pytest.mark.parametrize("name", [IAM, CEDAR])
def test_features_calibration_and_testing_have_different_writers(folders, name):
    fitted = TRAINING_WRITERS - CALIBRATION_WRITERS
    assert check_split(name, *folders) == (fitted, CALIBRATION_WRITERS, TEST_WRITERS)


@pytest.mark.parametrize(("name", "counts"), [(IAM, (203, 80, 137)), (CEDAR, (1010, 200, 115))])
def test_the_real_sets_are_split_as_the_model_cards_say(data, tmp_path, name, counts):
    with zipfile.ZipFile(data / "writers" / f"{name}.zip") as files:
        files.extract("index.csv", tmp_path / "data" / name)  # with its index in the cache, it stays packed
    assert check_split(name, data, tmp_path) == counts


@pytest.mark.parametrize(("measure", "name"), [(extraction.any_text, IAM), (extraction.word_and, CEDAR)])
def test_fusion_and_calibration_open_only_training_writers(folders, opened, measure, name):
    samples, entries = measure(*folders), datasets.load(name, *folders)
    assert opened == files_in(entries, "fit", "calibrate")
    assert all(file.startswith(f"{name}-train-") for file in opened)
    assert writers_in(samples, "calibrate") == writers_in(entries, "calibrate")


def test_the_examples_of_other_words_are_by_feature_writers(folders, opened):
    extraction.other_words(*folders)
    allowed = {entry.path.name for name in (IAM, CEDAR) for entry in datasets.for_features(name, *folders)}
    assert opened and opened <= allowed


def test_the_codebook_is_fitted_on_feature_writers(folders, opened, monkeypatch, tmp_path):
    writing = extraction.handwriting(Sample(Page(page(FIRST, 0)[:420])))
    monkeypatch.setattr(extraction, "handwriting", lambda sample: writing)
    extraction.fit_codebook(*folders, tmp_path)
    assert opened == files_in(datasets.load(IAM, *folders), "fit")


def measured(kind):
    """Random features for 70 writers of three documents each, of whom the last 20 are for calibration."""
    rng = np.random.default_rng(0)
    return [
        extraction.Measured(
            f"w{writer:02}",
            f"w{writer:02}-{document}",
            "fit" if writer < 50 else "calibrate",
            kind,
            {"amount": np.array(30.0)},
            {"family": (hand + rng.normal(0, 0.3, 12)).astype(np.float32)},
        )
        for writer, hand in enumerate(rng.normal(size=(70, 12)))
        for document in range(3)
    ]


def family_of(samples):
    return fusion.Family(samples, "family", fusion.Design(8, 0.05, 4))


@pytest.mark.parametrize(
    ("kind", "protocols"), [("page", hybrids.text_protocols), ("word", hybrids.word_protocols)]
)
def test_calibration_pairs_are_of_calibration_writers(kind, protocols):
    samples = measured(kind)
    groups = [group for protocol in protocols(samples) for group in protocol.questioned + protocol.known]
    assert {samples[index].part for group in groups for index in group} == {"calibrate"}


def test_calibration_writers_do_not_shape_the_projection():
    samples = measured("page")
    changed = [
        replace(each, vectors={"family": 5 * each.vectors["family"]}) if each.part == "calibrate" else each
        for each in samples
    ]
    fitted = [each.part == "fit" for each in samples]
    assert family_of(changed).reduced[fitted] == pytest.approx(family_of(samples).reduced[fitted])


@pytest.mark.parametrize("hold_out", ["folds", "styles"])
def test_a_pair_is_scored_in_a_space_fitted_without_its_writers(hold_out):
    """A space that had seen a writer would move with their third document, which is in no pair."""
    samples = measured("page")
    family = family_of(samples)
    held_out = fusion.by_folds(samples) if hold_out == "folds" else fusion.by_style(family, 6)
    pages = [[index] for writer in fusion.by_writer(samples, "page") for (index,) in writer[:2]]
    protocols = [fusion.Protocol("page, page", pages, pages)]
    (before,) = fusion.cross_fitted(samples, {"family": family}, protocols, held_out)
    family.reduced[-1] += 10
    (after,) = fusion.cross_fitted(samples, {"family": family}, protocols, held_out)
    theirs = (before.writers == before.writers.max()).any(1)
    assert after.values[theirs] == pytest.approx(before.values[theirs])
    assert after.values[~theirs] != pytest.approx(before.values[~theirs])
    assert before.same.sum() == 2 * 20  # each writer's two documents, both ways, and none against itself
