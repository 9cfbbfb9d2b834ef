"""Starts the window, or says what the system lacks."""

import ctypes
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inkcase.runner.pool import Pool
    from inkcase.sdk import Analyzer

# Qt's own message names the wrong library, so each is tried here. Values are Debian and Ubuntu packages.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def has_display() -> bool:
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def obstacle() -> str:
    """Why the window cannot open; empty if it can."""
    if not has_display():
        return "There is no display to open the window on. “inkcase --help” lists what works without one."
    if sys.platform != "linux":
        return ""
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    needed = LIBRARIES | (X11_LIBRARIES if platform == "xcb" else {})
    if missing := {library: package for library, package in needed.items() if not _loads(library)}:
        return (
            f"The window needs {', '.join(missing)}. On Debian or Ubuntu, install with:\n"
            f"  sudo apt-get install {' '.join(missing.values())}"
        )
    return ""


def _run(show: Callable[[], object]) -> int:
    if problem := obstacle():
        print(problem, file=sys.stderr)
        return 1
    from PyQt6.QtWidgets import QApplication

    application = QApplication(["inkcase"])
    application.setApplicationName("Inkcase")
    _window = show()  # held, or it would be collected
    return application.exec()


def launch(case: Path | None) -> int:
    def show() -> object:
        from PyQt6.QtCore import QTimer

        from inkcase.gui.shell.window import MainWindow

        window = MainWindow()
        sys.excepthook = lambda kind, error, trace: window.show_failure(error)  # PyQt would abort
        window.show()

        def once_painted() -> None:
            from inkcase import logs

            logs.configure()
            if case:
                window.open_case(case, os.environ.get("INKCASE_PASSPHRASE"))

        QTimer.singleShot(20, once_painted)
        return window

    if case and not case.is_file() and sys.stderr:  # without a console, the window says it
        print(f"There is no case at {case}.", file=sys.stderr)
        return 1
    return _run(show)


def launch_live(pool: "Pool", source: str, readers: dict[str, "Analyzer"]) -> int:
    def show() -> object:
        from inkcase.gui.dialogs.live_window import LiveWindow

        window = LiveWindow(None, pool, source, readers)
        window.show()
        return window

    return _run(show)
