"""The training data that every method starts from, worked out once for a Panel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.factorisation.factorise import Factorisation, factorise
from engine.factorisation.settings import Variant
from engine.forecasting.arranging import ArrangedPanel, arrange
from engine.forecasting.carried_forward import (
    Factorised,
    LastKnown,
    PresentState,
    factorised_risks,
    last_values,
)
from engine.forecasting.combined import learn
from engine.forecasting.driver_facts import DriverList
from engine.forecasting.examples import ExampleCollector
from engine.forecasting.fitted import FittedMethod
from engine.forecasting.forecast import Forecast
from engine.forecasting.forecaster import Forecaster
from engine.forecasting.history import History
from engine.forecasting.learnability import learnable, notes_on
from engine.forecasting.methods import ForecastSettings, Method
from engine.forecasting.peers import PeerRates
from engine.indicators import Indicator
from engine.problems import Problem
from engine.progress import Progress, part, unwatched
from engine.tables.panel import Panel


@dataclass(frozen=True, eq=False)
class TrainingData:
    """All that is known at the end of a Panel's last year. Any method can be fitted from it.

    examples, targets: what `combined` learns from, and the targets that it can learn. Both are
        empty unless the settings name `combined`.
    register: the History of the register's sites.
    factorisation, factorised: MEBF++ fitted to their last known values, and its (k, n) risks.
    """

    settings: ForecastSettings
    arranged: ArrangedPanel
    examples: ExampleCollector
    targets: Sequence[int]
    peers: PeerRates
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
        yearly, columns, method = arranged.yearly, arranged.yearly.columns, settings.method
        examples = ExampleCollector(
            yearly, arranged.codes, keeps_examples=method is Method.COMBINED
        )
        everyone = History.blank(len(columns.names), yearly.size)
        for done, (year, encoded) in enumerate(yearly.replay(everyone)):
            progress(0.25 + 0.65 * done / len(yearly.calendar))
            examples.gather(year, encoded, everyone)
        progress(0.9)
        peers = PeerRates.of(everyone, columns, arranged.codes)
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

    def fit(self, method: Method, progress: Progress = unwatched) -> FittedMethod:
        yearly, register = self.arranged.yearly, self.register
        columns, combined = yearly.columns, method is Method.COMBINED
        driver_list = DriverList.of(columns, peers=combined, learnt=combined and bool(self.targets))
        common = (columns, driver_list, self.peers.overall[: columns.finding])
        forecaster: Forecaster
        if combined:
            forecaster = present = PresentState(*common, self.peers).centred(
                register, self.factorised
            )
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
        return FittedMethod(
            method, yearly, forecaster, self.factorisation, self.peers, driver_list, self.notes
        )

    def unexplained(self, method: Method, sites: pd.DataFrame, progress: Progress) -> Forecast:
        """Fit a method and forecast the register, leaving out the SHAP values to save memory."""
        fitted = self.fit(method, part(progress, 0, 0.7))
        return fitted.forecast(self.register, sites, None, part(progress, 0.7, 1))


def place_register(history: History, groups: Ints) -> None:
    """Overwrite the History's industry and region with the register's, where it gives them."""
    np.copyto(history.groups, groups, where=groups > 0)
