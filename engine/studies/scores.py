"""How well a model did on rows that it had not seen."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.arrays import Bools, Floats
from engine.learning import metrics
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
    """One line of a classification report. `name` is "no", "yes", "macro" or "weighted"."""

    name: str
    precision: float
    recall: float
    f1: float
    rows: int


@dataclass(frozen=True)
class Score:
    """One model's metrics on `rows` test rows. A metric that they leave undefined is NaN."""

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
    """Score predictions. `features` is how many the model used, for the adjusted R²."""
    rows = len(truth)
    if yes_no:
        chances = np.clip(predicted, 0, 1)
        actual, said = truth == 1, chances >= 0.5
        measured = metrics.chance_metrics(chances, truth)
        figures = {
            Metric.AUC: measured.auc,
            Metric.BRIER: measured.brier,
            Metric.ACCURACY: float(np.mean(actual == said)),
        }
        return Score(*label, rows, figures, _classes(actual, said))
    mse = metrics.mean_squared_error(predicted, truth)
    figures = {
        Metric.R2: metrics.r_squared(predicted, truth),
        Metric.ADJUSTED_R2: metrics.r_squared(predicted, truth, features),
        Metric.RMSE: math.sqrt(mse),
        Metric.MSE: mse,
        Metric.MAE: metrics.mean_absolute_error(predicted, truth),
        Metric.MAPE: metrics.mean_relative_error(predicted, truth),
    }
    return Score(*label, rows, figures)


def _classes(actual: Bools, said: Bools) -> tuple[ClassScore, ...]:
    """The lines of a classification report: each class, and two averages of them."""
    no, yes = metrics.precision_recall_f1(~said, ~actual), metrics.precision_recall_f1(said, actual)
    sizes = int((~actual).sum()), int(actual.sum())
    lines = {
        "no": (no, sizes[0]),
        "yes": (yes, sizes[1]),
        "macro": (np.mean([no, yes], axis=0).tolist(), len(actual)),
        "weighted": (np.average([no, yes], axis=0, weights=sizes).tolist(), len(actual)),
    }
    return tuple(ClassScore(name, p, r, f1, size) for name, ((p, r, f1), size) in lines.items())
