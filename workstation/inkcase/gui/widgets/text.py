"""Text made fit for a tooltip, a menu or a narrow place."""

import html
import re


def tooltip(text: str) -> str:
    """Tooltips are always read as markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def plain_action_text(text: str) -> str:
    """An action's text without its accelerator and its dots."""
    return re.sub("&(.)", r"\1", text).rstrip("…")


def escape_ampersands(text: str) -> str:
    """For a menu or a button, which would take an ampersand for an accelerator."""
    return text.replace("&", "&&")


def shorten(text: str, most: int = 40) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"
