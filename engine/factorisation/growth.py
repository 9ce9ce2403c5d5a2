"""MEBF's bidirectional growth, which adds one pattern at a time.

A line is a row or a column. A pattern starts from a seed, the line with the median number of ones
not yet covered, and takes in every line that shares enough of the seed's ones.
"""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Bools, Floats
from engine.factorisation.factors import Factors, GainTable, total
from engine.factorisation.settings import FactorisationSettings, Variant

FIXED_THRESHOLD = 0.7
_MAX_TIED_SEEDS = 32


def thresholds(start: float, dynamic: bool) -> Iterator[float]:
    """The threshold of each round. The dynamic one runs t, 0.9 t, 0.855 t, and so on."""
    rounds = 0
    while True:
        yield start
        rounds += 1
        if dynamic:
            start *= 1 - 1 / (10 * rounds)


def grow(table: GainTable, k: int, variant: Variant, settings: FactorisationSettings) -> Factors:
    dynamic = variant is not Variant.MEBF
    start = settings.threshold
    if start is None:
        density = table.ones / max(total(np.abs(table.gains)), 1)
        start = min(density, 0.99) if dynamic else FIXED_THRESHOLD
    factors = Factors.empty(*table.signs.shape)
    for turn, threshold in zip(range(k), thresholds(start, dynamic), strict=False):
        uncovered = ~factors.product()
        gains = table.gains * uncovered
        if total(np.maximum(gains, 0)) <= settings.delta * table.ones:
            break
        residual = _Residual(table, gains, threshold)
        tries = [[turn % 2], [1 - turn % 2]] if dynamic else [[0, 1]]
        found = next(filter(None, (residual.best(sides, weak=False) for sides in tries)), None)
        found = found or residual.best([0, 1], weak=True)
        if found is None:
            break
        factors = factors.adding(*found)
    return factors


class _Residual:
    """The ones not yet covered. Side 0 seeds from columns, and side 1 from rows."""

    def __init__(self, table: GainTable, gains: Floats, threshold: float) -> None:
        self.gains = gains
        self.ones = (gains > 0).astype(np.float32)
        self.known = np.abs(table.signs)
        self.weights = (table.counts, np.ones(gains.shape[1], dtype=np.float32))
        self.threshold = threshold

    def best(self, sides: list[int], weak: bool) -> tuple[Bools, Bools] | None:
        """The members and pattern that lower the error most, or None if none lowers it.

        `weak` seeds from the two fullest lines and not the median, to find a fainter pattern.
        """
        gain, found = max((self._expand(side, weak) for side in sides), key=lambda each: each[0])
        return found if gain > 0 else None

    def _expand(self, side: int, weak: bool) -> tuple[float, tuple[Bools, Bools]]:
        ones, known, gains = (
            each.T if side else each for each in (self.ones, self.known, self.gains)
        )
        along, across = self.weights[side], self.weights[1 - side]
        sums = along @ ones
        seeds = _fullest(ones, sums, across) if weak else _median(ones, sums, across)
        weighted = seeds.T * along
        joined = weighted @ ones > self.threshold * (weighted @ known)
        gained = ((seeds.T @ gains) * joined).sum(axis=1, dtype=np.float64)
        best = int(gained.argmax())
        seed, others = seeds[:, best] > 0, joined[best]
        return float(gained[best]), (others, seed) if side else (seed, others)


def _median(ones: Floats, sums: Floats, copies: Floats) -> Floats:
    """The lines tied for the median sum, leaving out the empty ones."""
    order = np.argsort(sums)
    passed = np.cumsum(copies[order] * (sums[order] > 0))
    middle = sums[order[np.searchsorted(passed, passed[-1] / 2)]]
    return ones[:, np.flatnonzero(sums == middle)[:_MAX_TIED_SEEDS]]


def _fullest(ones: Floats, sums: Floats, copies: Floats) -> Floats:
    """The intersection of the two fullest lines, which may be copies of one distinct line."""
    fullest = np.argsort(-sums, kind="stable")[:2]
    lines = fullest[:1] if copies[fullest[0]] > 1 else fullest
    return ones[:, lines].min(axis=1, keepdims=True)
