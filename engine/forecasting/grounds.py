"""What every method starts from, worked out once, and the step from there to a Forecast."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.factorisation.factorise import Factorisation, factorise
from engine.factorisation.settings import Variant
from engine.forecasting.arranging import Arranged, arrange
from engine.forecasting.combined import learn
from engine.forecasting.drivers import Explanation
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

_CHUNK_CELLS = 12_000_000
# The weight of a single outcome that is seven years old.
_LITTLE_HISTORY = 0.5


@dataclass(frozen=True, eq=False)
class Fitted:
    """All that turns a History into a Forecast."""

    method: Method
    records: Records
    forecaster: Forecaster
    factorisation: Factorisation
    peers: Peers
    subjects: Subjects
    notes: tuple[Problem, ...]

    def forecast(
        self,
        history: History,
        enterprises: pd.DataFrame,
        witness: Witness | None,
        progress: Progress = unwatched,
    ) -> Forecast:
        """Without a witness, the Explanation has no drivers."""
        columns, size = self.records.columns, len(history)
        count, drivers = columns.finding, len(self.subjects)
        factorised = factorised_risks(columns, self.factorisation, history.last, self.peers)
        risks, finding = np.empty((count, size)), np.zeros(size)
        contributions = np.empty((count, size, drivers if witness else 0), np.float32)
        step = _CHUNK_CELLS // max(count * drivers, 300)
        for start in range(0, size, step):
            progress(start / size)
            rows = slice(start, start + step)
            prediction = self.forecaster.predict(history.of(rows), factorised[:, rows])
            risks[:, rows] = prediction.risks
            if prediction.finding is not None:
                finding[rows] = prediction.finding
            for line, each in enumerate(columns.indicators if witness else ()):
                signed = prediction.contributions[line] * (1 if each.bad else -1)
                contributions[line, rows] = signed.T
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
            little_history=self._rests_on_peers(history),
            explanation=Explanation(
                witness.drivers(history) if witness else (), base, contributions
            ),
            notes=self.notes,
        )

    def _rests_on_peers(self, history: History) -> np.ndarray:
        """No outcome in six years, or a single one where the data spans more than two years."""
        line, records = self.records.columns.finding, self.records
        faded = history.lasting_years[line] < _LITTLE_HISTORY
        single = np.bitwise_count(history.known_bits[line]) < 2
        return np.asarray(faded | (single & (records.finished - records.calendar[0] > 1)))


@dataclass(frozen=True, eq=False)
class Grounds:
    """A Panel replayed to its last year.

    register, factorised: the register's History, and the risks that MEBF++ gives it.
    targets: what `combined` can learn; empty unless it is the method of the settings.
    """

    settings: ForecastSettings
    arranged: Arranged
    examples: Examples
    targets: Sequence[int]
    peers: Peers
    register: History
    factorisation: Factorisation
    factorised: Floats
    notes: tuple[Problem, ...]

    @classmethod
    def of(
        cls,
        panel: Panel,
        indicators: Sequence[Indicator],
        settings: ForecastSettings,
        progress: Progress,
    ) -> Self:
        arranged = arrange(panel, tuple(indicators), part(progress, 0, 0.25))
        records, columns, method = arranged.records, arranged.records.columns, settings.method
        examples = Examples(records, arranged.codes, wanted=method is Method.COMBINED)
        everyone = History.blank(len(columns.names), records.size)
        for done, (year, lines) in enumerate(records.replay(everyone)):
            progress(0.25 + 0.65 * done / len(records.calendar))
            examples.gather(year, lines, everyone)
        progress(0.9)
        peers = Peers.of(everyone, columns, arranged.codes)
        targets = learnable(examples, everyone)
        notes = notes_on(arranged, everyone, examples, targets, method, panel.unfinished_year)
        register = everyone.of(arranged.who)
        place_register(register, arranged.groups)
        factorisation = factorise(
            last_values(columns, register.last),
            Variant.MEBF_PLUS_PLUS,
            settings.factorisation,
            part(progress, 0.95, 1),
        )
        factorised = factorised_risks(columns, factorisation, register.last, peers)
        return cls(
            settings, arranged, examples, targets, peers, register, factorisation, factorised, notes
        )

    def fit(self, method: Method, progress: Progress = unwatched) -> Fitted:
        records, register = self.arranged.records, self.register
        columns, combined = records.columns, method is Method.COMBINED
        subjects = Subjects.of(columns, peers=combined, learnt=combined and bool(self.targets))
        common = (columns, subjects, self.peers.overall[: columns.finding])
        forecaster: Forecaster
        if combined:
            forecaster = present = Present(*common, self.peers).centred(register, self.factorised)
            if self.targets:
                forecaster = learn(
                    self.examples, self.targets, present, self.factorisation, progress
                )
        elif method is Method.LAST_KNOWN:
            forecaster = LastKnown(*common, self.peers).centred(register, self.factorised)
        else:
            chosen = self.factorisation
            if method is not Method.MEBF_PLUS_PLUS:
                matrix = last_values(columns, register.last)
                chosen = factorise(matrix, Variant(method), self.settings.factorisation, progress)
            forecaster = Factorised(*common, self.peers, chosen).centred(register, self.factorised)
        return Fitted(
            method, records, forecaster, self.factorisation, self.peers, subjects, self.notes
        )

    def unexplained(self, method: Method, sites: pd.DataFrame, progress: Progress) -> Forecast:
        """The register's Forecast without its SHAP values, which are most of its size."""
        fitted = self.fit(method, part(progress, 0, 0.7))
        return fitted.forecast(self.register, sites, None, part(progress, 0.7, 1))


def place_register(history: History, groups: Ints) -> None:
    """The register's own industry and region stand, where it gives them."""
    np.copyto(history.groups, groups, where=groups > 0)
