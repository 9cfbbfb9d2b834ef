"""When a stated resolution is believed, and scale bars."""

from inkcase.ink.units import MM_PER_INCH

LOWEST_DPI = 100  # 72 and 96 are what software writes when it does not know; no document scanner goes so low
# What screenshots state: 72 dpi at 2, 3 and 4 times (Apple), and 96 dpi at 125 to 200% (Windows).
SCREEN_DPI = (120, 144, 168, 192, 216, 288)
# The settings that scanners' drivers offer; 204 is a fax.
SCANNER_DPI = (100, 150, 200, 204, 240, 250, 300, 360, 400, 500, 600, 720, 800, 1200, 2400, 4800)
SETTING_TOLERANCE = 0.006  # a fax of 1,728 pixels fitted to Letter is 0.35% off its 204 dpi
SQUARE_TOLERANCE = 0.005  # pixels whose sides differ by less count as square


def tidied(dpi: float) -> float:
    """The resolution without the rounding that pixels per metre leave."""
    return float(round(dpi)) if abs(dpi - round(dpi)) < 0.06 else round(dpi, 2)


def is_screen(dpi: float) -> bool:
    """Whether this is a screen's resolution, which says nothing about the size of the paper."""
    return tidied(dpi) in SCREEN_DPI


def is_scanner_setting(dpi: float) -> bool:
    """Whether a scanner could have been set to this resolution."""
    return any(abs(dpi / setting - 1) <= SETTING_TOLERANCE for setting in SCANNER_DPI)


def is_square(across: float, down: float) -> bool:
    """Whether these two resolutions are the same but for rounding."""
    return abs(across / down - 1) <= SQUARE_TOLERANCE


def believed(dpi: float) -> float | None:
    """The tidied resolution, or None if it is a placeholder or a screen's."""
    if tidied(dpi) < LOWEST_DPI or is_screen(dpi):
        return None
    return tidied(dpi)


def unequal_note(across: float, down: float) -> str:
    """The note on a page whose stored pixels are not square."""
    return f"Stored with unequal resolution ({across:.0f} by {down:.0f}); its pixels were made square."


def scale_bar(dpi: float, at_most: float) -> tuple[float, str]:
    """The length in page pixels, and the label, of the longest round bar that fits in `at_most` pixels."""
    lengths = (200, 100, 50, 20, 10, 5, 2, 1, 0.5, 0.2)
    mm = next((length for length in lengths if length * dpi / MM_PER_INCH <= at_most), 0.1)
    return mm * dpi / MM_PER_INCH, f"{mm:g} mm"
