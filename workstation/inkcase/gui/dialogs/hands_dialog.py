"""The proposed groups, for the examiner to change and make into samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PyQt6.QtCore import QPoint, QSize, pyqtSignal
from PyQt6.QtWidgets import QAbstractItemView, QComboBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from inkcase.cases.handwriting.separation import Area, regrouped
from inkcase.gui.dialogs.forms import Form

EXPLANATION = (
    "The groups are proposals. Click an area to see it. If you disagree, change its hand, or type a new "
    "letter. OK splits each sample that holds several hands, so that each hand is compared on its own."
)
HAND_COLUMN = 1
SIZE = QSize(350, 520)


@dataclass(frozen=True)
class _Nothing:
    """The form has a table in place of fields."""


class HandsDialog(Form[_Nothing]):
    pointed_at = pyqtSignal(Area)

    def __init__(self, parent: QWidget, areas: list[Area], submit: Callable[[list[Area]], object]) -> None:
        super().__init__(
            parent, "Make the hands into samples", _Nothing(), lambda _: submit(regrouped(areas, self._hands))
        )
        self._hands: dict[
            int, str
        ] = {}  # by area number; `submit` runs on a thread that may not touch the table
        self.table = QTableWidget(len(areas), 2)
        self.table.setAccessibleName("Areas and their hands")
        self.table.setHorizontalHeaderLabels(["Area", "Hand"])
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        if header := self.table.horizontalHeader():
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        hands = list(dict.fromkeys(area.hand for area in areas))
        for row, area in enumerate(areas):
            choice = QComboBox()
            choice.setEditable(True)
            choice.addItems(hands)
            choice.setCurrentText(area.hand)
            choice.currentTextChanged.connect(partial(self._remember, row + 1))
            self.table.setItem(row, 0, QTableWidgetItem(area.name))
            self.table.setCellWidget(row, HAND_COLUMN, choice)
        self.table.cellClicked.connect(lambda row, _: self.pointed_at.emit(areas[row]))
        self.explain(EXPLANATION)
        self.rows.insertRow(1, self.table)
        self.setMinimumWidth(SIZE.width())
        self.resize(SIZE)
        self.move(parent.mapToGlobal(QPoint(parent.width() - SIZE.width(), 0)))  # clear of the pages

    def _remember(self, number: int, hand: str) -> None:
        self._hands[number] = hand
