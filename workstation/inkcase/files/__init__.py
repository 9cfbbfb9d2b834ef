"""Plumbing for the files that users name: finding them, reading lists, and writing safely."""

CASE_SUFFIX = ".inkcase"
SQLITE_MARK = b"SQLite format 3\0"  # how an open case begins
LOCKED_MARK = b"\x89Ink"  # how a locked one does
