"""The hashes that tie every row to the log, and each log entry to the one before."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

START = "0" * 64


def digest(row: Mapping[Any, Any]) -> str:
    """SHA-256 of a row. Null columns are left out, so a later format may add some without changing it."""
    values = {
        str(name): hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else value
        for name, value in row.items()
        if value is not None
    }
    return hashlib.sha256(json.dumps(values, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def link(previous: str, entry: Mapping[Any, Any]) -> str:
    """The hash of a log entry, given the hash of the one before."""
    return digest({**entry, "hash": previous})
