"""Whether two typed names could be one person's."""

import re
import unicodedata

_TITLES = {"dr", "mr", "mrs", "ms", "miss", "mx", "prof", "professor", "phd", "msc", "bsc"}
_STROKED = str.maketrans("łøđħı", "lodhi")  # letters that Unicode does not take apart


def folded(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_STROKED)
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))


def _parts(name: str) -> list[str]:
    words = re.findall(r"\w+", folded(name))
    return [word for word in words if word not in _TITLES] or words


def could_be_one(first: str, second: str) -> bool:
    """Order, titles, initials and a missing middle name make no difference: "Dr J. Doe" is "Doe, Jo Ann"."""
    fewer, more = sorted((_parts(first), _parts(second)), key=len)
    if "".join(fewer) == "".join(more):
        return True
    shared = set(fewer) & set(more)
    left = [part for part in more if part not in shared]
    for part in (part for part in fewer if part not in shared):
        if not (fits := [other for other in left if part == other[0] or other == part[0]]):
            return False
        left.remove(fits[0])
    return any(len(part) > 1 for part in shared)
