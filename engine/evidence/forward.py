"""The forward test: each past year forecast from the years before it, by every method."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.evidence.baselines import Baseline, at_random, stock_xgboost
from engine.evidence.measures import measure
from engine.forecasting.arranging import outcome_years
from engine.forecasting.columns import Columns
from engine.forecasting.forecast import Forecast
from engine.forecasting.grounds import Grounds
from engine.forecasting.methods import ForecastSettings, Method
from engine.indicators import Indicator
from engine.progress import Progress, part, unwatched
from engine.tables.panel import Panel

CONTENDERS = (*Method, *Baseline)
ANY_INCIDENT = ""
"""In place of an indicator's name."""
FIGURES = ("indicator", "method", "year", "auc", "top_tenth", "brier", "outcomes", "cases")
RECENT_YEARS = 5
_SIZES = ("total_assets", "revenue", "employees")


@dataclass(frozen=True, eq=False)
class Past:
    """One year as the chosen method forecast it. Rows follow the register of that time.

    found: 1 if any incident was then recorded, 0 if some are known and none was, else NaN.
    sizes: 1 to 3 for the smallest third to the largest, or 0 if unknown.
    """

    year: int
    forecast: Forecast
    found: Floats
    sizes: Ints


@dataclass(frozen=True, eq=False)
class Evidence:
    """figures: `FIGURES`, for the bad value of each indicator and for `ANY_INCIDENT`.

    years: the years forecast, the earliest first.
    recent: the last `RECENT_YEARS` of those that know whether any incident happened.
    size_column: what `Past.sizes` measures, or "".
    """

    method: Method
    indicators: tuple[Indicator, ...]
    years: tuple[int, ...]
    figures: pd.DataFrame
    recent: tuple[Past, ...]
    size_column: str


def forward_test(
    panel: Panel,
    indicators: Sequence[Indicator],
    settings: ForecastSettings,
    progress: Progress = unwatched,
) -> Evidence:
    """Each year's forecasts come from `panel.until(year - 1)`, by the steps that `fit` takes."""
    indicators = tuple(indicators)
    years = [each for each in outcome_years(panel, indicators)[1:] if each != panel.unfinished_year]
    figures: list[dict[str, Any]] = []
    recent: list[Past] = []
    size_column = next((name for name in _SIZES if name in panel.numbers), "")
    for turn, year in enumerate(reversed(years)):
        step = part(progress, turn / len(years), (turn + 1) / len(years))
        cut = panel.until(year - 1)
        learning = replace(settings, method=Method.COMBINED)
        grounds = Grounds.of(cut, indicators, learning, part(step, 0, 0.2))
        columns = grounds.arranged.records.columns
        outcomes = _outcomes(panel, year, cut.register["id"], columns)
        if np.isnan(outcomes).all():
            continue
        for method in Method:
            within = part(step, 0.2, 0.5) if method is Method.COMBINED else part(step, 0.5, 0.5)
            fitted = grounds.fit(method, part(within, 0, 0.7))
            forecast = fitted.forecast(grounds.register, cut.register, None, part(within, 0.7, 1))
            risks = columns.unmarked(forecast.chances.T)
            figures += _figures(columns, method, year, risks, forecast.finding_chance, outcomes)
            tells = columns.incidents.any() and not np.isnan(outcomes[-1]).all()
            if method is settings.method and tells and len(recent) < RECENT_YEARS:
                if columns.sizes and not (size_column or recent):
                    size_column = columns.names[columns.sizes[0]]
                recent.insert(0, Past(year, forecast, outcomes[-1], _sizes(cut, size_column)))
        for baseline, risks in (
            (Baseline.XGBOOST, stock_xgboost(grounds, part(step, 0.5, 1))),
            (Baseline.RANDOM, at_random(grounds)),
        ):
            finding = risks[columns.incidents].max(axis=0, initial=0)
            if baseline is Baseline.RANDOM:
                finding[:] = grounds.peers.overall[columns.finding]
            figures += _figures(columns, baseline, year, risks, finding, outcomes)
    names = [*(each.name for each in indicators), ANY_INCIDENT]
    figures.sort(
        key=lambda row: (
            names.index(row["indicator"]),
            CONTENDERS.index(row["method"]),
            row["year"],
        )
    )
    tested = tuple(sorted({row["year"] for row in figures}))
    table = pd.DataFrame(figures, columns=list(FIGURES))
    return Evidence(settings.method, indicators, tested, table, tuple(recent), size_column)


def _outcomes(panel: Panel, year: int, ids: pd.Series, columns: Columns) -> Floats:
    """(k + 1, register) 1 for each bad value in the year, and for any incident."""
    names = list(columns.names[: columns.finding])
    rows = panel.table.loc[panel.table["year"] == year, ["id", *names]].set_index("id").reindex(ids)
    own = Columns(columns.indicators, columns.first_year)
    return own.lines([rows[name].to_numpy() for name in names], finished=True)


def _figures(
    columns: Columns, method: str, year: int, risks: Floats, finding: Floats, outcomes: Floats
) -> Iterator[dict[str, Any]]:
    chances = [*risks, finding] if columns.incidents.any() else list(risks)
    for name, chance, outcome in zip(columns.names, chances, outcomes, strict=False):
        known = ~np.isnan(outcome)
        if known.any():
            yield {
                "indicator": name,
                "method": str(method),
                "year": year,
                **asdict(measure(chance[known], outcome[known])),
                "outcomes": int(known.sum()),
                "cases": int(outcome[known].sum()),
            }


def _sizes(cut: Panel, column: str) -> Ints:
    thirds = np.zeros(len(cut.register), np.int8)
    if column:
        known = cut.table[["id", column]].dropna().drop_duplicates("id", keep="last")
        shares = known.set_index("id")[column].reindex(cut.register["id"]).rank(pct=True)
        thirds[:] = np.ceil(3 * shares.fillna(0))
    return thirds
