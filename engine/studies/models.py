"""Fitting a study's model: a linear one, trees, or trees on top of a linear one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import Floats
from engine.learning.booster import Booster, Output
from engine.learning.linear import LinearModel, RidgeSolver
from engine.learning.loss import Loss
from engine.learning.parallel import one_blas_thread
from engine.learning.trees import TreeData, TreeGrower, TreeSettings
from engine.progress import Progress, unwatched
from engine.studies.descriptions import Cleaning, Family
from engine.studies.examples import HISTORY, Examples
from engine.studies.preparation import Preparation, prepare
from engine.tuning.optimisers import Optimiser

_HISTORY_PENALTY = 3.0
_BASE_PENALTY = 1e-6
# The solver stops when a step gains less than this share of the target's sum of squares.
_TOLERANCE = 1e-4
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class ModelSpec:
    """Everything that decides how a model is fitted.

    shape: the settings of its trees. A linear model has 0 trees.
    penalty: the ridge on the linear model's coefficients.
    tuned_by: the optimiser that chose `shape`, if any did.
    """

    family: Family
    shape: TreeSettings
    loss: Loss
    cleaning: Cleaning
    penalty: float = 1e-6
    tuned_by: Optimiser | None = None

    @property
    def tree_loss(self) -> Loss:
        """The loss to fit by. A forest averages 0s and 1s, so it never works in log-odds."""
        return Loss(over=self.loss.over) if self.family is Family.FOREST else self.loss

    def with_trees(self, **sizes: int) -> Self:
        """A copy with some fields of its TreeSettings changed."""
        return replace(self, shape=replace(self.shape, **sizes))


@dataclass(frozen=True, eq=False)
class StudyModel:
    """A fitted model, which takes features as `Examples` holds them.

    Its margin is `level`, plus the terms of `linear`, plus `tree_weight` times the sum of the
    booster's trees. Either of the two parts may be absent.
    """

    preparation: Preparation
    loss: Loss
    level: float
    linear: LinearModel | None = None
    booster: Booster | None = None
    tree_weight: float = 1.0

    def margins(self, features: Floats) -> Floats:
        margins = np.full(len(features), self.level)
        if self.linear is not None:
            terms = self.preparation.for_linear(features)
            terms -= self.linear.means
            margins += np.einsum("ij,j->i", terms, self.linear.coefficients)
        if self.booster is not None:
            margins += self.tree_weight * self._from_trees(features, Output.MARGINS)
        return margins

    def predict(self, features: Floats) -> Floats:
        return self.loss.predicted(self.margins(features))

    def explain(
        self, features: Floats, progress: Progress = unwatched, at_once: int = _ROWS_AT_ONCE
    ) -> tuple[float, Floats]:
        """The base, and (n, kept) SHAP values that total each margin less the base."""
        preparation, base = self.preparation, self.level
        count = len(preparation.kept)
        pulls = np.zeros((len(features), count), np.float32)
        for start in range(0, len(features), at_once):
            progress(start / len(features))
            rows = slice(start, start + at_once)
            if self.linear is not None:
                terms = (
                    preparation.for_linear(features[rows]) - self.linear.means
                ) * self.linear.coefficients
                terms[:, preparation.flagged] += terms[:, count:]
                pulls[rows] = terms[:, :count]
            if self.booster is not None:
                parts = self.tree_weight * self._from_trees(features[rows], Output.SHAP)
                pulls[rows] += parts[:, :-1]
                base = self.level + float(parts[0, -1])
        return base, pulls

    def interactions(self, features: Floats) -> Floats:
        """(n, kept, kept) SHAP interaction values of the trees. The linear part has none."""
        return self.tree_weight * self._from_trees(features, Output.INTERACTIONS)[:, :-1, :-1]

    def _from_trees(self, features: Floats, output: Output) -> Floats:
        assert self.booster is not None
        return self.booster.predict(self.preparation.for_trees(features), output)

    def rows(self, examples: Examples) -> TreeData:
        """The examples as trees take them, starting from this model's margins."""
        features = examples.features
        return TreeData(
            self.preparation.for_trees(features), examples.truth, self.margins(features)
        )


def fit(train: Examples, recipe: ModelSpec, progress: Progress = unwatched) -> StudyModel:
    (model,) = fit_without_trees(train, recipe, recipe.penalty)
    if not recipe.shape.trees or not len(model.preparation.kept):
        return model
    bagged = recipe.family is Family.FOREST
    grower = TreeGrower(model.rows(train), recipe.shape, model.loss, bagged=bagged)
    grower.grow_to(recipe.shape.trees, progress)
    return replace(model, booster=grower.booster, tree_weight=grower.tree_weight)


def fit_without_trees(train: Examples, recipe: ModelSpec, *penalties: float) -> list[StudyModel]:
    """For each penalty, the model that trees are added to: a linear one, or only a constant."""
    with one_blas_thread():
        return _fit_without_trees(train, recipe, penalties)


def _fit_without_trees(
    train: Examples, recipe: ModelSpec, penalties: tuple[float, ...]
) -> list[StudyModel]:
    loss = recipe.tree_loss
    preparation = prepare(train, recipe.cleaning, robust=recipe.family is Family.COMBINED)
    constant = StudyModel(preparation, loss, loss.baseline(train.truth))
    if recipe.family not in (Family.LINEAR, Family.COMBINED):
        return [constant] * len(penalties)
    values = preparation.for_linear(train.features).T
    solver = RidgeSolver(values, train.truth, loss)
    tolerance = _TOLERANCE * len(train) * float(train.truth.var())
    history = np.flatnonzero(np.isin(train.names, HISTORY)[preparation.kept])
    models, start = [], np.r_[constant.level, np.zeros(len(values))]
    for penalty in penalties:
        # A logistic model always gets a light ridge, so that separable classes stay finite.
        ridge = np.full(len(values), max(penalty, float(loss.logistic)))
        ridge[history] = _HISTORY_PENALTY
        linear, _ = solver.fit(np.r_[_BASE_PENALTY, ridge], np.zeros(len(start)), tolerance, start)
        start = np.r_[linear.base, linear.coefficients]
        models.append(replace(constant, level=linear.base, linear=linear))
    return models
