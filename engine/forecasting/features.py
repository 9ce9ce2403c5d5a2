"""The features of `combined`, each made only of what was known before the year forecast."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.forecasting.columns import Columns
from engine.forecasting.driver_facts import DriverKey
from engine.forecasting.drivers import Topic
from engine.forecasting.history import History
from engine.forecasting.peers import PeerRates
from engine.learning.loss import chance_of, log_odds

_SHARED_INDICATORS = 16
_CYCLE_YEARS = 5
_GROUPS: tuple[DriverKey, ...] = ((Topic.INDUSTRY, ""), (Topic.REGION, ""))
_COVERAGE: DriverKey = (Topic.COVERAGE, "")
# Penalty factors for a target's own record, its peers' rates, and the last value of a credential
# or status. They are below the usual 1, so the data moves these coefficients more freely.
_OWN, _OWN_PEERS, _STATE = 0.6, 0.3, 0.05


@dataclass(frozen=True)
class FeatureRole:
    """How the model treats one feature.

    driver: the reason under which the feature's SHAP value is shown.
    penalty_factor: scales the ridge that draws its coefficient toward `prior`.
    prior: the coefficient that it has until the data says otherwise.
    """

    driver: DriverKey
    penalty_factor: float = 1.0
    prior: float = 0.0


type Feature = tuple[FeatureRole, Floats | Bools | Ints]


@dataclass(frozen=True, eq=False)
class FeatureBlock:
    """Some features: a role for each, and their (features, enterprises) values."""

    roles: tuple[FeatureRole, ...]
    values: Floats


class Features:
    """Builds the features that forecast `year` from a History that ends before it."""

    def __init__(self, columns: Columns, history: History, peers: PeerRates, year: int) -> None:
        self._columns, self._history, self._peers, self._year = columns, history, peers, year
        self._overall = peers.overall.astype(np.float32)
        self._cell = peers.cell_of(history)

    def shared(self) -> FeatureBlock:
        """The features that every target's model uses."""
        return _block(*self._other_records(), *self._amounts(), *self._coverage())

    def own(self, target: int) -> FeatureBlock:
        """The features of one target alone: the enterprise's record of it, and its peers'."""
        return _block(*self._own_record(target), *self._own_peers(target))

    def _other_records(self) -> Iterator[Feature]:
        columns = self._columns
        indicators = range(min(columns.finding, _SHARED_INDICATORS) if columns.finding > 1 else 0)
        for column in (*indicators, *range(columns.finding + 1, columns.first_amount)):
            yield from self._rates(column, FeatureRole((Topic.RECORD, columns.names[column])))

    def _rates(self, column: int, role: FeatureRole) -> Iterator[Feature]:
        """The recent and the lasting mean, less the overall mean and shrunk toward it by a year."""
        history, mean = self._history, self._overall[column]
        for total, years in (
            (history.recent[column], history.recent_years[column]),
            (history.lasting[column], history.lasting_years[column]),
        ):
            yield role, (total - mean * years) / (years + 1)

    def _last(self, column: int) -> Floats:
        """The last known value less the overall mean, so that an unknown one counts as average."""
        last = self._history.last[column]
        return np.asarray(np.where(np.isnan(last), 0, last - self._overall[column]))

    def _amounts(self) -> Iterator[Feature]:
        columns, history = self._columns, self._history
        for column, name in enumerate(columns.amounts, columns.first_amount):
            role, years = FeatureRole((Topic.AMOUNT, name)), history.lasting_years[column]
            yield role, self._last(column)
            yield role, np.isnan(history.last[column])
            yield role, (history.lasting[column] - self._overall[column] * years) / (years + 0.3)
            if column in columns.sizes:
                yield from ((role, shift) for shift in self._peers.size_shifts(column, history))

    def _coverage(self) -> Iterator[Feature]:
        """How much is on record: which years have outcomes, and how new the enterprise is."""
        history, column, role = self._history, self._columns.finding, FeatureRole(_COVERAGE, _OWN)
        last_year, first_year = history.last_year[column], history.first_year[0]
        age = np.maximum(self._year - last_year, 1).astype(np.float32)
        yield role, last_year == 0
        yield role, np.where(last_year > 0, np.log(age), 0)
        yield role, history.lasting_years[column] / self._peers.usual_years
        tenure = np.maximum(self._year - first_year, 1)
        yield role, np.where(first_year > self._columns.first_year, 1 / tenure, 0)
        for back in range(_CYCLE_YEARS):
            yield role, history.known_bits[column] >> back & 1

    def _own_record(self, target: int) -> Iterator[Feature]:
        history, columns = self._history, self._columns
        driver = (Topic.RECORD, columns.names[target])
        # A certificate or a listing is expected to last, and an incident only to raise the odds.
        yield (
            FeatureRole(driver, *((_STATE, 3.0) if columns.is_state(target) else (_OWN,))),
            self._last(target),
        )
        yield from self._rates(target, FeatureRole(driver, _OWN))
        rate = self._overall[target]
        expected = log_odds(rate) + 0.7 * sum(self._peers.shifts(target, history))
        prior, chance = 2 / np.sqrt(rate * (1 - rate)), chance_of(expected)
        marked = history.lasting[target]
        clear = history.lasting_years[target] - marked
        against_peers = np.log(
            (1 + marked / (prior * chance)) / (1 + clear / (prior * (1 - chance)))
        )
        yield FeatureRole(driver, _OWN, 0.5), against_peers

    def _own_peers(self, target: int) -> Iterator[Feature]:
        peers, history, finding = self._peers, self._history, self._columns.finding
        followed = [(target, _OWN_PEERS, 0.5)]
        if target != finding and finding > 1:
            followed.append((finding, _OWN_PEERS, 0.0))
        for column, penalty_factor, prior in followed:
            for driver, shift in zip(_GROUPS, peers.shifts(column, history), strict=True):
                yield FeatureRole(driver, penalty_factor, prior), shift
            for driver, shift in zip(_GROUPS, peers.latest_shifts(column, history), strict=True):
                yield FeatureRole(driver, _OWN), shift
            yield FeatureRole(_GROUPS[0], _OWN, prior), peers.cells[column].take(self._cell)


def factorised_role(columns: Columns, target: int) -> FeatureRole:
    """The MEBF++ score mostly repeats an indicator's last value, so it is shown as its record."""
    return FeatureRole((Topic.RECORD, columns.names[target]))


def _block(*features: Feature) -> FeatureBlock:
    roles, values = zip(*features, strict=True)
    return FeatureBlock(roles, np.array(values, dtype=np.float32))
