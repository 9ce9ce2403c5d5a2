"""A fitted method, and the step from a History to a Forecast."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.factorisation.factorise import Factorisation
from engine.forecasting.carried_forward import (
    factorised_risks,
    last_values,
)
from engine.forecasting.driver_facts import DriverFacts, DriverList
from engine.forecasting.drivers import Explanation
from engine.forecasting.forecast import Forecast
from engine.forecasting.forecaster import Forecaster
from engine.forecasting.history import History, YearlyRows
from engine.forecasting.methods import Method
from engine.forecasting.peers import PeerRates
from engine.problems import Problem
from engine.progress import Progress, unwatched

_CHUNK_CELLS = 12_000_000
# A single outcome's weight in `History.lasting_years` falls below this after seven years.
_LITTLE_HISTORY = 0.5


@dataclass(frozen=True, eq=False)
class FittedMethod:
    """A forecaster, with everything else that it needs to turn a History into a Forecast."""

    method: Method
    yearly: YearlyRows
    forecaster: Forecaster
    factorisation: Factorisation
    peers: PeerRates
    driver_list: DriverList
    notes: tuple[Problem, ...]

    def forecast(
        self,
        history: History,
        enterprises: pd.DataFrame,
        facts: DriverFacts | None,
        progress: Progress = unwatched,
    ) -> Forecast:
        """Forecast the enterprises of `history`, which `enterprises` names in the same order.

        Pass None as `facts` to save memory when no reasons are needed. The Forecast's explanation
        then has no drivers and no SHAP values.
        """
        columns, size = self.yearly.columns, len(history)
        count, drivers = columns.finding, len(self.driver_list)
        factorised = factorised_risks(columns, self.factorisation, history.last, self.peers)
        risks, finding = np.empty((count, size)), np.zeros(size)
        contributions = np.empty((count, size, drivers if facts else 0), np.float32)
        step = _CHUNK_CELLS // max(count * drivers, 300)
        for start in range(0, size, step):
            progress(start / size)
            rows = slice(start, start + step)
            prediction = self.forecaster.predict(history.of(rows), factorised[:, rows])
            risks[:, rows] = prediction.risks
            if prediction.finding is not None:
                finding[rows] = prediction.finding
            for column, each in enumerate(columns.indicators if facts else ()):
                signed = prediction.contributions[column] * (1 if each.bad else -1)
                contributions[column, rows] = signed.T
        if columns.incidents.any():
            finding = np.maximum(finding, risks[columns.incidents].max(axis=0))
        else:
            finding[:] = np.nan
        base = columns.flip_if_bad_is_0(self.forecaster.base[:, None])[:, 0]
        return Forecast(
            method=self.method,
            year=self.yearly.finished + 1,
            latest_year=self.yearly.latest,
            enterprises=enterprises,
            names=columns.names[:count],
            chances=np.ascontiguousarray(columns.flip_if_bad_is_0(risks).T),
            finding_chance=finding,
            factorised=columns.flip_if_bad_is_0(factorised).T,
            last_value=last_values(columns, history.last).astype(float),
            last_year=history.last_year[:count].T.astype(np.int32),
            little_history=self._has_little_history(history),
            explanation=Explanation(facts.drivers(history) if facts else (), base, contributions),
            notes=self.notes,
        )

    def _has_little_history(self, history: History) -> np.ndarray:
        """No outcome in about seven years, or only one where the data spans three or more."""
        column, yearly = self.yearly.columns.finding, self.yearly
        faded = history.lasting_years[column] < _LITTLE_HISTORY
        single = np.bitwise_count(history.known_bits[column]) < 2
        return np.asarray(faded | (single & (yearly.finished - yearly.calendar[0] > 1)))
