"""All known writers in order of support, for each questioned sample."""

from collections import defaultdict

from inkcase.cases.runs.faults import with_fault
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.rows import Result
from inkcase.cases.storage.verify import RESULTS
from inkcase.files.outputs import Destination
from inkcase.sdk import Table, Task, verbal

COLUMNS = ("questioned", "file", "analyzer", "rank", "writer", "status", "log10_lr", "statement", "caution")


def _strength(result: Result) -> tuple[float, float]:
    """Capped ratios can tie, and then the score decides the order."""
    if result.ratio is None:
        return float("-inf"), 0.0
    return result.ratio.log10, result.ratio.score or 0.0


def rankings(case: Case, task: Task) -> list[list[Result]]:
    """The current comparisons of each questioned sample with writers, by each analyzer, strongest first."""
    case.verifier.require(RESULTS, task, "The writers were not ranked")
    groups = defaultdict(list)
    for result in Standings(case).current():
        if (plan := result.run.plan).writer:
            groups[plan.analyzer, plan.targets].append(result)
    return [sorted(group, key=_strength, reverse=True) for group in groups.values()]


def _label(case: Case, result: Result) -> str:
    (key,) = result.run.plan.targets
    return case.about(key).label


def ranking_table(case: Case, ranking: list[Result]) -> Table:
    rows = tuple(
        (
            str(rank) if result.status == "ok" else "–",
            result.run.plan.writer,
            with_fault(result.headline, result),
        )
        for rank, result in enumerate(ranking, 1)
    )
    title = f"Known writers ranked for {_label(case, ranking[0])}: {ranking[0].run.plan.title}"
    return Table(title, ("Rank", "Writer", "Result"), rows)


def export_rankings(case: Case, found: list[list[Result]], destination: Destination) -> None:
    rows = [
        (
            _label(case, result),
            case.file_names(result.run.plan),
            result.run.plan.analyzer,
            rank if result.status == "ok" else None,
            result.run.plan.writer,
            result.status,
            result.ratio.log10 if result.ratio else None,
            result.statement,
            with_fault(verbal.SEARCH_WARNING, result),
        )
        for ranking in found
        for rank, result in enumerate(ranking, 1)
    ]
    destination.write_csv(COLUMNS, rows)
