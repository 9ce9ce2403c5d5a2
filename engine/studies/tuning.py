"""Tuning boosted trees within a budget, keeping the best result so far if it is cut short."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from engine.arrays import Floats
from engine.learning.loss import Loss
from engine.learning.trees import TreeSettings
from engine.progress import Progress, part, unwatched
from engine.studies.tuning_objective import DIMENSIONS, Fold, TuningObjective
from engine.tuning.optimisers import Optimiser, minimise
from engine.tuning.search import Effort

QUICK = Effort(agents=10, steps=9)


@dataclass(frozen=True)
class Budget:
    """The search ends when its effort or its time is spent. Optimisers share the time equally."""

    optimisers: tuple[Optimiser, ...] = (Optimiser.IHPO,)
    effort: Effort = QUICK
    seconds: float = math.inf
    seed: int = 0


@dataclass(frozen=True)
class SearchOutcome:
    """What one optimiser's search found.

    shape: the best tree settings.
    curve: the lowest cross-validated RMSE after each trial.
    fitted: how many distinct candidates were fitted.
    finished: False if it was stopped before its last trial.
    """

    optimiser: Optimiser
    shape: TreeSettings
    curve: tuple[float, ...]
    fitted: int
    seconds: float
    finished: bool

    @property
    def rmse(self) -> float:
        return self.curve[-1]


@dataclass(frozen=True)
class Tuning:
    """The untuned settings with their cross-validated RMSE, and each optimiser's search."""

    start: TreeSettings
    start_rmse: float
    courses: tuple[SearchOutcome, ...] = ()

    @property
    def winner(self) -> SearchOutcome | None:
        """The best search, if any has beaten the untuned model."""
        better = (each for each in self.courses if each.rmse < self.start_rmse)
        return min(better, key=lambda each: each.rmse, default=None)


class _TimeUp(Exception):
    pass


def tune(
    folds: Sequence[Fold],
    loss: Loss,
    start: TreeSettings,
    budget: Budget,
    progress: Progress = unwatched,
    report: Callable[[Tuning], object] = lambda tuning: None,
) -> Tuning:
    """Search for better settings than `start` with each optimiser of the budget in turn.

    `report` is given the Tuning after every trial, so a caller that cancels still has the best.
    """
    untuned = TuningObjective(folds, loss, start, lambda: progress(0)).error_of(start)
    tuning, count = Tuning(start, math.sqrt(untuned)), len(budget.optimisers)
    for at, optimiser in enumerate(budget.optimisers):
        share = part(progress, at / count, (at + 1) / count)
        tuning = _search(folds, loss, tuning, optimiser, budget, share, report)
    return tuning


def _search(
    folds: Sequence[Fold],
    loss: Loss,
    before: Tuning,
    optimiser: Optimiser,
    budget: Budget,
    progress: Progress,
    report: Callable[[Tuning], object],
) -> Tuning:
    began, allowed = time.monotonic(), budget.seconds / len(budget.optimisers)
    curve: list[float] = []
    tuning = before

    def watch() -> None:
        spent = (time.monotonic() - began) / allowed
        progress(min(1, max(spent, len(curve) / budget.effort.trials)))
        if spent >= 1:
            raise _TimeUp

    def objective(point: Floats) -> float:
        nonlocal tuning
        watch()
        error = validation(point)
        curve.append(math.sqrt(validation.error))
        seconds, finished = time.monotonic() - began, len(curve) == budget.effort.trials
        found = SearchOutcome(
            optimiser, validation.best, (*curve,), validation.fitted, seconds, finished
        )
        tuning = Tuning(before.start, before.start_rmse, (*before.courses, found))
        report(tuning)
        return error

    validation = TuningObjective(folds, loss, before.start, watch)
    with suppress(_TimeUp):
        minimise(optimiser, objective, DIMENSIONS, budget.effort, budget.seed, validation.untried)
    return tuning
