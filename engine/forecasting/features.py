"""The features of `combined`, each made only of what was known before the year forecast."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.forecasting.columns import Columns
from engine.forecasting.drivers import Topic
from engine.forecasting.history import History
from engine.forecasting.peers import Peers
from engine.forecasting.reasons import Subject
from engine.learning.loss import chance_of, log_odds

_SHARED_INDICATORS = 16
_CYCLE_YEARS = 5
_GROUPS: tuple[Subject, ...] = ((Topic.INDUSTRY, ""), (Topic.REGION, ""))
_COVERAGE: Subject = (Topic.COVERAGE, "")
# How firmly a coefficient is held to what is expected of it, beside that of any other column.
_OWN, _OWN_PEERS, _STATE = 0.6, 0.3, 0.05


@dataclass(frozen=True)
class Role:
    """The driver that a feature speaks for, and its coefficient until the data says otherwise."""

    subject: Subject
    firmness: float = 1.0
    expected: float = 0.0


type Feature = tuple[Role, Floats | Bools | Ints]


@dataclass(frozen=True, eq=False)
class Block:
    """values: (features, enterprises)"""

    roles: tuple[Role, ...]
    values: Floats


class Features:
    """The features of some enterprises for one year: a shared block, and one for each target."""

    def __init__(self, columns: Columns, history: History, peers: Peers, year: int) -> None:
        self._columns, self._history, self._peers, self._year = columns, history, peers, year
        self._overall = peers.overall.astype(np.float32)
        self._cell = peers.cell_of(history)

    def shared(self) -> Block:
        return _block(*self._other_records(), *self._amounts(), *self._coverage())

    def own(self, target: int) -> Block:
        return _block(*self._own_record(target), *self._own_peers(target))

    def _other_records(self) -> Iterator[Feature]:
        columns = self._columns
        indicators = range(min(columns.finding, _SHARED_INDICATORS) if columns.finding > 1 else 0)
        for line in (*indicators, *range(columns.finding + 1, columns.first_amount)):
            yield from self._rates(line, Role((Topic.RECORD, columns.names[line])))

    def _rates(self, line: int, role: Role) -> Iterator[Feature]:
        """Each starts at the overall mean, which counts for one year."""
        history, mean = self._history, self._overall[line]
        for total, years in (
            (history.recent[line], history.recent_years[line]),
            (history.lasting[line], history.lasting_years[line]),
        ):
            yield role, (total - mean * years) / (years + 1)

    def _last(self, line: int) -> Floats:
        last = self._history.last[line]
        return np.asarray(np.where(np.isnan(last), 0, last - self._overall[line]))

    def _amounts(self) -> Iterator[Feature]:
        columns, history = self._columns, self._history
        for line, name in enumerate(columns.amounts, columns.first_amount):
            role, years = Role((Topic.AMOUNT, name)), history.lasting_years[line]
            yield role, self._last(line)
            yield role, np.isnan(history.last[line])
            yield role, (history.lasting[line] - self._overall[line] * years) / (years + 0.3)
            if line in columns.sizes:
                yield from ((role, shift) for shift in self._peers.size_shifts(line, history))

    def _coverage(self) -> Iterator[Feature]:
        history, line, role = self._history, self._columns.finding, Role(_COVERAGE, _OWN)
        last_year, first_year = history.last_year[line], history.first_year[0]
        age = np.maximum(self._year - last_year, 1).astype(np.float32)
        yield role, last_year == 0
        yield role, np.where(last_year > 0, np.log(age), 0)
        yield role, history.lasting_years[line] / self._peers.depth
        tenure = np.maximum(self._year - first_year, 1)
        yield role, np.where(first_year > self._columns.first_year, 1 / tenure, 0)
        for back in range(_CYCLE_YEARS):
            yield role, history.known_bits[line] >> back & 1

    def _own_record(self, target: int) -> Iterator[Feature]:
        history, columns = self._history, self._columns
        subject = (Topic.RECORD, columns.names[target])
        # A certificate or a listing is expected to last, and an incident only to raise the odds.
        yield (
            Role(subject, *((_STATE, 3.0) if columns.is_state(target) else (_OWN,))),
            self._last(target),
        )
        yield from self._rates(target, Role(subject, _OWN))
        rate = self._overall[target]
        expected = log_odds(rate) + 0.7 * sum(self._peers.shifts(target, history))
        prior, chance = 2 / np.sqrt(rate * (1 - rate)), chance_of(expected)
        marked = history.lasting[target]
        clear = history.lasting_years[target] - marked
        against_peers = np.log(
            (1 + marked / (prior * chance)) / (1 + clear / (prior * (1 - chance)))
        )
        yield Role(subject, _OWN, 0.5), against_peers

    def _own_peers(self, target: int) -> Iterator[Feature]:
        peers, history, finding = self._peers, self._history, self._columns.finding
        lines = [(target, _OWN_PEERS, 0.5)]
        if target != finding and finding > 1:
            lines.append((finding, _OWN_PEERS, 0.0))
        for line, firmness, expected in lines:
            for subject, shift in zip(_GROUPS, peers.shifts(line, history), strict=True):
                yield Role(subject, firmness, expected), shift
            for subject, shift in zip(_GROUPS, peers.latest_shifts(line, history), strict=True):
                yield Role(subject, _OWN), shift
            yield Role(_GROUPS[0], _OWN, expected), peers.cells[line].take(self._cell)


def factorised_role(columns: Columns, target: int) -> Role:
    """The MEBF++ score mostly repeats an indicator's own last value, so it speaks for that."""
    return Role((Topic.RECORD, columns.names[target]))


def _block(*features: Feature) -> Block:
    roles, values = zip(*features, strict=True)
    return Block(roles, np.array(values, dtype=np.float32))
