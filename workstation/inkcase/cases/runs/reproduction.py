"""Works a stored run out again from the originals, and says whether the same comes out."""

from collections.abc import Iterable, Iterator

from inkcase import __version__
from inkcase.cases.evidence import stored_pages
from inkcase.cases.runs.agreement import differences
from inkcase.cases.runs.kinds import HANDLERS
from inkcase.cases.runs.running import Replay
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Rerun
from inkcase.cases.storage.rows import Result, Run
from inkcase.cases.storage.store import Unusable
from inkcase.cases.storage.verify import RESULTS
from inkcase.runner import jobs
from inkcase.runner.discovery import AUTO, installed
from inkcase.runner.pool import Pool
from inkcase.sdk import InkcaseError, Task


def _analyzer_changes(pool: Pool, run: Run, task: Task) -> Iterator[str]:
    """How the installed analyzer differs from the one that made the run."""
    if run.plan.analyzer == AUTO:  # it found nothing, and names no reader
        return
    analyzer = installed().get(run.plan.analyzer)
    if analyzer.version != run.plan.version:
        yield f"The analyzer was version {run.plan.version} and is now version {analyzer.version}."
    models = pool.call(jobs.models, analyzer, task=task, limit=analyzer.time_limit)
    if changed := [name for name, digest in run.models.items() if models.get(name) != digest]:
        yield f"Its models have changed: {', '.join(changed)}."


def _host_changes(case: Case, pool: Pool, run: Run, task: Task) -> Iterator[str]:
    """What another version of Inkcase itself did otherwise."""
    if run.plan.software == __version__:
        return
    if run.plan.analyzer == AUTO:
        yield "It was made by an earlier Inkcase, whose readers may have been others."
    for item_id in dict.fromkeys(each.item_id for each in run.plan.inputs):
        if stored_pages.is_read_otherwise_now(case, pool, case.items[item_id], run.plan.software, task):
            yield f"An earlier Inkcase read the file of {case.about(item_id).label} otherwise."


def _outcome(case: Case, pool: Pool, replay: Replay, result: Result, task: Task) -> Rerun:
    run = result.run
    changes: tuple[str, ...] = ()
    try:
        changes = tuple(_analyzer_changes(pool, run, task))
        new = replay(case.as_it_was(run), run.plan)
        diagnostics = () if run.plan.analyzer == AUTO else installed().get(run.plan.analyzer).diagnostics
        found = tuple(differences([case.results[each] for each in case.siblings(result)], new, diagnostics))
        if not found:
            return Rerun("reproduces", changes)
        changes += tuple(_host_changes(case, pool, run, task))
    except Unusable:
        raise
    except InkcaseError as error:
        return Rerun("could not be rerun", (str(error), *changes))
    return Rerun("was made by an earlier method" if changes else "does not reproduce", found + changes)


def rerun(case: Case, pool: Pool, result_ids: Iterable[int], task: Task) -> Iterator[tuple[Run, Rerun]]:
    """The run of each of these findings, with its own regions, settings and corrections, and no cached
    features. The outcome is kept if the case can be written to, but it never becomes a result."""
    runs = {result.run.id: result for result in map(case.result, result_ids)}
    if not runs:
        raise InkcaseError("There are no results to rerun.")
    case.verifier.require(RESULTS, task, "Nothing was rerun")
    quiet = task.quiet()
    replays = {kind: handler.replayer(pool, quiet) for kind, handler in HANDLERS.items()}

    def again(result: Result) -> Rerun:
        return _outcome(case, pool, replays[result.run.plan.kind], result, quiet)

    task.progress("Rerunning", 0, len(runs))
    for done, (result, outcome) in enumerate(
        zip(runs.values(), pool.map(again, runs.values(), task), strict=True), 1
    ):
        if not case.store.read_only:
            case.add(Rerun, str(result.run.id), outcome, f"Reran run {result.run.id}: it {outcome.verdict}")
        yield result.run, outcome
        task.progress("Rerunning", done, len(runs))
