"""Ridge regression by Newton's method, for any `Loss`: logistic, least squares or asymmetric."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.learning.loss import Loss

_MAX_STEPS = 25
_MAX_HALVINGS = 10


@dataclass(frozen=True, eq=False)
class LinearModel:
    """The margin is `base + coefficients @ (x - means)`. Each term is its feature's SHAP value."""

    base: float
    coefficients: Floats
    means: Floats


class RidgeSolver:
    """Centres one set of examples, which can then be fitted under several penalties.

    values: (features, examples), with no blank. Their precision is used for the large products.
    truth, weights: (examples,). Without weights, every example counts once.
    """

    def __init__(
        self, values: Floats, truth: Floats, loss: Loss, weights: Floats | None = None
    ) -> None:
        self._truth, self._loss = truth, loss
        self._weights: Floats | float = 1.0 if weights is None else weights
        self._means = values.mean(axis=1) if weights is None else values @ (weights / weights.sum())
        self._design = np.ones((len(values) + 1, len(truth)), values.dtype)
        np.subtract(values, self._means[:, None], out=self._design[1:])

    def fit(
        self, penalties: Floats, prior: Floats, tolerance: float, start: Floats | None = None
    ) -> tuple[LinearModel, Floats]:
        """Minimise the loss plus `penalties @ (parameters - prior)**2 / 2`.

        penalties, prior, start: (1 + features,), for the base and then each coefficient. The
            search begins at `start`, or else at `prior`.
        tolerance: the search ends after a step that promises a gain of under half this.
        Returns the model and its (examples,) margins.
        """
        design, truth, loss, weights = self._design, self._truth, self._loss, self._weights

        def evaluate(point: Floats) -> tuple[float, Floats]:
            margins = point.astype(design.dtype) @ design
            penalty = penalties @ (point - prior) ** 2 / 2
            return float(loss.total(margins, truth, weights) + penalty), margins

        point = prior if start is None else start
        lowest, margins = evaluate(point)
        scaled = np.empty_like(design)
        # One Newton step solves least squares exactly.
        for _ in range(1 if loss.is_least_squares else _MAX_STEPS):
            slopes, curvature = loss.derivatives(margins, truth, weights)
            gradient = design @ slopes + penalties * (point - prior)
            np.multiply(design, np.sqrt(curvature), out=scaled)
            step = np.linalg.solve(scaled @ scaled.T + np.diag(penalties), gradient)
            # A full step can overshoot, so it is halved until it does no harm.
            for length in 0.5 ** np.arange(_MAX_HALVINGS):
                tried, tried_margins = evaluate(point - length * step)
                if tried <= lowest:
                    point, lowest, margins = point - length * step, tried, tried_margins
                    break
            else:
                break
            if gradient @ step < tolerance:
                break
        return LinearModel(float(point[0]), point[1:].astype(design.dtype), self._means), margins
