"""The NumPy arrays that pass between layers, and quick ways to match and order them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]
type Texts = NDArray[Any]

ABSENT = -1
# Comparing texts holds the interpreter, which the window shares, so it is done a piece at a time.
_TEXTS_AT_ONCE = 4000


def _pieces(length: int) -> Iterator[slice]:
    starts = range(0, length, _TEXTS_AT_ONCE)
    return (slice(start, min(start + _TEXTS_AT_ONCE, length)) for start in starts)


def positions_in(sorted_ids: Texts, wanted: Texts) -> Ints:
    """Each wanted id's position among the sorted ones, or `ABSENT`."""
    positions = np.full(len(wanted), ABSENT)
    for piece in _pieces(len(wanted) if len(sorted_ids) else 0):
        if np.array_equal(sorted_ids[piece], wanted[piece]):
            positions[piece] = np.arange(piece.start, piece.stop)
        else:
            near = sorted_ids.searchsorted(wanted[piece]).clip(max=len(sorted_ids) - 1)
            positions[piece] = np.where(sorted_ids[near] == wanted[piece], near, ABSENT)
    return positions


def run_starts(texts: Texts) -> Bools:
    """Whether each text differs from the one before it."""
    starts = np.ones(len(texts), dtype=bool)
    for piece in _pieces(len(texts) - 1):
        starts[1:][piece] = texts[1:][piece] != texts[piece]
    return starts


def stable_order(keys: Floats | Ints) -> Ints:
    """A stable argsort, NaN last, from two of NumPy's unstable sorts, which are far quicker."""
    keys = np.where(np.isnan(keys), np.inf, keys)
    order = keys.argsort()
    ordered, bits = keys[order], len(keys).bit_length()
    order[1:] |= np.cumsum(ordered[1:] != ordered[:-1]) << bits
    order.sort()
    return order & ((1 << bits) - 1)
