"""The forecast method, and a weight for each indicator, set by hand."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider

from engine.forecasting.methods import Method
from engine.supervision.assessment import Assessment
from engine.supervision.rules import MAX_WEIGHT
from supervisor_app.language import N_, _
from supervisor_app.window.pages.rules.editor import Editor, Number
from supervisor_app.window.widgets.basics import (
    STRETCH,
    Choice,
    button,
    clear,
    column,
    grid,
    label,
    row,
)
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.measures import method_label

_STEPS_PER_UNIT = 20
_REACH = 2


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
        self._grid = grid(stretching=1)
        hint = _(
            "The score adds up each weight times the chance of a yes. Give a negative weight to "
            "what is bad and a positive one to what is good."
        )
        more = button(_("Add or remove indicators"), lambda: workspace.go("data"), "link")
        self.lay_out(
            column(
                label(hint, "muted", wrap=True),
                self._grid,
                row(more, STRETCH),
                label(_("Forecast method"), "heading"),
                row(self.method, STRETCH),
                label(
                    _("The Evidence page tests every method on your past years."),
                    "muted",
                    wrap=True,
                ),
                STRETCH,
                gap=10,
            )
        )

    def build(self, assessment: Assessment) -> None:
        clear(self._grid)
        self.sliders, self.numbers = {}, {}
        for line, name in enumerate(each.name for each in assessment.indicators):
            title = _("Weight of {column}").format(column=self.title_of(name))
            self.sliders[name] = slider = WeightSlider(title)
            self.numbers[name] = number = Number(title, -MAX_WEIGHT, MAX_WEIGHT, 3, 0.05)
            slider.valueChanged.connect(partial(self._slide, name))
            number.valueChanged.connect(partial(self._weigh, name))
            for place, widget in enumerate((label(self.title_of(name)[:40]), slider, number)):
                self._grid.addWidget(widget, line, place)

    def fill(self, assessment: Assessment) -> None:
        self.method.show_value(self.rules.forecast.method)
        for each in assessment.indicators:
            self.numbers[each.name].show_value(each.weight)
            with QSignalBlocker(self.sliders[each.name]):
                self.sliders[each.name].setValue(round(each.weight * _STEPS_PER_UNIT))

    def _slide(self, name: str, steps: int) -> None:
        self._weigh(name, steps / _STEPS_PER_UNIT)

    def _weigh(self, name: str, weight: float) -> None:
        subject, rules = f"{self.title_of(name)}: {weight:g}", self.rules.with_weight(name, weight)
        self.workspace.edit(N_("Changed a weight"), subject, merge=True, rules=rules)

    def _choose_method(self, method: Method) -> None:
        rules = replace(self.rules, forecast=replace(self.rules.forecast, method=method))
        self.workspace.edit(N_("Changed the forecast method"), method_label(method), rules=rules)
