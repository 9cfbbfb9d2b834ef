"""The controls for how the pages are looked at: filters, turning and the overlay."""

from collections.abc import Callable
from dataclasses import replace

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QGroupBox,
    QPushButton,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from inkcase.cases.bench import views
from inkcase.cases.storage.case import Case
from inkcase.gui.viewer.desk import Desk
from inkcase.gui.widgets.controls import ActionButtons, button, label, row
from inkcase.imaging.display.rendering import automatic_levels
from inkcase.imaging.display.view_settings import CHANNELS, UNFILTERED, Filters

GAMMA_STEPS = 20  # to a doubling
LEAST_RANGE = 4  # between the black point and the white


class _Slider(QWidget):
    def __init__(self, least: int, most: int, written: Callable[[int], str], hint: str) -> None:
        super().__init__()
        self.slider, value = QSlider(Qt.Orientation.Horizontal), label(written(0), wrap=False)
        self.slider.setRange(least, most)
        self.slider.valueChanged.connect(lambda at: value.setText(written(at)))
        value.setMinimumWidth(value.fontMetrics().horizontalAdvance("100%"))
        self.setLayout(line := row(self.slider, value))
        line.setContentsMargins(0, 0, 0, 0)
        self.setToolTip(hint)


def _gamma(step: int) -> float:
    return round(2 ** (step / GAMMA_STEPS), 2)


def _push(text: str, hint: str, do: Callable[[], object]) -> QPushButton:
    made = button(text, do)
    made.setToolTip(hint)
    return made


class LookPanel(QWidget):
    def __init__(self, case: Case, desk: Desk) -> None:
        super().__init__()
        self._case, self._desk, self._showing = case, desk, False
        self.page = QComboBox()
        self.page.setToolTip("The page that these controls act on. Clicking a page chooses it too.")
        self.page.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.page.activated.connect(lambda index: desk.activate(desk.panes[index]))
        self.turn = QDoubleSpinBox()
        self.turn.setRange(-180, 180)
        self.turn.setDecimals(1)
        self.turn.setSingleStep(0.5)
        self.turn.setSuffix("°")
        self.turn.setWrapping(True)
        self.turn.setKeyboardTracking(False)
        self.turn.setToolTip("Degrees clockwise")
        self.turn.valueChanged.connect(self._turn_page)
        top = QFormLayout()
        top.addRow("Page", self.page)
        self.turn_buttons = ActionButtons(tab_after=self.turn, worded=False)
        top.addRow("Turn", row(self.turn, self.turn_buttons))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(top)
        column.addWidget(self._filter_controls())
        column.addWidget(self._overlay_controls())
        column.addWidget(label("None of this changes an original or what an analyzer is given.", size=0.9))
        desk.changed.connect(self.refresh)
        self.refresh()

    def _filter_controls(self) -> QGroupBox:
        self.channel = QComboBox()
        self.channel.addItems(CHANNELS)
        self.channel.setToolTip(
            "Ink fades in the channel of its own colour. Colourfulness hides black and grey."
        )
        self.black = _Slider(0, 255 - LEAST_RANGE, str, "This shade and darker become black")
        self.white = _Slider(LEAST_RANGE, 255, str, "This shade and lighter become white")
        span = 2 * GAMMA_STEPS
        self.gamma = _Slider(-span, span, lambda at: f"{_gamma(at):g}", "Under 1 darkens faint strokes")
        self.invert, self.unruled = QCheckBox("Invert"), QCheckBox("Remove ruling")
        self.invert.setToolTip("Light ink on dark paper")
        self.unruled.setToolTip("Paints out straight lines. Ink that runs along one may go with it.")
        self.automatic = _push("Auto levels", "Make the darkest ink black and the paper white", self._level)
        self.both = _push("To both", "Use these filters on the other page too", self._copy)
        self.reset = _push("Reset", "No filters", lambda: self._desk.active.set_filters(UNFILTERED))
        self._filters = QGroupBox("Filters")
        form = QFormLayout(self._filters)
        form.addRow("Channel", self.channel)
        for name, each in (("Black", self.black), ("White", self.white), ("Gamma", self.gamma)):
            form.addRow(name, each)
            each.slider.valueChanged.connect(self._refilter)
        form.addRow(row(self.invert, self.unruled))
        form.addRow(row(self.automatic, self.both, self.reset))
        for signal in (self.channel.currentIndexChanged, self.invert.toggled, self.unruled.toggled):
            signal.connect(self._refilter)
        return self._filters

    def _overlay_controls(self) -> QGroupBox:
        self.opacity = _Slider(
            0, 100, lambda at: f"{at}%", "From the left page alone to the right page alone"
        )
        self.separate = QCheckBox("Separate by colour")
        self.separate.setToolTip("The left page in orange, the right in blue, and shared ink in black")
        self.true_size = QCheckBox("Keep true size")
        self.true_size.setToolTip("Aligning only shifts and turns. Both scales must be known.")
        self.true_size.toggled.connect(self._desk.keep_true_size)
        self.placed = label(size=0.9)
        self.opacity.slider.valueChanged.connect(self._reblend)
        self.separate.toggled.connect(self._reblend)
        self._overlay = QGroupBox("Overlay")
        form = QFormLayout(self._overlay)
        form.addRow("Opacity", self.opacity)
        form.addRow(self.separate)
        self.overlay_buttons = ActionButtons(tab_after=self.separate)
        form.addRow(row(self.overlay_buttons, self.true_size, None))
        form.addRow(self.placed)
        return self._overlay

    def _turn_page(self, degrees: float) -> None:
        if not self._showing:
            self._desk.active.view.set_turn(degrees)

    def _refilter(self) -> None:
        if not self._showing:
            black, white = self.black.slider.value(), self.white.slider.value()
            if self.sender() is self.white.slider:
                black = min(black, white - LEAST_RANGE)
            filters = Filters(
                self.unruled.isChecked(),
                CHANNELS[self.channel.currentIndex()],
                black,
                max(white, black + LEAST_RANGE),
                _gamma(self.gamma.slider.value()),
                self.invert.isChecked(),
            )
            self._desk.active.set_filters(filters)

    def _level(self) -> None:
        if pyramid := (pane := self._desk.active).view.pyramid:
            black, white = automatic_levels(pyramid, pane.filters)
            pane.set_filters(replace(pane.filters, black=black, white=white))

    def _copy(self) -> None:
        self._desk.other(self._desk.active).set_filters(self._desk.active.filters)

    def _reblend(self) -> None:
        if (overlay := self._desk.left.overlay) and not self._showing:
            opacity = self.opacity.slider.value() / 100
            self._desk.set_overlay(replace(overlay, opacity=opacity, separate=self.separate.isChecked()))

    def refresh(self) -> None:
        desk, self._showing = self._desk, True
        pane, overlay = desk.active, desk.left.overlay
        self.page.clear()
        for side, each in zip(("left", "right"), desk.panes, strict=True):
            if not each.isHidden():
                self.page.addItem(
                    f"{self._case.page_name(each.page_id) if each.page_id else 'None'} ({side})"
                )
        self.page.setCurrentIndex(desk.panes.index(pane))
        self.turn.setValue(pane.view.turn)
        self._filters.setEnabled(pane.page_id is not None)
        filters, steps = pane.filters, range(-2 * GAMMA_STEPS, 2 * GAMMA_STEPS + 1)
        self.channel.setCurrentText(filters.channel)
        self.black.slider.setValue(filters.black)
        self.white.slider.setValue(filters.white)
        self.gamma.slider.setValue(min(steps, key=lambda step: abs(_gamma(step) - filters.gamma)))
        self.invert.setChecked(filters.invert)
        self.unruled.setChecked(filters.unruled)
        self.true_size.setEnabled(desk.true_zoom() is not None)
        for control in (self.opacity, self.separate):
            control.setEnabled(overlay is not None)
        if overlay and desk.left.page_id:
            self.opacity.slider.setValue(round(100 * overlay.opacity))
            self.separate.setChecked(overlay.separate)
            placing = views.placing_words(self._case, desk.left.page_id, overlay)
            self.placed.setText(f"{self._case.page_name(overlay.page_id)} lies {placing}.")
        else:
            self.placed.setText("Overlay or Align lays the right page over the left.")
        self._showing = False
