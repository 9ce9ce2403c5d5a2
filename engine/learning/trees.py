"""Growing boosted trees and forests, a tree at a time so that the work can be scored or stopped."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.learning.booster import Booster, Matrix
from engine.learning.loss import Loss
from engine.progress import Progress, unwatched


@dataclass(frozen=True)
class TreeSettings:
    """The number of trees, the learning rate and the greatest depth of an ensemble.

    leaf: the least weight in a leaf (XGBoost's `min_child_weight`).
    penalty: the ridge on leaf values (`lambda`).
    columns: the share of the features that each split may choose from (`colsample_bynode`).
    """

    trees: int
    rate: float
    depth: int
    leaf: float = 1.0
    penalty: float = 1.0
    columns: float = 1.0


STOCK_SETTINGS, STOCK_BINS = TreeSettings(trees=100, rate=0.3, depth=6), 256
"""The defaults of XGBoost's `XGBClassifier`."""
_GROWER_BINS = 64


def fit_classifier(
    features: Floats,
    labels: Floats,
    settings: TreeSettings = STOCK_SETTINGS,
    bins: int = STOCK_BINS,
    weights: Floats | None = None,
    start: Floats | None = None,
) -> Booster:
    """Boost on (rows, features) and 0/1 labels, with XGBoost's own logistic objective.

    start: (rows,) the margins of an earlier model, which the trees then correct.
    """
    matrix = Matrix(features, label=labels, weight=weights, base_margin=start)
    booster = Booster(_parameters(settings, bins) | {"objective": "binary:logistic"}, matrix)
    for _ in range(settings.trees):
        booster.add_tree(matrix)
    return booster


class TreeData:
    """Examples for a `TreeGrower`. XGBoost bins them once, however many growers use them.

    features: (rows, features), NaN where unknown.
    truth, start: (rows,) the outcomes, and the margins that the trees are added to.
    """

    def __init__(self, features: Floats, truth: Floats, start: Floats) -> None:
        self.matrix, self.truth, self.start = Matrix(features), truth, start


class TreeGrower:
    """Grows an ensemble under any `Loss`, and gives its error at each size along the way.

    held_out: other examples whose error will be asked for often.
    bagged: grow a forest, in which each tree fits a bootstrap sample and the trees are averaged.
        Otherwise each tree fits what the earlier ones left, and they are summed.
    """

    def __init__(
        self,
        train: TreeData,
        settings: TreeSettings,
        loss: Loss,
        *held_out: TreeData,
        bagged: bool = False,
    ) -> None:
        parameters = _parameters(settings, _GROWER_BINS)
        parameters |= {"base_score": 0.0, "seed_per_iteration": 1}
        self.booster = Booster(parameters, *(each.matrix for each in (train, *held_out)))
        self._train, self._loss, self._bagged = train, loss, bagged
        self._random = np.random.default_rng(0)

    @property
    def trees(self) -> int:
        return self.booster.size

    @property
    def tree_weight(self) -> float:
        """What the sum of the trees is multiplied by."""
        return 1 / self.trees if self._bagged else 1.0

    def grow_to(self, trees: int, progress: Progress = unwatched) -> None:
        """Add trees until there are so many. `progress` is called before each."""
        train, size = self._train, len(self._train.truth)
        while self.trees < trees:
            progress(self.trees / trees)
            if self._bagged:
                draws = np.bincount(self._random.integers(size, size=size), minlength=size)
                derivatives = self._loss.derivatives(train.start, train.truth, draws.astype(float))
            else:
                derivatives = self._loss.derivatives(self.margins(train), train.truth)
            self.booster.add_tree(train.matrix, derivatives)

    def margins(self, data: TreeData) -> Floats:
        if not self.trees:
            return data.start
        return np.asarray(data.start + self.tree_weight * self.booster.predict(data.matrix))

    def error(self, data: TreeData) -> float:
        """The mean squared error with the trees grown so far."""
        return self._loss.error(self.margins(data), data.truth)


def _parameters(settings: TreeSettings, bins: int) -> dict[str, float | str]:
    return {
        "eta": settings.rate,
        "max_depth": settings.depth,
        "min_child_weight": settings.leaf,
        "lambda": settings.penalty,
        "colsample_bynode": settings.columns,
        "max_bin": bins,
    }
