"""Commands for a laboratory's own collection of writers."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkcase.cli.options import CalibrationName, Jobs, Json, Overwrite, Word, comparer
from inkcase.cli.printing import complain, workers

if TYPE_CHECKING:
    from inkcase.runner.pool import Pool
    from inkcase.sdk import Analyzer, Settings, Task

app = typer.Typer()
Folder = Annotated[
    Path, typer.Argument(help="Scans, with a CSV file that has the columns file, writer and document.")
]


def calibration_files(name: str | None) -> list[Path]:
    if not name:
        return []
    from inkcase.validation.calibrations import calibration_file

    return [calibration_file(name)]


def calibration_settings(pool: "Pool", analyzer: "Analyzer", name: str | None, task: "Task") -> "Settings":
    if not name:
        return {}
    from inkcase.runner.jobs import models
    from inkcase.validation.calibrations import load_calibration

    return load_calibration(name).settings(pool.call(models, analyzer, task=task))


@app.command()
def validate(
    folder: Folder,
    output: Annotated[Path, typer.Option("-o", "--output", help="The PDF to write.")] = Path(
        "validation.pdf"
    ),
    word: Word = "",
    calibration: CalibrationName = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Measure the writer comparison on your own writers, and write a validation report."""
    from inkcase.files.outputs import Destination
    from inkcase.report.validation import validation_report
    from inkcase.runner.jobs import models
    from inkcase.sdk.performance import measure, performance_table
    from inkcase.sdk.serialization import to_json_value
    from inkcase.validation import population

    analyzer = comparer(word)
    destination = Destination(
        output, overwrite, [*population.files_of(folder), *calibration_files(calibration)]
    )
    destination.check()
    with workers(as_json, jobs) as (pool, task, out):
        settings = calibration_settings(pool, analyzer, calibration, task)
        study = population.study(pool, analyzer, population.read_collection(folder), settings, task)
        rows = (*population.performance(study.llrs), measure("With refusals as LR 1", study.with_refusals))
        chosen = (
            f"{calibration}. If it was fitted on these writers, the figures flatter it."
            if calibration
            else "as shipped"
        )
        facts = {"Analyzer": f"{analyzer.title}, version {analyzer.version}", "Calibration": chosen}
        destination.write(validation_report(study, rows, facts | pool.call(models, analyzer, task=task)))
        if not as_json:
            out.table(performance_table(rows))
        out.answer(
            {"report": str(output), "rows": to_json_value(rows), "left_out": study.left_out},
            f"\nReport: {output}",
        )
        for cause in study.errors:
            complain(cause)
        out.failed = bool(study.errors)


@app.command()
def calibrate(
    folder: Folder,
    name: Annotated[str, typer.Option(help="What cases and reports will call it.", show_default=False)],
    word: Word = "",
    jobs: Jobs = None,
) -> None:
    """Fit a named calibration to your own writers."""
    from inkcase.sdk.performance import performance_table
    from inkcase.validation import calibrations

    analyzer = comparer(word)
    with workers(jobs=jobs) as (pool, task, out):
        path, chosen = calibrations.calibrate(pool, analyzer, folder, name, task)
        out.table(performance_table(chosen.calibration.validation))
        print(f'\nSaved as {path}. Choose it with: inkcase case set CASE --calibration "{name}"')
