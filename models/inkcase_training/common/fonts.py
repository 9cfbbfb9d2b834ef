"""The fonts that synthetic pages are set in: Debian's by their folders, and Fontsource's by their names."""

import subprocess
from pathlib import Path

ROOTS = ("/usr/share/fonts/truetype", "/usr/share/fonts/opentype", "/usr/share/texmf/fonts/opentype/public")
TEXT = (
    *("crosextra", "dejavu", "ebgaramond", "freefont", "inconsolata", "lato", "liberation"),
    *("linux-libertine", "lm", "ocr-b", "open-sans", "roboto", "urw-base35"),
)
DISPLAY = ("b612", "comic-neue", "fonts-oldstandard", "league-spartan", "quicksand", "vollkorn")
HAND = ("breip", "bwht", "fifthhorseman", "humor-sans", "rufscript", "sjfonts", "tomsontalks")
HELD_OUT = ("adf", "cabin")  # only for measuring
SURVEY_HANDS = ("breip", "sjfonts", "comic-neue", "kaushanscript", "leckerli-one", "joscelyn")
# From Fontsource's npm packages.
WEB_HANDS = (
    "alex-brush allura annie-use-your-telescope architects-daughter aref-ruqaa bad-script beth-ellen caramel "
    "caveat cedarville-cursive coming-soon covered-by-your-grace dawning-of-a-new-day edu-nsw-act-foundation "
    "gaegu give-you-glory gloria-hallelujah gochi-hand great-vibes gveret-levin handlee herr-von-muellerhoff "
    "homemade-apple indie-flower itim just-me-again-down-here kalam la-belle-aurore league-script "
    "liu-jian-mao-cao long-cang loved-by-the-king mansalva marck-script meddon mr-dafoe mrs-saint-delafield "
    "mynerve nanum-brush-script nanum-pen-script neucha nothing-you-could-do noto-nastaliq-urdu oooh-baby "
    "over-the-rainbow pangolin patrick-hand playpen-sans reenie-beanie sacramento satisfy schoolbell "
    "sedgwick-ave shadows-into-light shantell-sans square-peg sriracha sue-ellen-francisco "
    "swanky-and-moo-moo the-girl-next-door vujahday-script waiting-for-the-sunrise yellowtail zeyada "
    "zhi-mang-xing"
)
WEB_CAPITALS = "amatic-sc permanent-marker rock-salt walter-turncoat"
TYPEWRITERS = "courier-prime cutive-mono special-elite"
NOT_TEXT = ("D050000L", "StandardSymbols", "Math", "Initials", "LinBiolinum_K", "LinLibertine_I.")


def files(folders: tuple[str, ...]) -> list[Path]:
    found = []
    for folder in folders:
        own = [path for root in ROOTS for path in Path(root, folder).rglob("*.[ot]tf")]
        if not own:
            raise SystemExit(f"The fonts “{folder}” are missing. docs/training.md lists their packages.")
        found += own
    return sorted(path for path in found if not any(word in path.name for word in NOT_TEXT))


def noto(prefix: str) -> list[Path]:
    """The Noto fonts whose files' names start with `prefix`."""
    return [path for path in files(("noto",)) if path.name.startswith(prefix)]


def web_files(cache: Path, names: str) -> list[tuple[Path, str]]:
    """The regular font of each named family in each of its scripts. npm fetches those not in the cache."""
    found = []
    for name in names.split():
        folder = cache / "fonts" / "node_modules" / "@fontsource" / name / "files"
        if not folder.exists():
            install = ["npm", "install", "--ignore-scripts", "--prefix", str(cache / "fonts")]
            subprocess.run([*install, *(f"@fontsource/{each}" for each in names.split())], check=True)
        for path in sorted(folder.glob("*-400-normal.woff")):
            found.append((path, path.name.removeprefix(f"{name}-").removesuffix("-400-normal.woff")))
    return found
