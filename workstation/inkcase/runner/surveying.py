"""The job that asks an analyzer what it takes a page's marks for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from inkcase.imaging.decode.document import encode
from inkcase.imaging.decode.limits import Undecodable
from inkcase.imaging.display.surveys import survey_picture
from inkcase.runner.jobs import Part, Source, engine, in_ink, samples
from inkcase.sdk import Analyzer, Region, Task, Unsuitable
from inkcase.sdk.handwriting import Survey


@dataclass(frozen=True)
class Surveyed:
    area: Region  # of the page: what the survey spans
    survey: Survey
    overlay: bytes = b""  # a PNG of the page with the survey on it


def survey_parts(
    task: Task, analyzer: Analyzer, source: Source, parts: Sequence[Part], overlay: bool = False
) -> Iterator[Surveyed | Undecodable]:
    for part, sample in samples(source, parts):
        if isinstance(sample, Undecodable):
            yield sample
            continue
        try:
            survey = engine(analyzer).survey(in_ink(sample, part.ink), task)
        except Unsuitable as reason:
            survey = Survey((), b"", str(reason))
        picture = b""
        if overlay:
            picture = encode(survey_picture(sample.page, [(sample.area, survey)]), compress_level=1)
        yield Surveyed(sample.area, survey, picture)
