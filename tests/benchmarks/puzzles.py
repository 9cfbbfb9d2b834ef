"""Accuracy of the puzzle readers and solvers, through `inkcase read` and `inkcase solve`."""

import csv
import json

import cv2
import numpy as np

from inkcase_training.grid import photos
from inkcase_training.grid.glyphs import Faces
from inkcase_training.grid.scenes import Studio
from tests.benchmarks.common import inkcase, main, row

SETS = ("sudoku/wicht", "sudoku/mixed", "sudoku/kubiesa", "sudoku/rozet", "kakuro", "sliding")


def _clues(grid):
    return {
        (r, c, side): part
        for r, cells in enumerate(grid)
        for c, cell in enumerate(cells)
        if "\\" in cell
        for side, part in enumerate(cell.split("\\"))
        if part
    }


def _score(label, kind, truths):
    """`truths` maps each file to its grid. Returns the counts of puzzles, right, silently wrong,
    and clean."""
    firsts = [next(iter(page["findings"]), None) for page in inkcase("read", kind, *truths)]
    named = [
        page["findings"][0]["kind"] if page["findings"] else None for page in inkcase("read", "auto", *truths)
    ]
    right = silent = clean = clues = clues_right = 0
    for (path, truth), found in zip(truths.items(), firsts, strict=True):
        if found and found["reading"] == truth:
            right += 1
            if not found["doubtful"]:
                clean += 1
        elif found:
            silent += not (found["doubtful"] or found["adjusted"])
            same_size = np.shape(found["reading"]) == np.shape(truth)
            wrong = (
                [
                    (int(r) + 1, int(c) + 1, truth[r][c], found["reading"][r][c])
                    for r, c in np.argwhere(np.array(truth) != found["reading"])
                ]
                if same_size
                else np.shape(found["reading"])
            )
            print(f"    {path.name}: {wrong[:4]} doubtful {found['doubtful'][:5]}")
        else:
            print(f"    {path.name}: not found")
        if kind == "kakuro":
            read = _clues(found["reading"]) if found else {}
            clues, clues_right = (
                clues + len(_clues(truth)),
                clues_right + sum(read.get(k) == v for k, v in _clues(truth).items()),
            )
    share = f"{right} of {len(truths)} ({right / len(truths):.1%})" + (
        f"; clues {clues_right / clues:.2%}" if clues else ""
    )
    row(label, share, silent, f"{clean / max(right, 1):.0%}", named.count(kind))
    return np.array([len(truths), right, silent, clean, named.count(kind)])


def _header():
    row("set", "exactly right", "wrong, nothing flagged", "right, nothing doubtful", "kind named by auto")


def real(given):
    _header()
    total, right, silent, clean, named = sum(
        _score(
            name, name.split("/")[0], {p.path: p.grid for p in photos.load(given.data, name) if p.held_out}
        )
        for name in SETS
    )
    row("all", f"{right} of {total}", f"{silent / total:.1%}", f"{clean / right:.0%}", f"{named / total:.1%}")


def synthetic(given):
    studio = Studio(Faces(given.data, held_out=True))
    _header()
    for kind in ("kakuro", "sliding"):
        rng, truths = np.random.default_rng(2027), {}
        for number in range(200):
            scene, path = studio.scene(rng, kind), given.work / f"{kind}-{number}.png"
            cv2.imwrite(str(path), scene.image)
            truths[path] = scene.grids[0][0].notation()
        _score(f"synthetic {kind}", kind, truths)


def negatives(given):
    folders = [
        given.data / "other-puzzles",
        given.data / "writers" / "csafe",
        *(p for p in (given.data / "formats").iterdir() if p.is_dir()),
    ]
    pages = inkcase("read", "auto", *folders)
    found = [(page["file"], finding) for page in pages for finding in page["findings"]]
    solved = [name for name, finding in found if finding.get("solution") or finding.get("moves") is not None]
    row("pages", len(pages), "with a finding", [name for name, _ in found], "with a solution", solved)


def instances(given):
    folder = given.data / "instances"
    for path in sorted(folder.glob("sudoku-*.txt")):
        cases = [line.split(":") for line in path.read_text().split()]
        (given.work / "typed.txt").write_text("\n".join(case[0] for case in cases))
        right = 0
        for case, found in zip(cases, inkcase("solve", "sudoku", given.work / "typed.txt"), strict=True):
            expected = ("none", "unique", "several")[min(int(case[1]), 2) if case[1:] else 1]
            solution, reading = np.array(found["solution"] or 0), np.array(found["reading"])
            units = (
                (solution, solution.T, solution.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9))
                if solution.ndim
                else ()
            )
            valid = (
                all((np.sort(unit) == np.arange(1, 10)).all() for unit in units)
                and (solution * reading == reading**2).all()
            )
            right += found["solutions"] == expected and (expected == "none" or valid)
        row(path.name, f"{right} of {len(cases)}")
    truths = [json.loads(line) for line in (folder / "kakuro.jsonl").read_text().splitlines()]
    results = inkcase("solve", "kakuro", folder / "kakuro.jsonl")
    others = [
        (t["name"], r["solutions"])
        for t, r in zip(truths, results, strict=True)
        if (r["solutions"], r["solution"]) != ("unique", t["solution"])
    ]
    row("kakuro.jsonl", f"{len(truths) - len(others)} of {len(truths)} unique and as listed", others)
    with (folder / "korf100.csv").open(newline="") as file:
        korf = list(csv.DictReader(file))
    (given.work / "typed.txt").write_text("\n".join(case["tiles"] for case in korf))
    results = inkcase("solve", "sliding", given.work / "typed.txt")
    right = sum(
        r["optimal"] and len(r["moves"]) == int(case["optimal_moves"])
        for case, r in zip(korf, results, strict=True)
    )
    row("korf100.csv", f"{right} of {len(korf)} at their optimal length")


if __name__ == "__main__":
    main(__doc__, {"real": real, "synthetic": synthetic, "negatives": negatives, "instances": instances})
