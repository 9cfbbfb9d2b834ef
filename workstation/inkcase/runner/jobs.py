"""The jobs that workers run. Decoding is done here too, so that a codec's crash costs only a worker."""

import hashlib
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from inkcase.files.names import name_as_text
from inkcase.imaging.decode.document import Document, encode, read_file
from inkcase.imaging.decode.limits import Undecodable
from inkcase.imaging.display.thumbnails import close_up
from inkcase.ink.colour import Colour, only_ink
from inkcase.sdk import (
    Analyzer,
    Described,
    Finding,
    Page,
    Region,
    Sample,
    Settings,
    Task,
    Unsuitable,
)

# A thumbnail is a JPEG. The page, and the scan without what covers it, are PNGs. These names are stored.
PictureKind = Literal["thumbnail", "page", "scan"]
PAIRS_A_REPLY = 250


@dataclass(frozen=True)
class OpenSource:
    document: Document
    sizes: Mapping[int, tuple[int, int]]

    def page(self, number: int) -> Page:
        return self.document.page(number, self.sizes.get(number))


@dataclass(frozen=True)
class Source:
    """A file to decode: where it is, or what is in it."""

    name: str
    content: Path | bytes
    password: str | None = None
    # The width and height that a case has for each page. Its regions are in those pixels, so they hold even
    # if today's decoder would choose others.
    sizes: Mapping[int, tuple[int, int]] = field(default_factory=dict)

    @classmethod
    def of_file(cls, path: Path, password: str | None = None) -> "Source":
        return cls(name_as_text(path), path, password)

    def read(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else read_file(self.content)

    def open(self) -> OpenSource:
        return OpenSource(Document(self.read(), self.name, self.password), self.sizes)


@dataclass(frozen=True)
class Part:
    """One sample to cut from a source."""

    name: str
    page: int
    region: Region | None = None
    excluded: tuple[Region, ...] = ()
    dpi: float | None = None  # the examiner's scale, in place of the file's
    handwritten: tuple[Region, ...] = ()
    ink: Colour | None = None  # the only one that a comparer is shown


@dataclass(frozen=True)
class PageFacts:
    number: int
    sha256: str  # of the whole file
    width: int = 0
    height: int = 0
    dpi: float | None = None
    notes: tuple[str, ...] = ()
    pictures: Mapping[PictureKind, bytes] = field(default_factory=dict)
    locked: bool = False  # the file needed its password
    error: str = ""


@cache
def engine(analyzer: Analyzer) -> Any:
    return pkgutil.resolve_name(analyzer.engine)()


def models(task: Task, analyzer: Analyzer) -> Iterator[dict[str, str]]:
    yield engine(analyzer).models()


def as_png(page: Page) -> bytes:
    return encode(page.pixels, compress_level=3, dpi=(page.dpi, page.dpi) if page.dpi else None)


def _pictures(
    document: Document, number: int, page: Page, wanted: Sequence[PictureKind]
) -> dict[PictureKind, bytes]:
    made: dict[PictureKind, bytes] = {}
    if "thumbnail" in wanted:
        made["thumbnail"] = encode(close_up(page.pixels), "JPEG")
    if "page" in wanted:
        made["page"] = as_png(page)
    with suppress(Undecodable):  # the page is whole, even if its scan cannot be taken out
        if "scan" in wanted and (scan := document.bare_scan(number)):
            made["scan"] = as_png(scan)
    return made


def inspect(task: Task, source: Source, pictures: Sequence[PictureKind] = ()) -> Iterator[PageFacts]:
    """Each page, with those of the `pictures` that it has."""
    data = source.read()
    document, sha256 = Document(data, source.name, source.password), hashlib.sha256(data).hexdigest()
    for number in document.numbers:
        try:
            page = document.page(number)
            made = _pictures(document, number, page, pictures)
        except Undecodable as error:
            yield PageFacts(number, sha256, error=str(error))
            continue
        yield PageFacts(number, sha256, page.width, page.height, page.dpi, page.notes, made, document.locked)


def _whole_pages(document: Document) -> list[Part]:
    return [Part(document.page_name(number), number) for number in document.numbers]


def pages(task: Task, source: Source) -> Iterator[list[Part]]:
    """A part for each page. None is decoded."""
    yield _whole_pages(source.open().document)


def samples(source: Source, parts: Sequence[Part] | None) -> Iterator[tuple[Part, Sample | Undecodable]]:
    """The parts of a source, or with None all its pages. Neighbouring parts share one decoding."""
    opened = source.open()
    decoded: dict[int, Page] = {}
    for part in parts or _whole_pages(opened.document):
        try:
            decoded = decoded if part.page in decoded else {part.page: opened.page(part.page)}
        except Undecodable as error:
            yield part, error
            continue
        page = decoded[part.page]
        scaled = Page(page.pixels, part.dpi) if part.dpi else page
        yield part, Sample(scaled, part.region, part.excluded, part.handwritten)


def in_ink(sample: Sample, ink: Colour | None) -> Sample:
    """With only this ink left on its page, if one was picked. Raises Unsuitable if the page is grey."""
    if ink is None:
        return sample
    return replace(sample, page=replace(sample.page, pixels=only_ink(sample.page.pixels, ink)))


def describe_each(
    task: Task, analyzer: Analyzer, source: Source, parts: Sequence[Part] | None
) -> Iterator[Described | Undecodable]:
    for part, sample in samples(source, parts):
        if isinstance(sample, Undecodable):
            yield sample
            continue
        try:
            yield Described(part.name, engine(analyzer).describe(in_ink(sample, part.ink), task))
        except Unsuitable as reason:
            yield Described(part.name, {}, str(reason))


def describe(
    task: Task, analyzer: Analyzer, source: Source, parts: Sequence[Part] | None = None
) -> Iterator[Described]:
    """Stops at a page that cannot be decoded."""
    for described in describe_each(task, analyzer, source, parts):
        if isinstance(described, Undecodable):
            raise described
        yield described


def compare(
    task: Task,
    analyzer: Analyzer,
    groups: Sequence[Sequence[Described]],
    pairs: Sequence[tuple[Sequence[int], Sequence[int]]],
    settings: Settings,
    explain: bool,
) -> Iterator[list[Finding]]:
    """A finding for each pair of (questioned, known) indices into `groups`, a few hundred at a time."""

    def one(*sides: Sequence[int]) -> Finding:
        questioned, known = ([sample for index in side for sample in groups[index]] for side in sides)
        try:
            return engine(analyzer).compare(questioned, known, settings, explain)
        except Unsuitable as reason:
            return Finding.unsuitable(str(reason))

    for start in range(0, len(pairs), PAIRS_A_REPLY):
        yield [one(*pair) for pair in pairs[start : start + PAIRS_A_REPLY]]
