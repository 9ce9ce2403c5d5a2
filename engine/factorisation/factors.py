"""A pair of Boolean factors, and the table against which their error is counted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Bools, Floats
from engine.factorisation.distinct import DistinctRows


@dataclass(frozen=True, eq=False)
class Factors:
    """The paper's A, `members` (rows, k), and B, `patterns` (k, columns)."""

    members: Bools
    patterns: Bools

    @classmethod
    def empty(cls, rows: int, columns: int) -> Self:
        return cls(np.zeros((rows, 0), dtype=bool), np.zeros((0, columns), dtype=bool))

    @property
    def k(self) -> int:
        return len(self.patterns)

    def coverage(self) -> Floats:
        """How many patterns cover each cell."""
        coverage: Floats = self.members.astype(np.float32) @ self.patterns.astype(np.float32)
        return coverage

    def product(self) -> Bools:
        return self.coverage() > 0

    def transposed(self) -> "Factors":
        return Factors(self.patterns.T, self.members.T)

    def adding(self, members: Bools, pattern: Bools) -> "Factors":
        return Factors(
            np.column_stack([self.members, members]), np.vstack([self.patterns, pattern])
        )

    def keeping(self, kept: Bools) -> "Factors":
        return Factors(self.members[:, kept], self.patterns[kept])


class GainTable:
    """The distinct rows to fit, as what covering each cell would gain.

    Covering a one gains 1, covering a zero loses `zero_cost`, and an unknown cell is neutral.

    signs, gains: (rows, columns) that gain for one copy of the row, and for all its copies.
    ones: the number of ones in the table, which is the error when nothing is covered.
    """

    def __init__(self, rows: DistinctRows, zero_cost: int = 1) -> None:
        self.rows = rows
        self.signs: Floats = np.minimum(rows.signs, zero_cost * rows.signs).astype(np.float32)
        self.counts: Floats = rows.counts.astype(np.float32)
        self.gains: Floats = self.signs * self.counts[:, None]
        self.ones = total(np.maximum(self.gains, 0))

    def error(self, factors: Factors) -> float:
        """The number of known cells that the product gets wrong."""
        return self.ones - total(self.gains * factors.product())


def total(cells: Floats) -> float:
    """The exact sum of a table of whole numbers. Single precision is enough for one column only."""
    return float(cells.sum(axis=0).sum(dtype=np.float64))
