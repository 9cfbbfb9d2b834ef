"""For a grid that was missed: four corners to drag on the page, and its size."""

from collections.abc import Callable
from dataclasses import dataclass

from PyQt6.QtCore import QPointF
from PyQt6.QtWidgets import QWidget

from inkcase.gui.dialogs.forms import Form
from inkcase.gui.viewer.page_view import PageView
from inkcase.gui.widgets.controls import label
from inkcase.runner.discovery import installed
from inkcase.sdk import Point, Settings, box


@dataclass(frozen=True)
class Outline:
    kind: str = ""
    rows: int = 9
    columns: int = 9


class OutlineDialog(Form[Outline]):
    """Not modal, so that the page can be worked on while it is open."""

    def __init__(
        self,
        parent: QWidget,
        view: PageView,
        start: tuple[Point, ...],
        outline: Outline,
        read: Callable[[str, Settings], None],
    ) -> None:
        assert view.pyramid
        names = {analyzer.title: name for name, analyzer in installed().grid_readers().items()}

        def submit(outline: Outline) -> None:
            corners = [[round(point.x(), 1), round(point.y(), 1)] for point in view.handles]
            read(names[outline.kind], {"corners": corners, "size": [outline.rows, outline.columns]})

        super().__init__(parent, "Outline a grid", outline, submit)
        self.setMinimumWidth(300)
        self.choice("kind", "Kind", names)
        self.number("rows", "Rows", 2, 100)
        self.number("columns", "Columns", 2, 100)
        self.rows.insertRow(0, label("Drag the four handles on the page to the grid's corners."))
        width, height = view.pyramid.width, view.pyramid.height
        view.set_handles(
            [QPointF(*p) for p in start or box(0.2 * width, 0.2 * height, 0.6 * width, 0.6 * height)]
        )
        self.finished.connect(lambda: view.set_handles([]))
        self.move(view.mapToGlobal(view.rect().topRight()))
