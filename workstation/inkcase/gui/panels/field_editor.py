"""The one editor for every reader: pick a field on the page, and type what it really shows."""

from PyQt6.QtCore import QPointF, Qt, pyqtSignal
from PyQt6.QtGui import QPolygonF
from PyQt6.QtWidgets import QGridLayout, QGroupBox, QLineEdit, QPushButton, QSlider, QToolButton, QWidget

from inkcase.gui.widgets.controls import label
from inkcase.sdk import Field, Finding, Mark


class FieldEditor(QGroupBox):
    picked = pyqtSignal()
    entered = pyqtSignal(str, str)  # a field's name and its new text

    def __init__(self) -> None:
        super().__init__()
        self.field: Field | None = None
        self._finding: Finding | None = None
        self._about, self.text = label(), QLineEdit()
        self.text.setAccessibleName("What the field shows")
        self.text.setPlaceholderText("empty")
        self.next = QPushButton("Next to check")
        self.next.clicked.connect(self._pick_next)
        self.text.returnPressed.connect(self._enter)
        self.text.textEdited.connect(self._typed)
        grid = QGridLayout(self)
        grid.addWidget(self._about, 0, 0, 1, 2)
        grid.addWidget(self.text, 1, 0)
        grid.addWidget(self.next, 1, 1)
        self.hide()

    @property
    def _fields(self) -> tuple[Field, ...]:
        return self._finding.reading.fields if self._finding and self._finding.reading else ()

    @property
    def _whole(self) -> Field | None:
        """The field that covers the whole reading, such as a line of maths, if there is one."""
        outline = self._finding.reading.outline if self._finding and self._finding.reading else None
        return next((field for field in self._fields if field.place == outline), None)

    def show_finding(self, finding: Finding | None) -> None:
        """The same field stays picked when a correction brings a new finding."""
        self._finding = finding
        self.setVisible(bool(self._fields))
        self.next.setEnabled(bool(finding and finding.flagged))
        same = (f for f in self._fields if self.field and f.place == self.field.place)
        self._pick(next(same, self._whole))
        if self.field is not self._whole:
            self.text.setFocus()

    def pick_at(self, point: QPointF) -> None:
        def holds(field: Field) -> bool:
            return QPolygonF([QPointF(*p) for p in field.place]).containsPoint(point, Qt.FillRule.OddEvenFill)

        self._pick(next(filter(holds, self._fields), self._whole))
        self.text.setFocus()

    def _pick_next(self) -> None:
        flagged = [field for field in self._fields if self._finding and field.name in self._finding.flagged]
        self._pick(flagged[(flagged.index(self.field) + 1) % len(flagged) if self.field in flagged else 0])
        self.text.setFocus()

    def _pick(self, field: Field | None) -> None:
        self.field = field
        self.text.setEnabled(field is not None)
        self.text.setText(field.text if field else "")
        if field and field is self._whole:
            self._about.setText("To correct the reading, retype it and press Enter, or click a part of it.")
        elif field:
            others = ", ".join(text or "empty" for text, _ in field.alternatives[:3])
            how = "was corrected to" if field.corrected else "was read as"
            keys = "Type what it shows" + ("." if self._one_key else ", then Enter.")
            self._about.setText(
                f"{field.name} {how} {field.text or 'empty'}"
                + (f" (or: {others})" if others else "")
                + f". {keys}"
            )
            self.text.selectAll()
        else:
            self._about.setText("To correct the reading, click a cell on the page.")
        self.picked.emit()

    @property
    def _one_key(self) -> bool:
        """Where no field holds more than one character, a single key is the whole correction."""
        return not self._whole and all(
            len(text) <= 1 for field in self._fields for text, _ in ((field.text, 0), *field.alternatives)
        )

    def _typed(self) -> None:
        if self._one_key:
            self._enter()

    def _enter(self) -> None:
        if self.field:
            self.entered.emit(self.field.name, self.text.text())
            self.text.selectAll()

    def marks(self) -> list[Mark]:
        """A double outline round the picked field."""
        if self.field is None or self.field is self._whole:
            return []
        place = self.field.place
        x, y = (sum(axis) / len(place) for axis in zip(*place, strict=True))
        return [
            Mark("polygon", tuple((x + (u - x) * k, y + (v - y) * k) for u, v in place)) for k in (1, 1.1)
        ]


class Stepper(QWidget):
    """Goes through a finding's steps. At the far left, the finding's own marks are shown."""

    moved = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._finding: Finding | None = None
        self.slider, self._caption = QSlider(Qt.Orientation.Horizontal), label(bold=True)
        self.slider.valueChanged.connect(self._move)
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 0, 0, 0)
        grid.addWidget(self._caption, 0, 0, 1, 3)
        grid.addWidget(self.slider, 1, 1)
        for column, step, arrow in ((0, -1, Qt.ArrowType.LeftArrow), (2, 1, Qt.ArrowType.RightArrow)):
            button = QToolButton()
            button.setArrowType(arrow)
            button.setAutoRepeat(True)
            button.setToolTip("Next step" if step > 0 else "Previous step")
            button.clicked.connect(lambda _, step=step: self.slider.setValue(self.slider.value() + step))
            grid.addWidget(button, 1, column)
        self.hide()

    def show_finding(self, finding: Finding | None) -> None:
        self._finding = finding
        self.slider.setValue(0)
        self.slider.setMaximum(len(finding.steps) if finding else 0)
        self.setVisible(self.slider.maximum() > 0)
        self._move()

    def _move(self) -> None:
        at = self.slider.value()
        self._caption.setText(
            self._finding.steps[at - 1].caption if self._finding and at else "Step through the solution"
        )
        self.moved.emit()

    def marks(self) -> tuple[Mark, ...]:
        if not self._finding:
            return ()
        return self._finding.steps[at - 1].marks if (at := self.slider.value()) else self._finding.marks
