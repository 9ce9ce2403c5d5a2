"""Which drivers a forecast has, and the facts that each one's sentence quotes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.forecasting.columns import Columns
from engine.forecasting.drivers import Band, Driver, Topic
from engine.forecasting.history import History, YearlyRows
from engine.forecasting.peers import PeerRates
from engine.forecasting.ratios import HEALTHY
from engine.learning.loss import chance_of, log_odds

MAX_DRIVERS = 40
WINDOW = 3
_BAND_SHARES = (0.1, 0.35, 0.65, 0.9)
_BAND_HEIGHTS = np.array([0, -1, -1, -1, 0, 1, 1])
_NOTABLE_RATIO = 1.1

type DriverKey = tuple[Topic, str]


@dataclass(frozen=True)
class DriverList:
    """The drivers of one method, in order. Past `MAX_DRIVERS`, the rest share `Topic.OTHER`."""

    listed: tuple[DriverKey, ...]

    @classmethod
    def of(cls, columns: Columns, *, peers: bool, learnt: bool) -> Self:
        """`peers` adds industry and region. `learnt` adds the other columns and coverage."""
        listed: list[DriverKey] = [(Topic.RECORD, each.name) for each in columns.indicators]
        general: list[DriverKey] = [(Topic.INDUSTRY, ""), (Topic.REGION, "")] if peers else []
        if learnt:
            general.append((Topic.COVERAGE, ""))
            listed += [(Topic.AMOUNT, name) for name in columns.amounts]
            listed += [(Topic.RECORD, name) for name in columns.flags]
        if len(listed) + len(general) > MAX_DRIVERS:
            general.append((Topic.OTHER, ""))
        return cls((*listed[: MAX_DRIVERS - len(general)], *general))

    def __len__(self) -> int:
        return len(self.listed)

    def place(self, topic: Topic, column: str = "") -> int:
        """A driver's position. One that is not listed is counted under the last."""
        driver = (topic, column)
        return self.listed.index(driver) if driver in self.listed else len(self.listed) - 1


@dataclass(frozen=True, eq=False)
class DriverFacts:
    """Works out the figures that each driver's sentence quotes, against the whole register.

    finished, window: the last finished year, and how many years up to it a record is quoted for.
    edges: for each amount, the four values between its bands.
    direction: for each column that is not a target, 1 if high values go with incidents, -1 if low
        ones do, and otherwise 0.
    """

    driver_list: DriverList
    columns: Columns
    peers: PeerRates
    finished: int
    window: int
    edges: dict[str, Floats]
    direction: dict[str, int]

    @classmethod
    def of(
        cls, driver_list: DriverList, yearly: YearlyRows, register: History, peers: PeerRates
    ) -> Self:
        columns = yearly.columns
        outcomes = register.last[columns.finding]
        edges, direction = {}, {}
        for column, name in enumerate((*columns.flags, *columns.amounts), columns.finding + 1):
            values = register.last[column]
            known = ~np.isnan(values)
            if name in columns.amounts:
                edges[name] = np.quantile(values[known] if known.any() else [0], _BAND_SHARES)
            with_incident, without = (values[known & (outcomes == each)] for each in (1, 0))
            seen = len(with_incident) and len(without)
            link = int(np.sign(with_incident.mean() - without.mean())) if seen else 0
            direction[name] = -HEALTHY[name] if name in HEALTHY else link
        window = min(WINDOW, yearly.finished - yearly.calendar[0] + 1)
        return cls(driver_list, columns, peers, yearly.finished, window, edges, direction)

    def drivers(self, history: History) -> tuple[Driver, ...]:
        return tuple(self._driver(topic, name, history) for topic, name in self.driver_list.listed)

    def _driver(self, topic: Topic, name: str, history: History) -> Driver:
        """One driver, with each distinct set of figures stored once. See `Topic` for them."""
        match topic:
            case Topic.RECORD:
                figures, leaning = self._record(self.columns.names.index(name), history)
            case Topic.AMOUNT:
                figures, leaning = self._amount(name, history)
            case Topic.INDUSTRY | Topic.REGION:
                figures, leaning = self._group(int(topic is Topic.REGION), history)
            case Topic.COVERAGE:
                column = self.columns.finding
                figures = [np.bitwise_count(history.known_bits[column]), history.last_year[column]]
                leaning = np.zeros(len(history), np.int8)
            case Topic.OTHER:
                leaning = np.zeros(len(history), np.int8)
                figures = [leaning]
        # The figures are packed into one integer, so that equal sets of them are quick to find.
        key = np.zeros(len(history), np.int64)
        for figure in figures:
            whole = np.rint(figure * 100) if figure.dtype.kind == "f" else figure
            key = key * (int(whole.max(initial=0)) + 101) + whole.astype(np.int64)
        fact_of, distinct = pd.factorize(key, sort=True)
        example = np.zeros(len(distinct), np.intp)
        example[fact_of] = np.arange(len(key))
        facts = np.column_stack([figure[example] for figure in figures]).astype(float)
        return Driver(
            topic, name, facts, fact_of.astype(np.int32), leaning[example].astype(np.int8)
        )

    def _record(self, column: int, history: History) -> tuple[list[np.ndarray], Ints]:
        marked_bits, last_year = history.marked_bits[column], history.last_year[column]
        window = (1 << self.window) - 1
        marked = np.bitwise_count(marked_bits & window)
        known = np.bitwise_count(history.known_bits[column] & window)
        # The position of the lowest bit that is set.
        years_ago = np.bitwise_count(marked_bits ^ (marked_bits - 1)) - 1
        marked_year = np.where(marked_bits, np.maximum(last_year, self.finished) - years_ago, 0)
        marked_year = np.where(history.last[column] == 1, last_year, marked_year)
        leaning = np.where(marked_year > 0, -1, np.sign(last_year))
        if column > self.columns.finding:
            leaning = leaning * self.direction[self.columns.names[column]]
        elif not self.columns.incidents[column]:
            leaning = np.where(history.last[column] == 1, -1, np.sign(last_year))
        return [marked, known, np.full_like(known, self.window), marked_year, last_year], leaning

    def _amount(self, name: str, history: History) -> tuple[list[np.ndarray], Ints]:
        values = history.last[self.columns.names.index(name)]
        lowest, low, high, highest = self.edges[name]
        bands = np.select(
            [
                np.isnan(values),
                (values == 0) & (lowest >= 0),
                values > highest,
                values > high,
                values < lowest,
                values < low,
            ],
            [Band.UNKNOWN, Band.ZERO, Band.HIGHEST_TENTH, Band.HIGH, Band.LOWEST_TENTH, Band.LOW],
            Band.MIDDLE,
        )
        return [bands], -self.direction[name] * _BAND_HEIGHTS[bands]

    def _group(self, place: int, history: History) -> tuple[list[np.ndarray], Ints]:
        column = self.columns.finding
        overall = self.peers.overall[column]
        ratios = chance_of(log_odds(overall) + self.peers.lasting[place][column]) / overall
        rounded = np.where(ratios < 3, np.maximum(ratios.round(1), 0.1), ratios.round())
        leaning = (rounded <= 1 / _NOTABLE_RATIO).astype(int) - (rounded >= _NOTABLE_RATIO)
        rounded[0] = -1
        return [rounded[history.groups[place]]], leaning[history.groups[place]]
