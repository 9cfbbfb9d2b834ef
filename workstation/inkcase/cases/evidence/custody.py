"""Who handed each item to whom, and when."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from inkcase.cases.evidence.dates import format_date, past_date
from inkcase.cases.evidence.people import could_be_one
from inkcase.cases.storage.case import Case, put
from inkcase.cases.storage.records import Record
from inkcase.cases.storage.times import now
from inkcase.files.names import normalized
from inkcase.sdk import InkcaseError, Table


@dataclass(frozen=True)
class Custody(Record):
    """One handover. A mistaken one is struck out with a reason, and is still listed."""

    stored_name = "custody"
    item_id: int
    giver: str
    receiver: str
    when: str = ""  # a day, or a time in UTC
    note: str = ""
    struck: str = ""


@dataclass(frozen=True)
class Handover:
    number: int  # counts through the case, in the order of entry
    key: str
    custody: Custody
    remark: str  # that it was struck out, or does not follow from the one before


def hand_over(case: Case, item_ids: Sequence[int], typed: Custody) -> None:
    """The same handover for each of the items; without a date, it is happening now."""
    giver, receiver = (normalized(name) for name in (typed.giver, typed.receiver))
    if not (giver and receiver):
        raise InkcaseError("A custody entry needs both who gave the item and who took it.")
    when = past_date(typed.when) if typed.when.strip() else now()
    with case.changing() as transaction:
        for item_id in dict.fromkeys(item_ids):
            action = f"Custody of {case.about(item_id).label}: from {giver} to {receiver}"
            entry = Custody(item_id, giver, receiver, when, typed.note.strip())
            put(transaction, Custody, uuid.uuid4().hex[:12], entry, action)


def strike_out(case: Case, number: int, reason: str) -> None:
    entries = list(case.records(Custody).items())
    if not 1 <= number <= len(entries):
        raise InkcaseError(f"There is no custody entry {number}.")
    if not reason.strip():
        raise InkcaseError("Say why the entry is struck out.")
    key, entry = entries[number - 1]
    case.save(Custody, key, replace(entry, struck=reason.strip()), f"Struck out custody entry {number}")


def _in_order(own: list[Handover]) -> list[Handover]:
    """By day; within a day by time, unless an entry has none, and then as they were entered."""
    moments = {each.key: datetime.fromisoformat(each.custody.when).astimezone() for each in own}
    untimed = {moments[each.key].date() for each in own if "T" not in each.custody.when}

    def order(each: Handover) -> tuple[object, ...]:
        day = moments[each.key].date()
        return day, 0 if day in untimed else moments[each.key].timestamp(), each.number

    return sorted(own, key=order)


def handovers(case: Case) -> list[Handover]:
    """Item by item, earliest first."""
    by_item = defaultdict(list)
    for number, (key, entry) in enumerate(case.records(Custody).items(), 1):
        by_item[entry.item_id].append(Handover(number, key, entry, ""))
    found = []
    for item_id in sorted(by_item):
        holder = ""
        for each in _in_order(by_item[item_id]):
            if each.custody.struck:
                each = replace(each, remark=f"Struck out: {each.custody.struck}")
            else:
                if holder and not could_be_one(holder, each.custody.giver):
                    each = replace(each, remark=f"Gap: the entry before leaves it with {holder}.")
                holder = each.custody.receiver
            found.append(each)
    return found


def custody_table(case: Case, listed: Sequence[Handover]) -> Table:
    rows = tuple(
        (
            str(each.number),
            case.about(each.custody.item_id).label,
            format_date(each.custody.when),
            each.custody.giver,
            each.custody.receiver,
            " — ".join(filter(None, (each.custody.note, each.remark))),
        )
        for each in listed
    )
    return Table("Custody", ("Entry", "Item", "When", "From", "To", "Note"), rows)
