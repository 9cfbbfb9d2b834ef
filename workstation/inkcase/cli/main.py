"""The `inkcase` program."""

import gc
import os
import sys
from pathlib import Path

NEW_OBJECTS_A_COLLECTION = 100_000  # at Python's 700, it would run all through the imports


def main() -> None:
    arguments = sys.argv[1:]
    # The window opens without the cost of importing the command-line library.
    if not arguments or (len(arguments) == 1 and _is_case(arguments[0])):
        from inkcase.gui.shell.launch import launch

        sys.exit(launch(Path(arguments[0]) if arguments else None))
    gc.set_threshold(NEW_OBJECTS_A_COLLECTION)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers do the computing
    from inkcase.cli.app import run

    try:
        run()
    finally:
        gc.freeze()  # or Python would sift all the libraries' objects on its way out


def window() -> None:
    """The `inkcase-window` program, which on Windows opens no console. It takes a case, or nothing."""
    from inkcase.gui.shell.launch import launch

    sys.exit(launch(Path(sys.argv[1]) if len(sys.argv) > 1 else None))


def _is_case(argument: str) -> bool:
    """No command has a dot or a slash in its name."""
    looks_like_path = not argument.startswith("-") and any(sign in argument for sign in "./\\")
    return looks_like_path or Path(argument).is_file()
