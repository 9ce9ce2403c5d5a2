"""How well predictions agree with what happened. A metric that the data leaves undefined is NaN."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats


@dataclass(frozen=True)
class ChanceMetrics:
    """The quality of predicted chances of a yes/no outcome.

    auc: how often a yes is given a higher chance than a no. NaN if all outcomes are alike.
    top_tenth: the share of yes among the tenth with the highest chances.
    brier: the mean squared error of the chances.
    """

    auc: float
    top_tenth: float
    brier: float


def chance_metrics(chances: Floats, outcomes: Floats) -> ChanceMetrics:
    """`outcomes` holds one or more 0s and 1s. Tied chances count as if in random order."""
    _, tie, sizes = np.unique(-chances, return_inverse=True, return_counts=True)
    found = np.bincount(tie, outcomes)
    clear = sizes - found
    in_order = (clear * (found.cumsum() - found / 2)).sum()
    tenth = max(1, round(len(chances) / 10))
    in_top = np.interp(tenth, np.pad(sizes.cumsum(), (1, 0)), np.pad(found.cumsum(), (1, 0)))
    return ChanceMetrics(
        auc=_quotient(in_order, found.sum() * clear.sum()),
        top_tenth=float(in_top / tenth),
        brier=mean_squared_error(chances, outcomes),
    )


def auc_error(auc: float, cases: int, clear: int) -> float:
    """The standard error of an AUC measured on `cases` outcomes of yes and `clear` of no.

    From "The meaning and use of the area under a ROC curve".
    """
    spread = auc * (1 - auc)
    spread += (cases - 1) * (auc / (2 - auc) - auc**2)
    spread += (clear - 1) * (2 * auc**2 / (1 + auc) - auc**2)
    return float(np.sqrt(max(spread, 0) / (cases * clear)))


def precision_recall_f1(predicted: Bools, actual: Bools) -> tuple[float, float, float]:
    """For the class marked True. Each is 0 where it would divide by zero, as in scikit-learn."""
    hits, size, calls = int((actual & predicted).sum()), int(actual.sum()), int(predicted.sum())
    return hits / max(calls, 1), hits / max(size, 1), 2 * hits / max(size + calls, 1)


def mean_squared_error(predicted: Floats, truth: Floats) -> float:
    return float(np.mean(np.square(predicted - truth)))


def mean_absolute_error(predicted: Floats, truth: Floats) -> float:
    return float(np.abs(predicted - truth).mean())


def mean_relative_error(predicted: Floats, truth: Floats) -> float:
    """MAPE, as a fraction. It is defined only if every true value is positive."""
    return float(np.mean(np.abs(predicted - truth) / truth)) if (truth > 0).all() else math.nan


def r_squared(predicted: Floats, truth: Floats, features: int | None = None) -> float:
    """The share of the variance explained. Given the number of `features`, the adjusted R²."""
    variance = float(truth.var()) if np.ptp(truth) else 0
    unexplained = _quotient(mean_squared_error(predicted, truth), variance)
    if features is not None:
        unexplained *= _quotient(len(truth) - 1, len(truth) - features - 1)
    return 1 - unexplained


def correlate(columns: Floats) -> Floats:
    """(k, k) Pearson's correlations among the columns of (n, k), with 0 for a constant column."""
    centred = columns - columns.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    centred /= np.where(np.ptp(columns, axis=0) > 0, lengths, np.inf)
    return np.asarray(centred.T @ centred)


def _quotient(top: float, base: float) -> float:
    return float(top / base) if base > 0 else math.nan
