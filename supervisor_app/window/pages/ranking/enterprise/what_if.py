"""What-if: change recorded values of one enterprise, and see its forecast, score and class move."""

import math

from PySide6.QtCore import QLocale
from PySide6.QtGui import QDoubleValidator
from PySide6.QtWidgets import QLineEdit

from engine.jobs.rank import what_if
from engine.session.forecast import MODEL
from engine.supervision.assessment import Assessment
from supervisor_app.language import _, numeral
from supervisor_app.window.pages.ranking.enterprise.enterprise import Enterprise
from supervisor_app.window.pages.ranking.enterprise.tabs import EnterpriseTab
from supervisor_app.window.widgets.basics import STRETCH, Choice, button, column, label, row
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import text_field
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.measures import trouble_label
from supervisor_app.wording.numbers import percent


class WhatIfTab(EnterpriseTab):
    def __init__(self) -> None:
        super().__init__()
        self._enterprise: Enterprise | None = None
        self._changes: dict[tuple[str, int], float] = {}
        self.column: Choice[str] = Choice(_("Column"), chosen=lambda _name: self._show_cell())
        self.column.setSizeAdjustPolicy(
            Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.column.view().setMinimumWidth(260)
        self.year: Choice[int] = Choice(_("Year"), chosen=lambda _year: self._show_cell())
        self.answer: Choice[float | None] = Choice(_("Value"), chosen=self._change)
        self.amount = QLineEdit(placeholderText=_("Unknown"))
        self.amount.setAccessibleName(_("Value"))
        self.amount.setFixedWidth(120)
        validator = QDoubleValidator(self)
        validator.setLocale(QLocale.c())
        self.amount.setValidator(validator)
        self.amount.textEdited.connect(self._typed)
        self.said = label(role="muted", wrap=True)
        self.reset = button(_("Reset"), self._reset, "link")
        self.table = TableView(_("What if"))
        controls = row((self.column, 1), self.year, self.answer, self.amount)
        self.lay_out(column(controls, row((self.said, 1), self.reset), self.table, STRETCH))

    def show_enterprise(self, enterprise: Enterprise) -> None:
        before, self._enterprise = self._enterprise, enterprise
        if not before or before.panel is not enterprise.panel or before.row != enterprise.row:
            self._changes = {}
        labels, latest = (
            enterprise.assessment.rules.labels,
            enterprise.assessment.forecast.latest_year,
        )
        self.column.set_options((column_label(name, labels), name) for name in enterprise.columns)
        self.year.set_options((str(y), y) for y in reversed(enterprise.panel.years) if y <= latest)
        self._show_cell()
        self._compare()

    def _show_cell(self) -> None:
        enterprise = self._enterprise
        assert enterprise
        name, year = self.column.value, self.year.value
        value = self._changes.get((name, year), enterprise.history[name].get(year, math.nan))
        listed = [1.0, 0.0] if name in enterprise.panel.flags else []
        listed += range(len(enterprise.panel.grades.get(name, ())), 0, -1)
        self.answer.setVisible(bool(listed))
        self.amount.setVisible(not listed)
        options = [(enterprise.spelt(name, each), each) for each in listed]
        self.answer.set_options([*options, (_("Unknown"), None)])
        self.answer.show_value(None if math.isnan(value) else value)
        self.amount.setText("" if math.isnan(value) else f"{value:.15g}")

    def _typed(self, text: str) -> None:
        if not text or self.amount.hasAcceptableInput():
            self._change(QLocale.c().toDouble(text)[0] if text else None)

    def _change(self, value: float | None) -> None:
        self._changes[self.column.value, self.year.value] = math.nan if value is None else value
        if self._enterprise and self._enterprise.workspace.is_stopped(MODEL):
            self._enterprise.workspace.resume()
        self._compare()

    def _reset(self) -> None:
        self._changes = {}
        self._show_cell()
        self._compare()

    def _compare(self) -> None:
        enterprise = self._enterprise
        assert enterprise
        assessment = enterprise.assessment
        model = enterprise.workspace.want(MODEL, _("Preparing the what-if"))
        now = _figures(assessment, enterprise.row)
        then = [""] * len(now)
        if self._changes and model:
            risks = enterprise.workspace.risks
            then = _figures(what_if(model, assessment, enterprise.row, self._changes, risks), 0)
        names = [trouble_label(each, assessment.rules) for each in assessment.indicators]
        fields = [
            text_field(
                "", [_("Class"), _("Score"), _("Finding chance"), *names], 210, sortable=False
            ),
            text_field(_("Now"), now, 80, right=True, sortable=False),
            text_field(_("What if"), then, 80, right=True, sortable=False),
        ]
        self.table.show_rows(fields, len(now))
        self.table.fit_height()
        labels = assessment.rules.labels
        changes = (
            f"{column_label(name, labels)} {year} → {enterprise.spelt(name, value)}"
            for (name, year), value in self._changes.items()
        )
        hint = _("Change a recorded value to see what follows. Your data stays as it is.")
        self.said.setText(_("; ").join(changes) or hint)
        self.reset.setVisible(bool(self._changes))


def _figures(assessment: Assessment, at: int) -> list[str]:
    chances = [assessment.forecast.finding_chance[at], *assessment.risks[at]]
    return [assessment.classes[at], numeral(assessment.scores[at], ".3f"), *map(percent, chances)]
