"""The rows that a study learns from: what was known of a firm, and the target that followed."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Bools, Floats, Ints
from engine.learning.sampling import sample_positions
from engine.studies.firms import Firms, values_or_nan

HISTORY = ("history_last", "history_before", "history_mean", "history_age", "history_count")
INDUSTRY_LEVEL = "industry_level"
ONE_INDUSTRY = "industry="
"""Begins the name of a yes/no feature for one industry."""

_HISTORY_DECAY = 0.6
_PEER_PRIOR = 10
_MOST_INDUSTRIES = 20


@dataclass(frozen=True, eq=False)
class Examples:
    """Pairs of a firm's features and its target.

    features: (n, names), NaN where unknown.
    truth: (n,) the target, on the scale that is modelled.
    rows, feature_rows: (n,) the Panel's row that gave the target, and that which gave the features.
    firms, years: (n,) the firm's number, and the year of the target.
    """

    names: tuple[str, ...]
    features: Floats
    truth: Floats
    rows: Ints
    feature_rows: Ints
    firms: Ints
    years: Ints

    def __len__(self) -> int:
        return len(self.truth)

    def where(self, chosen: Bools | Ints) -> Self:
        arrays = ("features", "truth", "rows", "feature_rows", "firms", "years")
        return replace(self, **{name: getattr(self, name)[chosen] for name in arrays})

    def at_most(self, count: int) -> Self:
        """These examples, or a fixed random `count` of them if there are more."""
        return self.where(sample_positions(len(self), count))


def labelled_rows(firms: Firms, values: Floats, same_year: bool = False) -> tuple[Ints, Ints]:
    """The rows with a target, and for each the row of its features.

    That is the firm's previous row, or with `same_year` the row itself.
    """
    usable = ~np.isnan(values)
    if not same_year:
        usable[firms.starts] = False
    rows = np.flatnonzero(usable)
    return rows, rows - (not same_year)


def history(firms: Firms, values: Floats, feature_rows: Ints, years: Ints) -> Floats:
    """(n, features) the target's own past as it was known at each of `feature_rows`.

    The features are those of `HISTORY` and then `INDUSTRY_LEVEL`. `values` holds the target for
    every row of the Panel, and `years` are the years to be forecast.
    """
    known = ~np.isnan(values)
    rows = np.flatnonzero(known)
    counts = np.zeros(len(values), int)
    counts[rows] = pd.Series(rows).groupby(firms.numbers[rows]).cumcount() + 1
    before, total, weight = values.copy(), values.copy(), np.ones(len(values))
    for count in range(2, counts.max() + 1):
        at = np.flatnonzero(counts[rows] == count)
        now, then = rows[at], rows[at - 1]
        before[now] = values[then]
        total[now] += _HISTORY_DECAY * total[then]
        weight[now] += _HISTORY_DECAY * weight[then]
    last = firms.latest(known, feature_rows)
    columns = [values_or_nan(each, last) for each in (values, before, total / weight)]
    columns += [
        years - values_or_nan(firms.years.astype(float), last),
        np.where(last < 0, 0, counts[last]),
    ]
    return np.column_stack([*columns, _industry_level(firms, values)[feature_rows]]).astype(
        np.float32
    )


def _industry_level(firms: Firms, values: Floats) -> Floats:
    """For each row, how far the industry's other firms lie above that year's mean, shrunk to 0."""
    series, industries = pd.Series(values), firms.industries
    above = series - series.groupby(firms.years).transform("mean")
    peers = above.groupby([industries, firms.years], sort=False)
    total = peers.transform("sum") - above.fillna(0)
    level = total / (peers.transform("count") - above.notna() + _PEER_PRIOR)
    return np.where(industries >= 0, level, np.nan)


def one_hot(firms: Firms, rows: Ints) -> tuple[list[str], Floats]:
    """A yes/no feature for each of the largest industries."""
    industries = firms.industries[rows]
    sizes = np.bincount(industries[industries >= 0])
    largest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_INDUSTRIES)]
    names = firms.industry_names
    flags = (industries[:, None] == largest).astype(np.float32)
    return [ONE_INDUSTRY + names[at] for at in largest], flags
