"""A yes/no table reduced to its distinct rows, in an order that the input's order cannot change."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints

type Signs = NDArray[np.int8]
"""Cells as +1 (one), -1 (zero) or 0 (unknown): what covering each cell gains."""

_COUNTABLE_WIDTH = 10


@dataclass(frozen=True, eq=False)
class DistinctRows:
    """`signs[row_of]` is the whole table, in which distinct row i occurs `counts[i]` times."""

    signs: Signs
    counts: Ints
    row_of: Ints

    def sample(self, size: int) -> Signs:
        """Up to `size` rows at even steps through the sorted table."""
        total = len(self.row_of)
        size = min(size, total)
        steps = (2 * np.arange(size) + 1) * total // (2 * size)
        return self.signs[np.searchsorted(np.cumsum(self.counts), steps, side="right")]


def signs_of(matrix: Floats) -> Signs:
    signs: Signs = (matrix == 1).view(np.int8) - (matrix == 0).view(np.int8)
    return signs


def distinct_rows(signs: Signs) -> DistinctRows:
    row_of = _count_rows(signs) if signs.shape[1] <= _COUNTABLE_WIDTH else _sort_rows(signs)
    counts = np.bincount(row_of)
    example = np.empty(len(counts), dtype=np.intp)
    example[row_of] = np.arange(len(signs))
    return DistinctRows(signs[example], counts, row_of)


def _count_rows(signs: Signs) -> Ints:
    """Number the distinct rows of a narrow table without sorting, reading each row in base 3."""
    codes = np.zeros(len(signs), dtype=np.int32)
    for column in signs.T:
        codes *= 3
        codes += column + 1
    return (np.cumsum(np.bincount(codes) > 0) - 1).take(codes)


def _sort_rows(signs: Signs) -> Ints:
    """Number the distinct rows of a wide table, by sorting them as packed bits."""
    packed = np.hstack([np.packbits(signs > 0, axis=1), np.packbits(signs < 0, axis=1)])
    padded = np.zeros((len(packed), -(-packed.shape[1] // 8) * 8), dtype=np.uint8)
    padded[:, : packed.shape[1]] = packed
    words = padded.view("<u8")
    order = np.lexsort(words.T)
    ordered = words[order]
    row_of = np.zeros(len(words), dtype=np.intp)
    row_of[order[1:]] = np.cumsum((ordered[1:] != ordered[:-1]).any(axis=1))
    return row_of
