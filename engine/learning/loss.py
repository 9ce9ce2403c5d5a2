"""The loss that a model minimises, and the step between a chance and its log-odds.

A model's raw output is called its margin, as in XGBoost. For a yes/no outcome the margin is in
log-odds. For a number it is the prediction itself.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.learning.metrics import mean_squared_error

# Past this, a chance would round to exactly 1 in single precision.
_LARGEST_LOG_ODDS = 15


def log_odds(chance: Floats) -> Floats:
    return np.log(chance / (1 - chance))


def chance_of(margin: Floats) -> Floats:
    """The logistic function. The result is never exactly 0 or 1."""
    return 1 / (1 + np.exp(-np.clip(margin, -_LARGEST_LOG_ODDS, _LARGEST_LOG_ODDS)))


@dataclass(frozen=True)
class Loss:
    """Log loss if `logistic`, and otherwise half the squared error.

    over: for squared error, the weight of an overestimate. An underestimate weighs `1 - over`, so
        0.5 is ordinary least squares.
    """

    logistic: bool = False
    over: float = 0.5

    @property
    def is_least_squares(self) -> bool:
        return not self.logistic and self.over == 0.5

    def predicted(self, margins: Floats) -> Floats:
        """Margins as chances for a yes/no outcome, and unchanged for a number."""
        return chance_of(margins) if self.logistic else margins

    def baseline(self, truth: Floats, weights: Floats | None = None) -> float:
        """The margin of the mean outcome. Half a yes and half a no keep log-odds finite."""
        if not self.logistic:
            return float(np.average(truth, weights=weights))
        weights = np.ones_like(truth) if weights is None else weights
        rate = (weights @ truth + 0.5) / (weights.sum() + 1)
        return float(log_odds(np.array([rate], dtype=float))[0])

    def total(self, margins: Floats, truth: Floats, weights: Floats | float = 1.0) -> float:
        """The loss, summed over the examples."""
        if self.logistic:
            losses = np.log1p(np.exp(-np.abs(margins))) + np.maximum(margins, 0) - truth * margins
        else:
            losses = self._side_weights(margins - truth) * (margins - truth) ** 2 / 2
        return float((weights * losses).sum(dtype=float))

    def derivatives(
        self, margins: Floats, truth: Floats, weights: Floats | float = 1.0
    ) -> tuple[Floats, Floats]:
        """The first and the second derivative of each example's loss by its margin."""
        predicted = self.predicted(margins)
        errors = predicted - truth
        if self.logistic:
            return weights * errors, weights * predicted * (1 - predicted)
        curvature = weights * self._side_weights(errors)
        return curvature * errors, curvature

    def error(self, margins: Floats, truth: Floats) -> float:
        """The mean squared error of the predictions, by which models are compared."""
        return mean_squared_error(self.predicted(margins), truth)

    def _side_weights(self, errors: Floats) -> Floats:
        return np.where(errors >= 0, 2 * self.over, 2 * (1 - self.over))
