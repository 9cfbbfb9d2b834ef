"""Locking, replacing files, and changed cases, in the window."""

import shutil

from PyQt6.QtWidgets import QFileDialog, QInputDialog, QMessageBox

from inkcase.cases.storage.case import Case
from tests.support.samples import sql
from tests.workstation.imaging.test_decode import scanned_pdf


def type_secret(user, text):
    ask = user.dialog(QInputDialog)
    ask.setTextValue(text)
    ask.accept()


def test_a_locked_pdf_leads_to_a_locked_case(user, case, tmp_path):
    user.open(case)
    (tmp_path / "locked.pdf").write_bytes(scanned_pdf(encrypt="secret"))
    user.drop(tmp_path / "locked.pdf")
    type_secret(user, "secret")
    user.settle()
    user.answer("Lock the case…")
    assert "differ" in user.words(user.fill(passphrase="one two", again="one too"))
    user.fill(again="one two")
    user.qtbot.waitUntil(lambda: bool(user.space.case.items), timeout=60_000)
    assert "(locked)" in user.window.windowTitle() and b"locked.pdf" not in case.store.path.read_bytes()

    user.window.close_case()
    user.window.open_case(case.store.path)
    type_secret(user, "wrong")
    assert not user.space and "not the passphrase" in user.dialog(QInputDialog).labelText()
    type_secret(user, "one two")
    user.settle()
    assert user.space.left.view.scene and user.action("lock").text() == "Change the passphrase…"


def test_agreeing_to_replace_a_file_does_not_reach_an_original(user, analysed, scans, tmp_path, monkeypatch):
    user.open(analysed)
    original, old = shutil.copy(scans["q"], tmp_path / "q.png"), tmp_path / "old.csv"
    old.write_text("old")
    for path in (old, original):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, path=path: (str(path), ""))
        user.press("export results")
    assert "never replaced" in user.dialog(QMessageBox).text()
    assert original.read_bytes() == scans["q"].read_bytes() and "Q1 and writer A" in old.read_text("utf-8")


def test_a_changed_finding_is_not_shown(user, analysed):
    sql(analysed.store.path, "UPDATE findings SET statement = 'Guilty.', headline = 'Guilty' WHERE id = 1")
    user.open(Case.open(analysed.store.path))
    assert "Finding 1 has been changed" in user.words() and "Guilty" not in user.words()
