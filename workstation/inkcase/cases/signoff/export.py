"""Takes originals and results out of a case."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from inkcase.cases.evidence import intake
from inkcase.cases.runs import history
from inkcase.cases.runs.running import sample_name
from inkcase.cases.signoff.opinions import opinion_on
from inkcase.cases.storage.case import Case, dumps
from inkcase.cases.storage.verify import require_verified
from inkcase.files import csv_bytes, write_csv, write_output
from inkcase.sdk import InkcaseError, Task

MANIFEST, INDEX = "SHA256SUMS.txt", "items.csv"
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]|^[ .]|[ .]$|^-$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def _file_names(case: Case) -> dict[int, str]:
    """Each item's own name, changed only as far as is needed for it to be a separate file on any system."""
    taken, names = {MANIFEST.lower(), INDEX}, {}
    for item in case.items.values():
        safe = PurePosixPath("_" * bool(_DEVICE.match(item.name)) + (_FORBIDDEN.sub("_", item.name) or "_"))
        stem, suffix = (
            part.encode()[:most].decode(errors="ignore")
            for part, most in ((safe.stem, 200), (safe.suffix, 20))
        )
        label = _FORBIDDEN.sub("_", case.about(item.id).label[:6])
        for number in count():
            name = f"{stem}{('', f' ({label})', f' ({label}, {number})')[min(number, 2)]}{suffix}"
            if (same := unicodedata.normalize("NFC", name).casefold()) not in taken:
                taken.add(same)
                names[item.id] = name
                break
    return names


def _holds(path: Path, sha256: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256


def export_originals(case: Case, folder: Path, task: Task) -> Path:
    """Every original, withdrawn ones too, and then the manifest, whose path is returned.

    No other file is ever replaced, and an export that was cut off is finished by running it again.
    """
    if not (items := list(case.items.values())):
        raise InkcaseError("There is nothing to export: add an item first.")
    names, rows = _file_names(case), []
    for item in items:
        about = case.about(item.id)
        facts = about.label, about.role, about.writer, "yes" if about.withdrawn else "no"
        rows.append((names[item.id], *facts, item.name, item.size, item.added, item.sha256))
    header = "file", "label", "role", "writer", "withdrawn", "original_name", "bytes", "added", "sha256"
    lists = {INDEX: csv_bytes(header, rows)}
    hashes = {names[item.id]: item.sha256 for item in items} | {
        INDEX: hashlib.sha256(lists[INDEX]).hexdigest()
    }
    lists[MANIFEST] = "".join(f"{digest}  {name}\n" for name, digest in hashes.items()).encode()
    hashes[MANIFEST] = hashlib.sha256(lists[MANIFEST]).hexdigest()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        there = {name for name in hashes if (folder / name).exists()}
        for name in sorted(there):
            if not _holds(folder / name, hashes[name]):
                raise InkcaseError(f"{folder} already holds a different {name}. Choose an empty folder.")
    except OSError as error:
        raise InkcaseError(f"Cannot write to {folder}: {error.strerror}.") from None
    for done, item in enumerate(items):
        task.progress("Exporting", done, len(items))
        if names[item.id] not in there:
            write_output(folder / names[item.id], intake.original(case, item))
    for name, data in lists.items():
        write_output(folder / name, data)
    return folder / MANIFEST


def how_to_check(manifest: Path) -> str:
    return f"The originals are in {manifest.parent}. To check them, run there: sha256sum -c {manifest.name}"


def _result_rows(case: Case) -> Iterator[dict[str, Any]]:
    for listed in history.facts(case):
        result = case.results[listed["finding"]]
        plan, corrections = result.run.plan, case.corrections(result)
        yield listed | {
            "analyzer": plan.analyzer,
            "version": plan.version,
            "file": case.items[plan.questioned[0].item_id].name,
            "samples": "; ".join(sample_name(case, sample) for sample in plan.inputs),
            "writer": plan.writer,
            "status": result.status,
            "log10_lr": result.data.get("log10_lr"),
            "statement": result.statement,
            "corrections": len(corrections.rows) if corrections else 0,
            "opinion": opinion_on(case, result),
            "data": dumps(result.data),
        }


def export_results(case: Case, path: Path, task: Task) -> int:
    """Every finding of every run, with its standing. Returns how many there are."""
    if not (rows := list(_result_rows(case))):
        raise InkcaseError("There are no results to export. Run an analyzer first.")
    require_verified(case.store, task, "Nothing was exported")
    write_csv(path, list(rows[0]), (list(row.values()) for row in rows))
    return len(rows)
