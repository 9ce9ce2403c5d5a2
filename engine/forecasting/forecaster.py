"""The protocol that every forecasting method follows."""

from dataclasses import dataclass
from typing import Protocol

from engine.arrays import Floats
from engine.forecasting.history import History


@dataclass(frozen=True, eq=False)
class Prediction:
    """A forecaster's chances of each indicator's bad value.

    risks: (k, n)
    finding: (n,) the chance of any incident, or None if the method does not model it.
    contributions: (k, drivers, n) SHAP values, which total each risk less the forecaster's `base`.
    """

    risks: Floats
    finding: Floats | None
    contributions: Floats


class Forecaster(Protocol):
    """A fitted method. It treats each enterprise alone, so any of them can be predicted apart."""

    @property
    def base(self) -> Floats:
        """(k,) the risks from which the contributions start."""

    def predict(self, history: History, factorised: Floats) -> Prediction:
        """`factorised` is (k, n): the risks that MEBF++ gives the last known values."""
