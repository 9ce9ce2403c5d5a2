"""A repeatable sample, for work that would take too long on every row."""

import numpy as np

from engine.arrays import Ints


def sample_positions(count: int, most: int) -> Ints:
    """The positions 0 to `count - 1` in order, or a fixed random `most` of them if there are more.

    Taking every nth row instead would fall in step with a table's years.
    """
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))
