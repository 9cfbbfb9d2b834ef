"""The kinds of run. Each has one handler, which plans, names, checks and replays its runs."""

from collections.abc import Iterator
from typing import Protocol

from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs.comparisons import Comparisons
from inkcase.cases.runs.hands import Hands
from inkcase.cases.runs.readings import Readings
from inkcase.cases.runs.running import Replay
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Plan
from inkcase.cases.storage.rows import Result
from inkcase.runner.discovery import AUTO, HANDS, installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Task
from inkcase.sdk.analyzer import RunKind


class Handler(Protocol):
    def run(self, case: Case, pool: Pool, name: str, task: Task) -> Iterator[Result]:
        """Plans an analyzer's runs on the whole case, works them, and stores each as it ends."""

    def title(self, case: Case, plan: Plan) -> str:
        """The run's question in a few words, with today's labels."""

    def change_since(self, case: Case, samples: Samples, plan: Plan) -> str:
        """How the plan's inputs differ from those it would have now, as a clause; empty if they do not."""

    def replayer(self, pool: Pool, task: Task) -> Replay:
        """Something that works stored plans again from the originals, and stores nothing."""


HANDLERS: dict[RunKind, Handler] = {"read": Readings(), "compare": Comparisons(), HANDS: Hands()}
_KINDS_OF_STAND_INS: dict[str, RunKind] = {AUTO: "read", HANDS: HANDS}


def run(case: Case, pool: Pool, name: str, task: Task) -> Iterator[Result]:
    """Run any analyzer on the whole case, storing each result as it comes."""
    kind = _KINDS_OF_STAND_INS.get(name) or installed().get(name).role
    case.store.check_writable()
    return HANDLERS[kind].run(case, pool, name, task)


def title(case: Case, plan: Plan) -> str:
    return HANDLERS[plan.kind].title(case, plan)


def finding_title(case: Case, result: Result) -> str:
    """With its number, if its run has several."""
    own, name = case.siblings(result), title(case, result.run.plan)
    return name if len(own) == 1 else f"{name}, {own.index(result.id) + 1} of {len(own)}"
