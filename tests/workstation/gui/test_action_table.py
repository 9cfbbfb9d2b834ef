"""The table of actions, and what is built from it."""

from collections import Counter

from PyQt6.QtCore import QPoint
from PyQt6.QtGui import QKeySequence
from PyQt6.QtWidgets import QMenu, QToolButton

from inkcase.cases.storage.bench_records import Annotation
from inkcase.cases.storage.store import Store
from inkcase.gui.actions.ids import ActionId, AnalyzerActionId
from inkcase.gui.actions.table import case_actions, window_actions
from inkcase.runner.discovery import Installed, installed
from inkcase.sdk import Analyzer

# Listed apart from the table, so that a new row that forgets `changes_case` is noticed.
USABLE_WHEN_READ_ONLY = """
    custody search history report reports export_originals export_results verify escape copy
    zoom_in zoom_out fit actual_pixels turn_left turn_right upright previous_page next_page
    link overlay loupe hide_marks on_left on_right swap stacked findings look notebook chart items side_panel
    select distance angle slant level align rank survey keys
"""


def all_rows():
    return [*window_actions(), *case_actions(installed())]


def entries(menu):
    """Those of its submenus too."""
    for action in menu.actions():
        yield action
        if action.menu():
            yield from entries(action.menu())


def popped_up(user):
    menu = user.dialog(QMenu)
    actions = [action for action in menu.actions() if not action.isSeparator()]
    menu.close()
    return actions


def mark_and_scale_the_left_page(user):
    user.press("box")
    user.drag((400, 400), (1200, 900))
    user.press("scale")
    user.drag((200, 100), (1400, 100))
    user.fill(length="10", unit="cm")
    user.press("select")


def page_menu(user, point):
    view = user.space.left.view
    view.customContextMenuRequested.emit(view.to_screen().map(QPoint(*point)))
    return popped_up(user)


def test_every_id_and_every_analyzer_has_exactly_one_row():
    expected = [*ActionId, *map(AnalyzerActionId, installed().analyzers)]
    assert Counter(row.id for row in all_rows()) == Counter(expected)


def test_a_comparer_of_signatures_does_not_become_the_default():
    signature = Analyzer("Signature", "compare", "", "1", accepts=("signature",))
    analyzers = Installed({"signature": signature, **installed().analyzers}, {})
    (default,) = (row.id for row in case_actions(analyzers) if row.key == "Ctrl+R")
    assert default == AnalyzerActionId("writer") and analyzers.comparer() == "writer"


def test_no_two_rows_share_a_key():
    keys = [QKeySequence(key).toString() for row in all_rows() for key in (row.key, *row.other_keys) if key]
    assert all(keys), "Qt does not know one of the keys"
    assert [key for key, count in Counter(keys).items() if count > 1] == []


def test_every_row_is_in_a_menu_or_on_a_button(at_bench):
    user, actions = at_bench, at_bench.window.session.actions
    mark_and_scale_the_left_page(user)
    reachable = {*entries(user.window.menuBar()), *page_menu(user, (800, 400))}
    user.press("region")
    user.drag((1300, 950), (1900, 1300))
    user.press("select")
    reachable |= set(page_menu(user, (1600, 1100)))
    reachable |= {button.defaultAction() for button in user.space.findChildren(QToolButton)}
    user.press("live")
    reachable |= set(popped_up(user))
    assert [row.id for row in actions.rows if actions[row.id] not in reachable] == []
    assert {row.text for row in window_actions()} <= {action.text() for action in reachable if action}


def test_only_what_changes_nothing_is_enabled_in_a_read_only_case(at_bench, case, monkeypatch):
    mark_and_scale_the_left_page(at_bench)
    monkeypatch.setattr(Store, "read_only", True)
    at_bench.open(case)
    page_menu(at_bench, (800, 400))  # chooses the box, so that the entries for a mark are offered
    actions = at_bench.window.session.actions
    enabled = {row.id for row in actions.rows if actions[row.id].isEnabled()}
    assert enabled == {ActionId[name.upper()] for name in USABLE_WHEN_READ_ONLY.split()}


def test_a_pages_menu_offers_what_is_under_the_pointer(at_bench):
    user = at_bench
    always = ["&Fit the pages", "Turn left", "Turn right", "&Upright", "Save as &figure…"]
    always.insert(0, "Add the sca&n without what covers it")
    assert [action.text() for action in page_menu(user, (800, 400))] == always
    mark_and_scale_the_left_page(user)
    reword, withdraw, withdraw_scale, *rest = page_menu(user, (800, 400))
    assert reword.text() == "Change its words…" and [action.text() for action in rest] == always
    withdraw.trigger()
    withdraw_scale.trigger()
    user.settle()
    assert not user.space.case.records(Annotation) and user.space.case.dpi(1) == 300


def test_switches_show_what_is_so(at_bench):
    user, space = at_bench, at_bench.space
    user.press("side panel")
    assert space.tabs.isHidden() and not user.action("side panel").isChecked()
    user.press("overlay")
    assert user.action("side panel").isChecked() and space.tabs.currentWidget() is space.look_tab
    space.show_item(3)
    assert not user.action("overlay").isChecked()
    space.right.hide()
    user.press("overlay")
    assert not user.action("overlay").isChecked() and "a page on each side" in space.message.text()
