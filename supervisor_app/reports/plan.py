"""The plan as a workbook, and as the table that scripts read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from engine.jobs.evidence import EvidenceSummary
from engine.planning.audit.replay_data import replay_lines
from engine.planning.fieldwork import Fieldwork
from engine.planning.plan import Plan, RuleCheck
from supervisor_app.language import _, pgettext
from supervisor_app.palette import Tone
from supervisor_app.reports.columns import (
    TEXT,
    Column,
    csv_frame,
    sheet_columns,
)
from supervisor_app.reports.method import Line, method_sheet
from supervisor_app.reports.plan_results import results_sheet
from supervisor_app.reports.plan_summary import summary_sheet, tasks_sheet
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.visit_columns import explained_columns
from supervisor_app.wording.evidence import evidence_lines
from supervisor_app.wording.plans import (
    action_label,
    plan_title,
)
from supervisor_app.wording.plans_rules import (
    check_numbers,
    check_status,
    check_title,
    terms_lines,
)
from supervisor_app.wording.plans_visits import ExplainedVisit, explained_visits
from supervisor_app.wording.problems import describe

# The Schedule is printed on one page's width, so these columns wrap sooner than elsewhere.
_NARROWER = {"name": 28, "region": 14, "class": 15, "inspectors": 17}


@dataclass(frozen=True)
class PlanExport:
    """A plan with its project's fieldwork. `caveat` says what has changed since its draw."""

    plan: Plan
    fieldwork: Fieldwork
    caveat: str = ""


def plan_table(plan: Plan) -> pd.DataFrame:
    """The column names are the command line's contract, the same in every language."""
    names = [
        *("id", "name", "class", "selected_by", "inspectors", "month", "checks", "reasons"),
        *("finding_chance", "region", "industry", "basis"),
    ]
    table = csv_frame(explained_columns(explained_visits(plan)), names, len(plan.visits))
    return table.assign(plan=plan.code, seed=plan.record.seed)


def plan_sheets(exported: PlanExport, evidence: EvidenceSummary | None = None) -> list[Sheet]:
    """The whole plan, whatever is filtered on screen: a part of a draw cannot be verified."""
    plan = exported.plan
    told = explained_visits(plan)
    drawn_from = next((explained.dossier for explained in told), None)
    method = (
        [method_sheet(drawn_from, plan.record.files, _method(told, evidence))] if drawn_from else []
    )
    return [
        summary_sheet(plan, exported.caveat),
        tasks_sheet(plan, exported.fieldwork.settings),
        schedule_sheet(plan, told, exported.caveat),
        _checks_sheet(plan),
        _record_sheet(plan, exported.fieldwork),
        results_sheet(plan, plan.visits, exported.fieldwork),
        *method,
    ]


def schedule_sheet(plan: Plan, told: Sequence[ExplainedVisit], *notes: str) -> Sheet:
    names = [
        *("id", "name", "region", "class", "selected_by", "basis", "inspectors", "month"),
        "finding_chance",
        *(["risk_flags"] if any(visit.flags for visit in plan.visits) else []),
        *("checks", "reasons"),
    ]
    declared = explained_columns(told)
    fitted = (replace(declared[n], width=_NARROWER.get(n, declared[n].width)) for n in names)
    columns = sheet_columns(fitted, len(told))
    secrecy = _("Confidential: who is visited, and when, stays secret until the visit.")
    how_to = _("The Method sheet and the briefs give the measure for each check.")
    lines = [
        f"{pgettext("a plan's code", 'Plan')} {plan.code} · {secrecy} {how_to}",
        *filter(None, notes),
    ]
    return Sheet(
        _("Schedule"), columns, plan_title(plan), lines, frozen_columns=2, marking=_("Confidential")
    )


def check_columns(checks: Sequence[RuleCheck]) -> list[Column]:
    tones = {check_status(c): Tone.GOOD if c.met else Tone.BAD for c in checks if c.met is not None}
    return [
        Column(_("Rule"), list(map(check_title, checks)), 36, TEXT, wrap=True, bold=True),
        Column(_("Met or not"), list(map(check_status, checks)), 14, TEXT, tones=tones),
        Column(_("Numbers"), list(map(check_numbers, checks)), 56, TEXT, wrap=True),
    ]


def _checks_sheet(plan: Plan) -> Sheet:
    columns = check_columns(plan.checks)
    notes = [_("Each rule is checked against the finished plan."), *map(describe, plan.notes)]
    name = _("Rule checks")
    return Sheet(name, columns, name, notes, filterable=False, landscape=False)


def record_lines(plan: Plan, fieldwork: Fieldwork) -> list[Line]:
    record = plan.record
    earlier = [p for p in fieldwork.plans if p.period == plan.period and p.number < plan.number]
    drawn = _("{code}, drawn {time} with seed {seed}")
    edits = [(edit, _("Before the draw")) for edit in record.terms.edits]
    edits += [(each.edit, _("After the draw")) for each in plan.amendments]
    return [
        (pgettext("a plan's code", "Plan"), plan.code),
        (_("Seed"), record.seed),
        (_("Time of the draw"), record.time),
        (_("Draws for this period"), str(len(earlier) + 1)),
        *(
            (_("Superseded"), drawn.format(code=p.code, time=p.record.time, seed=p.record.seed))
            for p in earlier
        ),
        (_("Files"), _("; ").join(record.files)),
        (_("Input fingerprint"), record.fingerprint),
        (_("Fingerprint of the draw"), record.digest),
        (_("Software"), f"{_('Precise Supervision')} {record.version}"),
        *terms_lines(record.terms),
        *(
            (action_label(edit.action), _("; ").join([edit.id, edit.reason, when, edit.time]))
            for edit, when in edits
        ),
    ]


def _record_sheet(plan: Plan, fieldwork: Fieldwork) -> Sheet:
    lines = record_lines(plan, fieldwork)
    data = [(_("Replay data"), line) for line in replay_lines(plan)]
    topics, texts = zip(*lines, *data, strict=True)
    columns = [
        Column(_("Topic"), topics, 28, TEXT, wrap=True, bold=True),
        Column(_("Detail"), texts, 78, TEXT, wrap=True),
    ]
    notes = [
        _("Confidential: the seed and the data together reveal the schedule."),
        _("To replay the draw, use Verify on the Plan page, or the command “{command}”.").format(
            command="precise-supervision verify PLAN.xlsx FILE..."
        ),
    ]
    return Sheet(
        *(_("Draw record"), columns, _("Draw record"), notes),
        filterable=False,
        landscape=False,
        marking=_("Confidential"),
        heights=dict.fromkeys(range(len(lines), len(topics)), 15),
    )


def _method(told: Sequence[ExplainedVisit], evidence: EvidenceSummary | None) -> list[Line]:
    drawing = _(
        "Required visits come first. A plain random share is then drawn from everyone else, and "
        "the rest within each class, at odds that rise with the finding chance and are never "
        "zero. Teams are drawn at random. The Draw record gives the settings."
    )
    expected = _(
        "The sum of the visits' finding chances. It is a forecast: the random share's results "
        "are the test of it."
    )
    measures = dict(
        item for explained in {c.checks: c for c in told}.values() for item in explained.checklist
    )
    return [
        *((_("Check: {what}").format(what=what), how) for what, how in sorted(measures.items())),
        (_("The draw"), drawing),
        (_("Expected findings"), expected),
        *(evidence_lines(evidence) if evidence else ()),
    ]
