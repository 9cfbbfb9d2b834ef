"""Debugging output. It names code and never quotes a case, so a user can send it on as it is."""

import logging
import os
import traceback
from typing import Any


class _WithoutMessages(logging.Formatter):
    """An exception's message may quote a file's name or what was read, so only its type is given."""

    def formatException(self, exc_info: Any) -> str:
        lines: list[str] = []
        seen = set()
        error: BaseException | None = exc_info[1]
        while error and id(error) not in seen:
            seen.add(id(error))
            lines.append("Raised while handling:\n" if lines else "Traceback (most recent call last):\n")
            lines += traceback.format_tb(error.__traceback__)
            lines.append(f"{type(error).__name__}\n")
            error = error.__cause__ or error.__context__
        return "".join(lines).rstrip()


def debugging() -> bool:
    return bool(os.environ.get("INKCASE_DEBUG"))


def configure() -> None:
    """Called once as each process starts. Inkcase logs to standard error when debugging, and to no file."""
    handler: logging.Handler = logging.StreamHandler() if debugging() else logging.NullHandler()
    handler.setFormatter(_WithoutMessages("%(asctime)s %(name)s[%(process)d] %(levelname)s: %(message)s"))
    logger = logging.getLogger("inkcase")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.DEBUG if debugging() else logging.WARNING)
