"""What an analyzer is given to look at."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Page:
    """An upright page with square pixels."""

    pixels: NDArray[np.uint8]  # (height, width) grey or (height, width, 3) RGB
    dpi: float | None = None  # pixels to an inch of the paper; None if the scale is unknown
    notes: tuple[str, ...] = ()  # what an examiner should know about how it was stored

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    @cached_property
    def gray(self) -> NDArray[np.uint8]:
        """(height, width), with 255 for white."""
        import cv2

        if self.pixels.ndim == 2:
            return self.pixels
        return cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)


@dataclass(frozen=True)
class Region:
    """A rectangle of page pixels: columns x to x + width − 1, and rows y to y + height − 1."""

    x: int
    y: int
    width: int
    height: int

    def within(self, other: "Region") -> tuple[slice, slice]:
        """The rows and columns that this covers in a picture of `other`."""
        left, top = self.x - other.x, self.y - other.y
        return slice(max(top, 0), max(top + self.height, 0)), slice(max(left, 0), max(left + self.width, 0))


@dataclass(frozen=True)
class Sample:
    """A page, or the region that stands for it, less any regions that the examiner has excluded."""

    page: Page
    region: Region | None = None
    excluded: tuple[Region, ...] = ()
    handwritten: tuple[Region, ...] = ()  # where the examiner says that the writing is running handwriting

    @property
    def area(self) -> Region:
        """Where `gray` lies on the page. Add its x and y to a place in `gray` to get page coordinates."""
        return self.region or Region(0, 0, self.page.width, self.page.height)

    @cached_property
    def gray(self) -> NDArray[np.uint8]:
        """(area.height, area.width), with excluded regions painted in the shade of their paper."""
        gray = self.page.gray[self.area.within(Region(0, 0, 0, 0))]
        gray = gray.copy() if self.excluded else np.ascontiguousarray(gray)
        for region in self.excluded:
            if (part := gray[region.within(self.area)]).size:
                part[:] = np.percentile(part[::2, ::2], 80)
        return gray
