"""Commands that work on files, without a case."""

from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from inkcase.cli.options import (
    CalibrationName,
    Jobs,
    Json,
    Overwrite,
    Password,
    Word,
    comparer,
    comparer_name,
    scans_in,
)
from inkcase.cli.printing import further_lines, workers

app = typer.Typer()


@app.command()
def inspect(
    files: list[Path],
    as_json: Json = False,
    png: Annotated[Path | None, typer.Option(help="Save each page in this folder as STEM-PAGE.png.")] = None,
    overwrite: Overwrite = False,
    password: Password = None,
) -> None:
    """Show each page's size, scale and hash, as analyzers get it."""
    from inkcase.files.outputs import PictureFolder
    from inkcase.runner import jobs
    from inkcase.sdk import InkcaseError

    paths = scans_in(files)
    folder = PictureFolder(png, paths, overwrite) if png else None
    with workers(as_json) as (pool, task, out):

        def pages(path: Path) -> list[jobs.PageFacts] | InkcaseError:
            source = jobs.Source.of_file(path, password)
            try:
                return list(pool.stream(jobs.inspect, source, ("page", "scan") if png else (), task=task))
            except InkcaseError as error:
                return error

        for done, (path, found) in enumerate(zip(paths, pool.map(pages, paths, task), strict=True), 1):
            task.progress("Opening", done, len(paths))
            if isinstance(found, InkcaseError):
                out.error({"file": str(path), "page": None}, found)
                continue
            for page in found:
                keys: dict[str, Any] = {"file": str(path), "page": page.number}
                if page.error:
                    out.error(keys, page.error)
                    continue
                keys |= {name: getattr(page, name) for name in ("width", "height", "dpi", "sha256", "notes")}
                try:
                    if folder:
                        keys["png"] = str(folder.save(path, page.number, page.pictures["page"]))
                    if folder and (scan := page.pictures.get("scan")):
                        keys["scan_png"] = str(folder.save(path, page.number, scan, "-scan"))
                except InkcaseError as error:
                    out.error(keys, error)
                    continue
                scale = f"{page.dpi:g} dpi" if page.dpi else "scale unknown"
                words = (
                    f"{path}, page {page.number}: {page.width} × {page.height}, {scale}, "
                    f"SHA-256 {page.sha256}"
                )
                out.answer(keys, "\n  ".join((words, *page.notes)))


@app.command()
def compare(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="QUESTIONED KNOWN...", show_default=False)
    ] = None,
    pairs: Annotated[
        Path | None, typer.Option(help="A CSV file with the columns questioned and known.")
    ] = None,
    word: Word = "",
    one_hand: Annotated[
        list[str] | None,
        typer.Option(
            metavar="questioned|known", help="Take that side to be by one hand. Give it twice for both."
        ),
    ] = None,
    as_json: Json = False,
    csv: Annotated[Path | None, typer.Option(help="Also save the results as a CSV file.")] = None,
    calibration: CalibrationName = None,
    jobs: Jobs = None,
    overwrite: Overwrite = False,
    password: Password = None,
) -> None:
    """Weigh questioned handwriting against the samples of one known writer."""
    from functools import cache

    from inkcase.cli.validation_commands import calibration_files, calibration_settings
    from inkcase.files.inputs import read_csv, relative
    from inkcase.files.outputs import Destination
    from inkcase.runner.batch import compare_files
    from inkcase.sdk.analyzer import Side

    if (pairs is None) == (not files) or (files and len(files) < 2):
        raise typer.BadParameter("give a questioned file and at least one known file, or --pairs")
    if not set(one_hand or ()) <= set(get_args(Side)):
        raise typer.BadParameter("choose questioned or known", param_hint="--one-hand")
    analyzer, method = comparer(word), comparer_name(word)

    @cache
    def paths(cell: str) -> list[Path]:
        assert pairs
        return scans_in([relative(pairs.parent, name) for name in cell.split("|") if name.strip()])

    if pairs:
        rows = read_csv(pairs, ("questioned", "known"))
        sides = [(paths(questioned), paths(known)) for questioned, known in rows]
    else:
        assert files
        rows, sides = (
            [[str(files[0]), "|".join(map(str, files[1:]))]],
            [(scans_in(files[:1]), scans_in(files[1:]))],
        )
    destination = None
    if csv:
        scans = {path for pair in sides for side in pair for path in side}
        lists = [pairs] if pairs else []
        destination = Destination(csv, overwrite, [*scans, *lists, *calibration_files(calibration)])
        destination.check()
    with workers(as_json, jobs) as (pool, task, out):
        settings = calibration_settings(pool, analyzer, calibration, task)
        if one_hand:
            settings["one_hand"] = list(dict.fromkeys(one_hand))
        table = []
        findings = compare_files(pool, analyzer, sides, settings, task, password)
        for (questioned, known), finding in zip(rows, findings, strict=True):
            keys = {"questioned": questioned, "known": known, "method": method, "log10_lr": None}
            out.finding(keys, f"{questioned} and {known}", finding)
            table.append(
                (
                    questioned,
                    known,
                    finding.status,
                    ratio.log10 if (ratio := finding.ratio) else None,
                    finding.statement,
                    " ".join(further_lines(finding)),
                )
            )
        if destination:
            destination.write_csv(
                ("questioned", "known", "status", "log10_lr", "statement", "remarks"), table
            )


@app.command()
def analyzers() -> None:
    """List the installed analyzers."""
    from inkcase.runner.discovery import installed

    for name, analyzer in installed().analyzers.items():
        print(f"{name}: {analyzer.title}, version {analyzer.version}")
    for name, cause in installed().broken.items():
        print(f"{name}: broken ({cause})")
