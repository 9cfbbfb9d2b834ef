import re
import sqlite3
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import ExifTags, Image

from inkcase.cases.evidence import custody
from inkcase.cases.runs import history, kinds
from inkcase.cases.signoff import issued, opinions, report_parts, reviews
from inkcase.cases.storage.records import Selection
from inkcase.files.outputs import Destination
from inkcase.report.issuing import draft, issue
from inkcase.report.pdf.layout import Layout
from inkcase.sdk import Finding, InkcaseError, Mark, Region, Table, Task, box
from tests.support.samples import add, fill, lines, pdf_pages, save, sql, store
from tests.workstation.imaging.test_decode import STORED


def test_the_report_has_what_a_court_needs(case, pool, scans, tmp_path):
    case.set_details(
        replace(case.details, client="a<b & c>d <i>Łukasz Иванов √ ≤ \U00013000", question="Who? " * 4000)
    )
    fill(case, pool, scans)
    list(kinds.run(case, pool, "writer", Task()))
    case.select(Selection(1, Region(50, 50, 2000, 700)))
    results = list(kinds.run(case, pool, "writer", Task()))
    last_hash = history.log(case)[-1].hash
    identifier = issue(case, pool, Destination(path := tmp_path / "report.pdf", overwrite=True), Task())
    pages = pdf_pages(path)
    for number, page in enumerate(pages, 1):
        assert f"page {number} of {len(pages)}" in page and identifier in page
    text = " ".join(pages)
    for expected in (
        *("a<b & c>d <i>Łukasz Иванов √ ≤ [U+13000]", last_hash, "End of report", "has not been reviewed"),
        *("disguise", "Cllr", "Verbal scale", "A search is not an identification", "stale", " mm"),
        "Other runs on Q1: 3, of which 1",
        *(item.sha256 for item in case.items.values()),
        *(result.statement for result in results),
    ):
        assert expected in text
    assert not any(word in text.lower() for word in ("identified", "tamper-proof", "a match"))
    assert len(issued.reports(case)) == 1


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_mark_lands_on_its_ink_whatever_the_exif_turn(case, pool, tmp_path, orientation):
    pixels, exif = np.full((300, 500, 3), 255, np.uint8), Image.Exif()
    pixels[40:100, 320:440] = (255, 0, 255)
    exif[ExifTags.Base.Orientation] = orientation
    image = Image.fromarray(pixels)
    image = image.transpose(Image.Transpose[STORED[orientation]]) if orientation in STORED else image
    image.save(tmp_path / "a.jpg", exif=exif)
    add(case, pool, tmp_path / "a.jpg")
    store(case, 1, Finding("Found", "Found.", marks=(Mark("patch", box(316, 36, 128, 68)),)))
    issue(case, pool, Destination(tmp_path / "r.pdf", overwrite=True), Task())
    drawn = np.vstack(
        [page.render(rev_byteorder=True).to_numpy() for page in pypdfium2.PdfDocument(tmp_path / "r.pdf")]
    )
    _, columns = np.nonzero((drawn[..., 0] > 200) & (drawn[..., 1] < 80))
    assert (
        len(columns) > 1000 and columns.max() < drawn.shape[1] / 2
    )  # seen in the clean figure, hidden in the marked


def test_a_changed_case_gets_no_report(case, pool, scans, tmp_path):
    add(case, pool, scans["q"])
    with sqlite3.connect(case.store.path) as connection:
        connection.execute("UPDATE items SET name = 'other.png'")
    with pytest.raises(InkcaseError, match="does not verify"):
        issue(case, pool, Destination(tmp_path / "r.pdf", overwrite=True), Task())
    assert not (tmp_path / "r.pdf").exists()


def text_of(case, pool, path, **options):
    issue(case, pool, Destination(path, overwrite=True), Task(), **options)
    return " ".join(pdf_pages(path))


def bookmarks(path):
    return [mark.get_title() for mark in pypdfium2.PdfDocument(path.read_bytes()).get_toc()]


def pictures(page):
    return [each.get_px_size() for each in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]


def test_what_is_left_out_is_still_told(analysed, pool, tmp_path):
    (third,) = store(analysed, 1, Finding("A third", "The third statement."))
    opinions.give(analysed, "B is excluded, I think.", analysed.results[2])
    design = report_parts.rearranged(analysed, report_parts.Design(), [str(third.id)], ["2"], [])
    text = text_of(analysed, pool, path := tmp_path / "r.pdf", design=design)
    assert bookmarks(path)[3:7] == ["Findings", "Gone on Q1", "Q1 and writer A", "Left out, and other runs"]
    assert "Findings that the examiner has left out: 1." in pdf_pages(path)[0]
    assert f"Left out by the examiner Subject Result Q1 and writer B {analysed.results[2].headline}" in text
    assert "Other runs on Q1: 2" in text and "B is excluded, I think." in text
    assert report_parts.saved_design(analysed) == design


def test_letter_paper_and_a_letterhead(analysed, pool, tmp_path):
    analysed.set_details(replace(analysed.details, laboratory="Łódź <b>Lab"))
    logo = report_parts.logo_from(save(tmp_path / "logo.png", np.zeros((600, 1200, 3), np.uint8)))
    text = text_of(
        analysed, pool, path := tmp_path / "r.pdf", design=report_parts.Design(paper="Letter", logo=logo)
    )
    document = pypdfium2.PdfDocument(path.read_bytes())
    assert {page.get_size() for page in document} == {(612, 792)} and pictures(document[0]) == [(600, 300)]
    assert "Łódź <b>Lab Document examination report" in text


def test_opinion_custody_and_review_are_reported_as_they_stand(analysed, pool, tmp_path):
    opinions.give(analysed, "In my view <A> wrote it.\n" + "It is so. " * 2500)
    custody.hand_over(
        analysed, [1], custody.Custody(0, "The client", "Ann", "2020-03-25", "bag & seal " * 700)
    )
    reviews.record(analysed, replace(reviews.blank(analysed), reviewer="Bo Reviewer", comments="Sound."))
    text = text_of(analysed, pool, tmp_path / "1.pdf")
    assert "In my view <A> wrote it." in text and text.count("so.") == 2500 and text.count("seal") == 700
    assert "Bo Reviewer reviewed the case as it now stands" in text and "has not been reviewed" not in text
    assert "has not been reviewed" not in text_of(analysed, pool, tmp_path / "2.pdf")
    store(analysed, 1, Finding("Late", "A late result."))
    text = text_of(analysed, pool, tmp_path / "3.pdf")
    assert "has not been reviewed" in text and "as it now stands" not in text
    assert (
        "which that review does not cover: 1." in text
        and "opinion was given before some of the results" in text
    )


def test_a_draft_says_so_on_every_page_and_changes_nothing(analysed, pool, tmp_path):
    before = analysed.store.path.read_bytes()
    (path := tmp_path / "d.pdf").write_bytes(draft(analysed, pool, Task(), report_parts.Design()))
    assert all("Draft, not issued" in page and "-R1-" not in page for page in pdf_pages(path))
    assert analysed.store.path.read_bytes() == before


def test_an_amendment_names_the_report_it_replaces_and_both_are_kept(case, pool, tmp_path):
    first = issue(case, pool, Destination(tmp_path / "1.pdf", overwrite=True), Task())
    with pytest.raises(InkcaseError, match="needs the reason"):
        issued.amendment(case, "R1", " ")
    second = issue(
        case,
        pool,
        Destination(tmp_path / "2.pdf", overwrite=True),
        Task(),
        amends=issued.amendment(case, "r1", "A wrong date."),
    )
    front = pdf_pages(tmp_path / "2.pdf")[0]
    assert all(
        words in front for words in ("Amended", f"This report replaces report {first}", "A wrong date.")
    )
    kept = issued.reports(case)
    assert [(each.replaces, each.replaced_by) for each in kept] == [(None, second), (first, None)]
    assert [issued.pdf_of(case, each) for each in kept] == [
        (tmp_path / f"{n}.pdf").read_bytes() for n in (1, 2)
    ]
    with pytest.raises(InkcaseError, match="Amend that one"):
        issued.amendment(case, first, "Again.")
    assert f"{second}, which this does not replace" in text_of(case, pool, tmp_path / "3.pdf")
    sql(case.store.path, "UPDATE reports SET data = x'00' WHERE id = 1")
    with pytest.raises(InkcaseError, match="has changed since it was issued"):
        issued.pdf_of(case, kept[0])


def test_two_windows_cannot_issue_the_same_number(case, pool, tmp_path):
    def meanwhile(*_):
        if not issued.reports(case):
            issue(case, pool, Destination(tmp_path / "theirs.pdf", overwrite=True), Task())

    with pytest.raises(InkcaseError, match="Another window issued"):
        issue(case, pool, Destination(tmp_path / "ours.pdf", overwrite=True), Task(meanwhile))
    assert len(issued.reports(case)) == 1 and not (tmp_path / "ours.pdf").exists()


def test_dozens_of_findings_share_one_pair_of_pictures(case, pool, scans, tmp_path):
    add(case, pool, scans["q"])
    add(case, pool, scans["same"])
    store(case, 1, *lines(40))
    store(case, 2, Finding("Between", "Between."))
    design = report_parts.rearranged(case, report_parts.Design(), ["1", "2", "3", "4", "41"], ["7"], [])
    text = text_of(case, pool, path := tmp_path / "r.pdf", design=design)
    document = pypdfium2.PdfDocument(path.read_bytes())
    assert sum(len(pictures(page)) for page in document) == 3 and len(document) <= 7
    assert [n for n in range(1, 41) if text.count(f"Line {n} holds.") != 1] == [7]
    assert "The page is shown in Figure 1." in text and "39 of this run's 40 findings" in text


def test_a_long_table_keeps_every_row_once_and_its_header_on_every_page(tmp_path):
    out = Layout("Long", "long")
    rows = tuple((f"row{n}.", "a<b & c>d " * (n % 17), "Ж" if n % 50 else "\U00013000") for n in range(400))
    out.table(Table("", ("Number", "Text", "Letter"), rows))
    (path := tmp_path / "long.pdf").write_bytes(out.pdf())
    pages = pdf_pages(path)
    text = " ".join(pages)
    assert re.findall(r"row\d+\.", text) == [row[0] for row in rows]
    assert text.count("a<b") == sum(n % 17 for n in range(400)) and text.count("[U+13000]") == 8
    assert all("Number Text Letter" in page for page in pages if "row" in page)


def test_pages_on_which_nothing_was_read_share_a_table(analysed, pool, tmp_path):
    for page_id in (1, 2, 3):
        store(analysed, page_id, Finding.unsuitable("no grid was found"))
    text = text_of(analysed, pool, path := tmp_path / "r.pdf")
    assert bookmarks(path)[4:7] == ["Q1 and writer A", "Q1 and writer B", "Pages on which nothing was read"]
    assert "Gone on K2 Not suitable, because no grid was found. Other runs on K2: 1" in text
    assert (
        "Other runs on Q1: 2, of which 0 asked this same question. Further runs on the known items: 1."
        in text
    )
