import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtWidgets import QFileDialog, QLabel, QMessageBox

from inkcase.cases.signoff import issued, opinions, report_parts
from inkcase.cases.storage.bench_records import Annotation
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.gui.dialogs.case_dialogs import EVERY_ITEM, CustodyDialog, HistoryDialog
from inkcase.gui.dialogs.report_dialogs import IssuedDialog, ReportDialog
from inkcase.gui.handlers.analysis import AnalysisHandlers
from inkcase.sdk import Region
from tests.support.samples import lines, pdf_pages, save, store


@pytest.fixture
def opened(user, monkeypatch):
    """No models are loaded ahead."""
    monkeypatch.setattr(AnalysisHandlers, "warm_up", lambda *_: None)

    def open_case(case):
        user.open(case)
        return user

    return open_case


@pytest.fixture
def answer(monkeypatch):
    """Gives the next file dialog's answer."""

    def give(path):
        for kind in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, kind, lambda *_, **__: (str(path), ""))
        return path

    return give


def previewed(user, dialog):
    user.qtbot.waitUntil(lambda: not dialog.soon.isActive())
    user.settle()
    return " ".join(
        " ".join(p.get_textpage().get_text_bounded().split()) for p in pypdfium2.PdfDocument(dialog.pdf)
    )


def test_from_custody_to_an_amended_report(opened, analysed, answer, tmp_path):
    user = opened(analysed)
    case, findings = user.space.case, user.space.findings
    user.press("custody")
    sheet = user.dialog(CustodyDialog)
    sheet.add.click()
    assert "could be" in user.fill(item=EVERY_ITEM, giver="<b>The client", when="01/02/2020").problem.text()
    user.fill(when="1 Feb 2020")
    assert [row[1:5] for row in sheet.listing.rows] == [
        (label, "2020-02-01", "<b>The client", "Ann Examiner") for label in ("Q1", "K1", "K2")
    ]
    sheet.reject()

    findings.opinion.click()
    user.fill(text="<i>I agree with the number.")
    assert "My opinion: <i>I agree with the number." in user.words()
    user.press("opinion")
    user.fill(text="Writer A probably wrote Q1.")
    user.press("review")
    assert "someone else must review" in user.fill(reviewer="A. Examiner", verdict="agrees").problem.text()
    user.fill(reviewer="Bo Reviewer")
    assert findings.review.text() == "Case: reviewed"

    user.press("report")
    dialog = user.dialog(ReportDialog)
    assert (
        "Bo Reviewer reviewed the case as it now stands" in previewed(user, dialog)
        and dialog.preview.count > 3
    )
    first = answer(tmp_path / "first.pdf")
    dialog.issue_button.click()
    user.settle()
    assert "Writer A probably wrote Q1." in pdf_pages(first)[0] and "Draft" not in pdf_pages(first)[0]

    user.press("reports")
    copy = answer(tmp_path / "copy.pdf")
    user.dialog(IssuedDialog).save.click()
    user.settle()
    assert copy.read_bytes() == first.read_bytes()
    user.dialog(IssuedDialog).amend.click()
    dialog = user.dialog(ReportDialog)
    dialog.parts.item(0).setCheckState(Qt.CheckState.Unchecked)
    dialog.parts.setCurrentRow(1)
    dialog.parts.shift(-1)
    dialog.paper.setCurrentText("Letter")
    dialog.set_logo(report_parts.logo_from(save(tmp_path / "logo.png", np.zeros((40, 90), np.uint8))))
    dialog.issue_button.click()
    assert "needs the reason" in dialog.message.text()
    dialog.reason.setText("One finding is withdrawn.")
    second = answer(tmp_path / "second.pdf")
    dialog.issue_button.click()
    user.settle()
    front, (old, new) = pdf_pages(second)[0], issued.reports(case)
    assert f"This report replaces report {old.identifier}" in front and new.replaces == old.identifier
    assert "left out: 1." in front and "has not been reviewed" in front
    design = report_parts.saved_design(case)
    assert [part.name for part in report_parts.parts(case, design)] == ["2", "1"] and design.paper == "Letter"


def test_history_reruns_and_exports(opened, analysed, answer, tmp_path):
    analysed.select(Selection(2, Region(50, 50, 900, 700)))
    user = opened(analysed)
    user.press("history")
    sheet = user.dialog(HistoryDialog)
    assert [row[6] for row in sheet.runs.rows] == ["stale: the regions have changed", "current"]
    sheet.rerun_all.click()
    user.settle()
    assert [row[7] for row in sheet.runs.rows] == ["reproduces"] * 2 and "2 of 2" in sheet.message.text()
    sheet.reject()
    user.space.findings.rerun.click()
    user.settle()
    assert user.dialog(QMessageBox).text() == "Run 1 reproduces."
    user.dialog(QMessageBox).accept()
    for name, path in (("export originals", tmp_path / "out"), ("export results", tmp_path / "r.csv")):
        answer(path)
        user.press(name)
    assert (tmp_path / "out" / "SHA256SUMS.txt").is_file() and "Q1 and writer B" in (
        tmp_path / "r.csv"
    ).read_text()


def test_search_leads_to_the_page_of_a_note(opened, analysed):
    analysed.save(Annotation, "a", Annotation(3, "note", ((5, 5),), "a<b & c>d is retouched"), "Noted")
    user = opened(analysed)
    items = user.space.items
    items.search.setText("RETOUCHED")
    assert items.tree.topLevelItemCount() == 1
    items.tree.setCurrentItem(hit := items.tree.topLevelItem(0).child(0).child(0))
    assert hit.text(0).startswith("Note: K2") and "a&lt;b &amp; c&gt;d" in hit.toolTip(0)
    assert 3 in (user.space.left.page_id, user.space.right.page_id)
    items.search.setText("nowhere")
    assert "Nothing holds" in user.words(items)


def test_dozens_of_findings_on_a_page_are_listed_short_and_picked_by_a_click(opened, analysed):
    results = store(analysed, 1, *(found := lines(30)))
    findings = opened(analysed).space.findings
    assert [findings.list.item(row).text() for row in (2, 3)] == ["Gone on Q1\n(1)   Line 1", "(2)   Line 2"]
    findings.choose(results[0].id)
    assert {line.marks[0] for line in found} <= set(findings.marks()[1])
    findings.pick_at(QPointF(*np.mean(found[20].marks[0].points, 0)))
    assert findings.current == results[20]


def test_another_windows_changes_appear(opened, analysed):
    user = opened(analysed)
    analysed.describe(1, replace(analysed.about(1), label="Letter"))
    user.qtbot.waitUntil(
        lambda: user.space.findings.list.item(0).text().startswith("Letter and writer A"), timeout=30_000
    )
    analysed.store.path.rename(analysed.store.path.with_name("gone"))
    user.qtbot.waitUntil(lambda: "it has been moved" in user.space.state.text(), timeout=30_000)


def test_the_window_answers_while_the_case_is_locked(opened, analysed):
    user = opened(analysed)
    user.press("opinion")
    with closing(sqlite3.connect(analysed.store.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        user.space.findings.list.setCurrentRow(1)
        user.dialog().editors["text"].setPlainText("Typed meanwhile.")
        user.dialog().accept()
    user.settle()
    user.qtbot.waitUntil(lambda: "different writers" in user.space.findings.finding.headline)
    assert opinions.opinion_on(Case.open(analysed.store.path), None) == "Typed meanwhile."


def test_a_read_only_case_opens_for_viewing(opened, analysed):
    (path := analysed.store.path).chmod(0o444)
    before, user = path.read_bytes(), opened(analysed)
    assert "(read-only)" in user.window.windowTitle() and "support for the same writer" in user.words()
    assert not any(user.action(name).isEnabled() for name in ("import", "opinion", "review", "details"))
    user.press("report")
    dialog = user.dialog(ReportDialog)
    assert "Draft, not issued" in previewed(user, dialog) and not dialog.issue_button.isEnabled()
    assert all(
        each.textFormat() == Qt.TextFormat.PlainText for each in user.space.findings.findChildren(QLabel)
    )
    user.window.close_case()
    assert path.read_bytes() == before


def test_a_long_list_is_worded_as_it_is_scrolled(opened, analysed):
    results = store(analysed, 1, *lines(150))
    user = opened(analysed)
    user.space.findings.choose(results[-1].id)
    user.qtbot.waitUntil(lambda: user.space.findings.list.item(151).text() == "(150)   Line 150")
