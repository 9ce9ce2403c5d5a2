"""Plans, their visits and their results, by name and in sentences."""

from collections.abc import Sequence

from engine.planning.audit.replay import Change, Verification
from engine.planning.drawing.selection import listed
from engine.planning.fieldwork import Outcome, VisitReport
from engine.planning.forms.form_rows import form_words
from engine.planning.period import Period
from engine.planning.plan import Basis, Plan, SelectedBy
from engine.planning.settings import Action, PlanSettings, Quota, QuotaUnit
from engine.planning.summary import FindingRate, PlanProgress, expected_at_random, total
from supervisor_app.language import N_, _, ngettext, numeral, pgettext
from supervisor_app.wording.measures import class_title, trouble_label
from supervisor_app.wording.numbers import percent

_BASES = {
    Basis.FOLLOW_UP: N_("Follow-up of an earlier visit"),
    Basis.INTERVAL: N_("Longest interval has run out"),
    Basis.COMPLAINT: N_("After a complaint"),
    Basis.HAND: N_("Added by hand"),
    Basis.QUOTA: N_("Drawn for a quota"),
    Basis.CLASS: N_("Drawn within its class"),
    Basis.TOP: N_("Top of the ranking"),
    Basis.RANDOM: N_("Plain random draw"),
}
_ACTIONS = {
    Action.ADD: N_("Added by hand"),
    Action.COMPLAINT: N_("Added after a complaint"),
    Action.REMOVE: N_("Removed by hand"),
}
_SIZES = {"small": N_("Smallest third"), "medium": N_("Middle third"), "large": N_("Largest third")}
_CHANGES = {
    Change.RANKING: N_("the ranking"),
    Change.SETTINGS: N_("the plan's settings"),
    Change.INSPECTORS: N_("the inspectors"),
}
_LEGAL_BASIS = N_(
    "The laws on environmental protection in force, and the rules on randomly drawn, published "
    "inspections"
)


def form_word(topic: str, key: str) -> str:
    """A word on a sheet that is later read back. It comes from the vocabulary of that reader."""
    context = f"form: {topic}"
    return pgettext(context, form_words()[topic][key].label)


def selected_label(how: SelectedBy) -> str:
    return form_word("selected_by", how)


def outcome_label(outcome: Outcome) -> str:
    return form_word("outcomes", outcome)


def basis_label(basis: Basis) -> str:
    return _(_BASES[basis])


def action_label(action: Action) -> str:
    return _(_ACTIONS[action])


def size_label(size: str) -> str:
    return _(_SIZES[size]) if size else ""


def period_name(period: Period) -> str:
    return (
        period_title(period) if period.quarter else _("{year}, whole year").format(year=period.year)
    )


def period_title(period: Period) -> str:
    if not period.quarter:
        return _("{year}").format(year=period.year)
    return _("{year} Q{quarter}").format(year=period.year, quarter=period.quarter)


def plan_title(plan: Plan) -> str:
    return _("Inspection plan for {period}").format(period=period_title(plan.period))


def legal_basis(settings: PlanSettings) -> str:
    return settings.legal_basis.strip() or _(_LEGAL_BASIS)


def quota_group(quota: Quota) -> str:
    parts = [
        _("Key polluters") if quota.key_polluters else "",
        quota.letter and _("Class {title}").format(title=class_title(quota.letter)),
        quota.region,
    ]
    return " / ".join(filter(None, parts)) or _("All enterprises")


def quota_amount(quota: Quota) -> str:
    if quota.unit is QuotaUnit.RATE:
        return _("{rate:g}% of the group").format(rate=round(100 * quota.amount, 4))
    if quota.unit is QuotaUnit.VISITS:
        return visit_count(round(quota.amount))
    return _("{count:g} per inspector").format(count=quota.amount)


def visit_count(count: int) -> str:
    return ngettext("{count:,} visit", "{count:,} visits", count).format(count=count)


def expectation(visits: int, planned: float | None, at_random: float | None) -> str:
    if planned is None or at_random is None or not at_random > 0:
        return _("No finding chance is known, so no findings can be forecast.")
    return _(
        "Expected findings from {visits}: about {planned}, against {random} from a plain random "
        "draw ({times:.1f} times as many)."
    ).format(
        visits=visit_count(visits),
        planned=_about(planned),
        random=_about(at_random),
        times=planned / at_random,
    )


def plan_expectation(plan: Plan) -> str:
    whole = total(plan)
    return expectation(whole.visits, whole.expected, expected_at_random(plan))


def changed_since(changes: Sequence[Change]) -> str:
    what = _(", ").join(_(_CHANGES[change]) for change in changes)
    return _("Changed since this plan was drawn: {what}.").format(what=what)


def verdict_text(code: str, seed: str, verdict: Verification) -> str:
    if verdict.holds:
        template = _("Plan {code} is verified: seed {seed} gives exactly its {visits}.")
    elif not verdict.same_inputs:
        template = _(
            "Plan {code} cannot be replayed: the data is not what it was drawn from. Use the "
            "project or the files named in its Draw record."
        )
    elif not verdict.same_draw:
        template = _("Plan {code} fails: seed {seed} does not give the recorded draw.")
    else:
        template = _("Plan {code} fails: these visits are not as drawn ({count:,}): {ids}")
    differing = {"count": len(verdict.differing), "ids": listed(verdict.differing)}
    return template.format(code=code, seed=seed, visits=visit_count(verdict.visits), **differing)


def finding_labels(plan: Plan) -> dict[str, str]:
    """What a visit can find, by indicator name."""
    rules = plan.record.rules
    by_name = {each.name: each for each in rules.indicators}
    return {name: trouble_label(by_name[name], rules) for name in plan.incidents}


def findings(plan: Plan, report: VisitReport) -> str:
    labels = finding_labels(plan) if report.found else {}
    return _("; ").join(labels[name] for name in report.found)


def rate_text(rate: FindingRate) -> str:
    if rate.rate is None:
        return _("No inspection yet")
    low, high = rate.interval
    return _("{found:,} of {visits:,}; likely {low} to {high}").format(
        found=rate.problems, visits=rate.inspected, low=percent(low), high=percent(high)
    )


def comparison(headway: PlanProgress) -> str:
    """Says whether risk visits found more than random ones, if their intervals are apart."""
    risk, random = headway.rates[SelectedBy.RISK], headway.rates[SelectedBy.RANDOM]
    if risk.interval[0] > random.interval[1]:
        return _("Risk visits find more than random ones, by more than luck explains.")
    if random.interval[0] > risk.interval[1]:
        return _("Random visits find more than risk visits. Review the indicators and weights.")
    return _("The ranges overlap, so it is too early to say that either finds more.")


def _about(count: float) -> str:
    return numeral(count, ",.0f") if count >= 10 else numeral(count, ".1f")
