"""The two baselines of the forward test: a random order, and XGBoost with default settings."""

from enum import StrEnum
from functools import partial

import numpy as np

from engine.arrays import Floats, Ints
from engine.forecasting.training_data import TrainingData
from engine.learning.booster import Output
from engine.learning.parallel import in_parallel
from engine.learning.sampling import sample_positions
from engine.learning.trees import fit_classifier
from engine.progress import Progress

_MOST_EXAMPLES = 100_000


class Baseline(StrEnum):
    XGBOOST = "xgboost"
    RANDOM = "random"


def at_random(training_data: TrainingData) -> Floats:
    """(k + 1, register) the overall rate of each bad value and of any incident, for everyone."""
    rates = training_data.peers.overall[: training_data.arranged.yearly.columns.finding + 1, None]
    return rates.repeat(len(training_data.register), axis=1)


def stock_xgboost(training_data: TrainingData, progress: Progress) -> Floats:
    """(k + 1, register) the risks from XGBoost with default settings, on the year before's row."""
    yearly, who = training_data.arranged.yearly, training_data.arranged.who
    columns = yearly.columns

    def features(rows: Ints) -> Floats:
        values = [*yearly.groups[:, rows], *(each[rows] for each in yearly.values.values())]
        return np.clip(np.array(values), -1e30, 1e30).astype(np.float32).T

    follows = (np.diff(yearly.who) == 0) & (np.diff(yearly.years) == 1)
    before = np.flatnonzero(follows & (yearly.years[1:] <= yearly.finished))
    last_row = np.full(yearly.size, -1)
    rows = yearly.rows[yearly.finished]
    last_row[yearly.who[rows]] = rows
    asked = np.where(last_row[who, None] < 0, np.float32(np.nan), features(last_row[who]))
    risks = at_random(training_data)

    def forecast(column: int) -> None:
        outcomes = yearly.values[columns.names[column]][before + 1]
        known = np.flatnonzero(~np.isnan(outcomes))
        known = known[sample_positions(len(known), _MOST_EXAMPLES)]
        labels = (outcomes[known] == columns.bad[column]).astype(np.float32)
        if 0 < labels.sum() < len(labels):
            booster = fit_classifier(features(before[known]), labels)
            risks[column] = booster.predict(asked, Output.VALUES)

    in_parallel((partial(forecast, column) for column in range(columns.finding)), progress)
    risks[-1] = risks[:-1][columns.incidents].max(axis=0, initial=0)
    return risks
