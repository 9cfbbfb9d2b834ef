"""Two ways to run the command line. Each checks the exit status, and returns what was printed."""

import io
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from inkcase.cli.app import run
from inkcase.runner.pool import Pool

INKCASE = str(Path(sys.executable).with_name("inkcase"))


def installed(*arguments, folder, status=0, stdin="", **options):
    command = [INKCASE, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=folder, **options)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def _in_folder(task, folder, job, *arguments):
    os.chdir(folder)
    yield from job(task, *arguments)


class _Borrowed(Pool):
    """Another pool's workers, which are taken to this process's folder and are left running."""

    def __init__(self, lender):
        self.size, self._lender = lender.size, lender

    def stream(self, job, *arguments, **options):
        return self._lender.stream(_in_folder, Path.cwd(), job, *arguments, **options)

    def close(self):
        pass


def in_process(pool, *arguments, status=0, stdin=""):
    words, printed, complaints = ["inkcase", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        patch("sys.argv", words),
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        patch("inkcase.runner.pool.Pool", lambda jobs: _Borrowed(pool)),
        redirect_stdout(printed),
        redirect_stderr(complaints),
    ):
        try:
            run()
        except SystemExit as end:
            done = subprocess.CompletedProcess(words, end.code, printed.getvalue(), complaints.getvalue())
    assert done.returncode == status, done.stderr or done.stdout
    return done
