"""Pictures in a PDF. None is held decoded, so a long report takes little more memory than its file."""

import io
from typing import Any

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Flowable


class _Jpeg(ImageReader):  # type: ignore[misc]
    """reportlab embeds a JPEG as it is, and would decode it only to make up a name for it."""

    _dataA = None

    def getRGBData(self) -> bytes:
        return self.fp.getvalue()


def draw_image(canvas: Any, file: bytes, x: float, y: float, width: float, height: float) -> None:
    reader = (_Jpeg if file.startswith(b"\xff\xd8") else ImageReader)(io.BytesIO(file))
    canvas.drawImage(reader, x, y, width, height, mask="auto")


class Fitted(Flowable):  # type: ignore[misc]
    """As large as fits the box, at up to `most_zoom` points a pixel."""

    def __init__(self, file: bytes, most_width: float, most_height: float, most_zoom: float = 0.6) -> None:
        super().__init__()
        width, height = Image.open(io.BytesIO(file)).size
        zoom = min(most_width / width, most_height / height, most_zoom)
        self._file, self.width, self.height = file, zoom * width, zoom * height

    def draw(self) -> None:
        draw_image(self.canv, self._file, 0, 0, self.width, self.height)
