"""One battery over every optimiser, on a function whose minimum is known."""

import numpy as np
import pytest

from engine.tuning.hunter_prey import inertia
from engine.tuning.optimisers import Optimiser, minimise
from engine.tuning.search import Effort

every_optimiser = pytest.mark.parametrize("optimiser", Optimiser)


def searched(optimiser, seed, effort):
    points = []

    def bowl(point):
        points.append(point.copy())
        return float(np.sum((point - [0.2, 0.7]) ** 2))

    return minimise(optimiser, bowl, 2, effort, seed), np.array(points)


@every_optimiser
def test_it_finds_a_minimum_inside_the_cube_and_its_budget(optimiser):
    effort = Effort(10, 14)
    search, points = searched(optimiser, 0, effort)
    assert len(points) == effort.trials and points.min() >= 0 and points.max() <= 1
    losses = np.sum((points - [0.2, 0.7]) ** 2, axis=1)
    assert search.curve == pytest.approx(np.minimum.accumulate(losses))
    assert search.best == pytest.approx(points[losses.argmin()])
    assert search.best == pytest.approx([0.2, 0.7], abs=0.03)


@every_optimiser
def test_a_seed_replays_it(optimiser):
    first, again, other = (searched(optimiser, seed, Effort(4, 3))[1] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_the_inertia_falls_from_its_most_toward_its_least():
    assert [inertia(0), inertia(1)] == pytest.approx([0.9, 0.4 * 2.25 ** (1 / 11)])
