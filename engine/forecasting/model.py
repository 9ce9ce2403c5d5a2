"""Fit a forecasting method to a Panel, and ask the fitted Model what would change."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Ints
from engine.explanation.drivers import Explanation
from engine.factorisation.factorise import Factorisation, factorise
from engine.factorisation.settings import Variant
from engine.forecasting.arranging import Arranged, arrange
from engine.forecasting.columns import with_ratios
from engine.forecasting.combined import learn
from engine.forecasting.examples import Examples
from engine.forecasting.forecast import Forecast
from engine.forecasting.forecaster import Forecaster
from engine.forecasting.history import History, Records
from engine.forecasting.limits import learnable, notes_on
from engine.forecasting.methods import ForecastSettings, Method
from engine.forecasting.peers import Peers
from engine.forecasting.reasons import Subjects, Witness
from engine.forecasting.recorded import (
    Factorised,
    LastKnown,
    Present,
    factorised_risks,
    last_values,
)
from engine.indicators import Indicator
from engine.problems import Problem
from engine.progress import Progress, part, unwatched
from engine.tables.panel import Panel

_CHUNK = 40_000
_LITTLE_HISTORY = 0.5


@dataclass(frozen=True, eq=False)
class _Fitted:
    """All that turns a History into a Forecast."""

    method: Method
    records: Records
    forecaster: Forecaster
    factorisation: Factorisation
    witness: Witness
    notes: tuple[Problem, ...]

    def forecast(self, history: History, enterprises: pd.DataFrame, progress: Progress) -> Forecast:
        columns, size = self.records.columns, len(history)
        count = columns.finding
        factorised = factorised_risks(columns, self.factorisation, history.last)
        risks, finding = np.empty((count, size)), np.zeros(size)
        contributions = np.empty((count, size, len(self.witness.subjects)), np.float32)
        signs = (2 * columns.bad - 1).astype(np.float32)[:, None, None]
        for start in range(0, size, _CHUNK):
            progress(start / size)
            rows = slice(start, start + _CHUNK)
            chunk = history.of(np.arange(size)[rows])
            prediction = self.forecaster.predict(chunk, factorised[:, rows])
            risks[:, rows] = prediction.risks
            contributions[:, rows] = (signs * prediction.contributions).transpose(0, 2, 1)
            if prediction.finding is not None:
                finding[rows] = prediction.finding
        if columns.incidents.any():
            finding = np.maximum(finding, risks[columns.incidents].max(axis=0))
        else:
            finding[:] = np.nan
        base = columns.unmarked(self.forecaster.base[:, None])[:, 0]
        return Forecast(
            method=self.method,
            year=self.records.finished + 1,
            latest_year=self.records.latest,
            enterprises=enterprises,
            names=columns.names[:count],
            chances=np.ascontiguousarray(columns.unmarked(risks).T),
            finding_chance=finding,
            factorised=columns.unmarked(factorised).T,
            last_value=last_values(columns, history.last).astype(float),
            last_year=history.last_year[:count].T.astype(np.int32),
            little_history=history.lasting_years[columns.finding] < _LITTLE_HISTORY,
            explanation=Explanation(self.witness.drivers(history), base, contributions),
            notes=self.notes,
        )


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted method and its Forecast for the register."""

    forecast: Forecast
    _fitted: _Fitted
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
        alone = replace(
            records,
            values=with_ratios(own.reset_index().assign(id="")),
            who=np.zeros(len(years), np.intp),
            years=np.array(years),
            groups=groups,
            size=1,
            calendar=tuple(sorted({*records.calendar, *(y for y in years if y <= records.latest)})),
        )
        history = History.blank(len(records.columns.names), 1)
        deque(alone.replay(history), maxlen=0)
        _place_register(history, self._arranged.groups[:, [row]])
        enterprise = self.forecast.enterprises.iloc[[row]].reset_index(drop=True)
        return self._fitted.forecast(history, enterprise, unwatched)


def fit(
    panel: Panel,
    indicators: Sequence[Indicator],
    settings: ForecastSettings,
    progress: Progress = unwatched,
) -> Model:
    """`indicators` are yes/no columns of the Panel. Their weights and vetoes play no part."""
    arranged = arrange(panel, tuple(indicators), part(progress, 0, 0.15))
    records, columns = arranged.records, arranged.records.columns
    method = settings.method
    examples = Examples(records, arranged.codes, wanted=method is Method.COMBINED)
    everyone = History.blank(len(columns.names), records.size)
    for done, (year, lines) in enumerate(records.replay(everyone)):
        progress(0.15 + 0.35 * done / len(records.calendar))
        examples.gather(year, lines, everyone)
    peers = Peers.of(everyone, columns, arranged.codes)
    targets = learnable(examples, everyone)
    notes = notes_on(arranged, everyone, examples, targets, method, panel.unfinished_year)
    register = everyone.of(arranged.who)
    del everyone
    _place_register(register, arranged.groups)

    progress(0.5)
    matrix = last_values(columns, register.last)
    factorisation = factorise(matrix, Variant.MEBF_PLUS_PLUS, settings.factorisation)
    factorised = factorised_risks(columns, factorisation, register.last)
    subjects = Subjects.of(columns, peers=method is Method.COMBINED, learnt=bool(targets))
    simple = (columns, subjects, peers.overall[: columns.finding])
    forecaster: Forecaster
    if method is Method.COMBINED:
        forecaster = present = Present(*simple, peers).centred(register, factorised)
        if targets:
            forecaster = learn(examples, targets, present, factorisation, part(progress, 0.5, 0.75))
    elif method is Method.LAST_KNOWN:
        forecaster = LastKnown(*simple, peers).centred(register, factorised)
    else:
        chosen = factorise(matrix, Variant(method), settings.factorisation)
        forecaster = Factorised(*simple, chosen).centred(register, factorised)
    del examples
    witness = Witness.of(subjects, records, register, peers)
    fitted = _Fitted(method, records, forecaster, factorisation, witness, notes)
    forecast = fitted.forecast(register, panel.register, part(progress, 0.75, 1))
    return Model(forecast, fitted, arranged, panel)


def _place_register(history: History, groups: Ints) -> None:
    """The register's own industry and region stand, where it gives them."""
    np.copyto(history.groups, groups, where=groups > 0)
