"""The Method sheet: the data, weights, method and evidence behind a result, on one page."""

from collections.abc import Sequence
from importlib.metadata import version

from engine.forecasting.drivers import Topic
from engine.indicators import Indicator, Veto
from engine.studies.risk import STAND_INS
from engine.supervision.assessment import CLASSES
from engine.supervision.dossier import Dossier
from engine.supervision.risk_terms import study_of
from supervisor_app.language import _, ngettext, pgettext
from supervisor_app.reports.columns import TEXT, Column
from supervisor_app.reports.sheets import Sheet
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.measures import (
    class_measure,
    class_title,
    kind_label,
    method_label,
    veto_label,
)
from supervisor_app.wording.problems import describe
from supervisor_app.wording.risks import risk_label
from supervisor_app.wording.trees import tuned_note

type Line = tuple[str, str]


def method_sheet(dossier: Dossier, files: Sequence[str], more: Sequence[Line] = ()) -> Sheet:
    """`more` adds (topic, text) lines, such as the evidence."""
    rules = dossier.rules
    low, high = dossier.thresholds
    lines: list[Line] = [
        (_("Files"), _("; ").join(files)),
        (_("Year forecast"), str(dossier.year)),
        (_("Forecast method"), f"{method_label(dossier.method)} [{dossier.method}]"),
        *((_("Note"), describe(each)) for each in dossier.notes),
        (
            _("Finding chance"),
            _("The chance of at least one incident in the year forecast. It is not a finding."),
        ),
        (
            _("Score"),
            _("The sum of each indicator's weight times its forecast. Higher is better behaved."),
        ),
        *((column_label(i.name, rules.labels), _terms(i, dossier)) for i in dossier.indicators),
        *(
            (
                risk_label(each.column),
                _("A high risk adds {weight:+g} to the score.").format(
                    weight=rules.risk_weights[study_of(each.column)]
                ),
            )
            for each in dossier.drivers
            if each.topic is Topic.RISK
        ),
        *(
            (risk_label(code), tuned_note(rules.tuned[code]))
            for code in STAND_INS
            if code in rules.tuned
        ),
        (
            _("Thresholds"),
            _("Class C below a score of {low:.3f}; class A from {high:.3f}.").format(
                low=low, high=high
            ),
        ),
        (
            _("Vetoes"),
            ngettext(
                "A veto applies to the last known value, if it is from the last year. An "
                "enterprise with no known incident record is not class A.",
                "A veto applies to the last known value, if it is from the last {years} "
                "years. An enterprise with no known incident record is not class A.",
                rules.veto_years,
            ).format(years=rules.veto_years)
            if rules.vetoes
            else _("No veto"),
        ),
        *((class_title(letter), class_measure(letter, rules)) for letter in CLASSES),
        (
            _("Reasons"),
            _(
                "Each reason is one of the largest SHAP values: the part of the gap between this "
                "score and the average that is due to that fact. They show association, not cause."
            ),
        ),
        *more,
        (_("Software"), f"{_('Precise Supervision')} {version('precise-supervision')}"),
    ]
    topics, texts = zip(*lines, strict=True)
    columns = [
        Column(_("Topic"), topics, 30, TEXT, wrap=True, bold=True),
        Column(_("Detail"), texts, 76, TEXT, wrap=True),
    ]
    return Sheet(
        pgettext("sheet that explains a result", "Method"),
        columns,
        pgettext("sheet that explains a result", "Method"),
        filterable=False,
        landscape=False,
    )


def _terms(indicator: Indicator, dossier: Dossier) -> str:
    parts = [
        _("Weight {weight:+g}").format(weight=indicator.weight),
        kind_label(indicator.kind),
        _("Bad when yes") if indicator.bad else _("Bad when no"),
    ]
    if (veto := dossier.rules.veto_of(indicator)) is not Veto.NONE:
        parts.append(veto_label(veto))
    return _("; ").join(parts)
