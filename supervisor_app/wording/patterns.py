"""Groups of enterprises in an inspector's words, and the terms of the paper's experiments."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.factorisation.groups import Incidents, Patterns, Profile
from engine.factorisation.settings import FactorisationSettings
from engine.factorisation.trials import Contender
from engine.indicators import Indicator, Kind
from engine.jobs.experiments import Experiments
from engine.supervision.rules import Rules
from supervisor_app.language import N_, _, ngettext, numeral
from supervisor_app.wording.measures import trouble_label
from supervisor_app.wording.numbers import percent

type Labels = Mapping[str, str] | None

MEASURES = {
    "mae": N_("Average error (MAE)"),
    "acc": N_("Share right (ACC)"),
    "cr": N_("Cover rate (CR)"),
    "f1": N_("Balance (F1)"),
}
MEANINGS = {
    "mae": N_("how far a guess is from the hidden answer, from 0 to 1."),
    "acc": N_("the share of hidden answers guessed correctly."),
    "cr": N_("the share of all hidden answers that were yes and guessed yes."),
    "f1": N_("1 when no yes is missed and none is guessed wrongly."),
}
_CONTENDERS = {
    Contender.COMMONER: N_("Always the commoner answer"),
    Contender.POLISHED_PLUS: N_("MEBF+, polished"),
    Contender.POLISHED_PLUS_PLUS: N_("MEBF++, polished"),
}
_NOTICEABLE = 0.005


def group_sentence(patterns: Patterns, number: int, labels: Labels = None) -> str:
    """Such as "1,204 enterprises: both certificates, no incidents"."""
    size = patterns.groups[number].size
    template = ngettext("{count:,} enterprise: {traits}", "{count:,} enterprises: {traits}", size)
    return template.format(count=size, traits=_traits(patterns, number, labels))


def group_label(patterns: Patterns, number: int, labels: Labels = None) -> str:
    """Such as "Both certificates, no incidents"."""
    traits = _traits(patterns, number, labels)
    return traits[:1].upper() + traits[1:]


def trait_label(indicator: Indicator, labels: Labels = None) -> str:
    """What it means to hold this credential, or to have this status or incident."""
    marked = indicator.bad ^ (indicator.kind is Kind.CREDENTIAL)
    return trouble_label(replace(indicator, bad=marked), Rules(labels=labels or {}))


def also_recorded(patterns: Patterns, number: int, labels: Labels = None) -> str:
    """The traits of a group that its name leaves out, the commonest first."""
    group = patterns.groups[number]
    named = group.profile.always if group.profile else ()
    traits = sorted(zip(patterns.indicators, group.shares, strict=True), key=lambda each: -each[1])
    return _(", ").join(
        f"{trait_label(each, labels)} {percent(share)}"
        for each, share in traits
        if share and each.name not in named
    )


def contender_label(contender: Contender) -> str:
    return _(_CONTENDERS[contender]) if contender in _CONTENDERS else contender.upper()


def measure_title(measure: str) -> str:
    better = _("lower is better") if measure == "mae" else _("higher is better")
    return f"{_(MEASURES[measure])}\n{better}"


def groups_note() -> str:
    return _(
        "Enterprises are grouped by their last known values. A percentage for an indicator is the "
        "share of the group with that on record."
    )


def found_note(patterns: Patterns, labels: Labels = None) -> str:
    """A sentence that lists the patterns. Each group of enterprises is a combination of them."""
    names = {each.name: trait_label(each, labels) for each in patterns.indicators}
    found = (" + ".join(names[name] for name in pattern) for pattern in patterns.found)
    if not patterns.found:
        return _("No pattern was found.")
    return _("Patterns found: {patterns}.").format(patterns=_("; ").join(found))


def methods_note() -> str:
    return _(
        "MEBF finds patterns: answers that tend to be yes together. MEBF+ then corrects them one "
        "entry at a time. MEBF++ adds an allowance for each yes that they miss. Polishing searches "
        "further than the published method does."
    )


def settings_list(settings: FactorisationSettings) -> str:
    numbers = {
        "k": settings.k,
        "t": settings.threshold,
        "δ": settings.delta,
        "β": settings.beta,
        "γ": settings.gamma,
    }
    parts = [
        f"{name} = {_('Automatic') if value is None else numeral(value, 'g')}"
        for name, value in numbers.items()
    ]
    return _(", ").join([*parts, _("polish on") if settings.polish else _("polish off")])


def averaged_note(experiments: Experiments) -> str:
    first, last = min(experiments.trials), max(experiments.trials)
    if first == last:
        template = _("The methods are compared at k = {k}, on {last}.")
    else:
        template = _(
            "The methods are compared at k = {k}. Figures average the years tested, {first} to "
            "{last}."
        )
    return template.format(k=experiments.k, first=first, last=last)


def measure_notes() -> list[str]:
    return [
        _("{measure}: {meaning}").format(measure=_(MEASURES[key]), meaning=_(MEANINGS[key]))
        for key in MEASURES
    ]


def procedure_note() -> str:
    return _(
        "A fifth of each year's recorded answers is hidden and guessed from the rest, five times "
        "over. This tests filling in blanks, not forecasting next year."
    )


def sampling_notes(experiments: Experiments) -> list[str]:
    return [
        ngettext(
            "{year} was tested on an even sample of {tested:,} of its {count:,} enterprise.",
            "{year} was tested on an even sample of {tested:,} of its {count:,} enterprises.",
            trial.rows,
        ).format(year=year, tested=trial.tested_rows, count=trial.rows)
        for year, trial in experiments.trials.items()
        if trial.tested_rows < trial.rows
    ]


def verdict(experiments: Experiments) -> str:
    """Whether the patterns guess better than no method at all, or why nothing was tested."""
    if len(experiments.names) < 2:
        return _(
            "This test guesses one indicator from the others, so it needs at least two. Another "
            "yes/no column can be made an indicator on the Data page."
        )
    if not experiments.trials:
        return _("No finished year has enough recorded answers for this test.")
    best, k, right = experiments.best()
    plain = experiments.compared(Contender.COMMONER).acc
    if right - plain >= _NOTICEABLE:
        template = _(
            "The best of those tried ({method}, k = {k}) guessed {right:.1%} of the hidden "
            "answers. Always giving the commoner answer got {plain:.1%}."
        )
    else:
        template = _(
            "On this data the patterns do not clearly beat always giving the commoner answer, "
            "which got {plain:.1%} right. The best tried ({method}, k = {k}) got {right:.1%}."
        )
    return template.format(method=contender_label(best), k=k, right=right, plain=plain)


def _traits(patterns: Patterns, number: int, labels: Labels) -> str:
    profile = patterns.groups[number].profile
    if profile is None:
        return _("rarer combinations")
    by_kind = {kind: [i for i in patterns.indicators if i.kind is kind] for kind in Kind}
    clauses = [
        *_named(profile, by_kind[Kind.STATUS], labels),
        *_credentials(profile, by_kind[Kind.CREDENTIAL], labels),
        *_incidents(profile, by_kind[Kind.INCIDENT], labels),
    ]
    return _(", ").join(clauses) or _("nothing in common")


def _credentials(profile: Profile, indicators: Sequence[Indicator], labels: Labels) -> list[str]:
    if len(indicators) == 2 and all(each.name in profile.always for each in indicators):
        return [_("both certificates")]
    if profile.uncertified:
        return [_("no certificate recorded")]
    return _named(profile, indicators, labels)


def _incidents(profile: Profile, indicators: Sequence[Indicator], labels: Labels) -> list[str]:
    named = _named(profile, indicators, labels)
    match profile.incidents:
        case Incidents.NONE:
            return [_("no incidents")]
        case Incidents.UNKNOWN:
            return [_("incidents not known")]
        case Incidents.SOME if not any(each.name in profile.always for each in indicators):
            return [_("at least one incident"), *named]
    return named


def _named(profile: Profile, indicators: Sequence[Indicator], labels: Labels) -> list[str]:
    def named(names: Sequence[str]) -> list[str]:
        return [_mid_sentence(trait_label(i, labels)) for i in indicators if i.name in names]

    mostly = [_("mostly {trait}").format(trait=each) for each in named(profile.mostly)]
    return named(profile.always) + mostly


def _mid_sentence(label: str) -> str:
    """Lower the first letter, unless it starts an abbreviation such as ISO."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label
