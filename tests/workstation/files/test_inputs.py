import shutil

import pytest

from inkcase.files import inputs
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
    assert inputs.read_csv(path, ("questioned", "known")) == [["a b.png", "c.png|d.png"]]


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
        inputs.read_csv(path, ("questioned", "known"))


def test_a_folder_stands_for_its_scans_in_natural_order(tmp_path):
    for name in ("p10.png", "p2.png", ".DS_Store", "Thumbs.db", "index.csv"):
        (tmp_path / name).touch()
    assert [path.name for path in inputs.expand([tmp_path])] == ["p2.png", "p10.png"]


def test_a_subfolder_is_named_as_left_out(case, scans, inkcase, tmp_path):
    for folder in ("specimens/more", "specimens/.hidden"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(scans["q"], tmp_path / "specimens")
    shutil.copy(scans["same"], tmp_path / "specimens" / "more")
    done = inkcase("case", "add", case.store.path, "specimens")
    assert done.stdout == "Added q.png as X1.\n"
    assert done.stderr == "The subfolder “more” of specimens was left out. Name it to take it in.\n"


def test_a_listed_file_is_found_whatever_its_spaces_and_accents(tmp_path):
    for name in ("a b.png", "Mu\u0308ller 9\u202fAM.png"):
        (tmp_path / name).write_text(name)
    for cell in ("a\u00a0b.png", "a b.png\0", "\u200ba b.png"):
        assert inputs.relative(tmp_path, cell).read_text() == "a b.png"
    assert inputs.relative(tmp_path, "M\u00fcller 9 AM.png").is_file()
