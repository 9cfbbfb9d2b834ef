from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
MOST_MODULES = 14


def test_no_source_folder_is_too_full_to_take_in():
    sources = (
        path
        for top in ("workstation", "plugins", "models", "db", "resources")
        for path in (ROOT / top).rglob("*.py")
    )
    counts = Counter(path.parent for path in sources)
    assert len(counts) > 30 and [folder for folder, count in counts.items() if count > MOST_MODULES] == []
