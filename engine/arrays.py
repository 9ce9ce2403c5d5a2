"""The NumPy arrays that pass between layers, and matching two of them by id."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]
type Texts = NDArray[Any]

ABSENT = -1
# Comparing texts holds the interpreter, which the window shares, so it is done a piece at a time.
_TEXTS_AT_ONCE = 10_000


def positions_in(sorted_ids: Texts, wanted: Texts) -> Ints:
    """Each wanted id's position among the sorted ones, or `ABSENT`."""
    positions = np.full(len(wanted), ABSENT)
    for start in range(0, len(wanted) if len(sorted_ids) else 0, _TEXTS_AT_ONCE):
        piece = slice(start, start + _TEXTS_AT_ONCE)
        if np.array_equal(sorted_ids[piece], wanted[piece]):
            positions[piece] = np.arange(start, start + len(wanted[piece]))
        else:
            near = sorted_ids.searchsorted(wanted[piece]).clip(max=len(sorted_ids) - 1)
            positions[piece] = np.where(sorted_ids[near] == wanted[piece], near, ABSENT)
    return positions
