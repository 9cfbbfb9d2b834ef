"""Takes originals and results out of a case."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from inkcase.cases.evidence import stored_pages
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs import history
from inkcase.cases.runs.corrections import corrections_table
from inkcase.cases.runs.running import input_name
from inkcase.cases.signoff.opinions import opinion_on
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.verify import ENTERED, RESULTS, require_verified
from inkcase.files.outputs import Destination, csv_bytes, file_sha256
from inkcase.files.staging import write_errors
from inkcase.sdk import InkcaseError, Task
from inkcase.sdk.serialization import to_json

MANIFEST, INDEX = "SHA256SUMS.txt", "items.csv"
INDEX_COLUMNS = (
    "file",
    "label",
    "role",
    "writer",
    "withdrawn",
    "original_name",
    "bytes",
    "added",
    "sha256",
    "excerpts",
)
LONGEST_STEM, LONGEST_SUFFIX = 200, 20  # bytes
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]|^[ .]|[ .]$|^-$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def _safe_name(name: str) -> PurePosixPath:
    safe = _FORBIDDEN.sub("_", name) or "_"
    return PurePosixPath(f"_{safe}" if _DEVICE.match(name) else safe)


def _alternatives(name: str, label: str) -> Iterator[str]:
    """The name, then the name with the label, then with a number too."""
    safe, label = _safe_name(name), _FORBIDDEN.sub("_", label[:6])
    stem = safe.stem.encode()[:LONGEST_STEM].decode(errors="ignore")
    suffix = safe.suffix.encode()[:LONGEST_SUFFIX].decode(errors="ignore")
    yield f"{stem}{suffix}"
    yield f"{stem} ({label}){suffix}"
    yield from (f"{stem} ({label}, {number}){suffix}" for number in count(2))


def _file_names(case: Case) -> dict[int, str]:
    """Each item's own name, changed only as far as is needed for it to be a separate file on any system."""
    taken, names = {MANIFEST.lower(), INDEX}, {}
    for item in case.items.values():
        for name in _alternatives(item.name, case.about(item.id).label):
            if (same := unicodedata.normalize("NFC", name).casefold()) not in taken:
                taken.add(same)
                names[item.id] = name
                break
    return names


def _index(case: Case, names: dict[int, str]) -> bytes:
    samples, rows = Samples.of(case), []
    for item in case.items.values():
        about = case.about(item.id)
        facts = about.label, about.role, about.writer, "yes" if about.withdrawn else "no"
        excerpts = "; ".join(map(samples.summary, samples.excerpts_of(item.id)))
        rows.append((names[item.id], *facts, item.name, item.size, item.added, item.sha256, excerpts))
    return csv_bytes(INDEX_COLUMNS, rows)


def _still_to_write(
    case: Case, folder: Path, hashes: dict[str, str], overwrite: bool
) -> dict[str, Destination]:
    """By name, less the files that are there already. One in the way is refused before any is written."""
    missing, anywhere = {}, case.destination(folder, overwrite)
    with write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name, sha256 in hashes.items():
            if (path := folder / name).is_file() and file_sha256(path) == sha256:
                continue
            if path.exists() and not overwrite:
                raise InkcaseError(f"{folder} already holds a different {name}. Choose an empty folder.")
            missing[name] = replace(anywhere, path=path)
            missing[name].check()
    return missing


def export_originals(case: Case, folder: Path, task: Task, overwrite: bool = False) -> Path:
    """Every original, withdrawn ones too, and then the manifest, whose path is returned.

    An export that was cut off is finished by running it again. A case whose results have been changed still
    gives up its originals, so that they can be saved, but with no manifest.
    """
    if not (items := list(case.items.values())):
        raise InkcaseError("There is nothing to export: add an item first.")
    case.verifier.require(ENTERED, task, "Nothing was exported")
    names = _file_names(case)
    lists = {INDEX: _index(case, names)}
    hashes = {names[item.id]: item.sha256 for item in items}
    hashes[INDEX] = hashlib.sha256(lists[INDEX]).hexdigest()
    lists[MANIFEST] = "".join(f"{digest}  {name}\n" for name, digest in hashes.items()).encode()
    hashes[MANIFEST] = hashlib.sha256(lists[MANIFEST]).hexdigest()
    missing = _still_to_write(case, folder, hashes, overwrite)
    for done, item in enumerate(items):
        task.progress("Exporting", done, len(items))
        if destination := missing.get(names[item.id]):
            destination.write(stored_pages.original(case, item))
    case.verifier.require(RESULTS, task, f"The originals are in {folder}, but with no manifest")
    for name, data in lists.items():
        if name in missing:
            missing[name].write(data)
    return folder / MANIFEST


def how_to_check(manifest: Path) -> str:
    return f"The originals are in {manifest.parent}. To check them, run there: sha256sum -c {manifest.name}"


def _result_rows(case: Case) -> Iterator[dict[str, Any]]:
    for listed in history.facts(case):
        result = case.results[listed["finding"]]
        plan, corrections = result.run.plan, corrections_table(case, result)
        yield listed | {
            "analyzer": plan.analyzer,
            "version": plan.version,
            "file": case.file_names(plan),
            "samples": "; ".join(input_name(case, sample) for sample in plan.inputs),
            "writer": plan.writer,
            "status": result.status,
            "log10_lr": result.ratio.log10 if result.ratio else None,
            "statement": result.statement,
            "corrections": len(corrections.rows) if corrections else 0,
            "opinion": opinion_on(case, result),
            "data": to_json(result.data),
        }


def export_results(case: Case, destination: Destination, task: Task) -> int:
    """Every finding of every run, with its standing. Returns how many there are."""
    if not (rows := list(_result_rows(case))):
        raise InkcaseError("There are no results to export. Run an analyzer first.")
    require_verified(case.store, task, "Nothing was exported")
    destination.write_csv(list(rows[0]), (list(row.values()) for row in rows))
    return len(rows)
