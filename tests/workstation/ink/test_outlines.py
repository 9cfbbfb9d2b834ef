from inkcase.ink import regions
from inkcase.ink.outlines import Outline, labelled
from inkcase.sdk import Region, box


def test_labels_find_a_narrow_margin_when_the_areas_fill_the_page():
    page = Region(0, 0, 2480, 3508)
    areas = [box(30, 20, 2300, 1500), box(30, 1520, 2300, 300), box(30, 1820, 2300, 1670)]
    marks = labelled([Outline(each, "12: B") for each in areas], page.width, page.height)
    labels = [regions.around(mark.points) for mark in marks if mark.text]
    for label, area in zip(labels, map(regions.around, areas), strict=True):
        assert regions.common(label, page) == label and label.y == area.y
        assert not any(regions.overlap(label, regions.around(other)) for other in areas)
