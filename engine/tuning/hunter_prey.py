"""Hunter-prey optimisation (HPO), and our reconstruction of the improved one (IHPO).

From "An optimized machine learning framework for predicting and interpreting corporate ESG
greenwashing behavior", section 3.2.
"""

import math
from collections.abc import Callable

import numpy as np

from engine.arrays import Floats
from engine.tuning.search import Effort, Search

_HUNTERS = 0.1
_LEVY = 1.5
_LEAST_INERTIA, _MOST_INERTIA, _INERTIA_DECAY = 0.4, 0.9, 10


def hpo(search: Search, effort: Effort) -> None:
    _hunt(search, effort, search.scattered(effort.agents), lambda elapsed: 1.0)


def ihpo(search: Search, effort: Effort) -> None:
    _hunt(search, effort, _chaotic(search, effort.agents), inertia)


def inertia(elapsed: float) -> float:
    """IHPO's weight w when `elapsed` of the steps are done. It falls from 0.9 toward 0.4."""
    ratio = _MOST_INERTIA / _LEAST_INERTIA
    return float(_LEAST_INERTIA * ratio ** (1 / (1 + _INERTIA_DECAY * elapsed)))


def _hunt(search: Search, effort: Effort, start: Floats, weight: Callable[[float], float]) -> None:
    """Move the agents from `start`. docs/studies.md gives the equations and their letters."""
    random, size = search.random, search.dimensions
    agents, _ = search.attempt_all(start)
    for step in range(1, effort.steps + 1):
        elapsed = step / effort.steps
        c = 1 - 0.98 * elapsed
        for at, agent in enumerate(agents):
            z = np.where(random.random(size) < c, random.random(size), random.random())
            if random.random() < _HUNTERS:
                centre = agents.mean(axis=0)
                nearest = np.argsort(np.linalg.norm(agents - centre, axis=1), kind="stable")
                prey = agents[nearest[max(1, round(c * len(agents))) - 1]]
                moved = agent + 0.5 * (2 * c * z * prey + 2 * (1 - c) * z * centre - 2 * agent)
            else:
                swing = np.cos(2 * np.pi * random.uniform(-1, 1, size))
                moved = search.best + weight(elapsed) * c * z * swing * (search.best - agent)
            agents[at], _ = search.attempt(moved)


def _chaotic(search: Search, agents: int) -> Floats:
    """IHPO's starting points: a tent map, with Lévy steps (Mantegna's method) to break cycles."""
    top = math.gamma(1 + _LEVY) * math.sin(math.pi * _LEVY / 2)
    base = math.gamma((1 + _LEVY) / 2) * _LEVY * 2 ** ((_LEVY - 1) / 2)
    u, v = search.random.normal(size=(2, agents, search.dimensions))
    levy = u * (top / base) ** (1 / _LEVY) / np.abs(v) ** (1 / _LEVY)
    points = search.scattered(agents)
    for at in range(1, agents):
        tent = 1 - np.abs(1 - 2 * points[at - 1])
        points[at] = (tent + levy[at] / agents) % 1
    return points
