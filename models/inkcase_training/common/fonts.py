"""The fonts that synthetic pages are set in, by the folders that Debian's packages put them in."""

from pathlib import Path

ROOTS = ("/usr/share/fonts/truetype", "/usr/share/fonts/opentype", "/usr/share/texmf/fonts/opentype/public")
TEXT = (
    *("crosextra", "dejavu", "ebgaramond", "freefont", "inconsolata", "lato", "liberation"),
    *("linux-libertine", "lm", "ocr-b", "open-sans", "roboto", "urw-base35"),
)
DISPLAY = ("b612", "comic-neue", "fonts-oldstandard", "league-spartan", "quicksand", "vollkorn")
HAND = ("breip", "bwht", "fifthhorseman", "humor-sans", "rufscript", "sjfonts", "tomsontalks")
HELD_OUT = ("adf", "cabin")  # only for measuring
NOT_TEXT = ("D050000L", "StandardSymbols", "Math", "Initials", "LinBiolinum_K", "LinLibertine_I.")


def files(folders: tuple[str, ...]) -> list[Path]:
    found = []
    for folder in folders:
        own = [path for root in ROOTS for path in Path(root, folder).rglob("*.[ot]tf")]
        if not own:
            raise SystemExit(f"The fonts “{folder}” are missing. docs/training.md lists their packages.")
        found += own
    return sorted(path for path in found if not any(word in path.name for word in NOT_TEXT))
