"""The columns of a study's ranked list. Their rows are those of the Study."""

from functools import partial

import numpy as np

from engine.arrays import Floats
from engine.studies.risk import UNKNOWN
from engine.studies.study import Study
from engine.studies.targets import TargetScale
from supervisor_app.language import _, pgettext
from supervisor_app.reports.columns import PERCENT, PLAIN, TEXT, WHOLE, Column, Columns, Computed
from supervisor_app.reports.enterprise_columns import enterprise_columns, risk_column
from supervisor_app.wording.studies import shown, study_reasons


def study_columns(study: Study) -> Columns:
    highest = _("Rank 1 is the highest value.")
    levels = np.full(len(study.firms), UNKNOWN) if study.levels is None else study.levels
    years = np.where(study.current_year > 0, study.current_year, np.nan)
    reasons = Computed(partial(study_reasons, study))
    likely = _("The outcome falls in the likely range about eight times in ten.")
    return {
        "rank": Column(
            pgettext("place by a study's value", "Rank"), study.ranks, 8, WHOLE, explain=highest
        ),
        **enterprise_columns(study.firms),
        "band": risk_column(pgettext("greenwashing or ESG risk", "Risk"), levels),
        "current": _target(study, _("Last known"), study.current, recorded=True),
        "current_year": Column(_("Year"), years, 8, PLAIN),
        "forecast": _target(study, _("Forecast {year}").format(year=study.year), study.forecast),
        "low": _target(study, _("Likely from"), study.low, explain=likely),
        "high": _target(study, _("Likely to"), study.high, explain=likely),
        "current_rank": Column(_("Rank now"), study.current_ranks, 9, WHOLE, explain=highest),
        "reasons": Column(_("Reasons"), reasons, 80, TEXT, wrap=True),
    }


def applies(study: Study, name: str) -> bool:
    """Whether a column has anything to say in this study."""
    has_range = not np.isnan(study.low).all()
    by_name = {"low": has_range, "high": has_range, "band": study.levels is not None}
    return (by_name | {"current_rank": study.code == "esg"}).get(name, True)


def _target(
    study: Study, header: str, numbers: Floats, *, recorded: bool = False, explain: str = ""
) -> Column:
    """Values of the study's target. People see a grade as its letter and a record as yes or no."""

    def text(row: int) -> str:
        return shown(study, float(numbers[row]), recorded=recorded)

    is_chance = study.target.scale is TargetScale.YES_NO
    is_text = bool(study.target.grades) or (is_chance and recorded)
    return Column(
        header,
        Computed(lambda rows: list(map(text, rows.tolist()))) if is_text else numbers,
        11,
        TEXT if is_text else PERCENT if is_chance else "#,##0.00",
        codes=numbers,
        text=text,
        order=lambda: numbers,
        explain=explain,
    )
