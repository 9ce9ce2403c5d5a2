"""Why a forecast is what it is: exact SHAP values, grouped into drivers that read as reasons."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

import numpy as np

from engine.arrays import Bools, Floats, Ints


class Topic(StrEnum):
    """What a driver is about, which decides the columns of its `facts`. A year of 0 is "never".

    RECORD is a yes/no column, whose marked value is an indicator's bad value and otherwise 1. It
    has five facts: the marked years in the window, the known years in it, the window's length, the
    last marked year and the last known year. The window is the last three years, or fewer if the
    data is shorter.

    AMOUNT is a number. Its fact is its `Band` among the register.

    INDUSTRY and REGION have as their fact the group's rate of incidents divided by the overall
    rate, or -1 if the group is unknown.

    COVERAGE is how much is on record. Its facts are the number of years with a known outcome, and
    the last of them.

    RISK is a greenwashing or ESG risk that has a weight. Its fact is 1 if the risk is high, 0 if it
    is not, and -1 if it is unknown.

    OTHER gathers whatever has no driver of its own. Its fact is always 0.
    """

    RECORD = "record"
    AMOUNT = "amount"
    INDUSTRY = "industry"
    REGION = "region"
    COVERAGE = "coverage"
    RISK = "risk"
    OTHER = "other"


class Band(IntEnum):
    """Where an enterprise's last known amount stands among the others'."""

    UNKNOWN = 0
    ZERO = 1
    LOWEST_TENTH = 2
    LOW = 3
    MIDDLE = 4
    HIGH = 5
    HIGHEST_TENTH = 6


@dataclass(frozen=True, eq=False)
class Driver:
    """One reason: a group of features, such as all that is known of an enterprise's violations.

    column: the column of a RECORD or an AMOUNT, the code of a RISK, and otherwise "".
    facts: a row for each distinct set of figures that the reason's sentence quotes. They are
        rounded as they are shown, so a sentence is worded once however many enterprises share it.
    fact_of: (enterprises,) each enterprise's row of `facts`.
    leaning: for each row of `facts`, -1 if it reads as bad news, 1 as good news, and 0 as neither.
    """

    topic: Topic
    column: str
    facts: Floats
    fact_of: Ints
    leaning: Ints

    @property
    def ordinary(self) -> Bools:
        """For each row of `facts`, whether it says only "about average", which is no reason."""
        if self.topic is Topic.AMOUNT:
            return np.asarray(self.facts[:, 0] == Band.MIDDLE)
        return np.asarray((self.facts[:, 0] == 1) & (self.topic in (Topic.INDUSTRY, Topic.REGION)))


@dataclass(frozen=True, eq=False)
class Explanation:
    """`base[k] + contributions[k, i].sum()` is enterprise i's chance that indicator k is 1.

    base: (indicators,)
    contributions: (indicators, enterprises, drivers), in single precision.
    """

    drivers: tuple[Driver, ...]
    base: Floats
    contributions: Floats

    def base_score(self, weights: Floats) -> float:
        return float(weights @ self.base)

    def pulls(self, weights: Floats, rows: Ints) -> Floats:
        """(rows, drivers) SHAP values of the score. A row totals its score less the base score."""
        pulls = np.zeros((len(rows), len(self.drivers)))
        for weight, contributions in zip(weights, self.contributions, strict=True):
            pulls += weight * contributions[rows]
        return pulls
