"""The paper's Algorithm 2, mended: flip one entry of a factor, but only where the error falls."""

import numpy as np

from engine.arrays import Floats
from engine.factorisation.factors import Factors, Table
from engine.factorisation.settings import FactorisationSettings


def repair(table: Table, factors: Factors, settings: FactorisationSettings) -> Factors:
    """An epoch makes the best flip in every row of A, and then in every column of B."""
    for _ in range(settings.epochs if factors.k else 0):
        factors, row_flips = _flip(table.signs, factors, settings.beta)
        turned, column_flips = _flip(table.gains.T, factors.transposed(), settings.gamma)
        factors = turned.transposed()
        if not row_flips + column_flips:
            break
    return factors


def _flip(gains: Floats, factors: Factors, density: float) -> tuple[Factors, int]:
    """Rows do not affect one another, so all of them flip at once."""
    depth, members = factors.depth(), factors.members.copy()
    patterns = factors.patterns.T.astype(np.float32)
    joining, leaving = (gains * (depth == 0)) @ patterns, -(gains * (depth == 1)) @ patterns
    gained: Floats = np.where(members, leaving, joining)
    # Gains are whole numbers, so a half decides only between equal moves.
    too_dense = members.mean(axis=1, keepdims=True) > density
    choice = (gained + 0.5 * (members == too_dense)).argmax(axis=1)
    rows = np.flatnonzero(gained.max(axis=1) > 0)
    members[rows, choice[rows]] ^= True
    return Factors(members, factors.patterns), len(rows)
