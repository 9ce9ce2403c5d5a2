"""Which patterns a row holds, including where its unknown cells leave that open."""

import numpy as np

from engine.arrays import Bools
from engine.factorisation.distinct import Signs
from engine.factorisation.factors import Factors, Table
from engine.factorisation.polish import best_members

_CHUNK_ROWS = 16_384


def usual_members(table: Table, factors: Factors) -> Bools:
    """Whether each pattern suits most of the rows that know any of its cells."""
    suited = table.counts @ (table.signs @ factors.patterns.T > 0)
    usual: Bools = 2 * suited > table.counts @ _knows(table, factors)
    return usual


def fill_unknown(table: Table, factors: Factors, usual: Bools) -> Factors:
    """A row that knows none of a pattern's cells does as most rows do, since unknown is not 0."""
    return Factors(np.where(_knows(table, factors), factors.members, usual), factors.patterns)


def assign(signs: Signs, patterns: Bools, usual: Bools, held: Bools | None = None) -> Factors:
    """Give each row its best patterns, searching from those `held` so far."""
    members = np.zeros((len(signs), len(patterns)), dtype=bool) if held is None else held.copy()
    for start in range(0, len(signs), _CHUNK_ROWS):
        chunk = slice(start, start + _CHUNK_ROWS)
        gains = signs[chunk].astype(np.float32)
        members[chunk] = best_members(gains, Factors(members[chunk], patterns), usual)
    return Factors(members, patterns)


def _knows(table: Table, factors: Factors) -> Bools:
    knows: Bools = np.abs(table.signs) @ factors.patterns.T > 0
    return knows
