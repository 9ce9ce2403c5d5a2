"""What drives a tested model: SHAP, importance, dependence, interactions and complexity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.learning.metrics import correlate
from engine.learning.sampling import sample_positions
from engine.learning.trees import TreeGrower
from engine.problems import Refusal
from engine.progress import Progress, part, unwatched
from engine.studies.descriptions import Family
from engine.studies.examples import HISTORY, INDUSTRY_LEVEL, ONE_INDUSTRY
from engine.studies.models import fit_without_trees
from engine.studies.problems import StudyProblem
from engine.studies.trials import Trial

_MOST_ROWS, _FEWEST_ROWS = 1500, 40
_SHAP_BUDGET = 1.5e9
_REPEATS = 3
_GRID = 15
_DEPTHS = (1, 2, 3, 4, 6, 10, 20)
_TRAINING_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Shap:
    """SHAP values for a sample of the test rows.

    values, pulls: (rows, names) each feature's value, and its SHAP value in the model's margin.
    """

    names: tuple[str, ...]
    values: Floats
    pulls: Floats

    @property
    def importance(self) -> Floats:
        return np.asarray(np.abs(self.pulls).mean(axis=0))

    @property
    def order(self) -> list[int]:
        return list(np.argsort(-self.importance, kind="stable").tolist())

    @property
    def drivers(self) -> list[str]:
        """The features other than the target's own history, the most important first."""
        return [self.names[at] for at in self.order if self.names[at] not in HISTORY]

    @property
    def leading(self) -> str:
        """The most important driver, or the first feature if the model uses history alone."""
        return (*self.drivers, self.names[0])[0]

    def partner(self, at: int) -> int:
        """The feature that seems to interact most with the one at position `at`.

        It is the one that best explains why rows with similar values get different SHAP values.
        """
        ranks = np.argsort(np.argsort(self.values, axis=0, kind="stable"), axis=0)
        steps = np.diff(
            np.column_stack([ranks, self.pulls[:, at]])[np.argsort(ranks[:, at])], axis=0
        )
        # Measured in slices of the feature's range, because an interaction may change its sign.
        slices = np.array_split(steps, max(1, min(5, len(steps) // 10)))
        strengths = sum(np.abs(correlate(each)[-1, :-1]) for each in slices)
        return int(np.where(np.arange(len(self.names)) == at, -1, strengths).argmax())


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """The RMSE on the training and the test rows, at each number of trees or each depth."""

    sizes: tuple[int, ...]
    train: tuple[float, ...]
    test: tuple[float, ...]


def shap(trial: Trial, progress: Progress = unwatched) -> Shap:
    rows = _rows_to_explain(trial, 1)
    features = trial.test.features[sample_positions(len(trial.test), rows)]
    _, pulls = trial.model.explain(features, progress, at_once=1 + rows // 20)
    return Shap(trial.names, features[:, trial.model.preparation.kept], pulls)


def interactions(trial: Trial, progress: Progress = unwatched) -> Floats:
    """(names, names) the mean size of each pair's SHAP interaction value."""
    if trial.model.booster is None:
        raise Refusal.of(StudyProblem.NO_TREES)
    features = trial.test.features[
        sample_positions(len(trial.test), _rows_to_explain(trial, len(trial.names)))
    ]
    total = np.zeros((len(trial.names),) * 2)
    for at, rows in enumerate(np.array_split(features, min(len(features), _FEWEST_ROWS))):
        progress(at / _FEWEST_ROWS)
        total += np.abs(trial.model.interactions(rows)).sum(axis=0)
    np.fill_diagonal(total, 0)
    return 2 * total / len(features)


def permutation(trial: Trial, progress: Progress = unwatched) -> Floats:
    """(names,) the share by which the test error grows when a feature is shuffled."""
    test, model = trial.test.at_most(_MOST_ROWS), trial.model
    random, errors = np.random.default_rng(0), []
    for at, column in enumerate(model.preparation.kept):
        progress(at / len(trial.names))
        shuffled = np.tile(test.features, (_REPEATS, 1))
        shuffled[:, column] = random.permutation(shuffled[:, column])
        errors.append(model.loss.error(model.margins(shuffled), np.tile(test.truth, _REPEATS)))
    unshuffled = model.loss.error(model.margins(test.features), test.truth)
    return (np.array(errors) - unshuffled) / max(unshuffled, 1e-12)


def impurity(trial: Trial) -> Floats:
    """(names,) each feature's share of what the trees' splits gained."""
    if trial.model.booster is None:
        raise Refusal.of(StudyProblem.NO_TREES)
    gains = trial.model.booster.gains(len(trial.names))
    return np.asarray(gains / (gains.sum() or 1))


def group_of(name: str, groups: Mapping[str, Sequence[str]]) -> str:
    """The group under which a feature is shown: one of `groups`, history, industry or other."""
    if name in HISTORY:
        return "history"
    if name in (INDUSTRY_LEVEL, "industry") or name.startswith(ONE_INDUSTRY):
        return "industry"
    return next((group for group, names in groups.items() if name in names), "other")


def grouped(values: Shap, groups: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """Each group's share of the importance. SHAP values within a group are summed first."""
    membership = np.array([group_of(name, groups) for name in values.names])
    sizes = {
        group: float(np.abs(values.pulls[:, membership == group].sum(axis=1)).mean())
        for group in dict.fromkeys(membership.tolist())
    }
    return {group: size / (sum(sizes.values()) or 1) for group, size in sizes.items()}


def partial_dependence(trial: Trial, name: str) -> tuple[Floats, Floats]:
    """The mean prediction if every test row had each of a range of values of the feature."""
    column = trial.train.names.index(name)
    features = trial.test.features[sample_positions(len(trial.test), _MOST_ROWS // 3)]
    shares = np.linspace(0.02, 0.98, _GRID)
    known = trial.train.features[:, column]
    grid = np.unique(np.nanquantile(known, shares, method="nearest"))
    grid = grid if len(grid) > 1 else np.array([np.nanmin(known), np.nanmax(known)])
    varied = np.tile(features, (len(grid), 1))
    varied[:, column] = np.repeat(grid, len(features))
    return grid, trial.model.predict(varied).reshape(len(grid), -1).mean(axis=1)


def correlations(trial: Trial, names: Sequence[str]) -> Floats:
    """The correlations among the named features and, last, the target, over the training rows."""
    train = trial.train.at_most(_TRAINING_ROWS)
    values = trial.model.preparation.filled(train.features)[:, list(map(trial.names.index, names))]
    return correlate(np.column_stack([values, train.truth]))


def complexity(trial: Trial, progress: Progress = unwatched) -> tuple[ErrorCurve, ErrorCurve]:
    """The error against the number of trees, and against their depth."""
    recipe, bagged = trial.recipe, trial.recipe.family is Family.FOREST
    train = trial.train.at_most(_TRAINING_ROWS)
    (base,) = fit_without_trees(train, recipe, recipe.penalty)
    if not len(base.preparation.kept):
        raise Refusal.of(StudyProblem.NO_TREES)
    sides = base.rows(train), base.rows(trial.test)
    trees = int(np.clip(recipe.shape.trees, 20, 100))
    counts = np.unique(np.linspace(1, 2 * max(trees, recipe.shape.trees), 20).astype(int)).tolist()
    runs = [(recipe.shape.depth, counts), *((depth, [trees]) for depth in _DEPTHS)]
    errors = []
    for at, (depth, stops) in enumerate(runs):
        shape = replace(recipe.shape, depth=depth)
        grower = TreeGrower(sides[0], shape, base.loss, sides[1], bagged=bagged)
        for stop in stops:
            reached = at + stop / stops[-1]
            grower.grow_to(stop, part(progress, at / len(runs), reached / len(runs)))
            errors.append([grower.error(rows) ** 0.5 for rows in sides])
    by_trees, by_depth = errors[: len(counts)], errors[len(counts) :]
    return (
        ErrorCurve(tuple(counts), *zip(*by_trees, strict=True)),
        ErrorCurve(_DEPTHS, *zip(*by_depth, strict=True)),
    )


def _rows_to_explain(trial: Trial, passes: int) -> int:
    """How many rows fit the budget. For each, a tree costs its leaves times its depth squared."""
    shape = trial.recipe.shape
    leaves = min(2.0**shape.depth, len(trial.train) / (2 * shape.leaf))
    cost = max(1, shape.trees) * leaves * min(shape.depth, 12) ** 2 * passes
    return int(np.clip(_SHAP_BUDGET / cost, _FEWEST_ROWS, _MOST_ROWS))
