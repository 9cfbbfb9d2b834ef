"""Whether a finding that is worked out again is the same, allowing for another processor's arithmetic."""

import json
import math
from collections.abc import Collection, Iterator
from typing import Any

from inkcase.cases.storage.rows import Result
from inkcase.sdk import Finding
from inkcase.sdk.serialization import to_json

# By key of `data`, as (absolute, relative); a key's allowance holds for all that lies under it. Other vector
# instructions move a pixel of ink here and there, which these allow for with room to spare.
ALLOWANCES = {"log10_lr": (0.05, 0.0), "corners": (2.0, 0.0), "score": (0.05, 0.05), "amount": (0.5, 0.05)}
USUAL_ALLOWANCE = (1e-3, 0.0)
LONGEST_QUOTED = 120


def _same(stored: Any, new: Any, allowance: tuple[float, float]) -> bool:
    """A later version may add keys."""
    if isinstance(stored, dict) and isinstance(new, dict):
        return all(
            key in new and _same(value, new[key], ALLOWANCES.get(key, allowance))
            for key, value in stored.items()
        )
    if isinstance(stored, list) and isinstance(new, list):
        return len(stored) == len(new) and all(
            _same(*pair, allowance) for pair in zip(stored, new, strict=True)
        )
    if type(stored) in (int, float) and type(new) in (int, float):
        return math.isclose(stored, new, abs_tol=allowance[0], rel_tol=allowance[1])
    return bool(stored == new)


def _quoted(value: Any) -> str:
    text = to_json(value)
    return text if len(text) <= LONGEST_QUOTED else f"{text[:LONGEST_QUOTED]}…"


def _ratio_moved_slightly(before: Result, after: Finding) -> bool:
    """Then its printed figure, its band or its cap may have changed with it, and so its sentence."""
    if not (before.ratio and after.ratio):
        return False
    return 0 < abs(before.ratio.log10 - after.ratio.log10) <= ALLOWANCES["log10_lr"][0]


def _parts_to_compare(parts: list[dict[str, Any]], diagnostics: Collection[str]) -> list[dict[str, Any]]:
    """Without their working values, or the wording and the cap that follow from a ratio."""
    following = ("statement", "capped", *diagnostics)
    return [
        {key: value for key, value in part.items() if part.get("status") != "ok" or key not in following}
        for part in parts
    ]


def differences(stored: list[Result], new: list[Finding], diagnostics: Collection[str]) -> Iterator[str]:
    """A sentence for each difference that arithmetic does not explain."""
    if len(stored) != len(new):
        yield f"The run had {len(stored)} finding(s), and now has {len(new)}."
    for before, after in zip(stored, new, strict=False):
        moved = _ratio_moved_slightly(before, after)
        if before.status != after.status or (before.statement != after.statement and not moved):
            yield f"Finding {before.id} said “{before.statement}” and now says “{after.statement}”"
            continue
        data = json.loads(to_json(after.data))
        for key, value in before.data.items():
            if key in diagnostics or (key == "capped" and moved):
                continue
            if key == "parts":
                value = _parts_to_compare(value, diagnostics)
            if not _same({key: value}, data, USUAL_ALLOWANCE):
                yield f"Finding {before.id}: {key} was {_quoted(value)} and is now {_quoted(data.get(key))}."
