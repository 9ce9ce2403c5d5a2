"""The greenwashing and ESG risks of the register, for the ranking and the plan."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from engine.arrays import positions_in
from engine.forecasting.forecast import Forecast
from engine.jobs.study import indication, stand_in, study
from engine.problems import Refusal
from engine.progress import Progress, part, unwatched
from engine.studies.descriptions import descriptions
from engine.studies.firms import values_or_nan
from engine.studies.risk import HIGH, STAND_INS, UNKNOWN, Risk
from engine.studies.study import Study
from engine.supervision.rules import Rules
from engine.tables.panel import Panel


def risks(
    panel: Panel, rules: Rules, forecast: Forecast, progress: Progress = unwatched
) -> tuple[Risk, ...]:
    """Each risk that the data allows. A study that the rules have tuned is run as tuned."""

    def run(code: str, progress: Progress) -> Study:
        if code in STAND_INS:
            return study(panel, code, progress, rules.tuned.get(code)).study
        return indication(panel, rules, forecast, code, progress)

    return risks_from(run, panel, rules, forecast, progress)


def risks_from(
    run: Callable[[str, Progress], Study],
    panel: Panel,
    rules: Rules,
    forecast: Forecast,
    progress: Progress,
) -> tuple[Risk, ...]:
    """`run` gives a study or an indication by its code. Weights play no part."""
    found = []
    for at, code in enumerate(STAND_INS):
        share, risk = part(progress, at / len(STAND_INS), (at + 1) / len(STAND_INS)), None
        if not descriptions()[code].lacking(panel):
            # The ESG risk page gives the reason for a study that cannot be run.
            with suppress(Refusal):
                risk = _aligned(run(code, share), forecast)
        rated = float(np.mean(risk.levels != UNKNOWN)) if risk else 0.0
        if other := stand_in(panel, rules, code, rated):
            risk = _aligned(run(other, share), forecast)
        if risk is not None and (risk.levels != UNKNOWN).any():
            found.append(risk)
    return tuple(found)


def risk_flags(found: Sequence[Risk]) -> dict[str, tuple[str, ...]]:
    """The codes of each enterprise's high risks, by id."""
    flags: dict[str, tuple[str, ...]] = {}
    for risk in found:
        for enterprise in risk.ids[risk.levels == HIGH].tolist():
            flags[enterprise] = (*flags.get(enterprise, ()), risk.code)
    return flags


def _aligned(result: Study, forecast: Forecast) -> Risk:
    assert result.levels is not None
    ids = np.asarray(forecast.enterprises["id"])
    rows = positions_in(np.asarray(result.firms["id"]), ids)
    levels = np.where(rows >= 0, result.levels[rows], UNKNOWN).astype(np.int8)
    values = np.where(levels == UNKNOWN, np.nan, values_or_nan(result.basis, rows))
    return Risk(result.code, ids, values, levels, result.target.grades)
