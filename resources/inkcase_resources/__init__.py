"""Fonts, icons, and the demo's synthetic scans."""

from pathlib import Path

FOLDER = Path(__file__).parent
FONT = FOLDER / "fonts" / "DejaVuSans.ttf"
BOLD_FONT = FOLDER / "fonts" / "DejaVuSans-Bold.ttf"
ICONS = FOLDER / "icons.json"  # SVG path data on a 24×24 grid
