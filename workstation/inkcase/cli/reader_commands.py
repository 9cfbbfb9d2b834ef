"""Commands that read or solve, without a case."""

from pathlib import Path
from typing import Annotated

import typer

from inkcase.cli.options import (
    Corners,
    Jobs,
    Json,
    Overwrite,
    Password,
    Size,
    grid_settings,
    readers,
    scans_in,
)
from inkcase.cli.printing import finding_keys, workers

app = typer.Typer()
Kind = Annotated[
    str, typer.Argument(help="An installed reader; a wrong name lists them.", show_default=False)
]
LINES_A_JOB = 200


@app.command()
def read(
    kind: Kind,
    files: list[Path],
    as_json: Json = False,
    overlay: Annotated[
        Path | None, typer.Option(help="Save each page with its result as STEM-PAGE.png here.")
    ] = None,
    jobs: Jobs = None,
    corners: Corners = None,
    size: Size = None,
    overwrite: Overwrite = False,
    password: Password = None,
) -> None:
    """Find, read and solve what is on each page. KIND “auto” tries every reader."""
    from inkcase.files.outputs import PictureFolder
    from inkcase.runner.jobs import Source
    from inkcase.runner.reading import PageRead, read_pages, time_limit
    from inkcase.sdk import InkcaseError

    chosen, settings, paths = readers(kind), grid_settings(kind, corners, size), scans_in(files)
    folder = PictureFolder(overlay, paths, overwrite) if overlay else None
    limit = time_limit(chosen)
    with workers(as_json, jobs) as (pool, task, out):

        def pages(path: Path) -> list[PageRead] | InkcaseError:
            arguments = chosen, Source.of_file(path, password), None, settings, bool(overlay)
            try:
                return list(pool.stream(read_pages, *arguments, task=task, limit=limit))
            except InkcaseError as error:
                return error

        for done, (path, found) in enumerate(zip(paths, pool.map(pages, paths, task), strict=True), 1):
            task.progress("Reading", done, len(paths))
            if isinstance(found, InkcaseError):
                out.error({"file": str(path), "page": None, "findings": []}, found)
                continue
            for page in found:
                keys = {
                    "file": str(path),
                    "page": page.part.page,
                    "findings": [finding_keys(f) for f in page.findings],
                }
                subject = f"{path}, page {page.part.page}"
                if folder and page.overlay:
                    try:
                        folder.save(path, page.part.page, page.overlay)
                    except InkcaseError as error:
                        out.failure(error)
                if page.nothing:
                    out.answer(
                        keys,
                        f"{subject}: {page.nothing.statement}",
                        page.nothing.status,
                        page.nothing.statement,
                    )
                else:
                    out.answer(
                        keys, "" if as_json else "\n".join(out.in_full(subject, f) for f in page.findings)
                    )


@app.command()
def solve(
    kind: Kind,
    file: Annotated[Path, typer.Argument(help="- is standard input.", allow_dash=True)],
    as_json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Solve typed problems, one to a line."""
    from itertools import chain

    from inkcase.files.inputs import read_text
    from inkcase.runner.reading import solve_typed
    from inkcase.sdk import Finding, InkcaseError

    if len(chosen := readers(kind)) > 1:
        raise typer.BadParameter("name the kind of problem", param_hint="KIND")
    (analyzer,) = chosen.values()
    lines = {
        number: line.strip() for number, line in enumerate(read_text(file).split("\n"), 1) if line.strip()
    }
    if not lines:
        raise InkcaseError(f"There are no problems in {file}.")
    with workers(as_json, jobs) as (pool, task, out):

        def some(texts: list[str]) -> list[Finding]:
            found: list[Finding] = []
            while len(found) < len(texts):  # a line that kills its worker costs only itself
                try:
                    for finding in pool.stream(
                        solve_typed, analyzer, texts[len(found) :], task=task, limit=analyzer.time_limit
                    ):
                        found.append(finding)
                except InkcaseError as error:
                    found.append(Finding.failed(str(error)))
            return found

        texts, step = list(lines.values()), min(max(len(lines) // (4 * pool.size), 20), LINES_A_JOB)
        findings = chain.from_iterable(
            pool.map(some, (texts[s : s + step] for s in range(0, len(texts), step)), task)
        )
        for done, (number, finding) in enumerate(zip(lines, findings, strict=True), 1):
            task.progress("Solving", done, len(lines))
            words = "" if as_json else out.in_full(f"Line {number}", finding)
            out.answer(
                {"line": number, **finding_keys(finding)},
                words,
                finding.status,
                f"Line {number}: {finding.statement}",
            )


@app.command()
def live(
    source: Annotated[str, typer.Argument(help="A video file, or a camera's number.")],
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write an MP4 instead of showing a window.")
    ] = None,
    kind: str = "auto",
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Follow a puzzle through video, with its solution drawn on it."""
    from contextlib import closing, suppress

    from inkcase.files.outputs import Destination
    from inkcase.gui.shell.launch import has_display, launch_live
    from inkcase.live.video import Video, recording
    from inkcase.live.view import LiveView

    chosen = readers(kind, grids=True)
    destination = Destination(output, overwrite, [Path(source)]) if output else None
    if destination:
        destination.check()
    if not output and not as_json and has_display():
        with workers() as (pool, _, _):
            raise typer.Exit(launch_live(pool, source, chosen))
    video = Video(source)
    with (
        workers(as_json) as (pool, task, out),
        closing(LiveView(pool, chosen, task, not video.is_camera)) as view,
    ):
        frames = followed = 0
        endings = [KeyboardInterrupt] if video.is_camera else []  # Ctrl+C is how a camera's film ends
        with recording(destination, video.rate) as write, suppress(*endings):
            for frame in video:
                write(view.show(frame))
                frames, followed = frames + 1, followed + bool(view.finding)
                task.progress("Following", frames, video.count)
        keys = {
            "file": source,
            "frames": frames,
            "frames_with_overlay": followed,
            "findings": [finding_keys(f) for f in view.conclusions],
        }
        if view.conclusions:
            out.answer(keys, "\n".join(out.in_full(source, finding) for finding in view.conclusions))
        else:
            out.answer(keys, message := f"No puzzle was found in {source}.", "unsuitable", message)
