"""All known writers in order of support, for each questioned item."""

from collections import defaultdict
from pathlib import Path

from inkcase.cases.runs.planning import Planner
from inkcase.cases.storage.case import Case, Result
from inkcase.files import write_csv
from inkcase.sdk import Table, verbal


def rankings(case: Case) -> list[list[Result]]:
    """The current comparisons of each questioned item by each analyzer, strongest first."""
    groups = defaultdict(list)
    for result in Planner(case).current():
        if result.run.plan.known:
            groups[result.run.plan.subject[:2]].append(result)

    def strength(result: Result) -> tuple[float, float]:
        # Capped LRs can tie, and then the score decides the order.
        return result.data.get("log10_lr", float("-inf")), result.data.get("score", 0.0)

    return [sorted(group, key=strength, reverse=True) for group in groups.values()]


def ranking_table(case: Case, ranking: list[Result]) -> Table:
    plan = ranking[0].run.plan
    rows = tuple(
        (str(rank) if result.status == "ok" else "–", result.run.plan.writer, result.headline)
        for rank, result in enumerate(ranking, 1)
    )
    label = case.about(plan.questioned[0].item_id).label
    return Table(f"Known writers ranked for {label}: {plan.title}", ("Rank", "Writer", "Result"), rows)


def export_rankings(case: Case, path: Path) -> None:
    header = (
        "questioned",
        "file",
        "analyzer",
        "rank",
        "writer",
        "status",
        "log10_lr",
        "statement",
        "caution",
    )
    rows = []
    for ranking in rankings(case):
        for rank, result in enumerate(ranking, 1):
            plan, ranked = result.run.plan, result.status == "ok"
            item = case.items[plan.questioned[0].item_id]
            subject = (
                case.about(item.id).label,
                item.name,
                plan.analyzer,
                rank if ranked else None,
                plan.writer,
            )
            rows.append(
                (
                    *subject,
                    result.status,
                    result.data.get("log10_lr"),
                    result.statement,
                    verbal.SEARCH_WARNING,
                )
            )
    write_csv(path, header, rows)
