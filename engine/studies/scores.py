"""How well a model did on rows that it had not seen."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.studies.descriptions import Family
from engine.tuning.optimisers import Optimiser


class SetUp(StrEnum):
    DEFAULT = "default"
    PUBLISHED = "published"
    PUBLISHED_RANK = "published-rank"


class Split(StrEnum):
    """Which rows were held out. Only the first tests a forecast."""

    LATEST_YEAR = "latest-year"
    OTHER_FIRMS = "other-firms"
    RANDOM = "random"
    FOLDS = "folds"


class Metric(StrEnum):
    R2 = "r2"
    ADJUSTED_R2 = "adjusted-r2"
    RMSE = "rmse"
    MSE = "mse"
    MAE = "mae"
    MAPE = "mape"
    AUC = "auc"
    BRIER = "brier"
    ACCURACY = "accuracy"


@dataclass(frozen=True)
class ClassScore:
    """`name` is "no", "yes", "macro" or "weighted"."""

    name: str
    precision: float
    recall: float
    f1: float
    rows: int


@dataclass(frozen=True)
class Score:
    """A metric that the rows leave undefined is NaN."""

    set_up: SetUp
    family: Family
    split: Split
    rows: int
    metrics: Mapping[Metric, float]
    classes: tuple[ClassScore, ...] = ()
    tuned_by: Optimiser | None = None

    @property
    def error(self) -> float:
        """The mean squared error."""
        return self.metrics[Metric.BRIER if self.classes else Metric.MSE]


def score(
    label: tuple[SetUp, Family, Split],
    truth: Floats,
    predicted: Floats,
    yes_no: bool,
    features: int = 0,
) -> Score:
    rows = len(truth)
    if yes_no:
        predicted = np.clip(predicted, 0, 1)
    errors = np.abs(predicted - truth)
    mse = float(np.mean(errors**2))
    if yes_no:
        actual, said = truth == 1, predicted >= 0.5
        yes = int(actual.sum())
        ranks = pd.Series(predicted).rank().to_numpy()
        metrics = {
            Metric.AUC: _over(float(ranks[actual].sum()) - yes * (yes + 1) / 2, yes * (rows - yes)),
            Metric.BRIER: mse,
            Metric.ACCURACY: float(np.mean(actual == said)),
        }
        return Score(*label, rows, metrics, _classes(actual, said))
    unexplained = _over(mse, float(truth.var()) if np.ptp(truth) else 0)
    metrics = {
        Metric.R2: 1 - unexplained,
        Metric.ADJUSTED_R2: 1 - unexplained * _over(rows - 1, rows - features - 1),
        Metric.RMSE: math.sqrt(mse),
        Metric.MSE: mse,
        Metric.MAE: float(errors.mean()),
        Metric.MAPE: float(np.mean(errors / truth)) if (truth > 0).all() else math.nan,
    }
    return Score(*label, rows, metrics)


def _classes(actual: np.ndarray, said: np.ndarray) -> tuple[ClassScore, ...]:
    """A class that is never predicted has a precision of 0, as in scikit-learn."""
    sizes, figures = [], []
    for is_it, said_it in ((~actual, ~said), (actual, said)):
        hits, size, calls = int((is_it & said_it).sum()), int(is_it.sum()), int(said_it.sum())
        sizes.append(size)
        figures.append([hits / max(calls, 1), hits / max(size, 1), 2 * hits / max(size + calls, 1)])
    lines = {
        "no": (figures[0], sizes[0]),
        "yes": (figures[1], sizes[1]),
        "macro": (np.mean(figures, axis=0).tolist(), len(actual)),
        "weighted": (np.average(figures, axis=0, weights=sizes).tolist(), len(actual)),
    }
    return tuple(ClassScore(name, p, r, f1, size) for name, ((p, r, f1), size) in lines.items())


def _over(top: float, base: float) -> float:
    return float(top / base) if base > 0 else math.nan
