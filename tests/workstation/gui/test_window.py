from dataclasses import replace

import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog, QInputDialog, QMessageBox

from inkcase.cases.runs import running
from inkcase.cases.storage.records import Selection
from inkcase.files.outputs import Destination
from inkcase.gui.dialogs.live_window import LiveWindow
from inkcase.gui.shell import launch
from inkcase.runner.discovery import installed
from inkcase_resources import puzzles
from tests.support.samples import film, pdf_pages, save
from tests.workstation.imaging.test_decode import scanned_pdf


def test_from_a_new_case_to_its_report(user, scans, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(tmp_path / "new"), ""))
    user.window.new_case()
    assert "needs a title" in user.fill(examiner="An examiner").problem.text()
    user.fill(title="<b>A note")
    user.drop(scans["q"], role="questioned")
    user.drop(scans["same"], role="known", writer="<i>A")
    user.drop(scans["other"], role="known", writer="B")
    user.press("region")
    user.drag((100, 100), (2000, 700))
    (selection,) = user.space.case.records(Selection).values()
    assert (selection.region.x, selection.region.height) == pytest.approx((100, 600), abs=12)

    user.press("writer")
    findings = user.space.findings
    assert findings.list.count() == 2 and findings.list.item(0).text().startswith("Q1 and writer <i>A")
    assert "support for the same writer" in user.words() and "What each family contributes" in user.words()
    assert (user.space.left.title.text(), user.space.right.title.text()) == ("Q1 · q.png", "K1 · same.png")
    findings.list.setCurrentRow(1)
    assert (
        "support for different writers" in user.words() and user.space.right.title.text() == "K2 · other.png"
    )
    user.handlers.signoff.issue(Destination(tmp_path / "report.pdf"))
    user.settle()
    assert findings.current.statement in pdf_pages(tmp_path / "report.pdf")[0]

    user.press("undo")
    assert "(stale)" in findings.list.item(0).text()
    user.window.close_case()
    assert user.window.welcome.recent.item(0).text().startswith("new\n")


def test_bad_and_locked_files_are_explained(user, case, tmp_path):
    user.window.open_case(case.store.path)
    (tmp_path / "<b>.png").write_text("not a picture")
    user.drop(tmp_path / "<b>.png")
    message = user.dialog(QMessageBox)
    assert (
        message.text().startswith("Cannot open <b>.png") and message.textFormat() == Qt.TextFormat.PlainText
    )
    message.accept()
    (tmp_path / "locked.pdf").write_bytes(scanned_pdf(encrypt="secret"))
    user.drop(tmp_path / "locked.pdf")
    user.dialog(QInputDialog).setTextValue("secret")
    user.dialog(QInputDialog).accept()
    user.settle()
    assert not user.space.case.items
    user.answer("Store unlocked")
    assert [item.name for item in user.space.case.items.values()] == ["locked.pdf"]


def test_a_hung_plugin_can_be_cancelled(faulty_plugins, user, case, scans):
    user.window.open_case(case.store.path)
    user.drop(scans["q"], role="questioned")
    user.drop(scans["same"], role="known", writer="A")
    user.action("hangs").trigger()
    user.qtbot.wait(300)
    user.space.job_bar.cancel.click()
    user.settle()
    assert not user.space.case.results and not user.space.job_bar.isVisible()


def test_a_click_and_a_key_correct_a_cell(user, case, tmp_path):
    user.window.open_case(case.store.path)
    user.drop(save(tmp_path / "s.png", puzzles.sudoku()), role="other")
    user.press("read")
    findings, cell = user.space.findings, puzzles.SUDOKU.index(".")
    assert "one solution" in user.words()
    user.drag(np.mean(findings.finding.reading.fields[cell].place, 0))
    user.qtbot.keyClick(findings.editor.text, wrong := puzzles.SUDOKU[:9].strip(".")[-1])
    user.settle()
    assert "no solution" in user.words() and findings.current.data["reading"][0][cell] == int(wrong)
    user.qtbot.keyClick(findings.editor.text, Qt.Key.Key_Backspace)
    user.settle()
    assert "one solution" in user.words() and len(findings.current.run.plan.corrections) == 2


def test_a_grid_is_outlined_by_hand_and_its_moves_stepped_through(user, case, tmp_path):
    user.window.open_case(case.store.path)
    user.drop(save(tmp_path / "s.png", puzzles.sliding()), role="other")
    user.press("outline")
    for handle, corner in zip(
        list(user.space.left.view.handles), ((90, 90), (610, 90), (610, 610), (90, 610)), strict=True
    ):
        user.drag((handle.x(), handle.y()), corner)
    user.fill(kind="Sliding puzzle", rows=4, columns=4)
    user.settle()
    found = user.space.findings.current.data
    assert tuple(np.ravel(found["reading"])) == puzzles.SLIDING
    user.space.findings.stepper.slider.setValue(2)
    assert f"Move 2 of {len(found['moves'])}: slide {found['moves'][1]}" in user.words()


def test_a_live_frame_is_captured_into_the_case(user, case, tmp_path):
    user.window.open_case(case.store.path)
    user.handlers.live.show_live(str(film(tmp_path / "in.mp4", 10)))
    live = user.dialog(LiveWindow)
    user.qtbot.waitUntil(lambda: "one solution" in live.status.text(), timeout=60_000)
    live.capture.click()
    user.settle()
    assert user.space.findings.current.data["solutions"] == "unique" and len(user.space.case.items) == 1


def test_a_missing_library_is_named_with_its_install_line(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(launch, "_loads", lambda library: "icccm" not in library)
    assert launch.obstacle().endswith(
        "libxcb-icccm.so.4. On Debian or Ubuntu, install with:\n  sudo apt-get install libxcb-icccm4"
    )


def test_a_result_by_a_faulty_version_says_so(user, analysed):
    run = analysed.results[1].run
    running.store_run(analysed, replace(run.plan, version="1"), "", run.models, [analysed.finding(1)])
    user.open(analysed)
    findings, fault = user.space.findings, installed().get("writer").faults["1"]
    for row, faulty in enumerate((False, True)):
        findings.list.setCurrentRow(row)
        user.settle()
        assert ("(known faults)" in findings.list.item(row).text()) == (fault in user.words()) == faulty
