"""Stops the real command in the middle of its work, then checks the case and all that it left."""

import hashlib
import json
import os
import random
import re
import resource
import shutil
import subprocess
import time
from dataclasses import dataclass

import numpy as np
from PIL import Image
from sqlalchemy import text

from inkcase.cases.runs import history
from inkcase.cases.signoff import export, issued
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.verify import verify
from inkcase.sdk import Task
from tests.support.commands import INKCASE

WORK = ("import", "analysis", "export", "report")


def commands(scans):
    return {
        "import": ("add", scans, "--writer", "C"),
        "analysis": ("run", "writer", "--json"),
        "export": ("export", "--originals", "out", "--csv", "results.csv"),
        "report": ("report", "-o", "report.pdf"),
    }


def make_scans(folder, count):
    """Noisy, so that they take a while to write. Every third has three pages."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(0)
    for number in range(count):
        pages = [
            Image.fromarray(rng.integers(0, 256, (700, 900), np.uint8)) for _ in range(1 if number % 3 else 3)
        ]
        pages[0].save(folder / f"{number}.tif", save_all=True, append_images=pages[1:])
    return folder


@dataclass
class Ended:
    printed: str
    complaint: str
    status: int
    seconds: float  # from when the command first wrote anything to disk
    in_transaction: bool


class Trial:
    """One command on a fresh copy of a case."""

    def __init__(self, base, folder, command, passphrase=""):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        self.folder, self.path = folder, shutil.copy(base, folder / "a.inkcase")
        self.passphrase, self.journal = passphrase, folder / "a.inkcase-journal"
        self.log = history.log(Case.open(self.path, passphrase))
        self.command = [INKCASE, "case", command[0], self.path.name, *map(str, command[1:])]

    def _start(self, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        settings = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        settings["INKCASE_PASSPHRASE"] = self.passphrase
        return subprocess.Popen(self.command, cwd=self.folder, env=settings, **pipes, **options)

    def _ended(self, process, began):
        printed, complaint = process.communicate()
        return Ended(printed, complaint, process.returncode, time.monotonic() - began, self.journal.exists())

    def _wait(self, process, condition):
        while process.poll() is None and not condition():
            time.sleep(0.0002)

    def _wait_for_a_write(self, process):
        untouched = self.path.stat().st_mtime_ns
        own = {
            self.path,
            self.journal,
        }  # a journal alone is only the trial of whether the case can be written
        self._wait(
            process, lambda: set(self.folder.iterdir()) - own or self.path.stat().st_mtime_ns != untouched
        )

    def run(self, most_bytes=resource.RLIM_INFINITY):
        """With `most_bytes`, no file can grow past that, as on a full disk."""
        process = self._start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes,) * 2))
        self._wait_for_a_write(process)
        return self._ended(process, time.monotonic())

    def kill(self, seed, seconds):
        """At a random moment of the `seconds` after its first write, or in the next transaction."""
        rng, process = random.Random(seed), self._start()
        self._wait_for_a_write(process)
        began = time.monotonic()
        time.sleep(rng.uniform(0, seconds))
        if seed % 2 and self.command[2] != "export":
            self._wait(process, self.journal.exists)
            time.sleep(rng.uniform(0, 0.002))
        process.kill()
        return self._ended(process, began)

    def check(self, ended):
        """Returns the case."""
        assert "Traceback" not in ended.complaint, ended.complaint
        case = Case.open(self.path, self.passphrase)
        assert verify(case.store, Task()) == [] and case.store.rows(text("PRAGMA integrity_check")) == [
            ("ok",)
        ]
        assert history.log(case)[: len(self.log)] == self.log

        # All that it said it had done is there, and nothing is half there.
        names = {item.name: case.about(item.id).label for item in case.items.values()}
        assert all(
            names[name] == label for name, label in re.findall(r"Added (\S+) as (\w+)\.", ended.printed)
        )
        for line in re.findall(r"^\{.*\}$", ended.printed, re.MULTILINE):
            assert case.results[json.loads(line)["finding"]].statement == json.loads(line)["statement"]
        assert not any(result.status == "error" for result in case.results.values())
        for item in case.items.values():
            threefold = item.name.endswith(".tif") and int(item.name[:-4]) % 3 == 0
            assert len(item.pages) == (3 if threefold else 1)
        counts = "SELECT (SELECT count(*) FROM originals), (SELECT count(*) FROM runs)"
        assert case.store.rows(text(counts)) == [(len(case.items), len(case.results))]
        self._check_files(case)
        return case

    def _check_files(self, case):
        assert list(self.folder.rglob(".*")) == []
        hashes, out = {item.name: item.sha256 for item in case.items.values()}, self.folder / "out"
        exported = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in out.glob("*")}
        assert all(
            exported[name] == hashes[name] for name in exported.keys() - {export.INDEX, export.MANIFEST}
        )
        if exported.pop(export.MANIFEST, None):
            listed = dict(line.split("  ")[::-1] for line in (out / export.MANIFEST).read_text().splitlines())
            assert listed == exported and listed.keys() > hashes.keys()
        if (results := self.folder / "results.csv").exists():
            assert len(results.read_text("utf-8").splitlines()) == len(case.results) + 1
        if (report := self.folder / "report.pdf").exists():
            assert report.read_bytes() == issued.pdf_of(case, issued.reports(case)[-1])
