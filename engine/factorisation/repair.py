"""The paper's Algorithm 2, changed so that flipping an entry never raises the error."""

import numpy as np

from engine.arrays import Floats
from engine.factorisation.factors import Factors, GainTable
from engine.factorisation.settings import FactorisationSettings


def repair(table: GainTable, factors: Factors, settings: FactorisationSettings) -> Factors:
    """An epoch makes the best flip in every row of A, and then in every column of B."""
    for _ in range(settings.epochs if factors.k else 0):
        factors, row_flips = _flip(table.signs, factors, settings.beta)
        turned, column_flips = _flip(table.gains.T, factors.transposed(), settings.gamma)
        factors = turned.transposed()
        if not row_flips + column_flips:
            break
    return factors


def _flip(gains: Floats, factors: Factors, density: float) -> tuple[Factors, int]:
    """Make the best flip in each row of `members`, and return the factors and how many flipped.

    Rows do not affect one another, so all of them flip at once.
    """
    coverage, members = factors.coverage(), factors.members.copy()
    patterns = factors.patterns.T.astype(np.float32)
    joining, leaving = (gains * (coverage == 0)) @ patterns, -(gains * (coverage == 1)) @ patterns
    gained = leaving * members + joining * ~members
    # Gains are whole numbers, so the density limit decides only between equal moves. Over the
    # limit, it also prefers dropping an entry that does nothing to leaving the row as it is.
    too_dense = members.mean(axis=1, keepdims=True) > density
    preferred = gained + np.where(too_dense, 0.5, -0.5) * members
    rows = np.flatnonzero(preferred.max(axis=1) > 0)
    members[rows, preferred.argmax(axis=1)[rows]] ^= True
    return Factors(members, factors.patterns), len(rows)
