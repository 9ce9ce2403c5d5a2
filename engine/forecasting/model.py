"""Fitting a forecasting method to a Panel, and asking the fitted model what would change."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.forecasting.arranging import ArrangedPanel
from engine.forecasting.driver_facts import DriverFacts
from engine.forecasting.fitted import FittedMethod
from engine.forecasting.forecast import Forecast
from engine.forecasting.history import History
from engine.forecasting.methods import ForecastSettings
from engine.forecasting.ratios import Numbers
from engine.forecasting.training_data import TrainingData, place_register
from engine.indicators import Indicator
from engine.progress import Progress, part, unwatched
from engine.tables.panel import Panel


@dataclass(frozen=True, eq=False)
class ForecastModel:
    """A fitted method and its Forecast for the register."""

    forecast: Forecast
    _fitted: FittedMethod
    _facts: DriverFacts
    _arranged: ArrangedPanel
    _panel: Panel

    def what_if(self, row: int, changes: Mapping[tuple[str, int], float]) -> Forecast:
        """One enterprise's forecast had these (column, year) cells held other values.

        NaN is unknown. Nothing is fitted again, and its peers' rates stay as they are.
        """
        yearly = self._arranged.yearly
        who = self._arranged.who[row]
        rows = slice(*np.searchsorted(yearly.who, np.array([who, who + 1], yearly.who.dtype)))
        own = self._panel.table.iloc[rows].set_index("year")[list(self._panel.numbers)]
        years = sorted({*own.index, *(year for _, year in changes)})
        groups = np.zeros((2, len(years)), np.int32)
        groups[:, np.searchsorted(years, own.index)] = yearly.groups[:, rows]
        own = own.reindex(years)
        for (column, year), value in changes.items():
            own.loc[year, column] = value
        table = own.reset_index().assign(id="")
        alone = replace(
            yearly,
            values=Numbers(table, other_units=self._arranged.other_units).common(),
            who=np.zeros(len(years), np.intp),
            years=np.array(years),
            groups=groups,
            size=1,
            calendar=tuple(sorted({*yearly.calendar, *(y for y in years if y <= yearly.latest)})),
        )
        history = History.blank(len(yearly.columns.names), 1)
        deque(alone.replay(history), maxlen=0)
        place_register(history, self._arranged.groups[:, [row]])
        enterprise = self.forecast.enterprises.iloc[[row]].reset_index(drop=True)
        return self._fitted.forecast(history, enterprise, self._facts)


def fit(
    panel: Panel,
    indicators: Sequence[Indicator],
    settings: ForecastSettings,
    progress: Progress = unwatched,
) -> ForecastModel:
    """`indicators` are yes/no columns of the Panel. Their weights and vetoes play no part."""
    training_data = TrainingData.of(panel, indicators, settings, part(progress, 0, 0.45))
    fitted = training_data.fit(settings.method, part(progress, 0.45, 0.75))
    facts = DriverFacts.of(
        fitted.driver_list, fitted.yearly, training_data.register, training_data.peers
    )
    forecast = fitted.forecast(
        training_data.register, panel.register, facts, part(progress, 0.75, 1)
    )
    return ForecastModel(forecast, fitted, facts, training_data.arranged, panel)
