"""A Study: each firm's value now, its forecast, and why."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.problems import Problem
from engine.studies.risk import CLAIMS
from engine.studies.scores import Score
from engine.studies.targets import Target

OWN_HISTORY = "own_history"
COVERAGE = 0.8
_REASONS = 3
_NEGLIGIBLE = 0.1


class StudyVerdict(StrEnum):
    """How far the forecast can be trusted."""

    BETTER = "better"
    NO_BETTER = "no-better"
    UNTESTED = "untested"
    NO_SKILL = "no-skill"
    TOO_LITTLE = "too-little"
    FORMULA = "formula"


class DriverLevel(IntEnum):
    """Where a firm's value of a driver stands among the others'."""

    UNKNOWN = 0
    LOW = 1
    MIDDLE = 2
    HIGH = 3
    NO = 4
    YES = 5


@dataclass(frozen=True, eq=False)
class Study:
    """Rows follow `firms` (id, name, industry, region). Values are in the target's own unit.

    year: the year forecast.
    current, current_year: the last known value (NaN if none) and its year (0 if none).
    low, high: hold the outcome in `COVERAGE` of cases; NaN where no interval can be given.
    levels: the risk band (see `risk`), or None if the target is not a risk.
    pulls: (n, drivers) SHAP values, which total `basis` less `base`.
    standings: (n, drivers) the `DriverLevel` of each firm's value of each driver.
    scores: those of the model and of "same as last year" on `year - 1`, if that could be tested.
    sides: (n, 2) what a firm claims and what it does, standardised, if the target is their gap.
    parts, weights: (n, drivers) the shares, 0 to 1, that a formula combines, and their weights.
    """

    code: str
    target: Target
    year: int
    verdict: StudyVerdict
    firms: pd.DataFrame
    current: Floats
    current_year: Ints
    forecast: Floats
    low: Floats
    high: Floats
    levels: Ints | None
    drivers: tuple[str, ...]
    base: float
    pulls: Floats
    standings: Ints
    scores: tuple[Score, ...] = ()
    sides: Floats | None = None
    parts: Floats | None = None
    weights: tuple[float, ...] = ()
    notes: tuple[Problem, ...] = ()

    @property
    def rests_on_current(self) -> bool:
        """Whether firms are ranked by their last known values, and not by the forecast."""
        return self.code == CLAIMS or self.verdict in (
            StudyVerdict.NO_SKILL,
            StudyVerdict.TOO_LITTLE,
        )

    @property
    def basis(self) -> Floats:
        """The values by which firms are ranked and banded."""
        return self.current if self.rests_on_current else self.forecast

    @cached_property
    def ranks(self) -> Floats:
        """1 for the highest value."""
        return pd.Series(self.basis).rank(method="min", ascending=False).to_numpy()

    @cached_property
    def current_ranks(self) -> Floats:
        return pd.Series(self.current).rank(method="min", ascending=False).to_numpy()

    @cached_property
    def order(self) -> Ints:
        """The riskiest first if the target is a risk, else the highest."""
        if self.levels is None:
            return np.argsort(-self.basis, kind="stable")
        return np.lexsort((self.target.better * self.basis, -self.levels))

    @cached_property
    def by_importance(self) -> Ints:
        """The drivers' positions, those with the largest SHAP values first."""
        return np.argsort(-np.abs(self.pulls).mean(axis=0), kind="stable")

    def main_drivers(self, rows: Ints) -> Ints:
        """(rows, up to 3) the drivers that most set each firm apart, padded with -1."""
        pulls = self.pulls[rows]
        support = pulls * np.sign(pulls.sum(axis=1, keepdims=True))
        # "It is about average" explains nothing.
        support[self.standings[rows] == DriverLevel.MIDDLE] = 0
        best = np.argsort(-support, axis=1, kind="stable")[:, :_REASONS]
        sizes = np.take_along_axis(support, best, axis=1)
        return np.where(sizes > _NEGLIGIBLE * sizes[:, :1], best, -1)


def driver_levels(values: Floats) -> Ints:
    """The `DriverLevel` of each of one driver's values."""
    known = values[~np.isnan(values)]
    if not known.size:
        return np.zeros(len(values), np.int8)
    if ((known == 0) | (known == 1)).all():
        kinds = np.where(values == 1, DriverLevel.YES, DriverLevel.NO)
    else:
        # Tied values take their middle rank, so a lowest grade that most firms share reads as low.
        sample = np.sort(known[:: 1 + len(known) // 5000])
        below = np.searchsorted(sample, values) + np.searchsorted(sample, values, "right")
        kinds = DriverLevel.LOW + np.digitize(below / (2 * len(sample)), [0.42, 0.58])
    return np.where(np.isnan(values), DriverLevel.UNKNOWN, kinds).astype(np.int8)
