"""Polish, our addition to MEBF+: a local search that lowers the error further.

Rows and columns take their best sets of patterns in turn, and whole patterns are swapped for better
ones.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.factorisation.factors import Factors, GainTable
from engine.progress import Progress, part, unwatched

type Fit = tuple[Factors, float]
"""Factors and their error."""

_BLOCK = 8
_SEEDS = 24
_CAUTIOUS_ZERO_COST = 6
_EXHAUSTIVE_CELLS = 4_000_000


def best_members(gains: Floats, factors: Factors, usual: Bools) -> Bools:
    """Each row's best set of patterns. Between equal sets it takes the one nearest to `usual`.

    Exact up to eight patterns; more are searched eight at a time with the others held still.
    """
    members = factors.members.copy()
    for start in range(0, factors.k, _BLOCK):
        block = np.arange(factors.k) // _BLOCK == start // _BLOCK
        left = gains
        if not block.all():
            left = gains * ~Factors(members, factors.patterns).keeping(~block).product()
        subsets = _subsets(int(block.sum())) ^ usual[block]
        covers = Factors(subsets, factors.patterns[block]).product().astype(np.float32)
        members[:, block] = subsets[(left @ covers.T).argmax(axis=1)]
    return members


def alternate(table: GainTable, factors: Factors) -> Fit:
    """Give rows and columns their best memberships until the error is steady."""
    none = np.zeros(factors.k, dtype=bool)
    error = np.inf
    while True:
        factors = Factors(best_members(table.signs, factors, none), factors.patterns)
        factors = Factors(
            factors.members, best_members(table.gains.T, factors.transposed(), none).T
        )
        before, error = error, table.error(factors)
        if error >= before:
            return factors, error


def extend(table: GainTable, factors: Factors) -> Fit:
    """Add the best pattern that can be found, and let the others make room for it."""
    search = _best_of_all if _is_narrow(table, factors.k) else _best_from_seeds
    return alternate(table, factors.adding(*search(table, factors)))


def fits_of_rising_k(table: GainTable) -> Iterator[Fit]:
    """Good fits of one pattern, then two, and so on, each built on the one before."""
    factors = Factors.empty(*table.signs.shape)
    for cautious in _cautious_growth(table):
        factors, error = min(extend(table, factors), alternate(table, cautious), key=_error)
        yield factors, error


def polish(table: GainTable, factors: Factors, k: int, progress: Progress = unwatched) -> Factors:
    """The best fit of up to k patterns found by swapping, from `factors` and two other starts."""
    factors, error = alternate(table, factors)
    while factors.k < k and error:
        progress(0)
        factors, error = extend(table, factors)
    cautious = next(islice(_cautious_growth(table), k - 1, None))
    starts = [
        (factors, error),
        alternate(table, cautious),
        alternate(table, _single_columns(table, k)),
    ]
    if not _is_narrow(table, k - 1):
        starts = [min(starts, key=_error)]
    fits = (
        _swap(table, *start, part(progress, turn / len(starts), (turn + 1) / len(starts)))
        for turn, start in enumerate(starts)
    )
    return _without_useless(table, *min(fits, key=_error))


def _swap(table: GainTable, factors: Factors, error: float, progress: Progress) -> Fit:
    """Replace each pattern in turn, for as long as that lowers the error."""
    swaps = failures = 0
    while failures < factors.k and error:
        progress(swaps / (swaps + factors.k))
        others = factors.keeping(np.arange(factors.k) > 0)
        swapped, swapped_error = extend(table, others)
        swaps += 1
        if swapped_error < error:
            factors, error, failures = swapped, swapped_error, 0
        else:
            factors = others.adding(factors.members[:, 0], factors.patterns[0])
            failures += 1
    return factors, error


def _single_columns(table: GainTable, k: int) -> Factors:
    """Each of the k fullest columns as a pattern of its own."""
    fullest = _by_fullness(table.gains)[:k]
    return Factors(table.signs[:, fullest] > 0, fullest[:, None] == np.arange(table.signs.shape[1]))


def _by_fullness(gains: Floats) -> Ints:
    return np.argsort(-np.maximum(gains, 0).sum(axis=0), kind="stable")


def _error(fit: Fit) -> float:
    return fit[1]


def _is_narrow(table: GainTable, k: int) -> bool:
    """Whether the table is small enough for `_best_of_all` to try every possible pattern."""
    rows, columns = table.signs.shape
    return bool(rows << (columns + k) <= _EXHAUSTIVE_CELLS)


def _cautious_growth(table: GainTable) -> Iterator[Factors]:
    """Factors of one pattern, then two, and so on, grown with a high cost for covering a zero.

    In a dense table, ordinary growth merges patterns that overlap. The high cost keeps them apart.
    """
    cautious = GainTable(table.rows, _CAUTIOUS_ZERO_COST)
    factors = Factors.empty(*table.signs.shape)
    while True:
        factors = factors.adding(*_best_from_seeds(cautious, factors))
        yield factors


def _without_useless(table: GainTable, factors: Factors, error: float) -> Factors:
    """Drop each pattern whose removal does not raise the error."""
    for index in reversed(range(factors.k)):
        fewer = factors.keeping(np.arange(factors.k) != index)
        if table.error(fewer) <= error:
            factors = fewer
    return factors


def _best_of_all(table: GainTable, factors: Factors) -> tuple[Bools, Bools]:
    """Try every possible pattern, each with the best memberships that it allows."""
    bits = 1 << np.arange(table.signs.shape[1])
    codes = np.arange(1 << len(bits))
    joined = ((codes[:, None] & bits) > 0).astype(np.float32) @ table.gains.T
    # After each step, joined[p] is a row's best gain from p with any of the patterns so far.
    for pattern in factors.patterns @ bits:
        np.maximum(joined, joined[codes | pattern], out=joined)
    without = joined[0]
    best = np.maximum(joined, without).sum(axis=1, dtype=np.float64).argmax()
    return joined[best] > without, (best & bits) > 0


def _best_from_seeds(table: GainTable, factors: Factors) -> tuple[Bools, Bools]:
    """The members and columns of a good next pattern, where trying every one would be too slow.

    Several columns with uncovered ones each seed a set of members. The columns and the members are
    then chosen for each other three times over, and the best result is taken.
    """
    gains = table.gains * ~factors.product()
    fullest = _by_fullness(gains)
    seeds = np.unique(np.geomspace(1, len(fullest), _SEEDS).round().astype(int) - 1)
    members = (gains[:, fullest[seeds]] > 0).astype(np.float32)
    for _ in range(3):
        patterns = (gains.T @ members > 0).astype(np.float32)
        gained = gains @ patterns
        members = (gained > 0).astype(np.float32)
    best = (gained * members).sum(axis=0, dtype=np.float64).argmax()
    return members[:, best] > 0, patterns[:, best] > 0


@cache
def _subsets(k: int) -> Bools:
    """Every subset of k patterns, the smallest first."""
    subsets = (np.arange(1 << k)[:, None] >> np.arange(k)) & 1
    ordered: Bools = subsets[np.argsort(subsets.sum(axis=1), kind="stable")] > 0
    return ordered
