"""A ridge logistic regression by Newton's method, drawn toward expected coefficients."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.forecasting.peers import chance_of, log_odds

_MAX_STEPS = 25
_CONVERGED = 0.1
_INTERCEPT_PENALTY = 0.3


@dataclass(frozen=True, eq=False)
class Logistic:
    """The margin is `base + coefficients @ (x - means)`, whose terms are its SHAP values."""

    base: float
    coefficients: Floats
    means: Floats


def fit_logistic(
    values: Floats, labels: Floats, weights: Floats, penalties: Floats, expected: Floats
) -> tuple[Logistic, Floats]:
    """The model and its margins, for `values` of (features, examples) in single precision.

    It minimises the weighted log loss plus `penalties @ (coefficients - expected)**2 / 2`.
    """
    means = values @ (weights / weights.sum())
    design = np.ones((len(values) + 1, len(labels)), np.float32)
    np.subtract(values, means[:, None], out=design[1:])
    rate = (weights @ labels + 0.5) / (weights.sum() + 1)
    prior = np.concatenate([log_odds(np.array([rate], dtype=float)), expected])
    penalties = np.concatenate([[_INTERCEPT_PENALTY], penalties])

    def loss_at(point: Floats) -> tuple[float, Floats]:
        margins = point.astype(np.float32) @ design
        losses = np.log1p(np.exp(-np.abs(margins))) + np.maximum(margins, 0) - labels * margins
        total = (weights * losses).sum(dtype=float) + penalties @ (point - prior) ** 2 / 2
        return float(total), margins

    point = prior
    loss, margins = loss_at(point)
    scaled = np.empty_like(design)
    for _ in range(_MAX_STEPS):
        chances = chance_of(margins)
        slope = design @ (weights * (chances - labels)) + penalties * (point - prior)
        np.multiply(design, np.sqrt(weights * chances * (1 - chances)), out=scaled)
        step = np.linalg.solve(scaled @ scaled.T + np.diag(penalties), slope)
        for length in 0.5 ** np.arange(10):
            tried, tried_margins = loss_at(point - length * step)
            if tried <= loss:
                point, loss, margins = point - length * step, tried, tried_margins
                break
        else:
            break
        if slope @ step < _CONVERGED:
            break
    return Logistic(float(point[0]), point[1:].astype(np.float32), means), margins
