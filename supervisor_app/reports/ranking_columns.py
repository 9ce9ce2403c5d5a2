"""The columns of the ranking. Their rows are those of the Assessment."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.arrays import ABSENT, Floats, Ints
from engine.studies.risk import Risk
from engine.supervision.assessment import CLASSES, Assessment
from engine.supervision.dossier import Dossier
from supervisor_app.language import _, pgettext
from supervisor_app.reports.columns import DECIMAL, PERCENT, TEXT, WHOLE, Column, Columns, Computed
from supervisor_app.reports.enterprise_columns import (
    chance_column,
    class_column,
    enterprise_columns,
    labelled,
    risk_column,
)
from supervisor_app.wording.drivers import driver_label
from supervisor_app.wording.measures import checks, class_measure, trouble_label
from supervisor_app.wording.reasons import reasons
from supervisor_app.wording.risks import risk_label


def ranking_columns(assessment: Assessment) -> Columns:
    """With a `p_<indicator>` for each indicator."""
    forecast, rules, dossier = assessment.forecast, assessment.rules, _dossiers(assessment)
    measures = [class_measure(letter, rules) for letter in CLASSES]
    return {
        "rank": Column(
            pgettext("inspection priority", "Rank"),
            assessment.ranks,
            9,
            WHOLE,
            explain=_("Inspection priority, 1 first."),
        ),
        **enterprise_columns(assessment.enterprises),
        "class": class_column(assessment.levels),
        "score": Column(
            _("Score"),
            assessment.scores,
            10,
            DECIMAL,
            explain=_(
                "The sum of each indicator's weight times its forecast. Higher is better behaved."
            ),
        ),
        "finding_chance": chance_column(forecast.finding_chance),
        **{f"p_{name}": _indicator(assessment, at) for at, name in enumerate(forecast.names)},
        "reasons": Column(
            _("Reasons"), Computed(lambda rows: reasons(dossier(rows))), 64, TEXT, wrap=True
        ),
        "checks": Column(
            _("What to check"), Computed(lambda rows: checks(dossier(rows))), 80, TEXT, wrap=True
        ),
        "supervision": Column(
            pgettext("measures for a class", "Supervision"),
            labelled(measures, assessment.levels),
            32,
            TEXT,
            wrap=True,
        ),
        "little_history": Column(
            _("Note"),
            labelled(["", _("Little history")], forecast.little_history.view(np.int8)),
            15,
            TEXT,
            codes=forecast.little_history.view(np.int8),
        ),
    }


def shap_columns(assessment: Assessment, rows: Ints) -> Columns:
    """The base score and a SHAP value for each driver. Their rows are `rows`, in that order."""
    base = np.full(len(rows), assessment.base_score)
    columns = {"shap_base": Column(_("Base score"), base, 11, DECIMAL)}
    for driver, values in zip(assessment.drivers, assessment.pulls(rows).T, strict=True):
        name = "_".join(filter(None, ["shap", driver.topic, driver.column]))
        header = driver_label(driver, assessment.rules.labels)
        columns[name] = Column(header, values, 16, "+0.000;-0.000;0")
    return columns


def comparison_columns(
    levels: Ints, last_year: Ints | None, firmness: Floats | None, risks: Sequence[Risk]
) -> Columns:
    """What the window works out after the ranking. A column is blank until then."""
    before = levels if last_year is None else last_year

    def change(row: int) -> str:
        if before[row] == levels[row]:
            return ""
        if before[row] == ABSENT:
            return _("New")
        text = _("▼ was {letter}") if levels[row] < before[row] else _("▲ was {letter}")
        return text.format(letter=CLASSES[before[row]])

    return {
        "change": Column(
            pgettext("of class since last year", "Change"),
            Computed(lambda rows: list(map(change, rows.tolist()))),
            12,
            TEXT,
            order=lambda: np.where(before == ABSENT, np.nan, levels - before),
            explain=_("Its class a year ago under the same rules, if it differed. ▼ is worse."),
        ),
        "firmness": Column(
            _("Firmness"),
            np.full(len(levels), np.nan) if firmness is None else firmness,
            12,
            "0%",
            explain=_("How often it keeps its class when each weight moves by up to a fifth."),
        ),
        **{each.code: risk_column(risk_label(each.code), each.levels) for each in risks},
    }


def _indicator(assessment: Assessment, at: int) -> Column:
    """People are shown the chance of the bad value, and scripts the chance of a 1."""
    what = trouble_label(assessment.indicators[at], assessment.rules)
    header = _("Chance: {what}").format(what=what)
    chances = Computed(lambda rows: assessment.risks[rows, at])
    return Column(header, chances, 16, PERCENT, codes=assessment.forecast.chances[:, at])


def _dossiers(assessment: Assessment) -> Callable[[Ints], Dossier]:
    """Several columns are worded from the same rows' Dossier, so the last one is kept."""
    last: list[tuple[Ints, Dossier]] = []

    def dossier(rows: Ints) -> Dossier:
        if not last or last[0][0] is not rows:
            last[:] = [(rows, Dossier.of(assessment, rows))]
        return last[0][1]

    return dossier
