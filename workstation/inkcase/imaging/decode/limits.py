"""Sizes past which a file is refused, and the decoder's errors."""

from inkcase.sdk import InkcaseError

MAX_PIXELS = 300_000_000  # a page; A4 at 1200 dpi has 139 million
MAX_PAGES = 2_000
MAX_BYTES = 900_000_000  # SQLite holds a value of up to 1,000,000,000 bytes

Size = tuple[int, int]  # width and height in pixels


class Undecodable(InkcaseError):
    """A file, or one page of it, cannot be opened."""


class NeedsPassword(Undecodable):
    """The password was missing or wrong."""


def check_pixels(width: int, height: int) -> None:
    """Refuses a picture of more than MAX_PIXELS."""
    if width * height > MAX_PIXELS:
        raise Undecodable(f"{width:,} × {height:,} pixels is over the limit of {MAX_PIXELS:,} a page")


def resized_note(natural: Size) -> str:
    """The note on a page that is given at a case's stored size instead of its natural one."""
    width, height = natural
    return f"Shown at the size that the case holds. Imported anew, it would be {width} × {height} pixels."
