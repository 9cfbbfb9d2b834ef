"""Commands that show what is on a page, and in whose hands, without a case."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkcase.cli.options import CalibrationName, Jobs, Json, Overwrite, Password, scans_in
from inkcase.cli.printing import Output, workers

if TYPE_CHECKING:
    from inkcase.sdk import Point
    from inkcase.sdk.handwriting import Survey

app = typer.Typer()


def _place(corners: "tuple[Point, ...]") -> str:
    """As “case region” takes it."""
    from inkcase.ink.regions import around

    region = around(corners)
    return f"{region.x} {region.y} {region.width} {region.height}"


def _page_answer(
    out: Output, path: Path, page: int | None, keys: dict[str, object], words: str, refusal: str
) -> None:
    """A refusal comes before the words."""
    from inkcase.sdk import Finding

    message = Finding.unsuitable(refusal).statement if refusal else ""
    said = f"{path}, page {page}: {message}{words}"
    out.answer({"file": str(path), "page": page, **keys}, said, "unsuitable" if refusal else "ok", message)


@app.command()
def hands(
    files: list[Path],
    as_json: Json = False,
    calibration: CalibrationName = None,
    jobs: Jobs = None,
    password: Password = None,
) -> None:
    """Propose which pages, and which parts of pages, are by one hand."""
    from inkcase.cli.validation_commands import calibration_settings
    from inkcase.runner.discovery import installed
    from inkcase.runner.hands import PROPOSALS, hands_of_files
    from inkcase.sdk import InkcaseError
    from inkcase.sdk.serialization import to_json_value

    analyzer, paths = installed().get(installed().hand_finder()), scans_in(files)
    with workers(as_json, jobs) as (pool, task, out):
        settings = calibration_settings(pool, analyzer, calibration, task)
        labels: set[str] = set()
        for path, page, found in hands_of_files(pool, analyzer, paths, settings, task, password):
            if isinstance(found, InkcaseError):
                out.error({"file": str(path), "page": page, "hands": []}, found)
                continue
            labels |= {area.hand for area in found.areas}
            if len(found.areas) == 1:
                words = f"hand {found.areas[0].hand}"
            else:
                words = "; ".join(f"hand {area.hand} at {_place(area.corners)}" for area in found.areas)
            areas = [{"hand": area.hand, "corners": to_json_value(area.corners)} for area in found.areas]
            _page_answer(out, path, page, {"hands": areas}, words, found.refusal)
        if labels and not as_json:
            print(f"Hands: {len(labels)}. {PROPOSALS}")


def _survey_words(survey: "Survey") -> str:
    verdict = "" if survey.refusal else "It can be compared."
    areas = (f"{a.kind} at {_place(a.corners)}: {'used' if a.used else 'set aside'}" for a in survey.areas)
    return "\n  ".join((verdict, *areas))


@app.command()
def survey(
    files: list[Path],
    as_json: Json = False,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="Save the survey as this PNG, or each page's in this folder."),
    ] = None,
    ink: Annotated[str | None, typer.Option(metavar="RRGGBB", help="Take only ink of this colour.")] = None,
    jobs: Jobs = None,
    overwrite: Overwrite = False,
    password: Password = None,
) -> None:
    """Show what each page's marks are taken for, and which strokes would be compared."""
    from dataclasses import replace

    from inkcase.files.outputs import Destination, PictureFolder
    from inkcase.ink.colour import parse_colour
    from inkcase.runner.discovery import installed
    from inkcase.runner.jobs import Source, pages
    from inkcase.runner.surveying import Surveyed, survey_parts
    from inkcase.sdk import InkcaseError
    from inkcase.sdk.serialization import to_json_value

    analyzer, paths = installed().get(installed().surveyor()), scans_in(files)
    colour = None if ink is None else parse_colour(ink)
    only_one = typer.BadParameter("a PNG holds one page. For more, name a folder", param_hint="--output")
    picture = folder = None
    if output and output.suffix.lower() == ".png":
        if len(paths) > 1:
            raise only_one
        picture = Destination(output, overwrite, paths)
        picture.check()
    elif output:
        folder = PictureFolder(output, paths, overwrite)
    with workers(as_json, jobs) as (pool, task, out):

        def survey_file(path: Path) -> list[Surveyed | InkcaseError] | InkcaseError:
            source = Source.of_file(path, password)
            try:
                parts = [replace(part, ink=colour) for part in pool.call(pages, source, task=task)]
                if picture and len(parts) > 1:
                    raise only_one
                arguments = analyzer, source, parts, bool(output)
                return list(pool.stream(survey_parts, *arguments, task=task, limit=analyzer.time_limit))
            except InkcaseError as error:
                return error

        for done, (path, found) in enumerate(zip(paths, pool.map(survey_file, paths, task), strict=True), 1):
            task.progress("Surveying", done, len(paths))
            if isinstance(found, InkcaseError):
                out.error({"file": str(path), "page": None, "areas": []}, found)
                continue
            for page, each in enumerate(found, 1):
                if isinstance(each, InkcaseError):
                    out.error({"file": str(path), "page": page, "areas": []}, each)
                    continue
                keys = {"areas": to_json_value(each.survey.areas)}
                _page_answer(out, path, page, keys, _survey_words(each.survey), each.survey.refusal)
                try:
                    if picture:
                        picture.write(each.overlay)
                    elif folder:
                        folder.save(path, page, each.overlay)
                except InkcaseError as error:
                    out.failure(error)
