"""Locked cases, and locked PDFs."""

import io
import os
import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlcipher3
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from inkcase.cases.evidence import stored_pages
from inkcase.cases.runs import history
from inkcase.cases.signoff import opinions
from inkcase.cases.storage import locking
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.keys import NeedsPassphrase
from inkcase.cases.storage.store import Store
from inkcase.cases.storage.verify import verify
from inkcase.sdk import InkcaseError, Task
from tests.support import samples
from tests.support.samples import files_limited_to, objects, pdf_pages

PASSPHRASE = 'it\'s a "sécret" 案'


@pytest.fixture
def locked_pdf(tmp_path):
    page = Image.fromarray(samples.page(samples.FIRST, 2))
    size = page.width * 72 / 300, page.height * 72 / 300
    canvas = Canvas(file := io.BytesIO(), size, encrypt="open sesame")
    canvas.drawImage(ImageReader(page), 0, 0, *size)
    canvas.save()
    (path := tmp_path / "statement.pdf").write_bytes(file.getvalue())
    return path


def test_a_locked_case_holds_all_that_it_did_and_opens_only_with_its_passphrase(analysed):
    path, log = analysed.store.path, history.log(analysed)
    path.chmod(0o640)
    locking.lock(analysed.store, PASSPHRASE)
    for passphrase, cause in ((None, "is locked"), ("another", "not the passphrase")):
        with pytest.raises(NeedsPassphrase, match=cause):
            Case.open(path, passphrase)
    case = Case.open(path, PASSPHRASE.replace("é", "e\u0301"))
    assert case.store.locked and case.results == analysed.results and history.log(case) == log
    opinions.give(case, "Mine.")
    assert verify(case.store, Task()) == []
    assert list(path.parent.iterdir()) == [path] and path.stat().st_mode & 0o777 == 0o640
    with closing(sqlite3.connect(path)) as plain, pytest.raises(sqlite3.DatabaseError):
        plain.execute("SELECT * FROM items")


def test_sqlciphers_own_tools_open_it(case):
    locking.lock(case.store, "secret")
    with closing(sqlcipher3.connect(case.store.path)) as connection:
        connection.execute("PRAGMA key = 'secret'")
        assert connection.execute("SELECT action FROM log").fetchall() == [("Created the case",)]


def test_a_window_that_was_left_open_writes_nothing_readable(case):
    locking.lock(Store.open(case.store.path), PASSPHRASE)
    with pytest.raises(InkcaseError, match="locked or replaced since it was opened"):
        opinions.give(case, "Mine.")


def test_locking_does_not_mend_a_changed_case(analysed):
    samples.sql(analysed.store.path, "DELETE FROM log WHERE id = (SELECT max(id) FROM log)")
    before = verify(analysed.store, Task())
    assert before and verify(locking.lock(analysed.store, PASSPHRASE), Task()) == before


def test_without_room_for_the_copy_the_case_stays_as_it_was(analysed):
    path, before = analysed.store.path, analysed.store.path.read_bytes()
    with files_limited_to(len(before) // 2), pytest.raises(InkcaseError, match="room for a second copy"):
        locking.lock(analysed.store, PASSPHRASE)
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == before


def test_a_damaged_locked_case_is_called_damaged(analysed):
    store = locking.lock(analysed.store, PASSPHRASE)
    data = bytearray(store.path.read_bytes())
    data[len(data) // 2] ^= 1
    store.path.write_bytes(data)
    with pytest.raises(InkcaseError, match="damaged"):
        verify(store, Task())


def test_the_passphrase_is_changed(case, inkcase, monkeypatch):
    path = case.store.path
    assert "INKCASE_PASSPHRASE" in inkcase("case", "lock", path, status=1).stderr
    monkeypatch.setenv("INKCASE_PASSPHRASE", "first")
    inkcase("case", "lock", path)
    assert "locked already" in inkcase("case", "lock", path, status=1).stderr
    monkeypatch.setenv("INKCASE_NEW_PASSPHRASE", "second")
    inkcase("case", "lock", path)
    assert "not the passphrase" in inkcase("case", "show", path, status=1).stderr
    assert Case.open(path, "second").details == case.details


def test_a_locked_pdf_goes_into_an_open_case_only_in_so_many_words(case, inkcase, locked_pdf):
    path, before = case.store.path, case.store.path.read_bytes()
    refused = inkcase("case", "add", path, locked_pdf, "--password", "open sesame", status=1)
    assert "inkcase case lock" in refused.stderr and "--store-unlocked" in refused.stderr
    assert path.read_bytes() == before
    inkcase("case", "add", path, locked_pdf, "--password", "open sesame", "--store-unlocked")
    assert "stored its pages unlocked" in inkcase("case", "history", path, "--log").stdout


def test_nothing_of_a_locked_pdf_can_be_found_in_the_case_or_the_temporary_folder(
    case, installed_inkcase, locked_pdf, scans, tmp_path
):
    (temporary := tmp_path / "temporary").mkdir()
    (folder := tmp_path / "case").mkdir()
    path = shutil.move(case.store.path, folder / "a.inkcase")
    secrets = {"INKCASE_PASSPHRASE": PASSPHRASE, "INKCASE_PASSWORD": "open sesame"}
    places = dict.fromkeys(("TMPDIR", "TEMP", "SQLITE_TMPDIR", "HOME", "INKCASE_HOME"), str(temporary))

    def do(command, *arguments):
        return installed_inkcase("case", command, path, *arguments, env=os.environ | secrets | places)

    do("lock")
    do("add", locked_pdf, "--role", "questioned")
    do("add", scans["same"], "--writer", "A")
    assert objects(do("run", "writer", "--json"))[0]["log10_lr"] > 1
    do("report", "--preview", "-o", "draft.pdf")
    assert "statement.pdf" in " ".join(pdf_pages(tmp_path / "draft.pdf"))

    opened, stored = Case.open(path, PASSPHRASE), path.read_bytes()
    pictures = stored_pages.picture(opened, 1, "page"), stored_pages.thumbnail(opened, 1)
    telling = [picture[500:532] for picture in pictures] + [
        b"\rIHDR",
        b"JFIF\0",
        b"statement.pdf",
        b"support",
    ]
    assert [each for each in telling if each in stored] == []
    assert list(folder.iterdir()) == [path] and list(temporary.iterdir()) == []
