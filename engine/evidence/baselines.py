"""What the methods are held against, besides one another: chance, and XGBoost as it comes."""

from enum import StrEnum
from functools import partial

import numpy as np

from engine.arrays import Floats, Ints
from engine.forecasting.grounds import Grounds
from engine.learning.booster import Output
from engine.learning.parallel import in_parallel
from engine.learning.sampling import some
from engine.learning.trees import fit_classifier
from engine.progress import Progress

_MOST_EXAMPLES = 100_000


class Baseline(StrEnum):
    XGBOOST = "xgboost"
    RANDOM = "random"


def at_random(grounds: Grounds) -> Floats:
    """(k + 1, register) the overall rate of each bad value and of any incident, for everyone."""
    rates = grounds.peers.overall[: grounds.arranged.records.columns.finding + 1, None]
    return rates.repeat(len(grounds.register), axis=1)


def stock_xgboost(grounds: Grounds, progress: Progress) -> Floats:
    """The same from XGBoost with its default settings, on the year before's row."""
    records, who = grounds.arranged.records, grounds.arranged.who
    columns = records.columns

    def features(rows: Ints) -> Floats:
        values = [*records.groups[:, rows], *(each[rows] for each in records.values.values())]
        return np.clip(np.array(values), -1e30, 1e30).astype(np.float32).T

    follows = (np.diff(records.who) == 0) & (np.diff(records.years) == 1)
    before = np.flatnonzero(follows & (records.years[1:] <= records.finished))
    last_row = np.full(records.size, -1)
    rows = records.rows[records.finished]
    last_row[records.who[rows]] = rows
    asked = np.where(last_row[who, None] < 0, np.float32(np.nan), features(last_row[who]))
    risks = at_random(grounds)

    def forecast(line: int) -> None:
        outcomes = records.values[columns.names[line]][before + 1]
        known = np.flatnonzero(~np.isnan(outcomes))
        known = known[some(len(known), _MOST_EXAMPLES)]
        labels = (outcomes[known] == columns.bad[line]).astype(np.float32)
        if 0 < labels.sum() < len(labels):
            booster = fit_classifier(features(before[known]), labels)
            risks[line] = booster.predict(asked, Output.VALUES)

    in_parallel((partial(forecast, line) for line in range(columns.finding)), progress)
    risks[-1] = risks[:-1][columns.incidents].max(axis=0, initial=0)
    return risks
