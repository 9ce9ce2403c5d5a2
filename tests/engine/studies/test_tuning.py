"""Tuning boosted trees, with every optimiser."""

import time

import numpy as np
import pytest

from engine.learning.loss import Loss
from engine.learning.trees import TreeData, TreeSettings
from engine.progress import Cancelled
from engine.studies.tuning import Budget, tune
from engine.studies.tuning_objective import TuningObjective
from engine.tuning.optimisers import Optimiser
from engine.tuning.search import Effort

every_optimiser = pytest.mark.parametrize("optimiser", Optimiser)
_RANDOM = np.random.default_rng(0)
X = _RANDOM.integers(-3, 4, (240, 3)).astype(float)
Y = X[:, 0] * X[:, 1] + _RANDOM.normal(size=len(X))
FOLDS = [
    tuple(TreeData(X[rows], Y[rows], np.zeros(120)) for rows in halves)
    for halves in ((np.s_[:120], np.s_[120:]), (np.s_[120:], np.s_[:120]))
]
STUMPS = TreeSettings(trees=10, rate=0.1, depth=1)


@every_optimiser
def test_tuning_gains_and_reports_the_true_error_of_its_best(optimiser):
    shares, budget = [], Budget((optimiser,), Effort(3, 1))
    tuning = tune(FOLDS, Loss(), STUMPS, budget, shares.append)
    best = tuning.winner
    assert best.finished and best.rmse < tuning.start_rmse / 1.5 and best.fitted == 6
    assert 100 <= best.shape.trees <= 1000 and 0.01 <= best.shape.rate <= 1
    refitted = TuningObjective(FOLDS, Loss(), STUMPS, lambda: None).error_of(best.shape)
    assert best.rmse**2 == pytest.approx(refitted)
    assert shares == sorted(shares) and 0.8 < shares[-1] <= 1


@every_optimiser
def test_cancelling_leaves_the_best_so_far(optimiser):
    reports = []

    def progress(share):
        if len(reports) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        tune(FOLDS, Loss(), STUMPS, Budget((optimiser,), Effort()), progress, reports.append)
    (course,) = reports[-1].courses
    assert len(course.curve) == 2 and not course.finished and np.isfinite(course.rmse)


def test_the_optimisers_share_the_time_allowed(monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr(time, "monotonic", lambda: next(ticks))
    tuning = tune(FOLDS[:1], Loss(), STUMPS, Budget(tuple(Optimiser), Effort(), seconds=6 * 1050))
    assert [each.optimiser for each in tuning.courses] == list(Optimiser)
    assert not any(each.finished for each in tuning.courses)
    assert next(ticks) == pytest.approx(6 * 1050, abs=30)


def test_no_time_leaves_the_model_untuned():
    tuning = tune(FOLDS, Loss(), STUMPS, Budget(seconds=1e-9))
    assert tuning.courses == () and tuning.winner is None


def test_no_point_is_fitted_twice():
    trees = []
    validation, point = (
        TuningObjective(FOLDS, Loss(), STUMPS, lambda: trees.append(1)),
        np.ones(2) / 2,
    )
    error, grown = validation(point), len(trees)
    assert validation(point + 0.001) == error and len(trees) == grown
    validation(validation.untried(point))
    assert validation.fitted == 2
