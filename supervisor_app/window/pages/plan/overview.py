"""The tabs that only show: expected findings with the plan's figures, and the rule checks."""

import math
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.planning.drawing.outlook import Outlook
from engine.planning.plan import Plan
from engine.planning.summary import Tally
from supervisor_app.charts.plans import outlook_chart
from supervisor_app.language import _
from supervisor_app.reports.plan_summary import summary_rows
from supervisor_app.window.tasks import Task
from supervisor_app.window.theme import colours
from supervisor_app.window.widgets.basics import card, label, row
from supervisor_app.window.widgets.cells import chip
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.window.widgets.inputs import fill
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import Field, number_field, text_field
from supervisor_app.wording.plans_rules import check_numbers, check_status, check_title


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
            self._summing.start(lambda _progress: list(summary_rows(plan)), self._show_summary)

    def _show_summary(self, summary: list[tuple[str, str, Tally]]) -> None:
        titles, groups, rows = zip(*summary, strict=True)
        fixed: dict[str, Any] = {"sortable": False}
        fairness = _("Visits as a share of the group's enterprises: how the burden falls.")
        fields = [
            text_field(_("Breakdown"), titles, 105, **fixed),
            text_field(_("Group"), groups, 165, **fixed),
            number_field(_("Visits"), [each.visits for each in rows], width=65, **fixed),
            number_field(_("Enterprises"), [each.enterprises for each in rows], **fixed),
            number_field(
                _("Selection rate"), [r.rate for r in rows], ".1%", explain=fairness, **fixed
            ),
            number_field(_("Expected findings"), [r.expected for r in rows], ",.1f", **fixed),
        ]
        self.table.show_rows(fields, len(rows))


class RuleChecksTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = TableView(_("Rule checks"), _("Draw the plan, and each rule is checked here."))
        fill(self, row(self.table))

    def show_plan(self, plan: Plan | None) -> None:
        checks = sorted(plan.checks if plan else (), key=lambda check: check.met is not False)
        palette = colours()
        tones = {
            True: (palette.good, palette.good_tint),
            False: (palette.bad, palette.bad_tint),
            None: (palette.muted, palette.page),
        }

        def status(at: int) -> str:
            return check_status(checks[at])

        fields = [
            text_field(_("Rule"), [check_title(check) for check in checks], 330),
            Field(
                _("Met or not"), status, 115, paint=chip(status, lambda at: tones[checks[at].met])
            ),
            text_field(_("Numbers"), [check_numbers(check) for check in checks], 300),
        ]
        self.table.show_rows(fields, len(checks))
