"""Every picture that Inkcase shows, analyses or prints comes through here."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from inkcase.imaging.decode.limits import MAX_BYTES, MAX_PAGES, Size, Undecodable
from inkcase.sdk import Page

warnings.filterwarnings("ignore", module=r"PIL\.")  # what matters in them is raised as Undecodable


class _File(Protocol):
    count: int
    locked: bool

    def check_size(self, index: int) -> None: ...

    def page(self, index: int, size: Size | None) -> Page: ...

    def bare_scan(self, index: int) -> Page | None: ...


@contextmanager
def _naming(what: str) -> Iterator[None]:
    """Say which file or page a failure concerns. Codecs raise all manner of types on damaged data."""
    try:
        yield
    except Undecodable as error:
        raise type(error)(f"Cannot open {what}: {error}.") from None
    except MemoryError:
        raise Undecodable(f"Cannot open {what}: there is not enough memory for it.") from None
    except Exception as error:
        cause = " ".join(str(error).split()) or type(error).__name__
        raise Undecodable(f"Cannot open {what}: it is damaged, cut short or unusual ({cause}).") from error


def read_file(path: Path) -> bytes:
    """The bytes of an ordinary file that is within the size limit."""
    try:
        if path.is_dir():
            raise Undecodable(f"There are no scans in the folder {path}.")
        if path.exists() and not path.is_file():  # a device or a pipe, which may have no end
            raise Undecodable(f"Cannot open {path}: it is not an ordinary file.")
        if (size := path.stat().st_size) > MAX_BYTES:
            raise Undecodable(f"Cannot open {path.name}: {size:,} bytes is over the limit of {MAX_BYTES:,}.")
        return path.read_bytes()
    except OSError as error:
        raise Undecodable(f"Cannot open {path}: {error.strerror}.") from None
    except ValueError:
        raise Undecodable(f"Cannot open {path}: this system cannot spell that name.") from None


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


class Document:
    """A file's pages, decoded one at a time.

    `numbers` are the page numbers, from 1. `locked` is true for a PDF that cannot be opened without its
    password. Decoding happens in memory: nothing is written to a temporary file.
    """

    def __init__(self, data: bytes, name: str, password: str | None = None) -> None:
        self.name, self._data, self._password = name, data, password
        self._file: _File | None = self._open()
        self.numbers = range(1, self._file.count + 1)
        self.locked = self._file.locked

    def _open(self) -> _File:
        with _naming(self.name):
            if not self._data:
                raise Undecodable("the file is empty")
            file: _File
            if is_pdf(self._data):
                from inkcase.imaging.decode.pdf import PdfFile

                file = PdfFile(self._data, self._password)
            else:
                from inkcase.imaging.decode.raster import RasterFile

                file = RasterFile(self._data)
            if file.count > MAX_PAGES:
                raise Undecodable(f"it has more pages than the limit of {MAX_PAGES:,}")
            return file

    def page_name(self, number: int) -> str:
        """What a message calls this page."""
        return self.name if len(self.numbers) == 1 else f"page {number} of {self.name}"

    @contextmanager
    def _at(self, number: int) -> Iterator[_File]:
        file, self._file = self._file or self._open(), None  # a decoder that has failed is not used again
        with _naming(self.page_name(number)):
            yield file
        self._file = file

    def check_sizes(self) -> None:
        """Refuses any page that is over the limit, without decoding one."""
        for number in self.numbers:
            with self._at(number) as file:
                file.check_size(number - 1)

    def page(self, number: int, size: Size | None = None) -> Page:
        """The page with this number, from 1.

        `size` is the (width, height) in pixels at which a case holds the page. Where that is not the page's
        natural size, the whole page is drawn or resampled to it, so that regions and marks stay in place.
        Such a page is never refused as damaged, since a case must go on showing what it holds.
        """
        with self._at(number) as file:
            return file.page(number - 1, size)

    def bare_scan(self, number: int) -> Page | None:
        """The page's whole scan, upright and alone; None if there is none, or nothing covers or hides it.

        Its size and origin are the scan's own, so the page's coordinates do not apply to it.
        """
        with self._at(number) as file:
            return file.bare_scan(number - 1)


def encode(pixels: NDArray[np.uint8], kind: str = "PNG", longest: int | None = None, **options: Any) -> bytes:
    """Pixels as an image file, reduced if need be so that neither side is over `longest`."""
    image = Image.fromarray(pixels)
    if longest:
        image.thumbnail((longest, longest))
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
