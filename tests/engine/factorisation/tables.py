"""Yes/no tables for the factorisation's tests and its benchmark."""

import itertools

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

CELLS = st.sampled_from([0.0, 1.0, np.nan])


def tables(rows=30, columns=9):
    shapes = st.tuples(st.integers(1, rows), st.integers(1, columns))
    return arrays(float, shapes, elements=CELLS, fill=st.nothing())


def planted(rows, columns, k, density=0.3, noise=0.03, seed=0):
    """A noisy Boolean product, and the product itself."""
    random = np.random.default_rng(seed)
    clean = (random.random((rows, k)) < density) @ (random.random((k, columns)) < density)
    return (clean ^ (random.random(clean.shape) < noise)).astype(float), clean


def wrong_cells(table, product):
    return int((table == 1 - product.astype(int)).sum())


def fewest_wrong_cells(table, k):
    """By trying every B, and for each row every membership."""
    lines = np.array(list(itertools.product([False, True], repeat=table.shape[1])))
    memberships = np.array(list(itertools.product([False, True], repeat=k)))
    return min(
        (table[:, None] == ~(memberships @ np.array(patterns))).sum(axis=2).min(axis=1).sum()
        for patterns in itertools.combinations_with_replacement(lines, k)
    )
