"""The rates of each industry and region, shrunk toward the rate of the whole."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.forecasting.history import History

# A group's own rate counts for half once it would be expected to hold this much variance.
_HALF_TRUST = 4.0


@dataclass(frozen=True, eq=False)
class Peers:
    """Rates of the marked value, for each indicator and for any incident.

    overall: (targets,) never quite 0 or 1.
    rates: for industry and for region, (targets, codes). The unknown group has the overall rate.
    """

    overall: Floats
    rates: tuple[Floats, ...]

    @classmethod
    def of(cls, history: History, targets: int, codes: Ints) -> Self:
        """`codes` is (2,): the highest code of an industry, and of a region."""
        marked, known = history.lasting[:targets], history.lasting_years[:targets]
        overall = (marked.sum(axis=1, dtype=float) + 0.5) / (known.sum(axis=1, dtype=float) + 1)
        prior = (_HALF_TRUST / (overall * (1 - overall)))[:, None]
        rates = []
        for group, highest in zip(history.groups.astype(np.intp), codes, strict=True):
            ones, years = (
                np.array([np.bincount(group, line, highest + 1) for line in sums])
                for sums in (marked, known)
            )
            ones[:, 0] = years[:, 0] = 0
            rates.append((ones + prior * overall[:, None]) / (years + prior))
        return cls(overall, tuple(rates))

    def shifts(self, target: int, groups: Ints) -> Floats:
        """(2, n) how far each one's industry and region stand from the whole, in log-odds."""
        whole = log_odds(self.overall[target])
        return np.array(
            [
                (log_odds(rates[target]) - whole).astype(np.float32)[group]
                for rates, group in zip(self.rates, groups, strict=True)
            ]
        )


def log_odds(chance: Floats) -> Floats:
    return np.log(chance / (1 - chance))


def chance_of(margin: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(margin, -30, 30)))
