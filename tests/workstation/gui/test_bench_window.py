import sqlite3
import subprocess
import sys
from contextlib import closing

import cv2
import numpy as np
import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt
from PyQt6.QtGui import QAction, QImage
from PyQt6.QtWidgets import QMenu

from inkcase.cases.bench import charts
from inkcase.cases.runs import history
from inkcase.cases.storage.bench_records import Annotation, SavedFigure
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.cases.storage.store import Store
from inkcase.gui.panels.crop_board import ACCEPT, DISMISS
from inkcase.gui.widgets import themes
from inkcase.imaging.display.view_settings import Filters, Placing
from inkcase.ink import regions
from tests.support import samples
from tests.workstation.gui.driver import LEFT


def grabbed(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8)
    return pixels.reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def listed(user):
    tree = user.space.notebook.tree
    groups = [tree.topLevelItem(n) for n in range(tree.topLevelItemCount())]
    return {group.child(n).text(0): group.child(n) for group in groups for n in range(group.childCount())}


def close_up(user, zoom=0.5, centre=(400, 400)):
    for pane in user.space.desk.panes:
        odd = QPointF(pane.view.width() % 2, pane.view.height() % 2)  # so that clicks land on whole pixels
        pane.view.look(zoom, QPointF(*centre) + odd)


def test_linked_pages_keep_one_physical_scale_and_move_together(at_bench, tmp_path):
    user, fine = at_bench, cv2.resize(samples.page(1, 1), None, fx=2, fy=2)
    user.drop(samples.save(tmp_path / "fine.jpg", fine, dpi=(600, 600)), role="known", writer="C")
    left, right = user.space.left.view, user.space.right.view
    assert left.zoom == pytest.approx(2 * right.zoom)
    left.zoom_by(3, QPointF(150, 300))
    user.drag((900, 700), (700, 600))
    assert left.zoom == pytest.approx(2 * right.zoom) and left.centre.x() != 1050
    assert (right.centre / 2 - left.centre).manhattanLength() < 1
    user.press("link")
    still = right.centre, right.zoom
    left.zoom_by(2)
    assert (right.centre, right.zoom) == still
    user.press("link")
    assert left.zoom == pytest.approx(2 * right.zoom)


def test_filters_turning_and_the_loupe_change_only_what_is_seen(at_bench):
    user, space = at_bench, at_bench.space
    view, entries, plain = space.left.view, len(history.log(space.case)), grabbed(space.left.view)
    space.look.invert.setChecked(True)
    y, x = view.height() // 2 + 60, view.width() // 2
    assert (plain[y, x, 0], grabbed(view)[y, x, 0]) == (246, 9) and space.left.banner.text() == "inverted"
    assert space.right.filters == Filters()
    space.look.reset.click()
    assert (grabbed(view) == plain).all()
    user.press("level")
    user.drag((200, 200), (1900, 500))
    assert view.turn == space.look.turn.value() == pytest.approx(-10, abs=0.4)
    user.press("upright")
    user.press("loupe")
    user.qtbot.mouseMove(view, at := view.to_screen().map(QPointF(1000, 330)).toPoint())
    lens = grabbed(view)[at.y() - 50 : at.y() + 50, at.x() - 50 : at.x() + 50]
    page, zoom = view.pyramid, 4 * view.zoom
    expected = page.render(Placing.taking(view.on_page(QPointF(at)), (50, 50), zoom, 0), (100, 100))
    assert expected.min() < 100 and np.abs(lens[..., 0] - expected).mean() < 1
    assert len(history.log(space.case)) == entries


def test_an_aligned_overlay_is_saved_as_a_figure_and_brought_back(at_bench):
    user, space = at_bench, at_bench.space
    close_up(user)
    user.press("align")
    for point, pane in (
        ((200, 200), space.left),
        ((240, 300), space.right),
        ((600, 200), space.left),
        ((560, 300), space.right),
    ):
        user.drag(point, pane=pane)
    assert space.left.overlay.placing((560, 300)) == pytest.approx((600, 200), abs=3)
    assert "of its true size" in space.look.placed.text() and user.action("overlay").isChecked()
    seen = grabbed(space.left.view)[40:]
    assert (seen[..., 0] - seen[..., 2]).max() > 100 and (seen[..., 2] - seen[..., 0]).max() > 100
    space.look.true_size.setChecked(True)
    assert space.left.overlay.placing.zoom == 1
    space.left.set_filters(Filters(unruled=True, gamma=0.5))
    user.press("figure")
    assert "ruling removed, gamma 0.5" in user.words(user.dialog())
    user.fill()
    (figure,) = space.case.records(SavedFigure).values()
    space.look.reset.click()
    space.show_item(3)
    user.press("fit")
    assert space.left.overlay is None
    space.notebook.tree.setCurrentItem(listed(user)["K1 over Q1"])
    user.settle()
    assert (space.left.seen(),) == figure.views and space.right.page_id == 2


def test_measuring_marking_and_a_ruler(at_bench):
    user, space = at_bench, at_bench.space
    close_up(user)
    for tool, *strokes in (
        ("distance", ((200, 200), (500, 200))),
        ("angle", ((200, 300),), ((200, 500),), ((400, 500),)),
        ("slant", ((300, 700), (400, 600))),
        ("box", ((450, 550), (600, 650))),
        ("arrow", ((600, 700), (500, 760))),
        ("freehand", ((200, 760), (300, 800))),
        ("note", ((500, 400),)),
    ):
        user.press(tool)
        for stroke in strokes:
            user.drag(*stroke)
    user.fill(text="<b>Retouched")
    assert list(listed(user)) == [
        *("Distance 25.4 mm", "Angle 90.0°", "Slant 45.0°", "Box", "Arrow", "Freehand", "Note: <b>Retouched")
    ]
    user.press("scale")
    user.drag((200, 100), (600, 100))
    assert "could be" in user.fill(length="1,000").problem.text()
    user.fill(length="2", unit="cm")
    assert space.case.dpi(1) == 508 and "Distance 15.0 mm" in listed(user)
    assert space.left.view.zoom * 508 == pytest.approx(space.right.view.zoom * 300)
    user.press("undo")
    assert "Distance 25.4 mm" in listed(user)
    user.press("redo")
    assert "Distance 15.0 mm" in listed(user)


def test_only_a_chosen_mark_is_moved_reshaped_or_withdrawn(at_bench):
    user, space = at_bench, at_bench.space
    close_up(user)
    user.press("exclude")
    user.drag((200, 200), (500, 400))
    user.press("escape")

    def boxes():
        return [regions.corners(each.region) for each in space.case.records(Selection).values()]

    user.drag((350, 200), (350, 260))  # chooses it, and moves the page
    assert boxes() == [((200, 200), (500, 400))] and space.left.view.centre.y() < 345
    user.drag((350, 200), (350, -100))
    user.drag((500, 200), (600, 300))
    assert boxes() == [((200, 0), (600, 300))]
    space.left.view.setFocus()
    user.press("withdraw")
    assert boxes() == []
    user.press("undo")
    space.left.view.customContextMenuRequested.emit(space.left.view.to_screen().map(QPoint(400, 150)))
    assert user.dialog(QMenu).actions()[0].text() == "Withdraw a region to leave out on Q1"
    user.dialog(QMenu).close()


def test_collecting_accepting_and_going_back_to_the_page(at_bench):
    user, space = at_bench, at_bench.space
    user.press("collect")
    user.drag((1000, 1300))
    assert "no writing there" in space.message.text()
    user.drag((1120, 330))
    user.fill(word=" and ")
    user.press("similar")
    sheet = space.chart.boards[1].sheet
    first, second, *_ = sheet.places
    assert len(space.case.records(Selection)) == 1 and first.instance.page_id == 2
    user.qtbot.mouseClick(sheet, LEFT, pos=sheet.buttons(second)[DISMISS].center().toPoint())
    user.qtbot.mouseClick(sheet, LEFT, pos=sheet.buttons(first)[ACCEPT].center().toPoint())
    user.settle()
    assert second not in sheet.places and first.instance in charts.collected(space.case)["and"].values()
    other = next(tile for tile in sheet.places if tile.instance.page_id == 3)
    user.qtbot.mouseClick(sheet, LEFT, pos=sheet.places[other].center().toPoint())
    user.settle()
    assert space.right.page_id == 3 and space.right.view.centre == QPointF(
        *regions.middle(other.instance.region)
    )
    compare = user.action("compare collected")
    assert compare.text() == "Compare “and”" and compare.isVisible()
    user.drag((1050, 300), (1100, 370))
    user.fill(word="a")
    assert space.chart.word == "a" and not compare.isVisible()


def test_a_mark_made_while_the_file_is_locked_is_kept_when_the_case_closes(at_bench):
    user, path = at_bench, at_bench.space.case.store.path
    user.press("arrow")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for y in (300, 600):
            user.drag((200, y), (900, y), settle=False)
        assert len(user.space.left.view.sketch.marks) == 2
    user.window.close_case()
    assert len(Case.open(path).records(Annotation)) == 2


def test_a_read_only_case_can_be_looked_at_and_measured(at_bench, case, monkeypatch):
    monkeypatch.setattr(Store, "read_only", True)
    user, before = at_bench, case.store.path.read_bytes()
    user.open(case)
    changing = {
        "import",
        "writer",
        "read",
        "collect",
        "region",
        "scale",
        "note",
        "figure",
        "withdraw",
    }
    assert not any(user.action(name).isEnabled() for name in changing)
    assert all(
        user.action(name).isEnabled() for name in ("select", "distance", "overlay", "loupe", "verify", "fit")
    )
    close_up(user)
    user.press("distance")
    user.drag((200, 200), (500, 200))
    assert user.space.message.text().startswith("25.4 mm. It is not kept")
    assert "(read-only)" in user.window.windowTitle() and case.store.path.read_bytes() == before


def test_the_layout_is_remembered_and_fits_a_small_screen(at_bench, case):
    user = at_bench
    for name in ("chart", "items", "link"):
        user.press(name)
    least = user.window.minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 660
    user.open(case)
    assert user.space.chart.isVisible() and user.space.items.isHidden() and not user.space.desk.linked


def test_no_two_actions_share_a_key_and_all_are_listed(at_bench):
    actions = at_bench.window.findChildren(QAction)
    keys = [key.toString() for each in actions for key in each.shortcuts()]
    assert len(keys) == len(set(keys)) > 50
    at_bench.press("keys")
    sheet = at_bench.words(at_bench.dialog())
    assert all(each.shortcut().toString() in sheet for each in actions)


def test_a_key_takes_up_a_tool_as_soon_as_a_case_is_open(at_bench):
    with at_bench.qtbot.waitActive(at_bench.window):
        at_bench.window.activateWindow()
    at_bench.qtbot.keyClick(at_bench.window.focusWidget(), "d")
    assert at_bench.action("distance").isChecked() and not at_bench.space.items.search.text()


def test_a_theme_recolours_the_window_and_its_icons(at_bench):
    button = at_bench.space.tool_palette.widgetForAction(at_bench.action("box"))
    try:
        for name, ground, line in (("Dark", min, max), ("Light", max, min)):
            themes.apply(name)
            at_bench.qtbot.wait(1)
            shades = grabbed(button).ravel()
            assert (
                themes.is_dark(at_bench.space)
                == (ground(shades) < 128)
                == (line(shades) > 128)
                == (name == "Dark")
            )
    finally:
        themes.apply(themes.SYSTEM)


def test_the_welcome_screen_loads_nothing_heavy():
    code = (
        "import sys; from PyQt6.QtWidgets import QApplication\n"
        "from inkcase.gui.shell.window import MainWindow\n"
        "a = QApplication([]); w = MainWindow(); w.show(); a.processEvents()\n"
        "print(*{'numpy', 'cv2', 'sqlalchemy', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_enter_accepts_one_proposal_after_another(at_bench):
    user, sheet = at_bench, at_bench.space.chart.boards[1].sheet
    user.collect((200, 470), "the")
    first = [tile.instance for tile in sheet.places][:2]
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return, Qt.Key.Key_Return):
        user.qtbot.keyClick(sheet, key)
        user.settle()
    assert list(charts.collected(user.space.case)["the"].values())[1:] == first
