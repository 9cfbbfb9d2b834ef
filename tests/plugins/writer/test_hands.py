import numpy as np
import pytest

from inkcase_plugins.writer import hands
from tests.support.comparing import compare, described
from tests.support.samples import FIRST, SECOND, page

THREE_LINES = 540  # rows of a synthetic page


def with_added_lines():
    return np.vstack([page(FIRST, 0), page(SECOND, 1)[:THREE_LINES]])


def test_a_bundle_is_grouped_by_hand(text):
    pages = [page(FIRST, 0), page(SECOND, 1), page(SECOND, 2), page(FIRST, 1)]
    areas, left_out = text.hands(described(text, pages), {})
    assert [(area.sample, area.hand) for area in areas] == list(enumerate("ABBA")) and not left_out


def test_lines_added_by_another_hand_are_outlined(text):
    (own, added), _ = text.hands(described(text, [with_added_lines()]), {})
    join = len(page(FIRST, 0))
    assert (own.hand, added.hand) == ("A", "B")
    assert max(y for _, y in own.corners) < join < min(y for _, y in added.corners)


def test_two_hands_on_a_page_get_a_ratio_each_and_none_together(text):
    finding = compare(text, with_added_lines(), page(FIRST, 1))
    own, added = finding.data["parts"]
    assert finding.status == "unsuitable" and "log10_lr" not in finding.data
    assert own["log10_lr"] > 1 and added["log10_lr"] < 0


def test_a_misfiled_specimen_lends_nothing_to_the_others(text):
    finding = compare(text, page(FIRST, 0), page(SECOND, 1), page(FIRST, 1), page(SECOND, 2))
    innocent, misfiled = finding.data["parts"]
    assert (innocent["known"], misfiled["known"]) == (["sample 0", "sample 2"], ["sample 1"])
    assert (
        innocent["log10_lr"]
        == compare(text, page(FIRST, 0), page(SECOND, 1), page(SECOND, 2)).data["log10_lr"]
    )


def test_a_side_stated_to_be_one_hand_is_not_divided(text):
    assert compare(text, with_added_lines(), page(FIRST, 1), one_hand=["questioned"]).status == "ok"


@pytest.mark.parametrize(("number", "label"), [(0, "A"), (25, "Z"), (26, "AA"), (27, "AB"), (702, "AAA")])
def test_labels_go_on_past_the_alphabet(number, label):
    assert hands.label(number) == label
