"""The forecasting methods that a user can choose, and their settings."""

from dataclasses import dataclass
from enum import StrEnum

from engine.factorisation.settings import DEFAULTS, FactorisationSettings


class Method(StrEnum):
    COMBINED = "combined"
    MEBF_PLUS_PLUS = "mebf++"
    MEBF_PLUS = "mebf+"
    MEBF = "mebf"
    LAST_KNOWN = "last-known"


@dataclass(frozen=True)
class ForecastSettings:
    """Everything besides the indicators whose change calls for a new fit."""

    method: Method = Method.COMBINED
    factorisation: FactorisationSettings = DEFAULTS
