"""The forward test: each past year forecast from the years before it, by every method."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.evidence.baselines import Baseline, at_random, stock_xgboost
from engine.forecasting.arranging import outcome_years
from engine.forecasting.columns import Columns
from engine.forecasting.forecast import Forecast
from engine.forecasting.methods import ForecastSettings, Method
from engine.forecasting.training_data import TrainingData
from engine.indicators import Indicator
from engine.learning.metrics import chance_metrics
from engine.progress import Progress, part, unwatched
from engine.tables.lookup import last_rows, size_column, size_thirds, values_at
from engine.tables.panel import Panel

_CONTENDERS = (*Method, *Baseline)
ANY_INCIDENT = ""
"""In place of an indicator's name."""
FIGURES = ("indicator", "method", "year", "auc", "top_tenth", "brier", "outcomes", "cases")
RECENT_YEARS = 5
ENOUGH_CASES = 20
_ENOUGH_OUTCOMES = 400


@dataclass(frozen=True, eq=False)
class PastForecast:
    """One past year, as the chosen method forecast it. Rows follow the register of that time.

    found: 1 if any incident was then recorded, 0 if some are known and none was, else NaN.
    sizes: 1 to 3 for the smallest third to the largest, or 0 if unknown.
    """

    year: int
    forecast: Forecast
    found: Floats
    sizes: Ints


@dataclass(frozen=True, eq=False)
class Evidence:
    """The results of the forward test.

    method: the method that the user chose.
    years: the years forecast, the earliest first.
    learnt_years: those with more than one year before them, from which change can be learnt.
    figures: a table with the columns `FIGURES`, for each indicator's bad value and `ANY_INCIDENT`.
    recent: the last `RECENT_YEARS` of the years in which it is known who had an incident.
    size_column: the column by which `PastForecast.sizes` is measured, or "".
    """

    method: Method
    years: tuple[int, ...]
    learnt_years: tuple[int, ...]
    figures: pd.DataFrame
    recent: tuple[PastForecast, ...]
    size_column: str


def forward_test(
    panel: Panel,
    indicators: Sequence[Indicator],
    settings: ForecastSettings,
    progress: Progress = unwatched,
    last: int | None = None,
) -> Evidence:
    """Forecast each year from `panel.until(year - 1)`, by the steps that `fit` takes.

    last: for a quick summary, test only this many of the latest years and leave out stock XGBoost.
        Earlier years are added, up to `RECENT_YEARS`, until `has_enough` holds.
    """
    indicators = tuple(indicators)
    years = [each for each in outcome_years(panel, indicators)[1:] if each != panel.unfinished_year]
    figures: list[dict[str, Any]] = []
    recent: list[PastForecast] = []
    size = size_column(panel)

    def test(year: int, step: Progress) -> None:
        """A function, so that one year's tables are freed before the next year's are made."""
        nonlocal size
        cut = panel.until(year - 1)
        learning = replace(settings, method=Method.COMBINED)
        training_data = TrainingData.of(cut, indicators, learning, part(step, 0, 0.2))
        columns = training_data.arranged.yearly.columns
        outcomes = _outcomes(panel, year, cut.register["id"], columns)
        if np.isnan(outcomes).all():
            return
        forecasts = _forecasts(training_data, cut.register, part(step, 0.2, 0.5))
        risks: dict[str, Floats] = {
            method: np.vstack([columns.flip_if_bad_is_0(each.chances.T), each.finding_chance])
            for method, each in forecasts.items()
        }
        if not last:
            risks[Baseline.XGBOOST] = stock_xgboost(training_data, part(step, 0.5, 1))
        risks[Baseline.RANDOM] = at_random(training_data)
        figures.extend(_figures(columns, year, risks, outcomes))
        tells = columns.incidents.any() and not np.isnan(outcomes[-1]).all()
        if tells and len(recent) < RECENT_YEARS:
            if columns.sizes and not (size or recent):
                size = columns.names[columns.sizes[0]]
            chosen = forecasts[settings.method]
            sizes = size_thirds(cut, size, cut.register["id"])
            recent.insert(0, PastForecast(year, chosen, outcomes[-1], sizes))

    for turn, year in enumerate(reversed(years)):
        if last and turn >= last and (has_enough(recent) or turn >= RECENT_YEARS):
            break
        test(year, part(progress, turn / len(years), (turn + 1) / len(years)))
    names = [*(each.name for each in indicators), ANY_INCIDENT]
    figures.sort(
        key=lambda row: (
            names.index(row["indicator"]),
            _CONTENDERS.index(row["method"]),
            row["year"],
        )
    )
    tested = tuple(sorted({row["year"] for row in figures}))
    return Evidence(
        method=settings.method,
        years=tested,
        learnt_years=tuple(each for each in tested if each != years[0]),
        figures=pd.DataFrame(figures, columns=list(FIGURES)),
        recent=tuple(recent),
        size_column=size,
    )


def has_enough(past: Sequence[PastForecast]) -> bool:
    """Whether these years hold enough outcomes, and enough incidents, to quote a rate."""
    found = np.concatenate([[], *(each.found for each in past)])
    return bool(np.isfinite(found).sum() >= _ENOUGH_OUTCOMES and np.nansum(found) >= ENOUGH_CASES)


def _forecasts(
    training_data: TrainingData, register: pd.DataFrame, progress: Progress
) -> dict[Method, Forecast]:
    forecasts = {}
    for method in Method:
        step = progress if method is Method.COMBINED else part(progress, 1, 1)
        forecasts[method] = training_data.unexplained(method, register, step)
    return forecasts


def _outcomes(panel: Panel, year: int, ids: pd.Series, columns: Columns) -> Floats:
    """(k + 1, register) 1 for each bad value in the year, and for any incident."""
    names = columns.names[: columns.finding]
    rows = last_rows(panel, panel.table["year"].to_numpy() == year, ids)
    own = Columns(columns.indicators, columns.first_year)
    return own.encode([values_at(panel, name, rows) for name in names], finished=True)


def _figures(
    columns: Columns, year: int, risks: Mapping[str, Floats], outcomes: Floats
) -> Iterator[dict[str, Any]]:
    """`risks` and `outcomes` are (k + 1, register), with any incident last."""
    for column in range(columns.finding + int(columns.incidents.any())):
        known = ~np.isnan(outcomes[column])
        happened = outcomes[column, known]
        for method, chances in risks.items() if known.any() else ():
            yield {
                "indicator": columns.names[column],
                "method": str(method),
                "year": year,
                **asdict(chance_metrics(chances[column, known], happened)),
                "outcomes": len(happened),
                "cases": int(np.count_nonzero(happened)),
            }
