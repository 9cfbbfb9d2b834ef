"""The run that proposes which of a case's writing is by one hand."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs.comparisons import FreshReplay, calibration_named
from inkcase.cases.runs.features import FeatureCache, Measured, by_item, features_of
from inkcase.cases.runs.running import Replay, begin_run, difference, input_name, store_run
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Plan
from inkcase.cases.storage.records import ChosenCalibration
from inkcase.cases.storage.rows import Result
from inkcase.cases.storage.store import Unusable
from inkcase.ink.outlines import Outline, labelled
from inkcase.runner import jobs
from inkcase.runner.discovery import HANDS, installed
from inkcase.runner.hands import PROPOSALS, find_hands, shared_out
from inkcase.runner.pool import Pool
from inkcase.sdk import Finding, InkcaseError, Mark, Settings, Table, Task
from inkcase.sdk.handwriting import HandArea
from inkcase.sdk.serialization import to_json_value

TITLE = "Hands in the case"
LEGEND = "Each outline holds writing that seems to be by one hand. “1: A” is area 1, by hand A."


def area_names(case: Case, plan: Plan, areas: Sequence[HandArea]) -> list[str]:
    """Such as "X1, page 3", or "part of X1, page 4"."""
    counts = Counter(area.sample for area in areas)
    names = ((input_name(case, plan.inputs[area.sample]), counts[area.sample]) for area in areas)
    return [name if count == 1 else f"part of {name}" for name, count in names]


def _marks(case: Case, plan: Plan, areas: Sequence[HandArea]) -> Iterator[Mark]:
    by_page = defaultdict(list)
    for number, area in enumerate(areas, 1):
        outline = Outline(area.corners, f"{number}: {area.hand}", sample=area.sample)
        by_page[case.pages[plan.inputs[area.sample].page_id]].append(outline)
    for page, outlines in by_page.items():
        yield from labelled(outlines, page.width, page.height)


def _group(case: Case, pool: Pool, plan: Plan, measured: Measured, settings: Settings, task: Task) -> Finding:
    described = features_of(plan.inputs, measured)
    found = find_hands(pool, installed().get(plan.analyzer), described, settings, task)
    areas = [area for each in found for area in each.areas]
    remarks = tuple(
        f"{sample.name} was left out, because {each.refusal}."
        for sample, each in zip(described, found, strict=True)
        if each.refusal
    )
    if not areas:
        return replace(Finding.unsuitable("no sample holds writing that can be grouped"), remarks=remarks)
    groups = defaultdict(list)
    for number, (area, name) in enumerate(zip(areas, area_names(case, plan, areas), strict=True), 1):
        groups[area.hand].append((area.hand, str(number), name))
    count = "one hand" if len(groups) == 1 else f"{len(groups)} hands"
    rows = tuple(row for own in groups.values() for row in own)
    return Finding(
        f"{count.capitalize()} proposed",
        f"The writing seems to be by {count}. {PROPOSALS}",
        data={"hands": to_json_value(areas)},
        remarks=remarks,
        marks=tuple(_marks(case, plan, areas)),
        legend=LEGEND,
        tables=(Table("Proposed groups", ("Hand", "Area", "Where"), rows),),
    )


class Hands:
    """Implements `kinds.Handler`."""

    def run(self, case: Case, pool: Pool, name: str, task: Task) -> Iterator[Result]:
        name = installed().hand_finder()
        analyzer = installed().get(name)
        begin_run(case, task)
        if not (inputs := tuple(Samples.of(case).handwriting)):
            raise InkcaseError("There is nothing to group: add an item of handwriting first.")
        about = name, analyzer.version, analyzer.title
        plan = Plan(HANDS, *about, (HANDS,), inputs, settings=calibration_named(case, name))
        chosen = case.records(ChosenCalibration).get(name)
        models: dict[str, str] = {}
        task.progress("Starting")
        try:
            models = pool.call(jobs.models, analyzer, task=task, limit=analyzer.time_limit)
            settings: Settings = chosen.settings(models) if chosen else {}
            cache = FeatureCache(case, pool, analyzer, models, task)
            measured = cache.describe_all(shared_out(by_item(inputs), pool.size))
            finding = _group(case, pool, plan, measured, settings, task)
        except Unusable:
            raise
        except InkcaseError as error:
            finding = Finding.failed(str(error))
        yield from store_run(case, plan, TITLE, models, [finding])

    def title(self, case: Case, plan: Plan) -> str:
        return TITLE

    def change_since(self, case: Case, samples: Samples, plan: Plan) -> str:
        if plan.settings != calibration_named(case, plan.analyzer):
            return "the calibration has changed"
        return difference(plan.inputs, tuple(samples.handwriting))

    def replayer(self, pool: Pool, task: Task) -> Replay:
        return FreshReplay(pool, task, _group)
