import cv2
import numpy as np
import pytest

from inkcase.imaging.decode.document import Document, encode
from inkcase.sdk import Page, Region, Sample, Unsuitable
from inkcase_plugins.writer.hybrid import STYLE_LIMIT
from inkcase_plugins.writer.word.gsc import gsc
from inkcase_resources.handwriting import Hand
from tests.support import samples
from tests.support.comparing import compare, described
from tests.support.samples import FIRST, SECOND, page, word


def jpeg(gray):
    return Document(encode(gray, "JPEG", quality=60), "a").page(1).gray


def ruled(gray):
    gray = gray.copy()
    gray[20::95], gray[21::95], gray[:, 40::95], gray[:, 41::95] = 120, 120, 120, 120
    return gray


def skewed(gray):
    return cv2.warpAffine(gray, cv2.getRotationMatrix2D((1000, 600), 3, 1), gray.shape[::-1], borderValue=246)


def on_a_desk(gray):
    photo = cv2.resize(np.random.default_rng(0).uniform(20, 75, (300, 100)), np.add(gray.shape, 300)[::-1])
    photo[150:-150, 150:-150] = gray
    return (photo * np.linspace(0.45, 1, photo.shape[1])).astype(np.uint8)


RESCANS = {
    "200 dpi": lambda gray: cv2.resize(gray, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA),
    "600 dpi": lambda gray: cv2.resize(gray, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC),
    "JPEG": jpeg,
    "squared paper": ruled,
    "skew": skewed,
    "uneven light on a desk": on_a_desk,
    "upside down": lambda gray: np.rot90(gray, 2),
    "sideways": np.rot90,
    "under a printed letterhead": lambda gray: np.vstack([samples.printed((2100, 400)), gray]),
}


@pytest.mark.parametrize("change", RESCANS)
def test_how_a_page_was_scanned_does_not_drive_the_result(text, change):
    changed = RESCANS[change](page(FIRST, 0))
    assert compare(text, changed, page(FIRST, 1)).data["log10_lr"] > 2
    assert compare(text, changed, page(SECOND, 0)).data["log10_lr"] < -1  # though it is the same text
    with pytest.raises(Unsuitable, match="same ink"):
        compare(text, changed, page(FIRST, 1), page(FIRST, 0))


@pytest.mark.parametrize("crop", [np.s_[:], np.s_[100:420, 500:1500], np.s_[270:400, 130:700]])
def test_a_crop_of_the_known_page_is_the_same_ink(text, crop):
    with pytest.raises(Unsuitable, match="same ink"):
        compare(text, page(FIRST, 0)[crop], page(FIRST, 0))


@pytest.mark.parametrize(
    ("picture", "reason"),
    [
        (np.full((900, 700), 250, np.uint8), "blank"),
        (np.random.default_rng(0).normal(225, 5, (900, 700)).astype(np.uint8), "blank"),
        (ruled(np.full((1500, 1200), 250, np.uint8)), "blank"),
        (np.zeros((1, 1), np.uint8), "blank"),
        (samples.printed(), "printed"),
        (cv2.resize(page(FIRST, 0), None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA), "coarse"),
        (word(FIRST, 0, "c"), "too little|not running handwriting"),
    ],
)
def test_unsuitable_samples_say_why(text, picture, reason):
    with pytest.raises(Unsuitable, match=reason):
        described(text, [picture])


def test_the_real_printed_page_is_unsuitable(text, data):
    with pytest.raises(Unsuitable, match="printed"):
        described(text, [Sample(Document((data / "formats/png/linn.png").read_bytes(), "linn").page(1))])


def test_less_writing_gives_a_weaker_ratio(text):
    whole, scrap = (
        compare(text, page(FIRST, 0)[crop], page(FIRST, 1)).data
        for crop in (np.s_[:], np.s_[140:270, 130:500])
    )
    assert whole["capped"] and abs(scrap["log10_lr"]) < whole["log10_lr"]
    bands = text.shipped.calibration.bands
    assert [band.upper for band in bands] == sorted(band.upper for band in bands)


def test_a_repeated_known_counts_once_and_an_excluded_part_not_at_all(text):
    alone = compare(text, page(FIRST, 0), page(FIRST, 1)).data
    twice = compare(text, page(FIRST, 0), page(FIRST, 1), jpeg(page(FIRST, 1)))
    assert twice.data == alone and "repeats the ink" in twice.remarks[0]
    mixed = Page(np.vstack([page(FIRST, 0), page(SECOND, 2)]))
    without = compare(text, Sample(mixed, None, (Region(0, 1480, 2100, 1480),)), page(FIRST, 1)).data
    assert without["score"] == pytest.approx(alone["score"], abs=0.3)


def test_the_explanation_adds_up_points_at_words_and_notices_an_odd_known(text):
    region = Region(100, 240, 1950, 500)
    questioned = Sample(Page(page(FIRST, 0), 300), region)
    finding = compare(
        text, questioned, page(FIRST, 1), page(FIRST, 2), page(SECOND, 1), explain=True, one_hand=["known"]
    )
    *parts, total = (float(value.replace("−", "-")) for *_, value in finding.tables[0].rows)
    assert sum(parts) == pytest.approx(total, abs=0.03) and total == pytest.approx(
        finding.data["log10_lr"], abs=0.01
    )
    assert "do not all agree with one another (sample 2)" in finding.remarks[0]
    boxes = [np.round(mark.points).astype(int) for mark in finding.marks if mark.shape == "polygon"]
    assert boxes and all(
        page(FIRST, 0)[b[0, 1] : b[2, 1], b[0, 0] : b[2, 0]].min() < 120 and b[0, 1] > 225 for b in boxes
    )
    assert finding.tables[1].rows[1][1].endswith(" mm") and finding.tables[1].rows[1][2] == "scale unknown"


def test_swapping_two_single_samples_changes_nothing(text, words):
    for engine, first, second in (
        (text, page(FIRST, 0), page(SECOND, 1)[:400]),
        (words, word(FIRST, 0), word(SECOND, 1)),
    ):
        assert (
            compare(engine, first, second).data["log10_lr"] == compare(engine, second, first).data["log10_lr"]
        )


def test_several_instances_of_the_word_are_used_together(words):
    questioned = described(words, [word(FIRST, 0), word(FIRST, 1)])
    same, other = (
        words.compare(questioned, described(words, [word(hand, n) for n in range(2, 6)]), {}, True)
        for hand in (FIRST, SECOND)
    )
    assert same.data["log10_lr"] > 0 > other.data["log10_lr"]
    assert len(same.data["families"]) == 4 and same.figures[0].png.startswith(b"\x89PNG")


def test_the_word_comparer_declines_a_page_and_its_own_ink(words):
    with pytest.raises(Unsuitable, match="not a single word"):
        described(words, [page(FIRST, 0)])
    with pytest.raises(Unsuitable, match="same ink"):
        compare(words, word(FIRST, 0), jpeg(word(FIRST, 0)))


def test_gsc_sees_a_hole_in_a_ring_and_an_opening_in_a_cup():
    ring = cv2.circle(np.zeros((80, 80), np.uint8), (40, 40), 30, 255, 5)
    bits, cup = gsc(ring).reshape(4, 4, 32), gsc(ring[42:]).reshape(4, 4, 32)
    assert bits[1:3, 1:3, 31].all() and not bits[..., 27:31].any()
    assert cup[..., 27].any() and not cup[..., 31].any()


def test_joined_against_unjoined_writing_is_said_and_limited(text):
    hands = Hand(FIRST), Hand(SECOND)
    hands[0]._joining, hands[1]._joining = 0, 1
    finding = compare(text, *(hand.write(samples.TEXTS[0], 0) for hand in hands))
    assert "differ in kind" in finding.remarks[0] and "strong" not in finding.statement
    assert STYLE_LIMIT <= finding.data["log10_lr"] < -1
