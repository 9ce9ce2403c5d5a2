"""Numbers for the names of industries or regions, whatever the order of the rows."""

import numpy as np
import pandas as pd

from engine.arrays import Ints, Texts

# Comparing text holds the interpreter, which the window shares, so it is done in pieces.
_NAMES_AT_ONCE = 100_000


def name_codes(*columns: Texts) -> tuple[Ints, Texts]:
    """The code of every cell, down one column after another, and the name of every code.

    A blank is 0, and the other names count from 1 in sorted order.
    """
    found = [
        pd.factorize(piece)
        for cells in columns
        for piece in np.array_split(cells, 1 + len(cells) // _NAMES_AT_ONCE)
    ]
    names = np.array(sorted({""}.union(*(distinct for _codes, distinct in found))), dtype=object)
    return np.concatenate([names.searchsorted(distinct)[codes] for codes, distinct in found]), names
