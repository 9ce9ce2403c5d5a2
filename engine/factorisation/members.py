"""Which patterns a row holds, including where its unknown cells leave that open."""

import numpy as np

from engine.arrays import Bools
from engine.factorisation.distinct import Signs
from engine.factorisation.factors import Factors, GainTable
from engine.factorisation.polish import best_members

_CHUNK_ROWS = 16_384


def usual_members(table: GainTable, factors: Factors) -> Bools:
    """Whether each pattern is a safe guess: every column of it is more often one than zero."""
    usual: Bools = ~(factors.patterns @ (table.gains.sum(axis=0) <= 0))
    return usual


def fill_unknown(table: GainTable, factors: Factors, usual: Bools) -> Factors:
    """Where all of a pattern's cells are unknown in a row, give it the pattern if it is usual."""
    knows = np.abs(table.signs) @ factors.patterns.T > 0
    return Factors(np.where(knows, factors.members, usual), factors.patterns)


def assign(signs: Signs, patterns: Bools, usual: Bools, held: Bools | None = None) -> Factors:
    """Give each row its best patterns, searching from those `held` so far."""
    members = np.zeros((len(signs), len(patterns)), dtype=bool) if held is None else held.copy()
    for start in range(0, len(signs), _CHUNK_ROWS):
        chunk = slice(start, start + _CHUNK_ROWS)
        gains = signs[chunk].astype(np.float32)
        members[chunk] = best_members(gains, Factors(members[chunk], patterns), usual)
    return Factors(members, patterns)
