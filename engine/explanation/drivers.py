"""Why a forecast is what it is: exact SHAP values, grouped into reasons."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.arrays import Floats, Ints


class Topic(StrEnum):
    RECORD = "record"
    AMOUNT = "amount"
    INDUSTRY = "industry"
    REGION = "region"
    COVERAGE = "coverage"


@dataclass(frozen=True, eq=False)
class Driver:
    """One reason: a group of features, such as all that is known of an enterprise's violations.

    facts: (distinct, f) the figures that its sentence quotes, rounded as they are spoken, so that
        each sentence is worded once however many enterprises share it.
    fact_of: (enterprises,) each enterprise's row of `facts`.
    """

    topic: Topic
    column: str
    facts: Floats
    fact_of: Ints


@dataclass(frozen=True, eq=False)
class Explanation:
    """`base[k] + contributions[k, i].sum()` is enterprise i's chance that indicator k is 1.

    base: (indicators,)
    contributions: (indicators, enterprises, drivers)
    """

    drivers: tuple[Driver, ...]
    base: Floats
    contributions: Floats

    def base_score(self, weights: Floats) -> float:
        return float(weights @ self.base)

    def pulls(self, weights: Floats, rows: Ints) -> Floats:
        """(rows, drivers) SHAP values of the score. A row totals its score less the base score."""
        pulls: Floats = np.einsum("k,knd->nd", weights, self.contributions[:, rows])
        return pulls
