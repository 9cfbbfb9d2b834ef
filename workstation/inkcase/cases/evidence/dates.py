"""Dates as people type them. One that could be two different days is refused."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from inkcase.cases.storage.times import format_time
from inkcase.sdk import InkcaseError

_MONTHS = "january february march april may june july august september october november december"
_CLOCK = re.compile(
    r"(?:t|,?\s+(?:at\s+)?)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(?:([ap])\.?m\.?)?\s*(z|utc|[+-]\d\d:?\d\d)?$"
)
_HOW = "Write it as year-month-day, such as 2027-01-31 or 2027-01-31 14:30."


def _days(text: str) -> set[date]:
    """Every day that the text could mean."""
    parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    numbers = [part for part in parts if part.isdecimal()]
    named = [
        str(number)
        for part in parts
        for number, month in enumerate(_MONTHS.split(), 1)
        if len(part) > 2 and month.startswith(part)
    ]
    readings: list[tuple[str, ...]] = []
    if len(parts) == 3 and len(numbers) == 2 and named:
        readings = [(year, named[0], day) for year, day in (numbers, numbers[::-1])]
    elif len(parts) == len(numbers) == 3:
        a, b, c = numbers
        readings = [(a, b, c), (c, b, a), *([] if "." in text else [(c, a, b)])]  # dots put the day first
    days = set()
    for reading in readings:
        with suppress(ValueError, OverflowError):
            days |= {date(*map(int, reading))} if len(reading[0]) == 4 else set()
    return days


def _moment(day: date, clock: re.Match[str]) -> datetime:
    hour, minute, second, half, zone = clock.groups()
    if half and not 1 <= int(hour) <= 12:
        raise ValueError(hour)
    hours = int(hour) % 12 + (12 if half == "p" else 0) if half else int(hour)
    typed = datetime.combine(day, time(hours, int(minute), int(second or 0)))
    return datetime.fromisoformat(typed.isoformat() + ("Z" if zone in ("z", "utc") else zone or ""))


def past_date(typed: str) -> str:
    """ISO 8601: a day, or a time in UTC. A time typed without an offset is local."""
    text = unicodedata.normalize("NFKC", typed).strip().lower()
    clock = _CLOCK.search(text)
    days = sorted(_days(text[: clock.start()] if clock else text))
    if len(days) > 1:
        raise InkcaseError(f"“{typed}” could be {days[0]} or {days[1]}. {_HOW}")
    try:
        (day,) = days
        moment = (_moment(day, clock) if clock else datetime.combine(day, time())).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise InkcaseError(f"“{typed}” is not a date. {_HOW}") from None
    if moment > datetime.now(UTC) + timedelta(minutes=10):
        raise InkcaseError(f"“{typed}” is in the future.")
    return moment.isoformat() if clock else day.isoformat()


def format_date(stored: str) -> str:
    return format_time(stored) if "T" in stored else stored
