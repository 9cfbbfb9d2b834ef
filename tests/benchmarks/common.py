"""What the benchmarks share. They measure through the installed command."""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

INKCASE = str(Path(sys.executable).with_name("inkcase"))


def options(description, parts, needs_data=True, takes_baseline=False):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--data", type=Path, required=needs_data, help="the folder of public data")
    parser.add_argument("--cache", type=Path, default=Path(".cache"))
    parser.add_argument(
        "--record", action="store_true", help="put the validation figures in the shipped models"
    )
    if takes_baseline:
        parser.add_argument("--baseline", help="another version's inkcase command, to measure instead")
    given = parser.parse_args()
    if takes_baseline and given.baseline:
        if given.record:
            parser.error("a baseline's figures cannot be recorded")
        if not shutil.which(given.baseline):
            parser.error(f"{given.baseline} is not a command")
    if unknown := [name for name in given.parts if name not in parts]:
        parser.error(f"there is no part {unknown[0]}")
    given.data, given.cache = given.data and given.data.resolve(), given.cache.resolve()
    given.work = given.cache / "benchmarks"
    given.work.mkdir(parents=True, exist_ok=True)
    return given


def main(description, parts, needs_data=True, takes_baseline=False):
    given = options(description, parts, needs_data, takes_baseline)
    for name in given.parts or parts:
        print(f"\n## {name}", flush=True)
        print(f"({ms(timed(lambda name=name: parts[name](given)))} for this part)", flush=True)


def scratch(given, name):
    """An empty folder."""
    shutil.rmtree(folder := given.work / name, ignore_errors=True)
    folder.mkdir()
    return folder


def inkcase(*arguments, program=INKCASE):
    done = subprocess.run(
        [program, *map(str, arguments), "--json"], capture_output=True, text=True, check=False
    )
    if done.returncode > 1 or done.stderr:
        raise SystemExit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


@dataclass
class Cost:
    seconds: float
    cpu: float  # seconds, its workers' included
    megabytes: int  # the peak of its largest process
    printed: str


# A child's peak memory starts at its parent's, so the command is started from a small process.
_LAUNCH = """
import os, sys, time
began = time.perf_counter()
_, status, used = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss, file=open(sys.argv[1], "w"))
sys.exit(os.waitstatus_to_exitcode(status))
"""


def measured(*arguments, program=INKCASE, status=0, **options):
    with tempfile.NamedTemporaryFile("r") as figures:
        command = [sys.executable, "-S", "-c", _LAUNCH, figures.name, program, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        if done.returncode != status:
            raise SystemExit(f"{' '.join(command[5:9])} gave {done.returncode}: {done.stderr or done.stdout}")
        seconds, cpu, kilobytes = map(float, figures.read().split())
    return Cost(seconds, cpu, round(kilobytes / 1024), done.stderr if status else done.stdout)


def compare(work, pairs, *arguments, program=INKCASE):
    """`pairs` are (questioned path, known paths)."""
    listing = work / f"pairs-{os.getpid()}.csv"
    with listing.open("w", newline="") as file:
        csv.writer(file).writerows([("questioned", "known"), *((q, "|".join(map(str, k))) for q, k in pairs)])
    try:
        return inkcase("compare", "--pairs", listing, *arguments, program=program)
    finally:
        listing.unlink()


def timed(work, repeats=1):
    """The quickest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def ms(seconds):
    return f"{1000 * seconds:.3g} ms" if seconds < 1 else f"{seconds:.1f} s"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
