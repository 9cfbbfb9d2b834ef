"""Lets a puzzle's rules choose among the plausible readings of doubtful fields, and no others."""

import heapq
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from inkcase.sdk import Field, Finding, Mark, Reading, Table
from inkcase_plugins.common.grid.reader import METHOD, outlined

CLEAR = 0.99  # a reading this confident is never overruled
SURE = 0.9  # below this a field is doubtful
SURE_IF_CONFIRMED = 0.6  # the same, where the rules bear the reading out
LEAST_LIKELY = 1e-3  # of a set of changes, against the first choices
MOST_TRIES = 300
SECONDS = 1.0
MOST_COLUMNS = 14
LEGEND = "Dotted cells are doubtful or were settled by the rules; dashed cells break the rules."


def plausible(field: Field) -> list[tuple[str, float]]:
    """The other readings that the rules may choose, each with its likelihood against the first."""
    if field.corrected or field.confidence >= CLEAR:
        return []
    return [(text, chance / field.confidence) for text, chance in field.alternatives if chance > 0.003]


def settled(fields: Sequence[Field], valid: Callable[[Sequence[Field]], bool]) -> tuple[Field, ...]:
    """The likeliest plausible reading that is valid; the fields unchanged if there is none."""
    changes = sorted(
        (-math.log(odds), index, text)
        for index, field in enumerate(fields)
        for text, odds in plausible(field)
    )
    queue: list[tuple[float, tuple[int, ...]]] = [(changes[0][0], (0,))] if changes else []
    deadline = time.monotonic() + SECONDS
    for _ in range(MOST_TRIES):
        if not queue or queue[0][0] > -math.log(LEAST_LIKELY) or time.monotonic() > deadline:
            break
        cost, chosen = heapq.heappop(queue)
        texts = {changes[number][1]: changes[number][2] for number in chosen}
        if len(texts) == len(chosen):
            candidate = tuple(replace(f, text=texts[i]) if i in texts else f for i, f in enumerate(fields))
            if valid(candidate):
                return candidate
        if (following := chosen[-1] + 1) < len(changes):  # every set of changes, in order of cost
            heapq.heappush(queue, (cost + changes[following][0], (*chosen, following)))
            heapq.heappush(
                queue, (cost + changes[following][0] - changes[chosen[-1]][0], (*chosen[:-1], following))
            )
    return tuple(fields)


def finished(
    finding: Finding,
    reading: Reading,
    final: Sequence[Field],
    confirmed: Callable[[Field], bool],
    conflicts: Iterable[str] = (),
) -> Finding:
    """The finding with what was adjusted, what is doubtful and what conflicts: in its data, marks
    and words."""
    conflicting = set(conflicts)
    adjusted = [
        (first, last) for first, last in zip(reading.fields, final, strict=True) if first.text != last.text
    ]
    changed = {first.name for first, _ in adjusted}
    doubtful = [
        field.name
        for field in final
        if not field.corrected and field.name not in changed
        and field.confidence < (SURE_IF_CONFIRMED if confirmed(field) else SURE)
    ]  # fmt: skip
    flagged = changed | set(doubtful)
    marks: list[Mark] = [Mark("polygon", reading.outline)] if reading.outline else []
    for field in final:
        if field.name in flagged or field.name in conflicting:
            marks += outlined(field, "doubt" if field.name in flagged else "bad")
    remarks = [f"Check these doubtful cells: {', '.join(doubtful)}."] if doubtful else []
    remarks += [
        f"The rules chose {last.text or 'empty'} for {last.name}; "
        f"the first reading was {first.text or 'empty'}."
        for first, last in adjusted
    ]
    keys: dict[str, Any] = {
        "doubtful": doubtful,
        "adjusted": [
            {"field": first.name, "first_choice": first.text, "chosen": last.text} for first, last in adjusted
        ],
        "conflicts": [field.name for field in final if field.name in conflicting],
    }
    return replace(
        finding,
        data=finding.data | keys | ({"corners": reading.outline} if reading.outline else {}),
        remarks=(*finding.remarks, *remarks),
        marks=(*marks, *finding.marks),
        legend=f"{finding.legend} {LEGEND if flagged or conflicting else ''}".strip(),
        method=(METHOD,),
        reading=reading,
        flagged=tuple(field.name for field in final if field.name in flagged | conflicting),
    )


def grid_tables(title: str, rows: Sequence[Sequence[object]] | None) -> tuple[Table, ...]:
    """A wide grid is cut into several tables, to fit a page."""
    tables = []
    for start in range(0, len(rows[0]) if rows else 0, MOST_COLUMNS):
        cut = [[str(cell or "·") for cell in row[start : start + MOST_COLUMNS]] for row in rows or ()]
        header = ("", *(f"c{start + column + 1}" for column in range(len(cut[0]))))
        tables.append(Table(title, header, tuple((f"r{n}", *row) for n, row in enumerate(cut, 1))))
    return tuple(tables)
