"""A Forecast: next year's probability for every indicator and enterprise."""

from dataclasses import dataclass

import pandas as pd

from engine.arrays import Bools, Floats, Ints
from engine.forecasting.drivers import Explanation
from engine.forecasting.methods import Method
from engine.problems import Problem


@dataclass(frozen=True, eq=False)
class Forecast:
    """Rows follow `enterprises` and columns follow `names`. Weights and vetoes play no part.

    year: the year forecast.
    latest_year: the last year with any record, finished or not.
    enterprises: the register (id, name, industry, region), sorted by id.
    chances: (n, k) the probability that the indicator is 1.
    finding_chance: (n,) of at least one incident; NaN if no indicator is an incident.
    factorised: (n, k) what MEBF++ alone predicts.
    last_value, last_year: (n, k) the last known value (NaN if none) and its year (0 if none). An
        unfinished year counts only where it records the bad value.
    little_history: (n,) the forecast rests mostly on peers.
    notes: what this forecast can and cannot tell.
    """

    method: Method
    year: int
    latest_year: int
    enterprises: pd.DataFrame
    names: tuple[str, ...]
    chances: Floats
    finding_chance: Floats
    factorised: Floats
    last_value: Floats
    last_year: Ints
    little_history: Bools
    explanation: Explanation
    notes: tuple[Problem, ...] = ()
