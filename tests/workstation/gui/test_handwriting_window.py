"""The survey, overruling it, and hands, in the window."""

import numpy as np
import pytest

from inkcase.cases.evidence.samples import Samples
from inkcase.gui.dialogs.hands_dialog import HAND_COLUMN
from inkcase.ink import regions
from tests.support import inks, samples
from tests.support.inks import BLACK, BLOCKS, BLUE, PRINT, RED


@pytest.fixture
def user(inks_plugin, user, case, pool, tmp_path):
    bundle = inks.save(tmp_path / "bundle.tif", [BLUE, PRINT], [BLACK, RED], [])
    samples.add(case, pool, bundle, "questioned")
    samples.add(case, pool, inks.save(tmp_path / "k.tif", [BLACK]), "known", "Smith")
    user.open(case)
    return user


def labels(pane):
    return [mark.text for mark in pane.view.marks if mark.text]


def test_the_survey_follows_each_overruling_and_its_undoing(user):
    left = user.space.left
    user.press("survey")
    assert labels(left) == ["Latin handwriting", "print"] and left.view.highlights
    outlines = [regions.around(mark.points) for mark in left.view.marks]
    assert not any(regions.overlap(label, block) for label in outlines[1::2] for block in outlines[::2])
    user.press("handwriting")
    user.drag(*regions.corners(BLOCKS[1]))
    assert labels(left) == ["Latin handwriting", "Latin handwriting", "handwriting"]
    user.press("ink")
    y, x = np.argwhere((inks.page(BLUE) == BLUE).all(axis=2))[500]
    user.drag((x, y))
    assert labels(left) == ["Latin handwriting", "handwriting"] and "only ink #3246C8" in left.banner.text()
    user.press("withdraw ink")
    assert len(labels(left)) == 3
    for _ in range(3):
        user.press("undo")
    assert labels(left) == ["Latin handwriting", "print"]
    left.show_page(3)
    user.settle()
    assert "because it is blank" in left.survey_words.text()
    user.press("survey")
    assert left.survey_words.isHidden() and not left.view.highlights


def test_several_hands_are_shown_and_can_be_overruled(user):
    user.press("inks")
    assert "Each pair of hands" in user.words() and "told apart by shade" in user.words()
    assert user.space.left.view.marks and user.space.right.view.marks
    user.space.desk.activate(user.space.left)
    user.press("one hand")
    assert user.action("one hand").isChecked() and "by one hand has changed" in user.words()
    user.press("inks")
    assert user.space.findings.current.ratio and "stated that one hand wrote" in user.words()


def test_proposed_groups_are_changed_and_made_into_samples(user):
    user.press("hands")
    assert "are proposals" in user.words() and labels(user.space.left) == ["1: A"]
    user.press("separate hands")
    table = user.dialog().table
    table.cellClicked.emit(2, 0)
    assert user.space.left.page_id == 2
    table.cellWidget(2, HAND_COLUMN).setCurrentText("")
    assert "Area 3 needs a hand" in user.words(user.fill())
    table.cellWidget(2, HAND_COLUMN).setCurrentText("B")
    user.fill()
    questioned = Samples.of(user.space.case).present("questioned")
    assert [(each.page_ids, each.region) for each in questioned] == [((1, 3), None), ((2,), None)]
