"""What the greenwashing and ESG risks add to the score, if the user gives them a weight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats, positions_in
from engine.forecasting.drivers import Driver, Topic
from engine.studies.risk import STAND_INS, Risk

# The facts of a risk's driver: not high, high, unknown.
_FACTS = np.array([[0.0], [1.0], [-1.0]])
_LEANING = np.array([1, -1, 0])


@dataclass(frozen=True, eq=False)
class RiskTerms:
    """`base + pulls.sum(axis=1)` is added to the scores.

    pulls: (n, drivers) SHAP values, as each risk is a term of its own.
    """

    drivers: tuple[Driver, ...]
    base: float
    pulls: Floats


def study_of(code: str) -> str:
    """A stand-in takes the weight of the study that it stands in for."""
    return next(study for study, other in STAND_INS.items() if code in (study, other))


def risk_terms(
    risks: Sequence[Risk], weights: Mapping[str, float], ids: "pd.Series[str]"
) -> RiskTerms:
    """A high risk adds its weight, and an unknown one the register's average."""
    weighed = [each for each in risks if weights.get(study_of(each.code))]
    drivers, base, pulls = [], 0.0, np.zeros((len(ids), len(weighed)))
    for at, risk in enumerate(weighed):
        weight, average = weights[study_of(risk.code)], float(np.nanmean(risk.high))
        high = np.append(risk.high, np.nan)[positions_in(risk.ids, np.asarray(ids))]
        fact_of = np.nan_to_num(high, nan=2).astype(np.int8)
        drivers.append(Driver(Topic.RISK, risk.code, _FACTS, fact_of, _LEANING))
        base += weight * average
        pulls[:, at] = weight * np.nan_to_num(high - average)
    return RiskTerms(tuple(drivers), base, pulls)
