"""Which item Describe, Custody and the like act on. The items are Q1, K1 and K2."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMenu

from inkcase.gui.dialogs.case_dialogs import CustodyDialog
from inkcase.gui.dialogs.forms import ItemDialog


def described(user):
    """The label in the open form, which is then closed."""
    form = user.dialog(ItemDialog)
    label = form.editors["label"].text()
    form.reject()
    return label


def press_f2(user):
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()
    user.qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_F2)
    return described(user)


def highlighted(user):
    return [row.text(0).split()[0] for row in user.space.items.tree.selectedItems()]


def right_click(user, row):
    tree = user.space.items.tree
    tree.customContextMenuRequested.emit(tree.visualItemRect(row).center())


def row_of(user, label):
    flags = Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive
    return user.space.items.tree.findItems(label, flags)[0]


def test_f2_and_the_highlight_follow_the_active_pane(at_bench):
    user, space = at_bench, at_bench.space
    assert highlighted(user) == ["Q1"] and press_f2(user) == "Q1"
    user.drag((500, 500), pane=space.right)
    assert highlighted(user) == ["K1"] and press_f2(user) == "K1"
    space.items.tree.setCurrentItem(row_of(user, "K2"))
    user.drag((500, 500), pane=space.left)
    assert highlighted(user) == ["Q1"] and press_f2(user) == "Q1"
    user.press("swap")
    assert highlighted(user) == ["K2"] and press_f2(user) == "K2"


def test_the_shown_item_is_described_when_a_search_hides_its_row(at_bench):
    user = at_bench
    user.space.items.search.setText("nowhere")
    assert highlighted(user) == [] and press_f2(user) == "Q1"
    user.space.items.search.clear()
    assert highlighted(user) == ["Q1"]


def test_a_handover_starts_from_the_shown_item(at_bench):
    user = at_bench
    user.space.show_item(3)
    user.press("custody")
    user.dialog(CustodyDialog).add.click()
    assert user.dialog().editors["item"].currentText().startswith("K2")


def test_the_lists_menu_acts_on_the_row_that_was_clicked(at_bench):
    user = at_bench
    right_click(user, row_of(user, "K2"))
    menu = user.dialog(QMenu)
    assert user.space.desk.pane_in_view.sample.key == "1"
    user.qtbot.mouseClick(
        menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(user.action("describe")).center()
    )
    assert described(user) == "K2"
    user.qtbot.waitUntil(lambda: user.space.items.menu_place is None)
    assert press_f2(user) == "Q1"


def test_a_heading_has_no_menu(at_bench):
    right_click(at_bench, row_of(at_bench, "Questioned"))
    assert not any(menu.isVisible() for menu in at_bench.window.findChildren(QMenu))


def test_an_empty_case_has_nothing_to_describe(user, case):
    user.open(case)
    user.press("describe")
    assert user.space.message.text() == "Choose an item first."
