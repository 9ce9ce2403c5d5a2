"""The columns of a plan's visits: who, when and by whom, why, and what was found."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pandas as pd

from engine.planning.fieldwork import VisitReport
from engine.planning.plan import Plan, Visit
from engine.supervision.assessment import CLASSES
from engine.tables.panel import IDENTITY
from supervisor_app.language import _
from supervisor_app.reports.columns import DATE, PLAIN, TEXT, Column, Columns, Computed, each_of
from supervisor_app.reports.enterprise_columns import (
    chance_column,
    class_column,
    enterprise_columns,
)
from supervisor_app.wording.dates import month_name
from supervisor_app.wording.plans import (
    findings,
    form_word,
    outcome_label,
    selected_label,
)
from supervisor_app.wording.plans_visits import ExplainedVisit


def visit_columns(visits: Sequence[Visit]) -> Columns:
    """The headers that a returned or verified sheet is recognised by come from `form_word`."""
    # One pass over the visits, since the window's thread calls this for a plan of any size.
    names = [*IDENTITY, "letter", "chance", "month"]
    who = pd.DataFrame(list(map(attrgetter(*names), visits)), columns=names, dtype=object)
    identity, months = enterprise_columns(who), who["month"].to_numpy(dtype=int)
    return {
        **identity,
        "id": replace(identity["id"], header=form_word("visits", "id")),
        "class": class_column(pd.Index(CLASSES).get_indexer(pd.Index(who["letter"]))),
        "finding_chance": chance_column(np.array(who["chance"], dtype=float)),
        "selected_by": Column(
            form_word("visits", "selected_by"),
            each_of(visits, lambda visit: selected_label(visit.basis.selected_by)),
            12,
            TEXT,
            codes=each_of(visits, lambda visit: str(visit.basis.selected_by)),
        ),
        "inspectors": Column(
            form_word("visits", "inspectors"),
            each_of(visits, lambda visit: "; ".join(visit.team)),
            20,
            TEXT,
            wrap=True,
        ),
        "month": Column(
            form_word("visits", "month"),
            months,
            10,
            PLAIN,
            centred=True,
            text=lambda row: month_name(int(months[row])),
        ),
    }


def explained_columns(explained: Sequence[ExplainedVisit]) -> Columns:
    """`visit_columns`, with why each visit was chosen and what to check."""

    def cells(name: str) -> Computed:
        return each_of(explained, attrgetter(name))

    basis = each_of(explained, lambda each: str(each.visit.basis))
    return {
        **visit_columns([each.visit for each in explained]),
        "basis": Column(_("Why selected"), cells("why"), 16, TEXT, wrap=True, codes=basis),
        "risk_flags": Column(_("Risk flags"), cells("risks"), 16, TEXT, wrap=True),
        "checks": Column(
            _("What to check"), cells("subjects"), 34, TEXT, wrap=True, codes=cells("checks")
        ),
        "reasons": Column(_("Reasons"), cells("reasons"), 44, TEXT, wrap=True),
    }


def report_columns(reports: Sequence[tuple[Plan, VisitReport | None]]) -> Columns:
    """What each visit found. A visit without a report is blank."""

    def column(
        key: str, say: Callable[[Plan, VisitReport], str], width: int, style: str = TEXT
    ) -> Column:
        cells = each_of(reports, lambda pair: say(pair[0], pair[1]) if pair[1] else "")
        return Column(form_word("visits", key), cells, width, style, wrap=True)

    return {
        "outcome": column("outcome", lambda _plan, report: outcome_label(report.outcome), 17),
        "found": column("found", findings, 36),
        "day": column("day", lambda _plan, report: str(report.day or ""), 14, DATE),
        "note": column("note", lambda _plan, report: report.note, 28),
    }
