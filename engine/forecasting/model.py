"""Fit a forecasting method to a Panel, and ask the fitted Model what would change."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.forecasting.arranging import Arranged
from engine.forecasting.forecast import Forecast
from engine.forecasting.grounds import Fitted, Grounds, place_register
from engine.forecasting.history import History
from engine.forecasting.methods import ForecastSettings
from engine.forecasting.ratios import Numbers
from engine.forecasting.reasons import Witness
from engine.indicators import Indicator
from engine.progress import Progress, part, unwatched
from engine.tables.panel import Panel


@dataclass(frozen=True, eq=False)
class ForecastModel:
    """A fitted method and its Forecast for the register."""

    forecast: Forecast
    _fitted: Fitted
    _witness: Witness
    _arranged: Arranged
    _panel: Panel

    def what_if(self, row: int, changes: Mapping[tuple[str, int], float]) -> Forecast:
        """One enterprise's forecast had these (column, year) cells held other values.

        NaN is unknown. Nothing is fitted again, and its peers' rates stay as they are.
        """
        records = self._arranged.records
        who = self._arranged.who[row]
        rows = slice(*np.searchsorted(records.who, np.array([who, who + 1], records.who.dtype)))
        own = self._panel.table.iloc[rows].set_index("year")[list(self._panel.numbers)]
        years = sorted({*own.index, *(year for _, year in changes)})
        groups = np.zeros((2, len(years)), np.int32)
        groups[:, np.searchsorted(years, own.index)] = records.groups[:, rows]
        own = own.reindex(years)
        for (column, year), value in changes.items():
            own.loc[year, column] = value
        table = own.reset_index().assign(id="")
        alone = replace(
            records,
            values=Numbers(table, other_units=self._arranged.other_units).common(),
            who=np.zeros(len(years), np.intp),
            years=np.array(years),
            groups=groups,
            size=1,
            calendar=tuple(sorted({*records.calendar, *(y for y in years if y <= records.latest)})),
        )
        history = History.blank(len(records.columns.names), 1)
        deque(alone.replay(history), maxlen=0)
        place_register(history, self._arranged.groups[:, [row]])
        enterprise = self.forecast.enterprises.iloc[[row]].reset_index(drop=True)
        return self._fitted.forecast(history, enterprise, self._witness)


def fit(
    panel: Panel,
    indicators: Sequence[Indicator],
    settings: ForecastSettings,
    progress: Progress = unwatched,
) -> ForecastModel:
    """`indicators` are yes/no columns of the Panel. Their weights and vetoes play no part."""
    grounds = Grounds.of(panel, indicators, settings, part(progress, 0, 0.45))
    fitted = grounds.fit(settings.method, part(progress, 0.45, 0.75))
    witness = Witness.of(fitted.subjects, fitted.records, grounds.register, grounds.peers)
    forecast = fitted.forecast(grounds.register, panel.register, witness, part(progress, 0.75, 1))
    return ForecastModel(forecast, fitted, witness, grounds.arranged, panel)
