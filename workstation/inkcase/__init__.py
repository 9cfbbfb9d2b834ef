"""Inkcase: an offline workstation for forensic document examiners."""

import os
from pathlib import Path

__version__ = "0.3.0"


def home() -> Path:
    """Where a user's calibrations and window settings are kept."""
    return Path(os.environ.get("INKCASE_HOME") or Path.home() / ".inkcase")
