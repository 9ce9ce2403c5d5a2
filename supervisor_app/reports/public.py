"""What may be published: the tasks, the results of visits made, and the two lists.

These are built afresh from the few fields that are public, never by hiding parts of the plan.
"""

from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.planning.fieldwork import Fieldwork
from engine.planning.plan import Plan
from engine.planning.public_lists import negative_list, positive_list
from engine.planning.results.reports import results
from engine.supervision.assessment import Assessment
from engine.tables.panel import Panel
from supervisor_app.language import _
from supervisor_app.reports.columns import (
    TEXT,
    Column,
    sheet_columns,
)
from supervisor_app.reports.enterprise_columns import enterprise_columns
from supervisor_app.reports.plan_summary import tasks_sheet
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.visit_columns import report_columns, visit_columns
from supervisor_app.wording.measures import trouble_label
from supervisor_app.wording.plans import period_title


def public_sheets(plan: Plan, fieldwork: Fieldwork) -> list[Sheet]:
    """An enterprise is named only once it has been inspected, and its result is undisputed."""
    sheets = [tasks_sheet(plan, fieldwork.settings, public=True)]
    made = [
        each
        for each in results(fieldwork)
        if each.plan.period == plan.period and each.report.outcome.inspected
    ]
    if made:
        made.sort(key=lambda each: each.visit.id)
        who = visit_columns([each.visit for each in made])
        told = report_columns([(each.plan, each.report) for each in made])
        public = [
            *(who["id"], who["name"], who["region"], told["day"]),
            replace(told["outcome"], header=_("Finding")),
            replace(told["found"], header=_("Details")),
        ]
        columns = sheet_columns(public, len(made))
        title = _("Inspections made in {period}").format(period=period_title(plan.period))
        sheets.append(Sheet(_("Inspections made"), columns, title))
    return sheets


def list_sheets(assessment: Assessment, panel: Panel | None) -> list[Sheet]:
    """The positive and negative lists, by id: the ranking's order would reveal the forecast."""
    named = negative_list(assessment)
    rows = np.flatnonzero(named.any(axis=1))
    troubles = [trouble_label(each, assessment.rules) for each in assessment.indicators]
    years, template = assessment.forecast.last_year, _("{what} in {year}")
    records = [
        _("; ").join(
            template.format(what=troubles[at], year=years[row, at])
            for at in np.flatnonzero(named[row])
        )
        for row in rows
    ]
    positive = _("Class A, with no incident on record and never a key polluter. Checked remotely.")
    negative = _("Class C, with a recent recorded incident. Nobody is named on a forecast.")
    recorded = Column(_("Recorded incidents"), records, 44, TEXT, wrap=True)
    listed = np.flatnonzero(positive_list(assessment, panel))
    return [
        Sheet(_("Positive list"), _who(assessment, listed), _("Positive list"), [positive]),
        Sheet(
            _("Negative list"), [*_who(assessment, rows), recorded], _("Negative list"), [negative]
        ),
    ]


def _who(assessment: Assessment, rows: Ints) -> list[Column]:
    return sheet_columns(enterprise_columns(assessment.enterprises).values(), rows)
