"""Kills the command at 200 random moments, fills its disk, and gives it files at and past the limits."""

import io
import resource
import shutil

import numpy as np
from PIL import Image

from inkcase.cases.evidence import intake
from inkcase.cases.runs import kinds
from inkcase.cases.storage import locking
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Description, Details
from inkcase.cases.storage.store import Store
from inkcase.runner.pool import Pool
from inkcase.sdk import Task
from tests.benchmarks.common import main, measured, row, scratch
from tests.support import crashes, oversized, samples

KILLS = {"import": 70, "analysis": 60, "export": 45, "report": 25}
MEMORY_CAP = 4 * 10**9


def _base(work):
    """A case with one result, six more writers to compare, and some large originals."""
    (path := work / "base.inkcase").unlink(missing_ok=True)
    case = Case.create(path, Details("Faults", "Benchmark"))
    with Pool() as pool:
        for hand in range(8):
            page = samples.save(work / f"hand{hand}.png", samples.page(hand, hand)[100:400, 100:1300])
            samples.add(case, pool, page, "known" if hand else "questioned", f"W{hand}")
            if hand == 1:
                list(kinds.run(case, pool, "writer", Task()))
        scans = sorted(crashes.make_scans(work / "noise", 24).iterdir())
        list(intake.add_files(case, pool, scans[:8], Description("", "other"), Task()))
    return path, crashes.commands(work / "noise")


def kills(given, passphrase=""):
    """A kill that comes too late does not count."""
    base, commands = _base(given.work)
    if passphrase:
        locking.lock(Store.open(base), passphrase)
    row("work", "kills", "inside a transaction", "failures")
    for work, wanted in KILLS.items():
        seconds = crashes.Trial(base, given.work / "trial", commands[work], passphrase).run().seconds
        made = inside = failures = seed = 0
        while made < wanted:
            trial = crashes.Trial(base, given.work / "trial", commands[work], passphrase)
            ended = trial.kill(seed := seed + 1, seconds * (0.7 if work != "report" else 0.05))
            if ended.status > 0:
                raise SystemExit(f"{work} failed before it was killed: {ended.complaint}")
            made, inside = made + (ended.status < 0), inside + ended.in_transaction
            seconds *= 1 if ended.status < 0 else 0.8
            try:
                trial.check(ended)
            except Exception as error:
                failures += 1
                print(f"{work}, seed {seed}: {error!r}")
        row(work, made, inside, failures)


def locked_kills(given):
    kills(given, "a passphrase")


def full_disk(given):
    base, commands = _base(given.work)
    row("work", "limits tried", "refused in one line", "finished afterwards")
    for work in crashes.WORK:
        whole = crashes.Trial(base, given.work / "trial", commands[work])
        whole.run()
        least, most = (
            (1000, 1_800_000) if work == "export" else (base.stat().st_size, whole.path.stat().st_size)
        )
        limits, refused, finished = np.linspace(least, most, 5, endpoint=False).astype(int).tolist(), 0, 0
        for limit in limits:
            trial = crashes.Trial(base, given.work / "trial", commands[work])
            trial.check(ended := trial.run(limit))
            refused += ended.status == 1 and len(ended.complaint.splitlines()) == 1
            trial.check(ended := trial.run())
            finished += ended.status == 0
        row(work, len(limits), refused, finished)


def _large_files(folder):
    """Those that must be accepted."""
    page = Image.fromarray(samples.page(samples.FIRST, 0))
    sheet = Image.new("L", (2480, 3508), 245)
    for top in (200, 1200, 2200):
        sheet.paste(page, (150, top))
    sheet.save(file := io.BytesIO(), "TIFF", dpi=(300, 300))
    with (heavy := folder / "899-MB.tif").open("wb") as padded:
        padded.write(file.getvalue())
        padded.truncate(899_000_000)
    yield heavy
    fine = sheet.resize((9921, 14031), Image.Resampling.BILINEAR).convert("RGB")
    fine.save(colour := folder / "a4-1200dpi-colour.tif", dpi=(1200, 1200))
    yield colour
    for name, picture, pages in (("500-pages.pdf", sheet, 500), ("a4-1200dpi-colour.pdf", fine, 1)):
        picture.save(file := io.BytesIO(), "JPEG")
        (folder / name).write_bytes(oversized.pdf([oversized.A4] * pages, file.getvalue()))
        yield folder / name


def _capped(*arguments, status=0):
    """Every process has 4 GB of address space."""
    cap = resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)
    return measured("case", *arguments, status=status, preexec_fn=lambda: resource.setrlimit(*cap))


def past_limits(given):
    folder = scratch(given, "limits")
    path = Case.create(folder / "a.inkcase", Details("Limits", "Benchmark")).store.path
    for name, make in oversized.FILES.items():
        make(folder / name)
        cost = _capped("add", path, folder / name, status=1)
        row(
            name,
            f"refused in {cost.seconds:.1f} s ({cost.cpu:.1f} s of CPU)",
            f"{cost.megabytes} MB",
            cost.printed.strip(),
        )


def within_limits(given):
    path = (folder := scratch(given, "limits")) / "a.inkcase"
    known = samples.save(folder / "known.png", samples.page(samples.FIRST, 1))
    for file in _large_files(folder):
        path.unlink(missing_ok=True)
        Case.create(path, Details("Limits", "Benchmark"))
        _capped("add", path, known, "--writer", "A")
        steps = {"import": ("add", path, file, "--role", "questioned"), "verify": ("verify", path)}
        steps |= {} if "500" in file.name else {"compare": ("run", path, "writer")}
        steps |= {"report": ("report", path, "-o", folder / "r.pdf", "--overwrite")}
        steps |= {"export": ("export", path, "--originals", folder / f"from {file.name}")}
        costs = {name: _capped(*arguments) for name, arguments in steps.items()}
        row(file.name, *(f"{name} {cost.seconds:.1f} s, {cost.megabytes} MB" for name, cost in costs.items()))
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(
        __doc__,
        {part.__name__: part for part in (kills, locked_kills, full_disk, past_limits, within_limits)},
        needs_data=False,
    )
