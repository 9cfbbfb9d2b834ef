import csv

import pytest

from inkcase import files
from inkcase.sdk import InkcaseError


@pytest.mark.parametrize(
    "text",
    [
        "questioned,known\na b.png,c.png|d.png\n",
        "\ufeffQuestioned;Known;Note\r\na b.png;c.png|d.png;x, y\r\n;;\r\n",
        "```csv\nquestioned\u200b,known\na b.png,c.png|d.png\n```\n",
        'My pairs\n\nknown\tquestioned\n"c.png|d.png"\t a b.png \n',
    ],
)
def test_csv_as_people_save_it(tmp_path, text):
    (path := tmp_path / "pairs.csv").write_text(text, "utf-8", newline="")
    assert files.read_csv(path, ("questioned", "known")) == [["a b.png", "c.png|d.png"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2", "needs a header"),
        ("questioned,known\n1,\n", "line 2"),
        ("questioned,known\n1,2,3\n", "more cells"),
    ],
)
def test_a_bad_csv_names_the_cause(tmp_path, text, cause):
    (path := tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(InkcaseError, match=cause):
        files.read_csv(path, ("questioned", "known"))


def test_exported_text_is_never_a_formula(tmp_path):
    files.write_csv(path := tmp_path / "out.csv", ("name", "value"), [("=1+1", -1.5), ("", None)])
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines()))[1:] == [["'=1+1", "-1.5"], ["", ""]]


def test_an_export_never_replaces_a_case(case):
    before = case.store.path.read_bytes()
    with pytest.raises(InkcaseError, match="is a case file"):
        files.write_output(case.store.path, b"%PDF")
    assert case.store.path.read_bytes() == before


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    (path := tmp_path / "report.pdf").write_text("old")
    with pytest.raises(InkcaseError, match="No space"), files.written_aside(path) as aside:
        aside.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("report.pdf", "old")]


def test_a_folder_stands_for_its_scans_in_natural_order(tmp_path):
    for name in ("p10.png", "p2.png", ".DS_Store", "Thumbs.db", "index.csv"):
        (tmp_path / name).touch()
    assert [path.name for path in files.expand([tmp_path])] == ["p2.png", "p10.png"]


def test_outputs_with_the_same_stem_do_not_collide(tmp_path):
    names = files.Names(tmp_path, [tmp_path / "a.jpg", tmp_path / "a-1.png"])
    assert [names.for_page(tmp_path / "a.jpg", 1).name for _ in range(2)] == ["a-1 (2).png", "a-1 (3).png"]


def test_a_listed_file_is_found_whatever_its_spaces_and_accents(tmp_path):
    for name in ("a b.png", "Mu\u0308ller 9\u202fAM.png"):
        (tmp_path / name).write_text(name)
    for cell in ("a\u00a0b.png", "a b.png\0", "\u200ba b.png"):
        assert files.relative(tmp_path, cell).read_text() == "a b.png"
    assert files.relative(tmp_path, "M\u00fcller 9 AM.png").is_file()
