"""PDF pages are shown as they are. Every file here is synthetic."""

import tempfile
import zlib

import numpy as np
import pikepdf
import pypdfium2
import pytest
from pikepdf import Dictionary, Name
from PIL import ExifTags, Image

from inkcase.imaging.decode.document import Document
from inkcase.imaging.decode.limits import Undecodable
from tests.support.pdfs import WHOLE, Sheet, bound, group_4, noise, saved

pytestmark = pytest.mark.filterwarnings("ignore:.*/AcroForm", "ignore:Unexpected end")  # as the decoder does

SCAN = noise()
INK = noise(seed=1) < 60
PAPER = np.full((100, 200), 230, np.uint8)  # 100 dpi
WHITE = np.full_like(SCAN, 255)
BLACK_BOX = "0 g 0 0 1 1 re f"
PATCH = "36 0 0 24 12 12"  # the place of the default annotation
PATCH_PIXELS = np.s_[150:250, 50:200]
PATCH_PLACE = "at the bottom left (pixels x 50–200, y 150–250)"


def opened(sheet):
    return Document(sheet.data(), "a.pdf")


def shown(sheet):
    return opened(sheet).page(1)


def notes(sheet):
    return " ".join(shown(sheet).notes)


def scanned(**entries):
    return Sheet(**entries).picture(SCAN)


def assert_plain(sheet, pixels, dpi=300):
    document = opened(sheet)
    page = document.page(1)
    assert np.array_equal(page.pixels, pixels) and page.dpi == dpi
    assert document.bare_scan(1) is None


# Own pixels


@pytest.mark.parametrize("paper", [(595.2, 841.92), (595.276, 841.89), (595, 842)])
def test_an_a4_scan_keeps_its_pixels(paper):
    pixels = noise(1240, 1754)
    page = shown(Sheet(paper).picture(pixels, f"{paper[0]} 0 0 {paper[1]} 0 0"))
    assert np.array_equal(page.pixels, pixels) and page.dpi == pytest.approx(150, abs=0.1) and not page.notes


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("pixels", [SCAN, noise(channels=[3]), INK], ids=["grey", "colour", "stencil"])
def test_a_turned_page_keeps_its_pixels(turns, pixels):
    sheet = Sheet(Rotate=90 * turns, MediaBox=[10.1, 20.3, 154.2, 92.3]).picture(
        pixels, "144.1 0 0 72 10.1 20.3"
    )
    expected = np.where(pixels, 0, 255) if pixels.dtype == bool else pixels
    assert_plain(sheet, np.rot90(expected, -turns))


@pytest.mark.parametrize(("columns", "rows"), [(1, 75), (3, 4)])
def test_a_scan_in_strips_or_tiles_is_one_scan(columns, rows):
    sheet, width, height = Sheet(), 144 / columns, 72 / rows
    for row, strip in enumerate(np.split(SCAN, rows)):
        for column, tile in enumerate(np.split(strip, columns, axis=1)):
            sheet.picture(tile, f"{width} 0 0 {height} {column * width} {72 - (row + 1) * height:f}")
    assert_plain(sheet, SCAN)
    assert np.array_equal(opened(sheet.write("1 g 12 12 36 24 re f")).bare_scan(1).pixels, SCAN)


def test_a_scan_in_a_form_or_inline_keeps_its_pixels():
    sheet = Sheet((144.1, 72))
    resources = Dictionary(XObject=Dictionary(I=sheet.stream(SCAN)))
    form = sheet.form(
        "144.1 0 0 72 0 0 cm /I Do", (0, 0, 144.1, 72), Matrix=[2, 0, 0, 2, 6, 0], Resources=resources
    )
    assert_plain(sheet.place(form, "0.5 0 0 0.5 -3 0"), SCAN)
    inline = f"q {WHOLE} cm BI /W 600 /H 300 /CS /G /BPC 8 /F /AHx ID {SCAN.tobytes().hex()}> EI Q"
    assert_plain(Sheet().write(inline), SCAN)
    assert np.array_equal(opened(Sheet().write(inline + " 1 g 9 9 9 9 re f")).bare_scan(1).pixels, SCAN)


def test_a_scan_between_margins_keeps_its_pixels():
    sheet = Sheet((160, 90)).write("1 g 0 0 160 90 re f 0 g BT /F 6 Tf 9 2 Td (Page 1) Tj ET")
    page = shown(sheet.picture(noise(400, 200), "144 0 0 72 7.3 10.9"))
    assert page.dpi == 200 and np.array_equal(page.pixels[20:220, 20:420], noise(400, 200))


def test_of_two_scans_side_by_side_the_finer_sets_the_resolution():
    page = shown(
        Sheet((300, 72)).picture(noise(500, 200), "180 0 0 72 0 0").picture(SCAN[:, :400], "96 0 0 72 192 0")
    )
    assert page.dpi == 300 and np.array_equal(page.pixels[:, 800:1200], SCAN[:, :400])


def test_recognised_text_is_no_cover():
    words = "BT /F 12 Tf 20 20 Td (recognised) Tj ET"
    assert_plain(Sheet().picture(PAPER).write(f"3 Tr {words}"), PAPER, 100)
    assert_plain(Sheet().write(words).picture(PAPER), PAPER, 100)


def layered(kind):
    sheet, dark = Sheet().picture(PAPER), np.zeros_like(PAPER)
    if kind == "stencil":
        return sheet.picture(INK)
    if kind == "mask":
        return sheet.picture(dark, Mask=sheet.stream(INK))
    if kind == "soft mask":
        return sheet.picture(dark[:2, :2], SMask=sheet.stream(INK * np.uint8(255)))
    for column, patch in enumerate(np.split(INK, 60, axis=1)):
        sheet.picture(patch, f"2.4 0 0 72 {column * 2.4:f} 0")
    return sheet


@pytest.mark.parametrize("kind", ["stencil", "mask", "soft mask", "patches"])
def test_a_layered_scan_takes_its_finest_resolution(kind):
    assert_plain(layered(kind), np.where(INK, 0, 230))
    assert "in layers" in notes(layered(kind))
    bare = opened(layered(kind).picture(WHITE, PATCH)).bare_scan(1)
    assert np.array_equal(bare.pixels, np.where(INK, 0, 230)) and bare.dpi == 300


def test_patches_of_ink_without_paper_are_one_scan():
    sheet, expected = Sheet(), np.full((200, 400), 255)
    for left in range(0, 350, 50):  # each overlaps the last
        sheet.picture(INK[:20, :60], f"21.6 0 0 7.2 {left * 0.36:f} 36")
        expected[80:100, left : left + 60][INK[:20, :60]] = 0
    assert_plain(sheet, expected, 200)


def test_ink_drawn_on_a_coarse_scan_is_sharp_and_the_scan_is_not_blurred():
    coarse = noise(200, 100)
    document = opened(Sheet().picture(coarse).write("0.5 w 10 5 m 40 9 l S"))
    page, bare = document.page(1), document.bare_scan(1)
    assert page.dpi == 300 and np.array_equal(page.pixels[:240], coarse.repeat(3, 0).repeat(3, 1)[:240])
    assert bare.dpi == 100 and np.array_equal(bare.pixels, coarse)


# Covers


def pasted_with_transparency(sheet):
    return sheet.picture(noise(150, 100), PATCH, SMask=sheet.stream(noise(150, 100, seed=2)))


COVERS = {
    "A second picture (3000 × 2000": lambda sheet: sheet.picture(np.zeros((2000, 3000), np.uint8), PATCH),
    "A second picture (150": pasted_with_transparency,
    "A second picture (300": lambda sheet: sheet.picture(noise(300, 200) < 99, PATCH),
    "A white box": lambda sheet: sheet.write("1 g 12 12 36 24 re f"),
    "A black box": lambda sheet: sheet.place(sheet.form(BLACK_BOX), PATCH),
    "A drawing": lambda sheet: sheet.write("12 12 m 48 12 l 48 36 l f"),
    "a white box": lambda sheet: sheet.annotate("Square", C=[1, 1, 1], IC=[1, 1, 1]),
    "a stamp": lambda sheet: sheet.annotate("Stamp", appearance=BLACK_BOX),
    "drawn ink": lambda sheet: sheet.annotate("Ink", appearance=BLACK_BOX),
    "redaction": lambda sheet: sheet.annotate("Redact", appearance=BLACK_BOX),
    "a line": lambda sheet: sheet.annotate("Line", L=[12, 12, 48, 36]),
    "a polygon": lambda sheet: sheet.annotate("Polygon", Vertices=[12, 12, 48, 12, 48, 36], IC=[0]),
    "typed text, “Paid”": lambda sheet: sheet.annotate("FreeText", Contents="Paid", DA="/Helv 9 Tf 0 g"),
    "A signature field": lambda sheet: sheet.annotate("Widget", appearance=BLACK_BOX, FT=Name.Sig),
    "A form field (“900”)": lambda sheet: sheet.annotate("Widget", FT=Name.Tx, V="900"),
    "A form field (“901”)": lambda sheet: sheet.annotate(
        "Widget", appearance="/Tx BMC EMC", FT=Name.Tx, V="901"
    ),
    "A form field (“X”)": lambda sheet: sheet.annotate("Widget", FT=Name.Btn, AS=Name.Yes),
    "A clipping path": lambda _: Sheet().write("0 0 144 72 re 12 12 36 24 re W* n").picture(SCAN),
}


@pytest.mark.parametrize("words", COVERS)
def test_a_cover_is_drawn_and_named_and_can_be_lifted(words):
    document = opened(COVERS[words](scanned()))
    page = document.page(1)
    changed = page.gray != SCAN
    assert page.dpi == 300 and changed[PATCH_PIXELS].any()
    assert not changed[:145].any() and not changed[:, 205:].any()
    assert any(words in note and "at the bottom left (pixels x 50–20" in note for note in page.notes)
    bare = document.bare_scan(1)
    assert np.array_equal(bare.pixels, SCAN) and bare.dpi == 300


def test_visible_text_over_a_scan_is_named_once():
    found = shown(scanned().write("BT /F 9 Tf 100 60 Td (1,) Tj (000) Tj ET")).notes
    assert len(found) == 1 and found[0].startswith("Text in the PDF lies over the scan, at the top right")
    assert found[0].count("pixels") == 1


def test_a_mask_that_hides_part_of_the_scan_is_named():
    opacity, sheet = WHITE.copy(), Sheet()
    opacity[PATCH_PIXELS] = 0
    sheet.picture(SCAN, SMask=sheet.stream(opacity))
    assert f"mask hides part of the scan, {PATCH_PLACE}" in notes(sheet)
    assert np.array_equal(opened(sheet).bare_scan(1).pixels, SCAN)


def test_a_soft_mask_on_the_page_is_named():
    sheet = Sheet()
    opening = sheet.form("1 g 0 0 72 72 re f", Group=Dictionary(S=Name.Transparency, CS=Name.DeviceGray))
    sheet.page.Resources.ExtGState = Dictionary(G=Dictionary(SMask=Dictionary(S=Name.Luminosity, G=opening)))
    document = opened(sheet.write("/G gs").picture(SCAN))
    assert document.page(1).gray[:, 310:].min() == 255 and "mask may hide" in document.page(1).notes[0]
    assert np.array_equal(document.bare_scan(1).pixels, SCAN)


def test_a_transparent_sheet_over_the_scan_is_not_taken_for_a_scanners_layer():
    sheet = Sheet().picture(PAPER)
    sheet.picture(SCAN, SMask=sheet.stream(noise(seed=2)))
    assert shown(sheet).dpi == 300 and "second picture" in notes(sheet)


def test_a_place_is_given_on_the_upright_page():
    sheet = scanned(Rotate=90).write("1 g 12 12 36 24 re f")
    assert "at the top (pixels x 50–150, y 50–200)" in notes(sheet)
    assert np.array_equal(opened(sheet).bare_scan(1).pixels, np.rot90(SCAN, -1))


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"CropBox": [0, 36, 144, 72]}, "The crop box hides 50% of the scan, beyond the bottom edge."),
        ({"MediaBox": [0, 36, 144, 72]}, "lies off the page and is hidden, beyond the bottom edge."),
    ],
)
def test_a_scan_that_is_cut_off_is_named_and_can_be_seen_whole(entries, words):
    document = opened(scanned(**entries))
    assert np.array_equal(document.page(1).pixels, SCAN[:150]) and words in document.page(1).notes[0]
    assert np.array_equal(document.bare_scan(1).pixels, SCAN)


def test_a_scan_under_another_can_be_seen():
    document = opened(scanned().picture(WHITE))
    assert "lies over the scan, across the whole page" in document.page(1).notes[0]
    assert np.array_equal(document.bare_scan(1).pixels, SCAN)


def test_a_scan_placed_at_an_angle_is_straightened_when_bare():
    document = opened(Sheet().picture(SCAN, "143.80265 7.53638 -3.76819 71.90133 2 -4"))
    assert "angle of 3.0°" in " ".join(document.page(1).notes)
    assert np.array_equal(document.bare_scan(1).pixels, SCAN)


def test_what_a_viewer_does_not_draw_is_named_but_is_no_cover():
    hidden = scanned().annotate("Stamp", appearance=BLACK_BOX, F=2)
    assert_plain(hidden, SCAN)
    assert f"hidden, and is not drawn, {PATCH_PLACE}" in notes(hidden)
    sheet = scanned()
    layer = sheet.pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Draft"))
    sheet.pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
    assert_plain(sheet.picture(WHITE, OC=layer), SCAN)
    assert "switched off, and are not shown: “Draft”" in notes(sheet)


def test_a_field_of_a_form_is_drawn_without_a_tint():
    sheet = scanned().annotate("Widget", appearance="0 g 0 0 0.5 1 re f", FT=Name.Tx, T="name")
    sheet.pdf.Root.AcroForm = Dictionary(Fields=sheet.page.Annots)
    pixels = shown(sheet).pixels
    assert not pixels[151:249, 51:124].any() and np.array_equal(pixels[:, 126:], SCAN[:, 126:])


def test_a_page_of_text_has_no_scan():
    document = opened(Sheet().write("BT /F 9 Tf 9 9 Td (Text) Tj ET").annotate("Square"))
    assert document.page(1).dpi == 300 and document.bare_scan(1) is None


# Damage


def coded(codec):
    """Pixels, their data and the entries that describe it."""
    if codec == "CCITTFaxDecode":
        return INK, group_4(INK), {"DecodeParms": {"/K": -1, "/Columns": 600}}
    if codec == "FlateDecode":
        return SCAN, zlib.compress(SCAN.tobytes()), {}
    if codec == "ASCIIHexDecode":
        return SCAN, SCAN.tobytes().hex().encode(), {}
    return SCAN, saved(Image.fromarray(SCAN), {"DCTDecode": "JPEG", "JPXDecode": "JPEG2000"}[codec]), {}


@pytest.mark.parametrize(
    "codec", ["DCTDecode", "JPXDecode", "FlateDecode", "CCITTFaxDecode", "ASCIIHexDecode"]
)
def test_a_damaged_picture_is_an_error_that_names_the_page(codec):
    pixels, data, entries = coded(codec)
    versions = data, data[: len(data) // 2], bytes(700) + data[700:], b""
    sheets = [Sheet().picture(pixels, data=version, codec=codec, **entries) for version in versions]
    document = Document(bound(sheets), "a.pdf")
    assert document.page(1).pixels.std() > 50 and not document.page(1).notes
    for number in (2, 3, 4):
        with pytest.raises(Undecodable, match=f"page {number} of a.pdf: its picture is"):
            document.page(number)


@pytest.mark.parametrize(("codec", "end"), [("DCTDecode", 2), ("FlateDecode", 4), ("CCITTFaxDecode", 3)])
def test_a_picture_that_lacks_only_its_end_mark_opens(codec, end):
    pixels, data, entries = coded(codec)
    whole, bare = (
        shown(Sheet().picture(pixels, data=one, codec=codec, **entries)) for one in (data, data[:-end])
    )
    assert np.array_equal(whole.pixels[:-8], bare.pixels[:-8])  # PDFium writes over a JPEG's last two bytes


def test_data_after_the_end_of_a_fax_picture_is_harmless():
    page = Document(saved(Image.fromarray(INK), "PDF", resolution=300), "a.pdf").page(1)  # Pillow leaves some
    assert np.array_equal(page.pixels, INK * 255)


def test_a_cut_jpeg_is_found_though_it_has_an_end_mark_or_is_a_mask():
    data = coded("DCTDecode")[1][:9000] + b"\xff\xd9"
    masked = Sheet()
    masked.picture(PAPER, SMask=masked.stream(SCAN, data, "DCTDecode"))
    for sheet in (masked, Sheet().picture(SCAN, data=data, codec="DCTDecode")):
        with pytest.raises(Undecodable, match="cut short"):
            shown(sheet)


def test_jbig2_is_noted_in_a_mask_and_refused_when_cut():
    def segment(number, kind, body):
        return number.to_bytes(4) + bytes([kind, 0, 1]) + len(body).to_bytes(4) + body

    place = (600).to_bytes(4) + (300).to_bytes(4) + bytes(8)
    data = segment(0, 48, place + bytes(3)) + segment(1, 38, place + b"\0\1" + group_4(INK))
    whole, cut = Sheet(), Sheet()
    page = shown(whole.picture(PAPER, Mask=whole.stream(INK, data, "JBIG2Decode")))
    assert np.array_equal(page.pixels, np.where(INK, 230, 255)) and "JBIG2" in page.notes[0]
    with pytest.raises(Undecodable, match="cut short"):
        shown(cut.picture(INK, data=data[:-500], codec="JBIG2Decode"))


def test_a_missing_picture_or_cut_instructions_are_not_passed_over():
    with pytest.raises(Undecodable, match="damaged or missing"):
        shown(Sheet().write(f"{WHOLE} cm /Lost Do"))
    with pytest.raises(Undecodable, match="damaged"):
        shown(Sheet().picture(SCAN, ColorSpace=Name.Unknown))
    assert "may be absent" in notes(scanned().write("/Lost Do"))
    sheet = Sheet()
    lines = " ".join(f"{x} {y} m {y} {x} l S" for x, y in noise(2, 400)).encode()
    sheet.page.Contents = sheet.pdf.make_stream(zlib.compress(lines)[:900], Filter=Name.FlateDecode)
    assert "may be absent" in notes(sheet)


# Scale


def test_user_units_give_the_true_scale():
    assert_plain(Sheet((72, 36), UserUnit=2).picture(SCAN, "72 0 0 36 0 0"), SCAN)
    drawn = shown(Sheet((72, 36), UserUnit=2).write("0 0 9 9 re f"))
    assert (drawn.width, drawn.height, drawn.dpi) == (600, 300, 300)


@pytest.mark.parametrize("dpi", [100, 150, 200, 230])
def test_a_real_scan_keeps_its_scale(dpi):
    assert shown(Sheet().picture(noise(2 * dpi, dpi))).dpi == dpi


def test_photos_and_screenshots_have_no_scale():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLength] = 4.2
    photo = {"data": saved(Image.fromarray(SCAN), "JPEG", exif=exif), "codec": "DCTDecode"}
    sheets = [
        ("camera", Sheet().picture(SCAN, **photo)),
        ("camera", Sheet((144, 200)).picture(SCAN, **photo).write("BT /F 9 Tf 9 150 Td (Figure) Tj ET")),
        ("fitted", Sheet((595, 842)).picture(noise(1080, 1440), "595 0 0 793.33 0 24")),
        ("fitted", Sheet((595, 842)).picture(noise(1080, 1528), "595 0 0 842 0 0")),
        ("screen", Sheet().picture(noise(288, 144))),
    ]
    for words, sheet in sheets:
        assert shown(sheet).dpi is None and words in notes(sheet)
    assert shown(scanned().picture(SCAN, PATCH, **photo)).dpi == 300


# The file as a whole


def test_attachments_portfolios_and_xfa_forms_are_named():
    sheet = scanned()
    sheet.pdf.attachments["will.pdf"] = b"attached"
    assert "attached files, which are not shown: “will.pdf”" in notes(sheet)
    sheet.pdf.Root.Collection = Dictionary()
    assert "portfolio" in notes(sheet) and "will.pdf" in notes(sheet)
    sheet.pdf.Root.AcroForm = Dictionary(Fields=[], XFA=sheet.pdf.make_stream(b"<xdp/>"))
    assert "XFA form, whose content cannot be shown" in notes(sheet)


def test_only_a_password_that_is_needed_makes_a_file_locked():
    owner_only = scanned().data(encryption=pikepdf.Encryption(owner="owner"))
    for data in (owner_only, scanned().data(), saved(Image.fromarray(SCAN), "PNG")):
        assert not Document(data, "a").locked and not Document(data, "a", "owner").locked


@pytest.mark.parametrize("revision", [4, 6])
@pytest.mark.parametrize("password", ["sésame", "owner"])
def test_a_locked_file_is_decoded_without_temporary_files(revision, password, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))  # to use it is an error
    sheet = scanned().annotate("Widget", appearance=BLACK_BOX, FT=Name.Sig)
    data = sheet.data(encryption=pikepdf.Encryption(user="sésame", owner="owner", R=revision))
    document = Document(data, "a", password)
    assert document.locked and not document.page(1).pixels[160:240, 60:190].any()
    assert np.array_equal(document.bare_scan(1).pixels, SCAN) and document.page(1, (200, 100)).width == 200


def test_a_page_comes_back_at_the_size_that_a_case_holds():
    document = opened(layered("mask"))
    natural, same, small = document.page(1), document.page(1, (600, 300)), document.page(1, (200, 100))
    assert np.array_equal(natural.pixels, same.pixels) and natural.notes == same.notes
    plain = pypdfium2.PdfDocument(layered("mask").data())[0].render(100 / 72 - 1e-9).to_numpy()
    assert np.array_equal(small.pixels, plain[..., 0]) and small.dpi == 100
    assert np.array_equal(document.page(1).pixels, natural.pixels)
