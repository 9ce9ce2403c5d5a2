"""The default set-up: a ridge regression on history and features, corrected by shallow trees."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.learning.loss import Loss
from engine.learning.metrics import correlate
from engine.learning.parallel import in_parallel
from engine.learning.trees import TreeGrower, TreeSettings
from engine.progress import Progress, part
from engine.studies.descriptions import Cleaning, Family
from engine.studies.examples import Examples
from engine.studies.models import ModelSpec, StudyModel, fit, fit_without_trees
from engine.studies.scores import SetUp, Split
from engine.studies.trials import FOLDS, Trial, folds, has_enough_rows, run_trial

CLEANING = Cleaning(carry=True, most_alike=0.95)
_TREES = TreeSettings(trees=75, rate=0.15, depth=3, leaf=10, penalty=10)
_PENALTIES = (30_000, 3000, 300, 30)
_ROWS_TO_CHOOSE_ON = 3000
_STRIDE, _PATIENCE = 5, 2
_LEAST_CORRELATION, _STANDARD_ERRORS = 0.1, 2.5


def tested_and_fitted(
    examples: Examples, loss: Loss, tuned: TreeSettings | None, progress: Progress
) -> tuple[Trial, StudyModel]:
    """Choose the settings, test them on the latest year, and also fit them to every year.

    With too few years for that test, a fifth of the firms is held out instead.
    """
    latest = examples.years == examples.years.max()
    split, parts = Split.LATEST_YEAR, (examples.where(~latest), examples.where(latest))
    if not has_enough_rows(*parts):
        split, parts = Split.OTHER_FIRMS, next(folds(examples))
    recipe = _choose_settings(parts[0], loss, tuned, part(progress, 0, 0.5))
    watched = part(progress, 0.75, 0.75)
    both: list[Callable[[], Any]] = [
        partial(run_trial, SetUp.DEFAULT, split, recipe, parts, watched),
        partial(fit, examples, recipe, watched),
    ]
    trial, model = in_parallel(both, watched)
    return trial, model


def _choose_settings(
    train: Examples, loss: Loss, tuned: TreeSettings | None, progress: Progress
) -> ModelSpec:
    """The penalty and the number of trees that do best on firms held out of the training rows."""
    recipe = ModelSpec(Family.COMBINED, _TREES, loss, CLEANING)
    enough = -(-_ROWS_TO_CHOOSE_ON * FOLDS // len(train))
    splits = list(islice(folds(train), enough))
    linears, errors = [], np.zeros(len(_PENALTIES))
    for at, (fitted_on, held) in enumerate(splits):
        progress(0.4 * at / len(splits))
        linears.append(fit_without_trees(fitted_on, recipe, *_PENALTIES))
        errors += [loss.error(linear.margins(held.features), held.truth) for linear in linears[-1]]
    best = int(errors.argmin())
    recipe = replace(recipe, penalty=_PENALTIES[best], shape=tuned or _TREES)
    if tuned:
        return recipe
    growers = []
    for candidates, (fitted_on, held) in zip(linears, splits, strict=True):
        linear = candidates[best]
        if len(linear.preparation.kept):
            watched = linear.rows(held)
            growers.append((TreeGrower(linear.rows(fitted_on), _TREES, loss, watched), watched))
    curve = [sum(grower.error(watched) for grower, watched in growers)]
    while len(curve) <= min(_TREES.trees // _STRIDE, int(np.argmin(curve)) + _PATIENCE):
        for grower, _ in growers:
            done = 0.4 + 0.6 * grower.trees / _TREES.trees
            grower.grow_to(grower.trees + _STRIDE, part(progress, done, done))
        curve.append(sum(grower.error(watched) for grower, watched in growers))
    return recipe.with_trees(trees=int(np.argmin(curve)) * _STRIDE)


def has_skill(truth: Floats, predicted: Floats) -> bool:
    """Whether predictions follow the truth more closely than luck would have them."""
    correlation = correlate(np.column_stack([truth, predicted]))[0, 1]
    return bool(correlation > max(_LEAST_CORRELATION, _STANDARD_ERRORS / np.sqrt(len(truth))))
