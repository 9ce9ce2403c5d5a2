"""The cross-validated error of boosted trees, which tuning minimises.

Five things make it cheap. The folds are binned once. The error at every number of trees is read
from one run. A run stops when it no longer gains. A candidate far behind the best is dropped after
one fold. No candidate is fitted twice.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from statistics import fmean

import numpy as np

from engine.arrays import Floats
from engine.learning.loss import Loss
from engine.learning.trees import TreeData, TreeGrower, TreeSettings

type Fold = tuple[TreeData, TreeData]
"""The rows to learn from, and those held out."""

DIMENSIONS = 2
FEWEST_TREES, MOST_TREES = 100, 1000
_RATES = np.geomspace(0.01, 1, 25).round(4)
_DEPTHS = range(1, 11)
_GRID = np.array([len(_RATES), len(_DEPTHS)])
_AROUND = sorted(product(range(-4, 5), (0, -1, 1)), key=lambda step: abs(step[0]) + abs(step[1]))
_STRIDE = 10
_PATIENCE = 8
_LEAST_GAIN = 5e-4
_HOPELESS = 1.05
_SKIPPED = FEWEST_TREES // _STRIDE - 1


@dataclass(frozen=True)
class _Run:
    """One candidate's trees on one fold, with the held-out error after every `_STRIDE` trees."""

    grower: TreeGrower
    held: TreeData
    errors: list[float] = field(default_factory=list)


class TuningObjective:
    """An Objective whose two axes are the learning rate and the depth, over the paper's ranges.

    watch: called before every tree. It may raise to stop the search.
    best, error: the settings with the lowest mean squared error so far, and that error.
    """

    def __init__(
        self, folds: Sequence[Fold], loss: Loss, start: TreeSettings, watch: Callable[[], None]
    ) -> None:
        self._folds, self._loss, self._watch = folds, loss, watch
        self._known: dict[tuple[int, ...], float] = {}
        self._first_fold = np.inf
        self.best, self.error = start, np.inf

    def __call__(self, point: Floats) -> float:
        cell = _cell(point)
        if cell not in self._known:
            rate, depth = float(_RATES[cell[0]]), _DEPTHS[cell[1]]
            self._known[cell] = self._try(replace(self.best, rate=rate, depth=depth))
        return self._known[cell]

    @property
    def fitted(self) -> int:
        return len(self._known)

    def untried(self, point: Floats) -> Floats:
        """The point itself if it is not yet fitted, or else its nearest neighbour that is not.

        A swarm soon gathers on its best point, and would otherwise spend its other trials there.
        """
        nearby = (np.clip(point + step / _GRID, 0, 1) for step in _AROUND)
        return next((each for each in nearby if _cell(each) not in self._known), point)

    def error_of(self, shape: TreeSettings) -> float:
        """The cross-validated error with exactly these settings, and no early stop."""
        errors = []
        for train, held in self._folds:
            grower = TreeGrower(train, shape, self._loss, held)
            self._grow(grower, shape.trees)
            errors.append(grower.error(held))
        return float(np.mean(errors))

    def _try(self, shape: TreeSettings) -> float:
        """A candidate's error at its best number of trees. The lowest becomes `best`."""
        runs = [
            _Run(TreeGrower(train, shape, self._loss, held), held) for train, held in self._folds
        ]
        first = self._curve(runs[:1], _HOPELESS * self._first_fold)
        lowest = min(first[min(_SKIPPED, len(first) - 1) :])
        if lowest > _HOPELESS * self._first_fold:
            # The other folds are skipped. This estimate is always worse than the best error, which
            # is all that the optimiser needs to know.
            return self.error * lowest / self._first_fold if self._first_fold else np.inf
        curve = self._curve(runs, np.inf)
        at = _SKIPPED + int(np.argmin(curve[_SKIPPED:]))
        if curve[at] < self.error:
            self.best = replace(shape, trees=(at + 1) * _STRIDE)
            self.error, self._first_fold = curve[at], lowest
        return curve[at]

    def _curve(self, runs: list[_Run], hopeless: float) -> list[float]:
        """The mean held-out error after every `_STRIDE` trees, until `_should_stop`."""
        curve: list[float] = []
        while len(curve) < MOST_TREES // _STRIDE and not _should_stop(curve, hopeless):
            for run in runs:
                if len(run.errors) == len(curve):
                    self._grow(run.grower, _STRIDE)
                    run.errors.append(run.grower.error(run.held))
            curve.append(fmean(run.errors[len(curve)] for run in runs))
        return curve

    def _grow(self, grower: TreeGrower, trees: int) -> None:
        grower.grow_to(grower.trees + trees, lambda _done: self._watch())


def _cell(point: Floats) -> tuple[int, ...]:
    """The positions in `_RATES` and `_DEPTHS` that a point of the unit square stands for."""
    return tuple(np.minimum((point * _GRID).astype(int), _GRID - 1).tolist())


def _should_stop(curve: list[float], hopeless: float) -> bool:
    """Whether the error has stopped falling, or can no longer get below `hopeless`."""
    if len(curve) <= _SKIPPED:
        return len(curve) > 1 and curve[-1] > max(curve[-2], hopeless)
    gain = curve[-1 - _PATIENCE] - min(curve[-_PATIENCE:])
    # The error falls ever more slowly, so its present pace bounds what is left to gain.
    reachable = curve[-1] - gain * (MOST_TREES // _STRIDE - len(curve)) / _PATIENCE
    return gain <= _LEAST_GAIN * curve[-1] or reachable > hopeless
