"""The hashes that tie every row to the log, and each log entry to the one before."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

START = "0" * 64
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)


def digest(row: Mapping[Any, Any]) -> str:
    """SHA-256 of a row. Null columns are left out, so a later format may add some without changing it."""
    values = {
        str(name): hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else value
        for name, value in row.items()
        if value is not None
    }
    return hashlib.sha256(_CANONICAL.encode(values).encode()).hexdigest()


def link(previous: str, entry: Mapping[Any, Any]) -> str:
    """The hash of a log entry, given the hash of the one before. Its id is no part of it."""
    return digest({**entry, "id": None, "hash": previous})
