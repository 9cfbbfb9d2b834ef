"""Pages and regions as samples of their own, in the window."""

import numpy as np
import pytest
from PyQt6.QtCore import QPoint, Qt

from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs.kinds import title
from inkcase.cases.storage.records import Selection
from inkcase.gui.panels.items import PLACE, ListPlace
from inkcase.imaging.display.thumbnails import close_up
from tests.support import samples
from tests.workstation.gui.driver import LEFT


@pytest.fixture
def user(user, case, bundle_file):
    user.open(case)
    user.drop(bundle_file, role="other")
    return user


def rows(parent):
    for child in map(parent.child, range(parent.childCount())):
        yield child
        yield from rows(child)


def listed(user):
    return [row.text(0).split("\n")[0] for row in rows(user.space.items.tree.invisibleRootItem())]


def click_page(user, page_id, keys=Qt.KeyboardModifier.NoModifier):
    tree = user.space.items.tree
    places = ((row, row.data(0, PLACE)) for row in rows(tree.invisibleRootItem()))
    (row,) = (row for row, place in places if place and place.page_id == page_id)
    user.qtbot.mouseClick(tree.viewport(), LEFT, keys, tree.visualItemRect(row).center())
    user.settle()


def test_pages_1_and_2_are_made_questioned_and_page_3_known_and_they_are_compared(user):
    assert listed(user) == ["Other", "X1, 4 pages", "Page 1", "Page 2", "Page 3", "Page 4"]
    click_page(user, 1)
    click_page(user, 2, Qt.KeyboardModifier.ShiftModifier)
    user.press("describe pages")
    assert user.dialog().editors["pages"].text() == "1–2"
    user.fill(role="questioned")
    click_page(user, 3)
    user.press("describe pages")
    assert "names none of them" in user.words(user.fill(pages="9", role="known", writer="A"))
    user.fill(pages="3")
    assert listed(user) == ["Questioned", "Q1", "Page 1", "Page 2", "Known: A", "K1", "Other", "X1"]

    user.press("writer")
    case = user.space.case
    (result,) = case.results.values()
    assert title(case, result.run.plan) == "Q1 and writer A" and result.ratio.log10 > 1
    assert [[each.page for each in side] for side in (result.run.plan.questioned, result.run.plan.known)] == [
        [1, 2],
        [3],
    ]
    assert (user.space.left.page_id, user.space.right.page_id) == (1, 3)
    assert user.space.right.title.text() == "K1 · X1, page 3 · bundle.pdf"

    user.space.desk.activate(user.space.right)
    user.press("describe")
    assert user.dialog().editors["label"].text() == "K1"
    user.fill(role="questioned")
    user.press("compare questioned")
    assert title(case, user.space.findings.current.run.plan) == "Q1 and Q2"
    user.space.desk.activate(user.space.right)
    user.press("rejoin")
    assert [each.page_ids for each in Samples.of(case).present("other")] == [(3, 4)]


def test_a_drawn_region_becomes_a_signature_of_its_own(user):
    user.press("region")
    user.drag((400, 400), (1200, 900))
    user.press("select")
    view = user.space.left.view
    user.space.tools.selector.choose_at(view.to_screen().map(QPoint(800, 600)))
    user.press("describe region")
    user.fill(role="questioned", signature=True)
    case = user.space.case
    (sample,) = Samples.of(case).present("questioned")
    assert sample.about.signature and abs(sample.region.width - 800) < 10 and not case.records(Selection)
    assert "Q1" in [mark.text for mark in view.marks]
    user.space.items.chosen.emit(ListPlace(sample.key))
    assert user.space.current_sample == sample


def test_a_thumbnail_shows_the_writing_wherever_it_is_and_however_faint():
    page = np.full((3508, 2480), 240, np.uint8)
    page[2600:3300, 300:2400] = 150 + samples.page(samples.FIRST, 0)[:700] // 3
    thumbnail = close_up(np.minimum(page, 235))
    assert thumbnail.shape == (128, 128) and np.mean(thumbnail < 100) > 0.02 and np.median(thumbnail) > 230
    assert close_up(np.full((3508, 2480), 240, np.uint8)).min() > 230
