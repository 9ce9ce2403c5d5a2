"""The forecast method, and a weight for each indicator and risk, set by hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QGridLayout, QSlider

from engine.forecasting.methods import Method
from engine.supervision.assessment import Assessment
from engine.supervision.risk_terms import study_of
from engine.supervision.rules import MAX_WEIGHT, Rules
from supervisor_app.language import N_, _, numeral
from supervisor_app.window.pages.rules.editor import Editor
from supervisor_app.window.widgets.basics import (
    STRETCH,
    Choice,
    button,
    clear,
    column,
    grid,
    holder,
    label,
    row,
)
from supervisor_app.window.widgets.inputs import Number
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.measures import method_label
from supervisor_app.wording.risks import risk_label

_STEPS_PER_UNIT = 20
_REACH = 2
_TITLE_WIDTH = 180


class WeightSlider(QSlider):
    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setPageStep(5)
        self.setRange(-_REACH * _STEPS_PER_UNIT, _REACH * _STEPS_PER_UNIT)
        self.setAccessibleName(name)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class WeightsTab(Editor):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.sliders: dict[str, WeightSlider] = {}
        self.numbers: dict[str, Number] = {}
        methods = [(method_label(each), each) for each in Method]
        self.method = Choice(_("Forecast method"), methods, self._choose_method)
        self.risks: dict[str, tuple[WeightSlider, Number]] = {}
        self._grid, self._risk_grid = grid(stretching=1), grid(stretching=1)
        about = _("At 0 a risk changes no class. A negative weight marks a high risk down.")
        heading = label(_("Greenwashing and ESG risks"), "heading")
        self._risk_part = holder(column(heading, label(about, "muted", wrap=True), self._risk_grid))
        hint = _(
            "The score adds up each weight times the chance of a yes. Give a negative weight to "
            "what is bad and a positive one to what is good."
        )
        tested = _("The Evidence page tests every method on your past years.")
        more = button(_("Add or remove indicators"), lambda: workspace.go("data"), "link")
        self.lay_out(
            column(
                label(hint, "muted", wrap=True),
                self._grid,
                row(more, STRETCH),
                self._risk_part,
                row(label(_("Forecast method"), "heading", explain=tested), self.method, STRETCH),
                STRETCH,
            )
        )

    def build(self, assessment: Assessment) -> None:
        self.sliders, self.numbers = {}, {}
        clear(self._grid)
        for name in assessment.forecast.names:
            title, weigh = self.title_of(name), partial(self._weigh, name)
            self.sliders[name], self.numbers[name] = _add_line(self._grid, title, weigh)

    def fill(self, assessment: Assessment) -> None:
        self.method.show_value(self.rules.forecast.method)
        for each in assessment.indicators:
            _show_weight(self.sliders[each.name], self.numbers[each.name], each.weight)
        self._fill_risks()

    def _fill_risks(self) -> None:
        codes = [each.code for each in self.workspace.risks]
        if codes != list(self.risks):
            clear(self._risk_grid)
            self.risks = {
                code: _add_line(self._risk_grid, risk_label(code), partial(self._weigh_risk, code))
                for code in codes
            }
        for code, line in self.risks.items():
            _show_weight(*line, self.rules.risk_weights.get(study_of(code), 0))
        self._risk_part.setVisible(bool(codes))

    def _weigh(self, name: str, weight: float) -> None:
        self._edit(self.title_of(name), weight, self.rules.with_weight(name, weight))

    def _weigh_risk(self, code: str, weight: float) -> None:
        self._edit(risk_label(code), weight, self.rules.with_risk_weight(study_of(code), weight))

    def _edit(self, title: str, weight: float, rules: Rules) -> None:
        self.workspace.edit(
            N_("Changed a weight"), f"{title}: {numeral(weight, 'g')}", merge=True, rules=rules
        )

    def _choose_method(self, method: Method) -> None:
        rules = replace(self.rules, forecast=replace(self.rules.forecast, method=method))
        self.workspace.edit(N_("Changed the forecast method"), method_label(method), rules=rules)


def _add_line(
    lines: QGridLayout, title: str, weigh: Callable[[float], None]
) -> tuple[WeightSlider, Number]:
    name, line = _("Weight of {column}").format(column=title), lines.count() // 3
    slider = WeightSlider(name)
    slider.valueChanged.connect(lambda steps: weigh(steps / _STEPS_PER_UNIT))
    number = Number(name, -MAX_WEIGHT, MAX_WEIGHT, weigh, decimals=3, step=0.05)
    for place, widget in enumerate((label(title[:40]), slider, number)):
        lines.addWidget(widget, line, place)
    lines.setColumnMinimumWidth(0, _TITLE_WIDTH)
    return slider, number


def _show_weight(slider: WeightSlider, number: Number, weight: float) -> None:
    number.show_value(weight)
    with QSignalBlocker(slider):
        slider.setValue(round(weight * _STEPS_PER_UNIT))
