"""The three variants of MEBF, and what a user can set about them."""

from dataclasses import dataclass
from enum import StrEnum

from engine.problems import Refusal

LIMITS = {
    "k": (1, 20),
    "threshold": (0, 0.99),
    "delta": (0, 0.99),
    "beta": (0, 1),
    "gamma": (0, 1),
    "epochs": (0, 1000),
}


class FactorisationProblem(StrEnum):
    OUT_OF_RANGE = "factorisation.out_of_range"


class Variant(StrEnum):
    MEBF = "mebf"
    MEBF_PLUS = "mebf+"
    MEBF_PLUS_PLUS = "mebf++"


@dataclass(frozen=True)
class FactorisationSettings:
    """The paper's parameters. MEBF reads only the first three.

    k: the most patterns to find; None chooses it by held-out cells.
    threshold: t, the share of a seed's ones that a line must exceed to join it. None means 0.7 for
        MEBF, and the table's density for the others.
    delta: growth stops once no more than this share of the ones is uncovered.
    beta, gamma: the densities of a row of A and a column of B past which a repair prefers to drop.
    epochs: the most sweeps of repairs.
    polish: whether to end with an exact search of memberships, which the paper does not have.
    """

    k: int | None = None
    threshold: float | None = None
    delta: float = 0.05
    beta: float = 0.3
    gamma: float = 0.9
    epochs: int = 100
    polish: bool = True

    def __post_init__(self) -> None:
        for setting, (low, high) in LIMITS.items():
            value = getattr(self, setting)
            if value is not None and not low <= value <= high:
                raise Refusal.of(
                    FactorisationProblem.OUT_OF_RANGE, setting=setting, low=low, high=high
                )


DEFAULTS = FactorisationSettings()
