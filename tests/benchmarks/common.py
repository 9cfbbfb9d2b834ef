"""What the benchmarks share. They measure through the installed command."""

import argparse
import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

INKCASE = str(Path(sys.executable).with_name("inkcase"))


def options(description, parts):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--cache", type=Path, default=Path(".cache"))
    parser.add_argument(
        "--record", action="store_true", help="put the validation figures in the shipped models"
    )
    given = parser.parse_args()
    given.data, given.cache = given.data.resolve(), given.cache.resolve()
    given.work = given.cache / "benchmarks"
    given.work.mkdir(parents=True, exist_ok=True)
    return given


def main(description, parts):
    given = options(description, parts)
    for name in given.parts or parts:
        print(f"\n## {name}", flush=True)
        parts[name](given)


def inkcase(*arguments):
    done = subprocess.run(
        [INKCASE, *map(str, arguments), "--json"], capture_output=True, text=True, check=False
    )
    if done.returncode > 1 or done.stderr:
        raise SystemExit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


def compare(work, pairs, *arguments):
    """`pairs` are (questioned path, known paths)."""
    listing = work / f"pairs-{os.getpid()}.csv"
    with listing.open("w", newline="") as file:
        csv.writer(file).writerows([("questioned", "known"), *((q, "|".join(map(str, k))) for q, k in pairs)])
    try:
        return inkcase("compare", "--pairs", listing, *arguments)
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


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
