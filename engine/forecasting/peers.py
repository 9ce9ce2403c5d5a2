"""How enterprises like this one have done: by industry, region, both, and size."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Bools, Floats, Ints
from engine.forecasting.columns import Columns
from engine.forecasting.history import History
from engine.learning.loss import chance_of, log_odds

# A group's rate is a blend of its own and its wider group's rate p. The two weigh the same when
# the group's years on record, times p (1 - p), reach these figures.
_SHRINKAGE, _CELL_SHRINKAGE, _LATEST_SHRINKAGE, _SIZE_SHRINKAGE = 5.0, 8.0, 6.0, 6.0
_BANDS = 4


@dataclass(frozen=True, eq=False)
class PeerRates:
    """How far each group's rate of each target lies from a wider group's, in log-odds.

    Such a difference is called a shift. A small group's is shrunk toward 0, and an unknown industry
    or region has none.

    overall: (columns,) the mean of each column. A rate is never exactly 0 or 1.
    never_clean: (k,) the incidents for which no clean year is on record, as in a bare list of
        penalties. Their rate among known values would be 1, so it is taken over all years instead.
    usual_years: the mean `lasting_years` of "any incident", among enterprises that have any.
    lasting, latest: for industry and then region, the (targets, codes) shifts from the overall
        rate, over all years and in the last year.
    cell_keys, cells: a cell is one industry within one region. These are the cells that occur, and
        their (targets, cells + 1) shifts beyond those of the industry and the region.
    size_edges, sized: by the column of each amount that measures size, the two values between its
        thirds, and for industry and then region the (codes x bands,) further shift of "any
        incident" among enterprises of like size.
    """

    overall: Floats
    never_clean: Bools
    usual_years: float
    lasting: tuple[Floats, ...]
    latest: tuple[Floats, ...]
    cell_keys: pd.Index
    cells: Floats
    size_edges: dict[int, Floats]
    sized: dict[int, tuple[Floats, ...]]

    @classmethod
    def of(cls, history: History, columns: Columns, codes: Ints) -> Self:
        """`codes` is (2,): how many codes there are of industries, and of regions."""
        targets = slice(columns.finding + 1)
        totals = history.lasting.sum(axis=1, dtype=float)
        overall = (totals + 0.5) / (history.lasting_years.sum(axis=1, dtype=float) + 1)
        record = (
            history.lasting[targets].astype(float),
            history.lasting_years[targets].astype(float),
        )
        is_incident = np.append(columns.incidents, columns.incidents.any())
        never_clean = is_incident & ~(record[0] < record[1]).any(axis=1)
        if never_clean.any():
            record[1][never_clean] = years = np.maximum(history.lasting_years.max(axis=0), 1)
            rates = (totals[targets] + 0.5) / (years.sum(dtype=float) + 1)
            overall[targets] = np.where(never_clean, rates, overall[targets])
        whole = log_odds(overall[targets, None])
        last_year = history.marked_bits[targets] & 1, history.known_bits[targets] & 1
        last_rate = (last_year[0].sum(axis=1) + 0.5) / (last_year[1].sum(axis=1) + 1)
        last_rate = np.where(last_year[1].any(axis=1), last_rate, overall[targets])
        last_whole = log_odds(last_rate[:, None])
        groups = history.groups.astype(np.intp)
        lasting, latest = [], []
        for group, count in zip(groups, codes, strict=True):
            lasting.append(_shift(group, count, *record, whole, _SHRINKAGE))
            latest.append(_shift(group, count, *last_year, last_whole, _LATEST_SHRINKAGE))
            lasting[-1][:, 0] = latest[-1][:, 0] = 0
            latest[-1] += last_whole - whole

        cell, keys = pd.factorize(_cell_keys(groups))
        industry, region = np.divmod(keys, 2**32)
        expected = whole + lasting[0][:, industry] + lasting[1][:, region]
        cells = _shift(cell, len(keys), *record, expected, _CELL_SHRINKAGE)
        cells[:, (industry == 0) | (region == 0)] = 0

        size_edges, sized = {}, {}
        for column in columns.sizes:
            known = history.last[column][~np.isnan(history.last[column])]
            size_edges[column] = np.quantile(known if len(known) else [0], (1 / 3, 2 / 3))
            band = _band(history.last[column], size_edges[column])
            sized[column] = tuple(
                _shift(
                    group * _BANDS + band,
                    count * _BANDS,
                    record[0][-1:],
                    record[1][-1:],
                    whole[-1] + shifts[-1].repeat(_BANDS),
                    _SIZE_SHRINKAGE,
                )[0]
                for group, count, shifts in zip(groups, codes, lasting, strict=True)
            )
        weights = history.lasting_years[columns.finding]
        usual_years = float(weights.sum(dtype=float) + 1) / (np.count_nonzero(weights) + 1)
        return cls(
            overall,
            never_clean[:-1],
            usual_years,
            tuple(lasting),
            tuple(latest),
            pd.Index(keys),
            np.pad(cells, ((0, 0), (0, 1))),
            size_edges,
            sized,
        )

    def shifts(self, target: int, history: History) -> list[Floats]:
        """The (n,) shift of each enterprise's industry, then of its region, over all years."""
        return [each[target].take(g) for each, g in zip(self.lasting, history.groups, strict=True)]

    def latest_shifts(self, target: int, history: History) -> list[Floats]:
        """Like `shifts`, for the last year alone."""
        return [each[target].take(g) for each, g in zip(self.latest, history.groups, strict=True)]

    def cell_of(self, history: History) -> Ints:
        """Each enterprise's position in `cells`. A cell never seen gets the last, which holds 0."""
        return self.cell_keys.get_indexer(pd.Index(_cell_keys(history.groups)))

    def size_shifts(self, column: int, history: History) -> list[Floats]:
        """Like `shifts`, for peers in the same third of the amount in `column`."""
        band = _band(history.last[column], self.size_edges[column])
        pairs = zip(self.sized[column], history.groups, strict=True)
        return [each.take(group * _BANDS + band) for each, group in pairs]


def _shift(
    group: Ints,
    count: int,
    marked: Floats | Ints,
    known: Floats | Ints,
    wider: Floats,
    shrinkage: float,
) -> Floats:
    """(targets, count) each group's log-odds less `wider`, toward which its rate is shrunk.

    group: (n,) each enterprise's group, out of `count`.
    marked, known: (targets, n) each enterprise's marked years and known years.
    """
    ones, years = (
        np.array([np.bincount(group, each, count) for each in sums]) for sums in (marked, known)
    )
    rate = chance_of(wider)
    prior = shrinkage / (rate * (1 - rate))
    shift = np.log((ones + prior * rate) / (years - ones + prior * (1 - rate))) - log_odds(rate)
    return np.asarray(shift, dtype=np.float32)


def _cell_keys(groups: Ints) -> Ints:
    keys: Ints = groups[0].astype(np.int64) * 2**32 + groups[1]
    return keys


def _band(values: Floats, edges: Floats) -> Ints:
    """0 for an unknown value, and otherwise 1 to 3 for the third that it lies in."""
    known = (~np.isnan(values)).astype(np.int8)
    return np.asarray(known + (values > edges[0]) + (values > edges[1]))
