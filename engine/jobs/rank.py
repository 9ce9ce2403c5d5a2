"""The main job: a Panel and the Rules give a forecast and an Assessment."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.forecasting.forecast import Forecast
from engine.forecasting.model import ForecastModel, fit
from engine.forecasting.training_data import TrainingData
from engine.indicators import Indicator, built_in
from engine.problems import Refusal
from engine.progress import Progress, part, unwatched
from engine.studies.risk import Risk
from engine.supervision.assessment import Assessment, assess
from engine.supervision.problems import RulesProblem
from engine.supervision.rules import Rules
from engine.tables.panel import Panel


def rank(panel: Panel, rules: Rules, progress: Progress = unwatched) -> Assessment:
    """Forecast every indicator, then score, class and rank every enterprise."""
    forecast = fit_model(panel, rules, progress).forecast
    if not rules.weighs_risks:
        return assess(forecast, rules)
    # The studies are slow to import, so they are left alone unless a risk has a weight.
    from engine.jobs.risks import risks

    return assess(forecast, rules, risks(panel, rules, forecast))


def fit_model(panel: Panel, rules: Rules, progress: Progress = unwatched) -> ForecastModel:
    return fit(panel, indicators_in(panel, rules), rules.forecast, progress)


def indicators_in(panel: Panel, rules: Rules) -> tuple[Indicator, ...]:
    """The indicators that the Panel holds. Only an untouched built-in one may be missing."""
    found = ", ".join(panel.flags) or "-"
    for each in rules.indicators:
        if each.name not in panel.table:
            if each not in built_in():
                raise Refusal.of(RulesProblem.NO_SUCH_COLUMN, column=each.name, columns=found)
        elif each.name not in panel.flags and not _is_blank(panel, each.name):
            raise Refusal.of(RulesProblem.NOT_YES_NO, column=each.name)
    present = tuple(each for each in rules.indicators if each.name in panel.numbers)
    if not present:
        raise Refusal.of(RulesProblem.NO_INDICATORS, columns=found)
    return present


def what_if(
    model: ForecastModel,
    assessment: Assessment,
    row: int,
    changes: Mapping[tuple[str, int], float],
    risks: Sequence[Risk] = (),
) -> Assessment:
    """One enterprise with other values in these (column, year) cells, at the same thresholds."""
    return assess(model.what_if(row, changes), assessment.rules, risks, assessment.thresholds)


def last_years_forecast(
    panel: Panel, rules: Rules, forecast: Forecast, progress: Progress = unwatched
) -> Forecast | None:
    """What `rank` would have forecast a year earlier, unexplained, if the records go so far."""
    earlier = panel.until(forecast.year - 2)
    if earlier.table[list(forecast.names)].isna().all(axis=None):
        return None
    settings, indicators = rules.forecast, indicators_in(earlier, rules)
    grounds = TrainingData.of(earlier, indicators, settings, part(progress, 0, 0.5))
    return grounds.unexplained(settings.method, earlier.register, part(progress, 0.5, 1))


def fitted_to(panel: Panel, rules: Rules) -> Rules:
    """Rules that were written for other data, without the indicators that this Panel lacks."""
    kept = (each for each in rules.indicators if each.name in panel.table or each in built_in())
    return replace(rules, indicators=tuple(kept))


def _is_blank(panel: Panel, name: str) -> bool:
    return name in panel.numbers and bool(panel.table[name].isna().all())
