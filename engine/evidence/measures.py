"""How well chances agree with what then happened."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats


@dataclass(frozen=True)
class Measures:
    """NaN where a measure has no meaning, such as the AUC of outcomes that are all alike.

    top_tenth: the share of findings among the tenth with the highest chances.
    """

    auc: float
    top_tenth: float
    brier: float


def measure(chances: Floats, outcomes: Floats) -> Measures:
    """`outcomes` are 0 or 1, and at least one. Ties count at their expected value."""
    _, tie, sizes = np.unique(-chances, return_inverse=True, return_counts=True)
    found = np.bincount(tie, outcomes)
    clear = sizes - found
    pairs = found.sum() * clear.sum()
    in_order = (clear * (found.cumsum() - found / 2)).sum()
    tenth = max(1, round(len(chances) / 10))
    in_top = np.interp(tenth, np.pad(sizes.cumsum(), (1, 0)), np.pad(found.cumsum(), (1, 0)))
    return Measures(
        auc=float(in_order / pairs) if pairs else np.nan,
        top_tenth=float(in_top / tenth),
        brier=float(np.mean(np.square(chances - outcomes))),
    )


def auc_error(auc: float, cases: int, clear: int) -> float:
    """Its standard error, from "The meaning and use of the area under a ROC curve"."""
    spread = auc * (1 - auc)
    spread += (cases - 1) * (auc / (2 - auc) - auc**2)
    spread += (clear - 1) * (2 * auc**2 / (1 + auc) - auc**2)
    return float(np.sqrt(max(spread, 0) / (cases * clear)))
