"""XGBoost trees, grown one at a time so that the work can be watched, scored and stopped."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.learning.native import Booster, Matrix

_BINS = 64


@dataclass(frozen=True)
class TreeSettings:
    """The size of an ensemble. `leaf` is the least weight in a leaf, `columns` a split's share."""

    trees: int
    rate: float
    depth: int
    leaf: float = 1.0
    penalty: float = 1.0
    columns: float = 1.0


@dataclass(frozen=True)
class Loss:
    """Log loss for yes/no, else squared error in which overestimates weigh `over` of the whole."""

    logistic: bool = False
    over: float = 0.5

    def predicted(self, margins: Floats) -> Floats:
        return (1 + np.tanh(margins / 2)) / 2 if self.logistic else margins

    def slopes(self, margins: Floats, truth: Floats) -> tuple[Floats, Floats]:
        """The gradient and the curvature."""
        predicted = self.predicted(margins)
        errors = predicted - truth
        if self.logistic:
            return errors, np.maximum(predicted * (1 - predicted), 1e-6)
        weights = np.where(errors >= 0, 2 * self.over, 2 * (1 - self.over))
        return weights * errors, weights

    def error(self, margins: Floats, truth: Floats) -> float:
        """The mean squared error, which for yes/no is the Brier score."""
        return float(np.mean((self.predicted(margins) - truth) ** 2))


@dataclass(frozen=True, eq=False)
class Rows:
    """Features that are binned once, with the margins that the trees start from."""

    matrix: Matrix
    truth: Floats
    start: Floats


def rows_of(features: Floats, truth: Floats, start: Floats) -> Rows:
    return Rows(Matrix(features), truth, start)


class Grower:
    """Adds trees to an ensemble. XGBoost caches its predictions for `train` and `watched`.

    A boosted tree fits what is left. A bagged one fits a bootstrap sample of the whole.
    """

    def __init__(
        self, train: Rows, shape: TreeSettings, loss: Loss, *watched: Rows, bagged: bool = False
    ) -> None:
        settings = {
            "eta": shape.rate,
            "max_depth": shape.depth,
            "min_child_weight": shape.leaf,
            "lambda": shape.penalty,
            "colsample_bynode": shape.columns,
            "max_bin": _BINS,
            "base_score": 0.0,
            "seed_per_iteration": 1,
            # One thread leaves the other core to the window, and gives the same sums everywhere.
            "nthread": 1,
        }
        self.booster = Booster(settings, [each.matrix for each in (train, *watched)])
        self.trees = 0
        self._train, self._loss, self._bagged = train, loss, bagged
        self._random = np.random.default_rng(0)

    @property
    def share(self) -> float:
        """What the trees' sum is multiplied by."""
        return 1 / self.trees if self._bagged else 1.0

    def grow(self) -> None:
        train, size = self._train, len(self._train.truth)
        margins = train.start if self._bagged else self.margins(train)
        gradient, curvature = self._loss.slopes(margins, train.truth)
        if self._bagged:
            draws = np.bincount(self._random.integers(size, size=size), minlength=size)
            gradient, curvature = gradient * draws, curvature * draws
        self.booster.add_tree(train.matrix, self.trees, gradient, curvature)
        self.trees += 1

    def margins(self, rows: Rows) -> Floats:
        if not self.trees:
            return rows.start
        return np.asarray(rows.start + self.share * self.booster.predict(rows.matrix))

    def error(self, rows: Rows) -> float:
        return self._loss.error(self.margins(rows), rows.truth)
