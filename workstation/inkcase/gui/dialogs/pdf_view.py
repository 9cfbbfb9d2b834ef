"""A PDF that Inkcase has made, as a column of pages. Only those in view are drawn."""

from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PyQt6.QtWidgets import QAbstractScrollArea, QScrollBar, QWidget

from inkcase.gui.widgets.background import Lane
from inkcase.gui.widgets.painting import as_image

if TYPE_CHECKING:
    from inkcase.imaging.decode.pdf import PdfFile

GAP = 10
WIDEST = 900


class PdfView(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setAccessibleName("The report's pages")
        self.lane, self.count, self._words = Lane(self), 0, ""
        self.lane.failed.connect(lambda error: self.show_message(str(error)))
        self._file: PdfFile | None = None
        self._shape = 1.0  # height over width
        self._drawn: dict[tuple[int, int], QImage | None] = {}  # by page and width; None while it is made

    @property
    def _parts(self) -> tuple[QWidget, QScrollBar]:
        viewport, bar = self.viewport(), self.verticalScrollBar()
        assert viewport and bar
        return viewport, bar

    def show_message(self, words: str) -> None:
        self.lane.cancel()
        self._words = words
        self._opened(None)

    def show_pdf(self, data: bytes) -> None:
        def load(_: object) -> tuple["PdfFile", float]:
            from inkcase.imaging.decode.pdf import PdfFile

            file = PdfFile(data, None)
            return file, file.picture(0, 500).shape[0] / 500

        self.lane.cancel()
        self.lane.start(load, lambda loaded: self._opened(*loaded))

    def _opened(self, file: "PdfFile | None", shape: float = 1.0) -> None:
        self._file, self._shape, self._drawn, self.count = file, shape, {}, file.count if file else 0
        self.resizeEvent(None)

    def _place(self, index: int) -> QRect:
        room = self._parts[0].width()
        width = max(min(room - 2 * GAP, WIDEST), 50)
        height = round(width * self._shape)
        return QRect((room - width) // 2, GAP + index * (height + GAP), width, height)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        viewport, bar = self._parts
        if self.count:  # a new draft opens where the last was being read
            bar.setRange(0, max(self._place(self.count).top() - viewport.height(), 0))
        bar.setPageStep(viewport.height())
        bar.setSingleStep(30)
        viewport.update()

    def _draw(self, file: "PdfFile | None", key: tuple[int, int], _: object) -> QImage | None:
        if file is None or key not in self._drawn:  # it has been scrolled past
            return None
        pixels = file.picture(*key)
        return as_image(pixels).copy()

    def _keep(self, key: tuple[int, int], image: QImage | None) -> None:
        if image is None:
            self._drawn.pop(key, None)
        elif key in self._drawn:
            self._drawn[key] = image
        self._parts[0].update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        viewport, bar = self._parts
        step, width = self._place(0).height() + GAP, round(self._place(0).width() * self.devicePixelRatioF())
        last = min((bar.value() + viewport.height()) // step + 1, self.count)
        in_view = [(index, width) for index in range(bar.value() // step, last)]
        wanted = [key for key in in_view if key not in self._drawn]
        self._drawn = {key: self._drawn.get(key) for key in in_view}
        for key in wanted:
            self.lane.start(partial(self._draw, self._file, key), partial(self._keep, key))
        with QPainter(viewport) as painter:
            painter.fillRect(viewport.rect(), self.palette().mid() if self.count else self.palette().window())
            for (index, _), image in self._drawn.items():
                painter.fillRect(
                    place := self._place(index).translated(0, -bar.value()), Qt.GlobalColor.white
                )
                if image:
                    painter.drawImage(place, image)
            if not self.count:
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(viewport.rect().adjusted(30, 0, -30, 0), centred, self._words)
