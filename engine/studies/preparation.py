"""Screening, filling in and scaling features, all learnt from the training rows alone."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.learning.metrics import correlate
from engine.studies.descriptions import Cleaning
from engine.studies.examples import HISTORY, Examples

_FEWEST_KNOWN = 10
_MOST_FEATURES = 80
_STRONGEST_KEPT = 3
_ROWS_LOOKED_AT = 10_000


class FeatureOutcome(StrEnum):
    """What became of a feature."""

    USED = "used"
    LACKING = "lacking"
    SPARSE = "sparse"
    CONSTANT = "constant"
    ALIKE = "alike"
    WEAK = "weak"


@dataclass(frozen=True, eq=False)
class Preparation:
    """What was learnt about the features, to be applied to any rows.

    fates, kept: what became of every feature, and the positions of those that are used. The arrays
        below have one entry for each kept feature.
    robust: True in the default set-up, where a blank is information and long tails are compressed.
        Otherwise blanks are only filled in, and features are scaled from 0 to 1.
    fill, low, high, spread: the value that a blank takes, the least and the greatest value, and a
        measure of spread like the standard deviation.
    compressed: whether values far from the median are drawn in, by arcsinh.
    flagged: the positions among `kept` whose blanks get a yes/no term in a linear model.
    """

    fates: tuple[FeatureOutcome, ...]
    kept: Ints
    robust: bool
    fill: Floats
    low: Floats
    high: Floats
    spread: Floats
    compressed: Bools
    flagged: Ints

    def filled(self, features: Floats) -> Floats:
        values = features[:, self.kept]
        return np.where(np.isnan(values), self.fill, values)

    def for_trees(self, features: Floats) -> Floats:
        return features[:, self.kept] if self.robust else self.filled(features)

    def for_linear(self, features: Floats) -> Floats:
        """(n, kept + flagged) the filled and scaled features, then a 1 for each flagged blank."""
        values = self.filled(features)
        if not self.robust:
            return (values - self.low) / (self.high - self.low)
        np.clip(values, self.low, self.high, out=values)
        values -= self.fill
        values /= 2 * self.spread
        np.arcsinh(values, out=values, where=self.compressed)
        values *= 2
        return np.hstack([values, np.isnan(features[:, self.kept[self.flagged]])])


def prepare(train: Examples, cleaning: Cleaning, robust: bool) -> Preparation:
    train = train.at_most(_ROWS_LOOKED_AT)
    values = train.features.astype(float)
    known = np.asarray((~np.isnan(values)).sum(axis=0))
    # Sorting puts blanks last, so any quantile is a look-up.
    ordered = np.sort(values, axis=0)
    places = np.outer([0, 0.25, 0.5, 0.75, 1], np.maximum(known - 1, 0)).round().astype(int)
    low, lower, middle, upper, high = np.take_along_axis(ordered, places, axis=0)
    is_history = np.isin(train.names, HISTORY)
    fates = np.full(len(known), FeatureOutcome.USED, dtype=object)
    fates[~(high > low)] = FeatureOutcome.CONSTANT
    fates[(known < _FEWEST_KNOWN) | (known < (1 - cleaning.most_blank) * len(train))] = (
        FeatureOutcome.SPARSE
    )
    filled = np.nan_to_num(np.where(np.isnan(values), middle, values))
    deviation = filled.std(axis=0)
    spread = np.where((upper > lower) & ~is_history, (upper - lower) / 1.35, deviation)
    if robust:
        filled = np.arcsinh((filled - np.nan_to_num(middle)) / np.where(spread > 0, 2 * spread, 1))
    correlations = correlate(np.column_stack([filled, train.truth]))
    with_target = correlations[-1, :-1]
    _screen(fates, correlations[:-1, :-1], with_target, is_history, len(train), cleaning)
    kept = np.flatnonzero(fates == FeatureOutcome.USED)
    worst = np.where(with_target >= 0, low, high)
    fill = np.asarray(worst if cleaning.unfavourable else middle, float)
    return Preparation(
        tuple(fates),
        kept,
        robust,
        fill=fill[kept],
        low=low[kept],
        high=high[kept],
        spread=spread[kept],
        compressed=~is_history[kept],
        flagged=np.flatnonzero(robust & (len(train) - known[kept] >= _FEWEST_KNOWN)),
    )


def _screen(
    fates: np.ndarray, alike: Floats, fit: Floats, spared: Bools, rows: int, cleaning: Cleaning
) -> None:
    """Mark in `fates` the features that repeat a stronger one, or are too weak.

    alike, fit: the features' correlations with one another, and with the target.
    spared: the features that are kept whatever those are.
    """
    f_scores = fit**2 / np.maximum(1 - fit**2, 1e-12) * (rows - 2)
    kept: list[int] = []
    for at in np.argsort(-np.where(spared, np.inf, f_scores), kind="stable").tolist():
        if fates[at] != FeatureOutcome.USED:
            continue
        is_weak = f_scores[at] < cleaning.least_f and len(kept) >= _STRONGEST_KEPT
        if not spared[at] and (np.abs(alike[at, kept]) > cleaning.most_alike).any():
            fates[at] = FeatureOutcome.ALIKE
        elif not spared[at] and (is_weak or len(kept) >= _MOST_FEATURES):
            fates[at] = FeatureOutcome.WEAK
        else:
            kept.append(at)
