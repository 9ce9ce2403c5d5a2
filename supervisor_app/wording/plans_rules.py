"""A plan's rules in words: each check with its numbers, and the settings of a draw."""

from engine.planning.plan import Rule, RuleCheck
from engine.planning.settings import DrawRequest
from engine.supervision.assessment import CLASSES
from supervisor_app.language import N_, Message, Nn_, _, localised, numeral, pgettext, worded
from supervisor_app.wording.measures import class_title
from supervisor_app.wording.plans import period_name, quota_amount, quota_group

_RULES: dict[Rule, tuple[str, Message]] = {
    Rule.VISITS: (
        N_("Number of visits"),
        Nn_(
            "{done:,} enterprise, of {wanted:,} asked",
            "{done:,} different enterprises, of {wanted:,} asked",
            "done",
        ),
    ),
    Rule.MONTHS: (
        N_("Even months"),
        Nn_("{least:,} to {most:,} visit a month", "{least:,} to {most:,} visits a month", "most"),
    ),
    Rule.FOLLOW_UPS: (N_("Follow-ups"), N_("{done:,} planned, of {wanted:,} due")),
    Rule.INTERVALS: (N_("Longest interval"), N_("{done:,} planned in time, of {wanted:,} due")),
    Rule.BY_HAND: (N_("Changes by hand"), N_("{done:,} of {wanted:,} carried out")),
    Rule.RANDOM_SHARE: (N_("Random share"), N_("{done:,} drawn; the share asks for {wanted:,}")),
    Rule.CLASS_SHARE: (
        N_("Share of class {title}"),
        N_("{done:,} of the {of:,} drawn within classes; the share asks for {wanted:,}"),
    ),
    Rule.QUOTA: (
        N_("Quota: {group}, {amount}"),
        Nn_(
            "{done:,} visit to a group of {of:,}; the quota asks for {wanted:,}",
            "{done:,} visits to a group of {of:,}; the quota asks for {wanted:,}",
            "done",
        ),
    ),
    Rule.CAP: (
        N_("Cap on routine visits"),
        N_("At most {cap} a year. Over it: {broken:,}. Left out for having reached it: {capped:,}"),
    ),
    Rule.POSITIVE_LIST: (
        N_("Positive list"),
        N_("Listed: {listed:,}. Drawn at random: {random:,}. Drawn by risk: {broken:,}"),
    ),
    Rule.SHUT_DOWN: (
        N_("Shut-down sites left out"),
        N_("Reported shut down: {shut:,}. In the plan: {broken:,}"),
    ),
    Rule.TEAM: (
        N_("Team size"),
        Nn_(
            "Teams of {size} from {inspectors:,} inspector. Smaller teams: {broken:,}",
            "Teams of {size} from {inspectors:,} inspectors. Smaller teams: {broken:,}",
            "inspectors",
        ),
    ),
    Rule.RECUSAL: (N_("Recusal"), N_("Recusals: {recusals:,}. Visits that break one: {broken:,}")),
    Rule.REGION: (
        N_("Inspectors within their region"),
        N_("Visits with an inspector from elsewhere: {broken:,}"),
    ),
    Rule.CAPACITY: (
        N_("Inspectors within their capacity"),
        N_("Inspector-visits: {seats:,}. Inspectors over capacity: {broken:,}"),
    ),
    Rule.EVEN_LOADS: (
        N_("Even loads"),
        Nn_(
            "{least:,} to {most:,} visit each. Visits that a less busy colleague could take "
            "over: {broken:,}",
            "{least:,} to {most:,} visits each. Visits that a less busy colleague could take "
            "over: {broken:,}",
            "most",
        ),
    ),
    Rule.REACH: (
        N_("Everyone can be inspected"),
        N_("Enterprises that no team may visit: {broken:,}"),
    ),
}


def check_status(check: RuleCheck) -> str:
    return _("Not applied") if check.met is None else _("Met") if check.met else _("Not met")


def check_title(check: RuleCheck) -> str:
    quota = check.quota
    return _(_RULES[check.rule][0]).format(
        title=check.letter and class_title(check.letter),
        group=quota and quota_group(quota),
        amount=quota and quota_amount(quota),
    )


def check_numbers(check: RuleCheck) -> str:
    if check.met is None:
        no_teams = check.rule is Rule.TEAM
        return (
            _("No inspectors were given, so no teams were drawn") if no_teams else _("Turned off")
        )
    text = worded(_RULES[check.rule][1], **check.figures)
    if (
        check.rule is Rule.CLASS_SHARE
        and check.met
        and check.figures["done"] < check.figures["wanted"]
    ):
        return _("; ").join([text, _("the class has no more to draw, so the rest passed on")])
    return text


def _percentage(share: float) -> str:
    return localised(f"{100 * share:g}%")


def terms_lines(terms: DrawRequest) -> list[tuple[str, str]]:
    """Each rule of a draw, and how it was set."""
    settings, off = terms.settings, _("Turned off")
    shares = zip(CLASSES, settings.class_shares, strict=True)
    by_risk = _(
        "Class shares {shares}; odds follow the finding chance to the power {power}"
    ).format(
        shares=_(", ").join(f"{letter} {_percentage(share)}" for letter, share in shares),
        power=settings.steepness,
    )
    intervals = off
    if settings.intervals:
        intervals = _("Class C {c}, class B {b}, class A {a} (years)").format(
            **dict(zip("cba", settings.intervals, strict=True))
        )
    return [
        (_("Period"), period_name(terms.period)),
        (_("Number of visits"), numeral(terms.visits)),
        (_("Random share"), _percentage(settings.random_share)),
        (_("Selection by risk"), _("Top of the ranking") if settings.top_of_list else by_risk),
        *((_("Quota"), f"{quota_group(q)}: {quota_amount(q)}") for q in settings.quotas),
        (_("Cap on routine visits"), str(settings.cap)),
        (_("Positive list"), _("Applied") if settings.positive_list else off),
        (_("Follow-ups"), _("Applied") if settings.follow_ups else off),
        (_("Longest interval"), intervals),
        (_("Team size"), str(settings.team_size)),
        (pgettext("how many", "Inspectors"), numeral(len(terms.inspectors))),
    ]
