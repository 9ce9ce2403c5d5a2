"""The forward test in an inspector's terms: what was found, the verdict, and its limits."""

import math
from collections.abc import Sequence

from engine.evidence.baselines import Baseline
from engine.evidence.forward import ANY_INCIDENT, ENOUGH_CASES
from engine.evidence.verdict import Conclusion, judged_years
from engine.forecasting.methods import Method
from engine.jobs.evidence import EvidenceSummary
from supervisor_app.language import N_, _, ngettext, numeral
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.measures import method_label, trouble_label
from supervisor_app.wording.numbers import percent

_BASELINES = {Baseline.XGBOOST: N_("Stock XGBoost"), Baseline.RANDOM: N_("Random order")}
_SIZES = {"1": N_("Smallest third"), "2": N_("Middle third"), "3": N_("Largest third")}


def contender_label(code: str) -> str:
    if code in Baseline:
        return _(_BASELINES[Baseline(code)])
    return _("Combined") if code == Method.COMBINED else method_label(Method(code))


def outcome_label(appraisal: EvidenceSummary, name: str) -> str:
    indicator = appraisal.rules.indicator(name)
    if name == ANY_INCIDENT or indicator is None:
        return _("Any incident")
    return trouble_label(indicator, appraisal.rules)


def grouping_label(appraisal: EvidenceSummary, grouping: str) -> str:
    if grouping != "size":
        return column_label(grouping)
    column = appraisal.evidence.size_column
    return _("Size ({column})").format(column=column_label(column, appraisal.rules.labels))


def group_label(grouping: str, group: str) -> str:
    if not group:
        return _("Not given")
    return _(_SIZES[group]) if grouping == "size" else group


def span(years: Sequence[int]) -> str:
    return str(years[0]) if len(years) == 1 else f"{years[0]}–{years[-1]}"


def count(findings: float) -> str:
    if math.isnan(findings):
        return "?"
    return numeral(findings, ",.0f" if _is_whole(findings) else ".1f")


def _is_whole(findings: float) -> bool:
    """Whether an average number of findings is shown without decimals."""
    return findings >= 9.95 or round(float(findings), 1).is_integer()


def _problems(findings: float) -> str:
    # Plural rules take whole numbers only. A fraction is worded as two would be.
    whole = round(findings) if _is_whole(findings) else 2
    return ngettext("{count} problem", "{count} problems", whole).format(count=count(findings))


def lead(appraisal: EvidenceSummary) -> str:
    """The headline result in one sentence, or why there is none."""
    payoff = appraisal.payoff
    if appraisal.verdict.standing is Conclusion.NO_YEARS:
        return _("There is no past year to test on yet.")
    if payoff is None:
        return _("No past year records an incident indicator, so findings cannot be counted.")
    template = (
        ngettext(
            "Had you used this for {years}, {visits:,} planned visit would have found about "
            "{problems} (likely {low} to {high}); at random, {random}{top}.",
            "Had you used this for {years}, {visits:,} planned visits would have found about "
            "{problems} (likely {low} to {high}); at random, {random}{top}.",
            payoff.visits,
        )
        if len(payoff.years) == 1
        else ngettext(
            "Had you used this for {years}, {visits:,} planned visit a year would have found "
            "about {problems} a year (likely {low} to {high}); at random, {random}{top}.",
            "Had you used this for {years}, {visits:,} planned visits a year would have found"
            " about {problems} a year (likely {low} to {high}); at random, {random}{top}.",
            payoff.visits,
        )
    )
    top = _("; at the top of the list, {count}").format(count=count(payoff.top))
    return template.format(
        years=span(payoff.years),
        visits=payoff.visits,
        problems=_problems(payoff.planned),
        low=count(payoff.low),
        high=count(payoff.high),
        random=count(payoff.at_random),
        top="" if math.isnan(payoff.top) else top,
    )


def verdict(appraisal: EvidenceSummary) -> str:
    found = appraisal.verdict
    if found.standing is Conclusion.NO_YEARS:
        return _(
            "A test forecasts a past year from the years before it, so it needs outcomes for the "
            "same enterprises in at least two finished years. Add earlier years on the Data page."
        )
    if found.standing is Conclusion.TOO_LITTLE:
        # Translators: This counts the outcomes that were not a problem.
        clear = ngettext("{count:,} was not", "{count:,} were not", found.clear)
        return ngettext(
            "There is too little to tell whether the forecast works. In {years}, {cases:,} "
            "outcome was a problem and {clear}; it takes at least {enough} of each in the "
            "same years.",
            "There is too little to tell whether the forecast works. In {years}, {cases:,} "
            "outcomes were a problem and {clear}; it takes at least {enough} of each in the "
            "same years.",
            found.cases,
        ).format(
            years=span(found.years),
            cases=found.cases,
            clear=clear.format(count=found.clear),
            enough=ENOUGH_CASES,
        )
    sentences = [
        _("On your data, “{method}” beats the simple methods.")
        if found.standing is Conclusion.BETTER
        else _("On your data, “{method}” does not beat the simple methods by more than luck."),
        _(
            "In {years}, it put an enterprise with a problem ahead of one without {auc:.0%} of "
            "the time, against {rival_auc:.0%} for “{rival}”."
        ),
    ]
    if found.stronger:
        sentences.append(_("“{stronger}” did better, at {stronger_auc:.0%}."))
    facts = {
        "method": contender_label(appraisal.evidence.method),
        "years": span(found.years),
        "auc": found.auc,
        "rival": contender_label(found.rival),
        "rival_auc": found.rival_auc,
        "stronger": found.stronger and contender_label(found.stronger),
        "stronger_auc": found.stronger_auc,
    }
    return " ".join(each.format(**facts) for each in sentences)


def limits(appraisal: EvidenceSummary) -> list[str]:
    """What these figures cannot tell."""
    notes, payoff = [], appraisal.payoff
    if appraisal.evidence.years and not appraisal.evidence.learnt_years:
        notes.append(
            _(
                "The only year that can be tested has a single year before it, from which nothing "
                "is learnt. A third year would test the method that makes today's ranking."
            )
        )
    if payoff and payoff.only_visited:
        text = _(
            "Only {share} of enterprises have an outcome in a year, most likely those that were "
            "visited. The figures assume that the others are like them; if visits went where "
            "trouble was expected, fewer problems will be found. The plan's random share "
            "tests this."
        )
        notes.append(text.format(share=percent(payoff.known_share)))
    return notes


def procedure(appraisal: EvidenceSummary) -> str:
    return _(
        "Each year was forecast from the years before it alone, as the ranking would have been. "
        "Averages cover {years}. Stock XGBoost has its default settings and sees last year's row."
    ).format(years=span(judged_years(appraisal.evidence)))


def draw_note() -> str:
    return _(
        "The default draw, under your weights and vetoes, averaged over every way it could fall. "
        "A problem is a visit to an enterprise with an incident recorded that year. The likely "
        "range is a 95% interval."
    )


def calibration_note() -> str:
    return _(
        "Enterprises in bands by their finding chance. On the line, the chances came true; each "
        "bar is a 95% interval."
    )


def burden_note() -> str:
    return _(
        "A group that is drawn often but whose visits find little bears more than its share. A "
        "rate is blank where fewer than ten outcomes are known."
    )


def measure_notes() -> dict[str, str]:
    """What AUC, the top tenth and the Brier score mean, by their column headers."""
    return {
        _("Right order (AUC)"): _(
            "How often an enterprise with the problem is put ahead of one without. A coin scores "
            "0.5 and a perfect forecast 1."
        ),
        _("Top tenth"): _(
            "The share that had the problem, among the tenth thought most likely to."
        ),
        _("Error (Brier)"): _(
            "The mean squared gap between the chance and what happened. Lower is better."
        ),
    }


def evidence_lines(appraisal: EvidenceSummary) -> list[tuple[str, str]]:
    """(topic, text) lines for a Method sheet."""
    return [(_("Evidence"), " ".join([lead(appraisal), verdict(appraisal), *limits(appraisal)]))]
