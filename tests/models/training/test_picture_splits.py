"""Held-out puzzles, pictures of maths and CROHME writers stay out of training."""

import json

import numpy as np
import pytest

from inkcase_training.common import crohme
from inkcase_training.equation import picture_sets, writing
from inkcase_training.grid import photos

MEASURE_ONLY = ("sudoku/mixed", "kakuro", "sliding", "other-puzzles")


def write_truth(folder, rows):
    folder.mkdir(parents=True)
    (folder / "truth.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")


def puzzle_rows():
    """Two photos each of 30 puzzles."""
    return [{"file": f"{n}{take}.jpg", "grid": [[n, 0], [0, 1]]} for n in range(30) for take in "ab"]


def trained_and_measured(data, name):
    measured = [photo for photo in photos.load(data, name) if photo.held_out]
    return [{str(photo.grid) for photo in part} for part in (photos.for_training(data, name), measured)]


def test_a_held_out_puzzle_has_no_photo_in_training(tmp_path):
    write_truth(tmp_path / "sudoku/wicht", puzzle_rows())
    trained, measured = trained_and_measured(tmp_path, "sudoku/wicht")
    assert trained and measured and trained.isdisjoint(measured)


def test_a_sets_own_split_is_kept(tmp_path):
    splits = ("train", "val", "test")
    rows = [row | {"split": splits[number % 3]} for number, row in enumerate(puzzle_rows())]
    write_truth(tmp_path / "sudoku/kubiesa", rows)
    trained = [photo.path.name for photo in photos.for_training(tmp_path, "sudoku/kubiesa")]
    assert trained == [row["file"] for row in rows if row["split"] == "train"]


@pytest.mark.parametrize("name", MEASURE_ONLY)
def test_a_measure_only_set_gives_nothing_to_train_on(tmp_path, name):
    write_truth(tmp_path / name, puzzle_rows())
    assert photos.for_training(tmp_path, name) == []


@pytest.mark.parametrize("name", photos.TRAINED_SETS)
def test_no_real_puzzle_is_both_trained_on_and_measured(data, name):
    trained, measured = trained_and_measured(data, name)
    assert trained and measured and trained.isdisjoint(measured)


def test_only_hme100k_outside_its_school_subset_is_trained_on(tmp_path):
    for name in ("hme100k", "photos", "crohme-test2014", "crohme-test2016"):
        rows = [{"file": "school.png", "lines": ["1 + 2"]}, {"file": "other.png", "lines": [r"\angle A"]}]
        write_truth(tmp_path / "equations" / name, rows)
    trained = tmp_path / "equations" / "hme100k" / "other.png"
    assert picture_sets.for_training(tmp_path) == [(trained, [r"\angle", "A"])]


def test_the_real_school_subset_is_kept_for_measuring(data):
    trained = {path for path, _ in picture_sets.for_training(data)}
    pictures = picture_sets.load(data / "equations" / "hme100k")
    measured = {path for path, lines in pictures if picture_sets.is_school(lines[0])}
    assert (len(trained), len(measured)) == (223, 123) and trained.isdisjoint(measured)


def test_a_held_out_crohme_writer_has_no_line_in_training(tmp_path, monkeypatch):
    """Here a line's digits are its writer's number."""
    strokes = [[np.float32([[x, 0], [x + 2, 5], [x, 10]])] for x in (0, 8)]
    expressions = [
        crohme.Expression(
            f"{writer}-{number}.inkml", writer, list(writer), strokes, [(writer[0], 0), (writer[1], 1)]
        )
        for writer in map(str, range(10, 100))
        for number in range(3)
    ]
    monkeypatch.setattr(crohme, "expressions", lambda data: expressions)
    trained, measured = ({"".join(line.labels) for line in part} for part in writing.real_lines(tmp_path))
    assert len(trained) > len(measured) > 0 and trained.isdisjoint(measured)
