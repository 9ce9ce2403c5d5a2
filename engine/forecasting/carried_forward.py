"""The forecasters that learn nothing about change: they carry the last known values forward."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import Floats
from engine.factorisation.factorise import Factorisation
from engine.forecasting.columns import Columns
from engine.forecasting.driver_facts import DriverList
from engine.forecasting.drivers import Topic
from engine.forecasting.forecaster import Prediction
from engine.forecasting.history import History
from engine.forecasting.peers import PeerRates
from engine.learning.loss import chance_of, log_odds


def last_values(columns: Columns, last: Floats) -> Floats:
    """(n, k) the last known value of each indicator, as it was recorded."""
    return columns.flip_if_bad_is_0(last[: columns.finding]).T


def factorised_risks(
    columns: Columns, fitted: Factorisation, last: Floats, peers: PeerRates
) -> Floats:
    """(k, n) a factorisation's scores as chances of the bad value. A recorded incident stands."""
    risks = columns.flip_if_bad_is_0(fitted.score_rows(last_values(columns, last)).T)
    # Patterns cannot tell where an incident is absent if they have never seen it so.
    risks = np.where(peers.never_clean[:, None], peers.overall[: columns.finding, None], risks)
    stands = columns.incidents[:, None] & (last[: columns.finding] == 1)
    return np.where(stands, 1.0, risks)


@dataclass(frozen=True, eq=False)
class CarriedForward:
    """An indicator's own record explains all of its risk: the Shapley value is risk less mean."""

    columns: Columns
    driver_list: DriverList
    base: Floats

    def centred(self, register: History, factorised: Floats) -> Self:
        """With the register's mean risks as the base."""
        return replace(self, base=self.risks(register, factorised).mean(axis=1))

    def risks(self, history: History, factorised: Floats) -> Floats:
        raise NotImplementedError

    def predict(self, history: History, factorised: Floats) -> Prediction:
        risks = self.risks(history, factorised)
        contributions = np.zeros((len(risks), len(self.driver_list), len(history)), np.float32)
        for column, each in enumerate(self.columns.indicators):
            place = self.driver_list.place(Topic.RECORD, each.name)
            contributions[column, place] = risks[column] - self.base[column]
        return Prediction(risks, None, contributions)


@dataclass(frozen=True, eq=False)
class LastKnown(CarriedForward):
    """A value that was never known is given the overall rate."""

    peers: PeerRates

    def risks(self, history: History, factorised: Floats) -> Floats:
        last = history.last[: self.columns.finding]
        return np.where(np.isnan(last), self.peers.overall[: self.columns.finding, None], last)


@dataclass(frozen=True, eq=False)
class Factorised(CarriedForward):
    peers: PeerRates
    fitted: Factorisation

    def risks(self, history: History, factorised: Floats) -> Floats:
        return factorised_risks(self.columns, self.fitted, history.last, self.peers)


@dataclass(frozen=True, eq=False)
class PresentState(CarriedForward):
    """`combined` on one year: recorded values stand, and MEBF++ and peers estimate the blanks."""

    peers: PeerRates

    def risks(self, history: History, factorised: Floats) -> Floats:
        last = history.last[: self.columns.finding]
        margins = log_odds(self.peers.overall[: self.columns.finding, None]) + self._shifts(
            history
        ).sum(axis=1)
        risks = np.where(
            np.isnan(last), np.where(self._unseen(history), chance_of(margins), factorised), last
        )
        # With no clean year to follow it, an old incident would stand for ever.
        for column in np.flatnonzero(self.peers.never_clean):
            old = (last[column] == 1) & (history.marked_bits[column] & 1 == 0)
            years = history.lasting_years.max(axis=0)
            rate = (history.lasting[column] + self.peers.overall[column]) / (years + 1)
            risks[column, old] = rate[old]
        return risks

    def predict(self, history: History, factorised: Floats) -> Prediction:
        """With nothing on record, two players share the step from the overall rate."""
        prediction = super().predict(history, factorised)
        unseen = self._unseen(history)
        overall = self.peers.overall[: self.columns.finding, None]
        alone = chance_of(log_odds(overall)[:, None] + self._shifts(history)[..., unseen])
        both = prediction.risks[:, unseen]
        for player, topic in enumerate((Topic.INDUSTRY, Topic.REGION)):
            shares = (alone[:, player] - overall + both - alone[:, 1 - player]) / 2
            prediction.contributions[:, self.driver_list.place(topic), unseen] = shares
            for column, each in enumerate(self.columns.indicators):
                place = self.driver_list.place(Topic.RECORD, each.name)
                prediction.contributions[column, place, unseen] -= shares[column]
        return prediction

    def _unseen(self, history: History) -> np.ndarray:
        return np.asarray(np.isnan(history.last[: self.columns.finding]).all(axis=0))

    def _shifts(self, history: History) -> Floats:
        targets = range(self.columns.finding)
        return np.array([self.peers.shifts(column, history) for column in targets])
