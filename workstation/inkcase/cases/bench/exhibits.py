"""What the examiner has made that a report can show."""

from dataclasses import dataclass

from inkcase.cases.bench import annotations
from inkcase.cases.bench.charts import Chart, charts
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.storage.bench_records import Annotation, SavedFigure
from inkcase.cases.storage.case import Case
from inkcase.sdk import Table


@dataclass(frozen=True)
class Exhibit:
    key: str  # stays the same while the case changes
    title: str
    content: SavedFigure | Chart | Table


def measurements(case: Case) -> Table:
    """Those on the items that have not been withdrawn, page by page."""
    marks = [mark for mark in case.records(Annotation).values() if mark.shape in annotations.MEASUREMENTS]
    rows: list[tuple[str, ...]] = []
    for page_id in sorted({mark.page_id for mark in marks}):
        if Samples.of(case).owner(page_id).about.withdrawn:
            continue
        page = f"{case.page_name(page_id)} ({case.scale_words(page_id)})"
        own = [mark for mark in marks if mark.page_id == page_id]
        for mark in own:
            place = "{:.0f}, {:.0f}".format(*mark.points[0])
            rows.append((page, mark.shape, annotations.reading(mark, case.dpi(page_id)), place, mark.text))
        if mean := annotations.mean_slant(own):
            rows.append((page, "mean slant", mean, "", ""))
    return Table("", ("Page", "Kind", "Value", "From pixel", "Note"), tuple(rows))


def exhibits(case: Case) -> list[Exhibit]:
    found = [Exhibit(f"figure:{key}", each.title, each) for key, each in case.records(SavedFigure).items()]
    for chart in charts(case):
        title = f"Comparison chart: {chart.questioned.name} and writer {chart.known.key}"
        found.append(Exhibit(f"chart:{chart.questioned.key}:{chart.known.key}", title, chart))
    if (table := measurements(case)).rows:
        found.append(Exhibit("measurements", "Measurements", table))
    return found
