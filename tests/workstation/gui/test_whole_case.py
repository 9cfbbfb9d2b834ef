"""One case in the window, on synthetic pages, from intake to an amended report."""

from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtWidgets import QApplication, QFileDialog

from inkcase.cases.signoff import issued
from inkcase.cases.storage.verify import verify
from inkcase.gui.dialogs.case_dialogs import CustodyDialog
from inkcase.gui.dialogs.report_dialogs import IssuedDialog, ReportDialog
from inkcase.sdk import Task
from inkcase_resources import maths, puzzles
from tests.support.samples import pdf_pages, save


def headlines(user):
    rows = user.space.findings.list
    return [rows.item(row).text() for row in range(rows.count())]


def take_in(user, scans):
    user.window.new_case()
    user.fill(title="A note", examiner="Ann Examiner", number="2027-014", client="The client")
    user.drop(scans["q"], role="questioned")
    user.drop(scans["other"], role="known", writer="B")
    user.drop(scans["same"], role="known", writer="A")
    user.press("custody")
    user.dialog(CustodyDialog).add.click()
    user.fill(note="In a sealed envelope")
    user.dialog(CustodyDialog).reject()


def examine(user):
    space = user.space
    for pane in space.desk.panes:
        pane.view.look(0.3, QPointF(800, 400))
    user.press("distance")
    user.drag((560, 260), (860, 260))
    user.press("note")
    user.drag((1180, 290))
    user.fill(text="The d has an open loop.")
    space.look.automatic.click()
    user.press("figure")
    user.fill(title="The opening words")
    user.collect((1120, 330), "and")
    for board in space.chart.boards:
        best = {tile.instance.page_id: tile for tile in reversed(board.sheet.places) if not tile.key}
        for tile in best.values():
            board.accepted.emit(tile)
    user.settle()
    user.press("compare collected")
    assert [len(result.run.plan.inputs) for result in space.case.results.values()] == [3, 3]
    assert all("“and”\nLR" in line for line in headlines(user))
    user.press("writer")
    assert "different writers" in headlines(user)[2] and "same writer" in headlines(user)[3]


def read(user, folder):
    sheets = {"one solution": puzzles.sudoku(), "One solution": puzzles.kakuro(), "moves": puzzles.sliding()}
    for number, (words, sheet) in enumerate(sheets.items()):
        user.drop(save(folder / f"{number}.jpg", puzzles.photographed(sheet)), role="other", form="photo")
        user.press("read")
        assert words in user.words() and user.space.right.isHidden()
    user.drop(save(folder / "maths.jpg", maths.sheet(["17+25=43"])), role="other", form="photo")
    user.press("read")
    assert "17 + 25 = 42, not 43" in user.words()
    editor = user.space.findings.editor
    editor.text.setText("17 × 2,5 = 43")
    user.qtbot.keyClick(editor.text, Qt.Key.Key_Return)
    user.settle()
    user.press("copy")
    assert "42.5, not 43" in user.words() and QApplication.clipboard().text() == r"17\times2,5=43"


def test_from_intake_to_an_amended_report(user, scans, tmp_path, monkeypatch):
    case_path, first, second = (tmp_path / name for name in ("a.inkcase", "first.pdf", "second.pdf"))
    names = iter((case_path, first, second))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(next(names)), ""))
    take_in(user, scans)
    examine(user)
    read(user, tmp_path)
    user.press("opinion")
    user.fill(text="Writer A probably wrote the note.")
    user.press("review")
    user.fill(reviewer="Bo Reviewer", verdict="agrees")
    user.press("report")
    user.dialog(ReportDialog).issue_button.click()
    user.settle()
    text = " ".join(pdf_pages(first))
    for words in (
        *("In a sealed envelope", "Writer A probably wrote", "Bo Reviewer", "Sudoku on X1", "Kakuro on X2"),
        *("The opening words", "Viewing filters on Q1: levels", "[1] The d has an open loop.", "25.4 mm"),
        *("Maths on X4", "42.5, not 43"),
        *("Comparison chart: Q1 and writer A", "“and”: 2 from Q1 and 1 from writer B"),
    ):
        assert words in text

    user.window.close_case()
    user.window.open_case(case_path)  # the note turns out to be an enlarged copy
    user.settle()
    user.space.left.view.look(0.25, QPointF(800, 400))
    user.press("scale")
    user.drag((200, 600), (1400, 600))
    user.fill(length="2", unit="inches")
    assert ["(stale)" in line for line in headlines(user)] == [True] * 4 + [False] * 4
    user.press("writer")
    user.press("reports")
    user.dialog(IssuedDialog).amend.click()
    user.dialog(ReportDialog).reason.setText("The note's scale was wrong.")
    user.dialog(ReportDialog).issue_button.click()
    user.settle()
    text, (old, new) = " ".join(pdf_pages(second)), issued.reports(user.space.case)
    assert new.replaces == old.identifier and f"replaces report {old.identifier}" in text
    assert "600 dpi, from a ruler" in text and "12.7 mm" in text and "25.4 mm" not in text
    assert verify(user.space.case.store, Task()) == []
