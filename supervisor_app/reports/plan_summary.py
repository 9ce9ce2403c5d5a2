"""The Summary and Tasks sheets: a plan in figures, naming nobody."""

from collections.abc import Callable, Iterator

from engine.planning.plan import Basis, Plan, SelectedBy
from engine.planning.settings import PlanSettings
from engine.planning.summary import PlanLine, Tally, tallies, tasks, total
from supervisor_app.language import N_, _, ngettext, pgettext
from supervisor_app.palette import Tone
from supervisor_app.reports.columns import PERCENT, PLAIN, TENTHS, TEXT, WHOLE, Column
from supervisor_app.reports.sheets import Sheet
from supervisor_app.wording.dates import month_name
from supervisor_app.wording.measures import class_title
from supervisor_app.wording.plans import (
    basis_label,
    finding_labels,
    legal_basis,
    period_title,
    plan_expectation,
    plan_title,
    quota_group,
    selected_label,
    size_label,
)

_BREAKDOWNS: dict[str, tuple[str, Callable[[str], str]]] = {
    "letter": (N_("By class"), class_title),
    "selected_by": (N_("By selection"), lambda key: selected_label(SelectedBy(key))),
    "month": (N_("By month"), lambda key: month_name(int(key))),
    "region": (N_("By region"), str),
    "size": (N_("By size"), size_label),
    "industry": (N_("By industry"), str),
}
_MOST_INDUSTRIES = 20


def _summary_rows(plan: Plan) -> Iterator[tuple[str, str, Tally]]:
    """The breakdown's name on its first row, the group's name, and its figures."""
    yield _("Whole plan"), _("All enterprises"), total(plan)
    for by, (title, name) in _BREAKDOWNS.items():
        groups = tallies(plan, by, _MOST_INDUSTRIES if by == "industry" else None)
        if any(each.key for each in groups):
            for at, each in enumerate(groups):
                group = _("All others") if each.key is None else each.key and name(each.key)
                yield "" if at else _(title), group or _("Not given"), each


def summary_columns(plan: Plan) -> list[Column]:
    titles, groups, rows = zip(*_summary_rows(plan), strict=True)
    section = dict.fromkeys(filter(None, titles), Tone.ACCENT)
    burden = _("Visits as a share of the group's enterprises: how the burden falls.")
    return [
        Column(_("Breakdown"), titles, 15, TEXT, bold=True, tones=section),
        Column(_("Group"), groups, 32, TEXT, wrap=True),
        Column(_("Visits"), [each.visits for each in rows], 10, WHOLE),
        Column(_("Enterprises"), [each.enterprises for each in rows], 15, WHOLE),
        Column(_("Selection rate"), [each.rate for each in rows], 13, PERCENT, explain=burden),
        Column(_("Expected findings"), [each.expected for each in rows], 13, TENTHS),
        Column(_("Expected per visit"), [each.finding_rate for each in rows], 13, PERCENT),
    ]


def summary_sheet(plan: Plan, caveat: str = "") -> Sheet:
    columns = summary_columns(plan)
    notes = [
        plan_expectation(plan),
        _("Plan {code}, drawn {time}.").format(code=plan.code, time=plan.record.time[:16])
        + " "
        + checks_summary(plan),
        *filter(None, [caveat]),
    ]
    return Sheet(_("Summary"), columns, plan_title(plan), notes, filterable=False, landscape=False)


def checks_summary(plan: Plan) -> str:
    if unmet := sum(check.met is False for check in plan.checks):
        return _("Rules not met: {count}. See Rule checks.").format(count=unmet)
    met = sum(bool(check.met) for check in plan.checks)
    return ngettext(
        "The one rule that applies is met.", "All {count} rules that apply are met.", met
    ).format(count=met)


def tasks_sheet(plan: Plan, settings: PlanSettings, public: bool = False) -> Sheet:
    """The plan's tasks as they are filed. `settings` gives the legal basis.

    The public version leaves out the required visits and gives no months, since both could show who
    will be visited.
    """
    listed = [t for t in tasks(plan) if not public or t.basis.selected_by != SelectedBy.REQUIRED]
    count = len(listed)
    subjects = _(", ").join(finding_labels(plan).values()) or _("Routine check")
    columns = [
        Column(_("No."), list(range(1, count + 1)), 8, PLAIN, centred=True),
        Column(_("Task"), [_task_name(task) for task in listed], 24, TEXT, wrap=True, bold=True),
        Column(_("Drawn from"), [_task_group(plan, task) for task in listed], 24, TEXT, wrap=True),
        Column(_("Matters inspected"), [subjects] * count, 32, TEXT, wrap=True),
        Column(_("Manner"), [_("On site")] * count, 12, TEXT, wrap=True),
        Column(_("Rate drawn"), [task.tally.rate for task in listed], 11, "0.00%", centred=True),
        Column(_("Visits"), [task.tally.visits for task in listed], 10, WHOLE, centred=True),
        Column(_("Timing"), [_timing(plan, task, public) for task in listed], 18, TEXT, wrap=True),
        Column(_("Legal basis"), [legal_basis(settings)] * count, 36, TEXT, wrap=True),
    ]
    title = _("Inspection tasks for {period}").format(period=period_title(plan.period))
    notes = [f"{pgettext("a plan's code", 'Plan')} {plan.code}"]
    if plan.record.terms.settings.positive_list:
        notes.append(
            _("The positive list is checked remotely, and on site only through the random draw.")
        )
    return Sheet(_("Tasks"), columns, title, notes, filterable=False)


def _task_name(task: PlanLine) -> str:
    if task.letter:
        return _("Random inspection of class {letter}").format(letter=task.letter)
    return basis_label(task.basis)


def _task_group(plan: Plan, task: PlanLine) -> str:
    if task.letter:
        return _("Class {title}").format(title=class_title(task.letter))
    if task.basis is Basis.QUOTA:
        return _("; ").join(map(quota_group, plan.record.terms.settings.quotas))
    required = task.basis.selected_by is SelectedBy.REQUIRED
    return _("Everyone concerned") if required else _("All enterprises")


def _timing(plan: Plan, task: PlanLine, public: bool) -> str:
    months = plan.period.months
    first, last = (months[0], months[-1]) if public else task.months
    template = _("{first} to {last} {year}") if first < last else _("{first} {year}")
    return template.format(first=month_name(first), last=month_name(last), year=plan.period.year)
