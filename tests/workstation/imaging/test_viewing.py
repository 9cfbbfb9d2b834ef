import cv2
import numpy as np
import pytest

from inkcase.imaging.display.rendering import Pyramid, Scene, automatic_levels, filtered
from inkcase.imaging.display.view_settings import Filters, Overlay, Placing
from inkcase.ink.ruling_removal import without_ruling
from inkcase.sdk import InkcaseError
from tests.support import samples


def middle_of_ink(pixels):
    dark = 255.0 - pixels
    rows, columns = np.indices(dark.shape) + 0.5
    return (dark * columns).sum() / dark.sum(), (dark * rows).sum() / dark.sum()


@pytest.mark.parametrize("zoom, turn", [(0.11, 0), (0.3, 33), (1, 90), (2.5, -140), (6, 7)])
def test_a_spot_is_drawn_where_its_placing_says(zoom, turn):
    page = np.full((1801, 2403), 255, np.uint8)
    page[1480:1512, 2000:2032] = 0
    placing = Placing.taking((2016, 1496), (151.3, 140.8), zoom, turn)
    assert middle_of_ink(Pyramid(page).render(placing, (300, 300))) == pytest.approx((151.3, 140.8), abs=0.2)
    assert placing.inverse()((151.3, 140.8)) == pytest.approx((2016, 1496))


def test_two_points_align_with_or_without_a_change_of_size():
    starts, ends = [(10, 10), (110, 10)], [(50, 50), (50, 250)]
    free, rigid = Placing.aligning(starts, ends), Placing.aligning(starts, ends, 1)
    assert np.allclose([free(point) for point in starts], ends) and (free.zoom, free.turn) == (2, 90)
    assert np.allclose([rigid(point) for point in starts], [(50, 100), (50, 200)])
    with pytest.raises(InkcaseError, match="too close"):
        Placing.aligning([(5, 5), (5, 6)], ends)


@pytest.mark.parametrize(
    "filters, shades, words",
    [
        (Filters(channel="red"), [200, 60], "red channel only"),
        (Filters(channel="blue", invert=True), [215, 195], "blue channel only, inverted"),
        (Filters(channel="red", black=60, white=200), [255, 0], "red channel only, levels 60 to 200"),
        (Filters(channel="green", gamma=2), [160, 124], "green channel only, gamma 2"),
        (Filters(channel="colourfulness"), [95, 255], "colourfulness shown as darkness"),
    ],
)
def test_filters_do_what_they_say_to_a_copy(filters, shades, words):
    pixels = np.array([[[200, 100, 40], [60, 60, 60]]], np.uint8)
    pixels.flags.writeable = False
    assert filtered(pixels, filters).ravel().tolist() == shades and str(filters) == words


def test_automatic_levels_stretch_faint_ink_and_leave_a_blank_page_alone():
    black, white = automatic_levels(Pyramid(samples.page(1, 0) // 4 + 150), Filters())
    assert 158 < black < 170 and white == 211
    assert automatic_levels(Pyramid(np.full((500, 500), 240, np.uint8)), Filters()) == (0, 255)


def test_an_overlay_tells_each_ink_from_shared_ink_even_in_grey():
    below, above = (Pyramid(np.array([row], np.uint8)) for row in ([0, 255, 0, 255], [255, 0, 0, 255]))

    def blend(**options):
        return Scene(below, above=(above, Overlay(2, Placing(), **options))).render(Placing(), (4, 1))

    orange, blue, shared, paper = blend()[0].tolist()
    assert (orange[::2], blue[::2], shared, paper) == ([255, 0], [0, 255], [0] * 3, [255] * 3)
    lighter, darker = cv2.cvtColor(blend(), cv2.COLOR_RGB2GRAY)[0, :2].tolist()
    assert lighter - darker > 50
    assert blend(separate=False, opacity=0.25)[0].tolist() == [64, 191, 0, 255]


@pytest.mark.parametrize("shade, rise", [((150, 170, 230), 0), ((110, 110, 110), 70)])
def test_ruling_goes_and_writing_stays(shade, rise):
    clean = cv2.cvtColor(samples.page(samples.FIRST, 0), cv2.COLOR_GRAY2RGB)
    lines = np.full_like(clean, 255)
    for y in range(90, 1400, 128):
        cv2.line(lines, (0, y), (2100, y + rise), shade, 2, cv2.LINE_AA)
    cv2.line(lines, (300, 0), (300 - rise, 1480), shade, 2, cv2.LINE_AA)
    ruled = np.minimum(clean, lines)
    ruled.flags.writeable = False
    after, ink = without_ruling(ruled)[..., 0], clean[..., 0] < 130
    ruling = (lines[..., 0] < 200) & (clean[..., 0] > 240)
    assert (after[ruling] > 225).mean() > 0.93 and (after[ink] < 160).mean() > 0.97
    assert (without_ruling(clean) == clean).mean() > 0.9999
