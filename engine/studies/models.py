"""Every model of a study is a line, trees, or trees on top of a line, with exact SHAP values."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from threadpoolctl import ThreadpoolController

from engine.arrays import Floats
from engine.learning.native import Booster, Matrix, Output
from engine.learning.trees import Grower, Loss, Rows, TreeSettings, rows_of
from engine.progress import Progress, unwatched
from engine.studies.descriptions import Cleaning, Family
from engine.studies.examples import HISTORY, Examples
from engine.studies.preparation import Preparation, prepare
from engine.tuning.optimisers import Optimiser

_HISTORY_PENALTY = 3.0
_NEWTON_STEPS = 25
_ROWS_AT_ONCE = 2000
_POOLS = ThreadpoolController()


@dataclass(frozen=True)
class Recipe:
    """`penalty` is the ridge on the line's coefficients."""

    family: Family
    shape: TreeSettings
    loss: Loss
    cleaning: Cleaning
    penalty: float = 1e-6
    tuned_by: Optimiser | None = None

    @property
    def tree_loss(self) -> Loss:
        """A forest averages shares of yes, where the other families add log-odds."""
        return Loss(over=self.loss.over) if self.family is Family.FOREST else self.loss

    def shaped(self, **sizes: int) -> Self:
        return replace(self, shape=replace(self.shape, **sizes))


@dataclass(frozen=True, eq=False)
class StudyModel:
    """A margin is `level`, plus the line through `centre`, plus `share` of the trees' sum."""

    preparation: Preparation
    loss: Loss
    level: float
    centre: Floats | float = 0.0
    slopes: Floats | None = None
    booster: Booster | None = None
    share: float = 1.0

    def margins(self, features: Floats) -> Floats:
        margins = np.full(len(features), self.level)
        if self.slopes is not None:
            terms = self.preparation.for_lines(features)
            terms -= self.centre
            margins += np.einsum("ij,j->i", terms, self.slopes)
        if self.booster is not None:
            margins += self.share * self._from_trees(features, Output.MARGINS)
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
            if self.slopes is not None:
                terms = (preparation.for_lines(features[rows]) - self.centre) * self.slopes
                terms[:, preparation.flagged] += terms[:, count:]
                pulls[rows] = terms[:, :count]
            if self.booster is not None:
                parts = self.share * self._from_trees(features[rows], Output.SHAP)
                pulls[rows] += parts[:, :-1]
                base = self.level + float(parts[0, -1])
        return base, pulls

    def interactions(self, features: Floats) -> Floats:
        """(n, kept, kept) SHAP interaction values of the trees. A line has none."""
        return self.share * self._from_trees(features, Output.INTERACTIONS)[:, :-1, :-1]

    def _from_trees(self, features: Floats, output: Output) -> Floats:
        assert self.booster is not None
        return self.booster.predict(Matrix(self.preparation.for_trees(features)), output)

    def rows(self, examples: Examples) -> Rows:
        """What trees on top of this model learn from."""
        features = examples.features
        return rows_of(self.preparation.for_trees(features), examples.truth, self.margins(features))


def fit(train: Examples, recipe: Recipe, progress: Progress = unwatched) -> StudyModel:
    (model,) = foundations(train, recipe, recipe.penalty)
    if not recipe.shape.trees or not len(model.preparation.kept):
        return model
    bagged = recipe.family is Family.FOREST
    grower = Grower(model.rows(train), recipe.shape, model.loss, bagged=bagged)
    for done in range(recipe.shape.trees):
        progress(done / recipe.shape.trees)
        grower.grow()
    return replace(model, booster=grower.booster, share=grower.share)


def foundations(train: Examples, recipe: Recipe, *penalties: float) -> list[StudyModel]:
    """The model before any tree, for each penalty: a line, or only a level."""
    # More threads only wait for each other here, and change the last digits of a sum.
    with _POOLS.limit(limits=1, user_api="blas"):
        return _foundations(train, recipe, penalties)


def _foundations(train: Examples, recipe: Recipe, penalties: tuple[float, ...]) -> list[StudyModel]:
    loss, mean = recipe.tree_loss, float(train.truth.mean())
    preparation = prepare(train, recipe.cleaning, robust=recipe.family is Family.COMBINED)
    if loss.logistic:
        yes = train.truth.sum()
        mean = float(np.log((yes + 0.5) / (len(train) - yes + 0.5)))
    level = StudyModel(preparation, loss, mean)
    if recipe.family not in (Family.LINEAR, Family.COMBINED):
        return [level] * len(penalties)
    design = preparation.for_lines(train.features)
    centre = design.mean(axis=0)
    design = np.column_stack([np.ones(len(train)), design - centre])
    lines, start = [], np.r_[mean, np.zeros(len(centre))]
    for penalty in penalties:
        ridge = np.r_[1e-6, np.full(len(centre), max(penalty, float(loss.logistic)))]
        ridge[1 + np.flatnonzero(np.isin(train.names, HISTORY)[preparation.kept])] = (
            _HISTORY_PENALTY
        )
        start = _newton(design, train.truth, loss, ridge, start)
        lines.append(replace(level, level=float(start[0]), centre=centre, slopes=start[1:]))
    return lines


def _newton(design: Floats, truth: Floats, loss: Loss, ridge: Floats, start: Floats) -> Floats:
    """Penalised least squares or logit, under the symmetric or the asymmetric loss."""
    coefficients = start.copy()
    for _ in range(1 if loss == Loss() else _NEWTON_STEPS):
        gradient, curvature = loss.slopes(design @ coefficients, truth)
        weighted = design * np.sqrt(curvature)[:, None]
        step = np.linalg.solve(
            weighted.T @ weighted + np.diag(ridge), design.T @ gradient + ridge * coefficients
        )
        moved = float(np.sqrt(np.mean((design @ step) ** 2)))
        # A long step in log-odds can overshoot and never return.
        coefficients -= step / (max(1, moved / 2) if loss.logistic else 1)
        if moved < 0.01 * truth.std():
            break
    return coefficients
