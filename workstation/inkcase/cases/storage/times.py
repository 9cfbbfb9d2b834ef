"""Times as a case stores them, and as people read them."""

from datetime import UTC, datetime


def now() -> str:
    """ISO 8601, in UTC."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def format_time(time: str) -> str:
    """A stored time in the local zone, with its offset."""
    return datetime.fromisoformat(time).astimezone().isoformat(" ", "minutes")
