"""A risk as the ranking and the plan use it, and the bands that sort firms by it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints, Texts

UNKNOWN, LOW, MEDIUM, HIGH = -1, 0, 1, 2
CLAIMS, INDICATION = "claims", "indication"
STAND_INS = {"greenwashing": CLAIMS, "esg": INDICATION}
"""What is offered in place of each study where there are no ratings."""

_HIGH_FROM, _MEDIUM_FROM = 0.9, 0.7


@dataclass(frozen=True, eq=False)
class Risk:
    """One figure and band for each enterprise of the register.

    code: a key or a value of `STAND_INS`, which says what the figure is.
    grades: the letters of the values from 1 upward, if they are grades.
    """

    code: str
    ids: Texts
    values: Floats
    levels: Ints
    grades: tuple[str, ...] = ()

    @property
    def high(self) -> Floats:
        """1 for a high risk, 0 for a lower one, NaN if it is unknown."""
        return np.where(self.levels == UNKNOWN, np.nan, self.levels == HIGH)


def levels_of(badness: Floats) -> Ints:
    """High for the worst tenth and medium for the next fifth. Equal values share a band."""
    ranks = pd.Series(badness).round(9).rank().to_numpy()
    place = (ranks - 0.5) / max(1, int(np.count_nonzero(~np.isnan(ranks))))
    levels = (place >= _HIGH_FROM).astype(np.int8) + (place >= _MEDIUM_FROM)
    return np.asarray(np.where(np.isnan(badness), UNKNOWN, levels), np.int8)
