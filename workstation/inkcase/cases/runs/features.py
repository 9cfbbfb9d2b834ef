"""A comparer's features of a case's inputs: measured in workers, and cached in the case."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from inkcase import __version__
from inkcase.cases.runs.running import input_name, worker_parts
from inkcase.cases.storage import chain
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Input
from inkcase.cases.storage.store import Unusable
from inkcase.cases.storage.verify import vouched_rows
from inkcase.runner import jobs
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Described, InkcaseError, Task
from inkcase.sdk.analyzer import Content
from inkcase.sdk.serialization import to_json, to_json_value
from inkcase_db import tables

Measured = dict[Input, Described | InkcaseError]
_CONTENT_WORDS: dict[Content, str] = {"handwriting": "running handwriting", "signature": "a signature"}
_KEYED_IF_SET = ("handwritten", "ink")  # so that features cached before inputs had these are still found


def by_item(inputs: Iterable[Input]) -> list[list[Input]]:
    """Each input once, grouped so that a file is decoded once."""
    groups = defaultdict(list)
    for each in dict.fromkeys(inputs):
        groups[each.item_id].append(each)
    return list(groups.values())


def features_of(inputs: Sequence[Input], measured: Measured) -> list[Described]:
    """Raises the error of the first that could not be measured."""
    found = []
    for each in inputs:
        if isinstance(described := measured[each], InkcaseError):
            raise described
        found.append(described)
    return found


def measure(
    case: Case, pool: Pool, analyzer: Analyzer, inputs: Sequence[Input], task: Task
) -> Iterator[tuple[Input, Described]]:
    """The inputs of one item, from its original."""
    accepted, made_for = [], " or ".join(_CONTENT_WORDS[content] for content in analyzer.accepts)
    for each in inputs:
        if each.content in analyzer.accepts:
            accepted.append(each)
        else:
            refusal = f"it is {_CONTENT_WORDS[each.content]}, and the method is made for {made_for}"
            yield each, Described(input_name(case, each), {}, refusal)
    for source, parts in worker_parts(case, accepted) if accepted else ():
        arguments = analyzer, source, list(parts.values())
        made = pool.stream(jobs.describe, *arguments, task=task.quiet(), limit=analyzer.time_limit)
        yield from zip(parts, made, strict=True)


class FeatureCache:
    """Its keys change with the input, the decoder, the plugin and its models. A row that the log does not
    vouch for is passed over, and measured again."""

    def __init__(
        self, case: Case, pool: Pool, analyzer: Analyzer, models: dict[str, str], task: Task
    ) -> None:
        self._case, self._pool, self._analyzer, self._task = case, pool, analyzer, task
        self._maker = to_json([__version__, analyzer.engine, analyzer.version, models])

    def _key(self, each: Input) -> str:
        fields = to_json_value(each).items()
        keyed = {name: value for name, value in fields if value or name not in _KEYED_IF_SET}
        return chain.digest({"maker": self._maker, "sample": to_json(keyed)})

    def _load(self, inputs: Sequence[Input]) -> Measured:
        keys, found = {self._key(each): each for each in inputs}, Measured()
        for row in vouched_rows(self._case.store, tables.features, tables.features.c.key.in_(keys)):
            each, features = keys[row.key], dict(np.load(io.BytesIO(row.data), allow_pickle=False))
            found[each] = Described(input_name(self._case, each), features, str(features.pop("_refusal")))
        return found

    def _keep(self, each: Input, described: Described) -> None:
        file = io.BytesIO()
        arrays: dict[str, Any] = described.features
        np.savez_compressed(file, _refusal=described.refusal, **arrays)
        with self._case.changing() as transaction:
            action = f"Measured {described.name}"
            transaction.add(tables.features, action, key=self._key(each), data=file.getvalue())

    def describe(self, inputs: Sequence[Input]) -> Measured:
        """The inputs of one item."""
        found = self._load(inputs)
        missing = [each for each in inputs if each not in found]
        try:
            for each, described in measure(self._case, self._pool, self._analyzer, missing, self._task):
                self._keep(each, described)
                found[each] = described
        except Unusable:
            raise
        except InkcaseError as error:
            return dict.fromkeys(inputs, error)
        return found

    def describe_all(self, groups: Sequence[Sequence[Input]]) -> Measured:
        """In parallel. Each group is of one item."""
        described: Measured = {}
        for done, own in enumerate(self._pool.map(self.describe, groups, self._task), 1):
            self._task.progress("Measuring the writing", done, len(groups))
            described |= own
        return described
