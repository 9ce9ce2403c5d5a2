"""What every optimiser shares: the protocol, and the record of a search of the unit cube."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

type Objective = Callable[[Floats], float]
"""The loss at a point of the unit cube. It may raise, to end the search."""


type Redirect = Callable[[Floats], Floats]
"""The point to try in place of one that is proposed."""


def unmoved(point: Floats) -> Floats:
    return point


@dataclass(frozen=True)
class Effort:
    """`agents` points are tried at the start and at each step. The defaults are the paper's."""

    agents: int = 20
    steps: int = 100

    @property
    def trials(self) -> int:
        return self.agents * (self.steps + 1)


class Search:
    """Tries points, and remembers the best. `curve` is the best loss after each trial."""

    def __init__(
        self, objective: Objective, dimensions: int, seed: int, redirect: Redirect = unmoved
    ) -> None:
        self._objective, self._redirect = objective, redirect
        self.dimensions = dimensions
        self.random = np.random.default_rng(seed)
        self.best: Floats = np.full(dimensions, 0.5)
        self.loss = np.inf
        self.curve: list[float] = []

    def attempt(self, point: Floats) -> tuple[Floats, float]:
        """Returns the point really tried, after clipping and redirecting, and its loss."""
        point = self._redirect(np.clip(point, 0, 1))
        loss = self._objective(point)
        if loss < self.loss:
            self.best, self.loss = point, loss
        self.curve.append(self.loss)
        return point, loss

    def attempt_all(self, points: Floats) -> tuple[Floats, Floats]:
        """Try several points, and return them with their losses in the order given.

        Those lowest on the last axis are tried first. In tuning that axis is the trees' depth, so a
        search that is cut short has already finished some cheap candidates.
        """
        inside, losses = np.empty_like(points), np.empty(len(points))
        for at in np.argsort(points[:, -1], kind="stable"):
            inside[at], losses[at] = self.attempt(points[at])
        return inside, losses

    def scattered(self, agents: int) -> Floats:
        """(agents, dimensions) points drawn uniformly from the cube."""
        return self.random.random((agents, self.dimensions))


type Strategy = Callable[[Search, Effort], None]
"""An optimiser: it makes `Effort.trials` attempts."""
