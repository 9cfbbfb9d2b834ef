"""Sorting and comparing the names that people give to files and writers."""

import os
import re
import unicodedata
from pathlib import Path

_UNSEEN = re.compile("[\0\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def natural(text: str) -> list[str | int]:
    """A sort key under which "page 2" comes before "page 10"."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", text.lower()))]


def normalized(text: str) -> str:
    """Without the differences that cannot be seen: kinds of space, and how accents are stored."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def as_text(name: str) -> str:
    """A name from the system, fit to store and print. Bytes in it that are not UTF-8 become U+FFFD."""
    return os.fsencode(name).decode(errors="replace")


def name_as_text(path: Path) -> str:
    return as_text(path.name)
