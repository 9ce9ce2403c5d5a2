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
    """(k, n) a factorisation's scores as risks. A last known incident keeps a risk of 1."""
    risks = columns.flip_if_bad_is_0(fitted.score_rows(last_values(columns, last)).T)
    # With no clean year on record, patterns would predict the incident for everyone.
    risks = np.where(peers.never_clean[:, None], peers.overall[: columns.finding, None], risks)
    stands = columns.incidents[:, None] & (last[: columns.finding] == 1)
    return np.where(stands, 1.0, risks)


@dataclass(frozen=True, eq=False)
class CarriedForward:
    """The base of these forecasters, whose only driver of a risk is that indicator's record.

    Its SHAP value is therefore the whole of the risk less the mean risk.
    """

    columns: Columns
    driver_list: DriverList
    base: Floats

    def centred(self, register: History, factorised: Floats) -> Self:
        """A copy whose base is the mean risk over the register."""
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
    """The last known value, or the overall rate where there is none."""

    peers: PeerRates

    def risks(self, history: History, factorised: Floats) -> Floats:
        last = history.last[: self.columns.finding]
        return np.where(np.isnan(last), self.peers.overall[: self.columns.finding, None], last)


@dataclass(frozen=True, eq=False)
class Factorised(CarriedForward):
    """The scores that a factorisation gives the last known values."""

    peers: PeerRates
    fitted: Factorisation

    def risks(self, history: History, factorised: Floats) -> Floats:
        return factorised_risks(self.columns, self.fitted, history.last, self.peers)


@dataclass(frozen=True, eq=False)
class PresentState(CarriedForward):
    """What `combined` falls back on when it cannot learn, such as from a single year.

    Recorded values are kept. A blank is estimated by MEBF++ from the enterprise's other indicators
    or, if none is known, from its industry and region.
    """

    peers: PeerRates

    def risks(self, history: History, factorised: Floats) -> Floats:
        last = history.last[: self.columns.finding]
        margins = log_odds(self.peers.overall[: self.columns.finding, None]) + self._shifts(
            history
        ).sum(axis=1)
        risks = np.where(
            np.isnan(last), np.where(self._unseen(history), chance_of(margins), factorised), last
        )
        # Where clean years are never recorded, an old incident would stay the last known value
        # for ever. It gives way to the share of the enterprise's years that had one.
        for column in np.flatnonzero(self.peers.never_clean):
            old = (last[column] == 1) & (history.marked_bits[column] & 1 == 0)
            years = history.lasting_years.max(axis=0)
            rate = (history.lasting[column] + self.peers.overall[column]) / (years + 1)
            risks[column, old] = rate[old]
        return risks

    def predict(self, history: History, factorised: Floats) -> Prediction:
        """Where no indicator is known, industry and region get their Shapley shares of the risk."""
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
        """(n,) whether none of an enterprise's indicators has ever been known."""
        return np.asarray(np.isnan(history.last[: self.columns.finding]).all(axis=0))

    def _shifts(self, history: History) -> Floats:
        targets = range(self.columns.finding)
        return np.array([self.peers.shifts(column, history) for column in targets])
