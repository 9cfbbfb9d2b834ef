"""When a stated resolution is believed, and scale bars."""

LOWEST_DPI = 100  # 72 and 96 are what software writes when it does not know; no document scanner goes so low
MM_PER_INCH = 25.4


def believed(dpi: float) -> float | None:
    """The resolution without the rounding that pixels per metre leave, or None if it is a placeholder."""
    dpi = float(round(dpi)) if abs(dpi - round(dpi)) < 0.06 else round(dpi, 2)
    return dpi if dpi >= LOWEST_DPI else None


def scale_bar(dpi: float, at_most: float) -> tuple[float, str]:
    """The length in page pixels, and the label, of the longest round bar that fits in `at_most` pixels."""
    lengths = (200, 100, 50, 20, 10, 5, 2, 1, 0.5, 0.2)
    mm = next((length for length in lengths if length * dpi / MM_PER_INCH <= at_most), 0.1)
    return mm * dpi / MM_PER_INCH, f"{mm:g} mm"
