"""The tabs that only show: expected findings with the plan's figures, and the rule checks."""

import math

from PySide6.QtWidgets import QWidget

from engine.planning.drawing.outlook import Outlook
from engine.planning.plan import Plan
from supervisor_app.charts.plans import outlook_chart
from supervisor_app.language import _
from supervisor_app.reports.columns import (
    Column,
)
from supervisor_app.reports.plan import check_columns
from supervisor_app.reports.plan_summary import summary_columns
from supervisor_app.window.tasks import Task
from supervisor_app.window.widgets.basics import card, label, row
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.window.widgets.fields import fields_of
from supervisor_app.window.widgets.inputs import fill
from supervisor_app.window.widgets.table import TableView


class OverviewTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart = ChartView(_("Expected findings"), 200)
        self.table = TableView(_("Summary"))
        self._plan: Plan | None = None
        self._summing = Task(self)
        explain = _(
            "The sum of the finding chances of those likely to be drawn, before any limit that "
            "inspectors' regions set."
        )
        heading = label(_("Expected findings for any number of visits"), "heading", explain=explain)
        self._card = card(heading, (self.chart, 1))
        fill(self, row((self._card, 2), (self.table, 3)))

    def show_outlook(self, outlook: Outlook, visits: int) -> None:
        known = not math.isnan(outlook.rate)
        self._card.setVisible(known)
        self.chart.show_chart(outlook_chart(outlook, visits) if known else None, smoothly=True)

    def show_plan(self, plan: Plan | None) -> None:
        self.table.setVisible(plan is not None)
        if plan is self._plan:
            return
        self._plan = plan
        self._summing.cancel()
        self.table.show_rows(self.table.array.fields, 0)
        if plan:
            self._summing.start(lambda _progress: summary_columns(plan), self._show_summary)

    def _show_summary(self, columns: list[Column]) -> None:
        # The last column, the expected findings per visit, has no room on a small screen.
        fields = fields_of(columns[:-1], 105, 165, 65, 90, 90, 90, sortable=False, paint=None)
        self.table.show_rows(fields, len(columns[0].cells))


class RuleChecksTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = TableView(_("Rule checks"), _("Draw the plan, and each rule is checked here."))
        fill(self, row(self.table))

    def show_plan(self, plan: Plan | None) -> None:
        checks = sorted(plan.checks if plan else (), key=lambda check: check.met is not False)
        self.table.show_rows(fields_of(check_columns(checks), 330, 115, 300), len(checks))
