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
# How firmly a coefficient is held to what is expected of it, beside that of any other column.
_OWN, _OWN_PEERS, _STATE = 0.6, 0.3, 0.05


@dataclass(frozen=True)
class FeatureRole:
    """The driver that a feature speaks for, and its coefficient until the data says otherwise."""

    driver: DriverKey
    penalty_factor: float = 1.0
    prior: float = 0.0


type Feature = tuple[FeatureRole, Floats | Bools | Ints]


@dataclass(frozen=True, eq=False)
class FeatureBlock:
    """values: (features, enterprises)"""

    roles: tuple[FeatureRole, ...]
    values: Floats


class Features:
    """The features of some enterprises for one year: a shared block, and one for each target."""

    def __init__(self, columns: Columns, history: History, peers: PeerRates, year: int) -> None:
        self._columns, self._history, self._peers, self._year = columns, history, peers, year
        self._overall = peers.overall.astype(np.float32)
        self._cell = peers.cell_of(history)

    def shared(self) -> FeatureBlock:
        return _block(*self._other_records(), *self._amounts(), *self._coverage())

    def own(self, target: int) -> FeatureBlock:
        return _block(*self._own_record(target), *self._own_peers(target))

    def _other_records(self) -> Iterator[Feature]:
        columns = self._columns
        indicators = range(min(columns.finding, _SHARED_INDICATORS) if columns.finding > 1 else 0)
        for column in (*indicators, *range(columns.finding + 1, columns.first_amount)):
            yield from self._rates(column, FeatureRole((Topic.RECORD, columns.names[column])))

    def _rates(self, column: int, role: FeatureRole) -> Iterator[Feature]:
        """Each starts at the overall mean, which counts for one year."""
        history, mean = self._history, self._overall[column]
        for total, years in (
            (history.recent[column], history.recent_years[column]),
            (history.lasting[column], history.lasting_years[column]),
        ):
            yield role, (total - mean * years) / (years + 1)

    def _last(self, column: int) -> Floats:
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
    """The MEBF++ score mostly repeats an indicator's own last value, so it speaks for that."""
    return FeatureRole((Topic.RECORD, columns.names[target]))


def _block(*features: Feature) -> FeatureBlock:
    roles, values = zip(*features, strict=True)
    return FeatureBlock(roles, np.array(values, dtype=np.float32))
