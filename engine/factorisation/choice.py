"""How many patterns to find, judged on held-out cells."""

from itertools import islice

import numpy as np

from engine.factorisation.distinct import DistinctRows, distinct_rows
from engine.factorisation.factors import GainTable
from engine.factorisation.members import assign, usual_members
from engine.factorisation.polish import fits_of_rising_k
from engine.progress import Progress, unwatched

LARGEST_K = 8
_ROWS = 2000
_HELD_OUT = 0.2
_WORTHWHILE = 0.01


def choose_k(rows: DistinctRows, progress: Progress = unwatched) -> int:
    """The k with the lowest error rates on a hidden fifth of the cells and on the rest, summed.

    Hidden cells alone favour a k so small that it erases whole columns of a narrow table. The
    search ends when one more pattern would correct fewer cells than a hundredth of the ones.
    """
    signs = rows.sample(_ROWS)
    hidden = np.random.default_rng(0).random(signs.shape) < _HELD_OUT
    shown = distinct_rows(signs * ~hidden)
    table, answers = GainTable(shown), signs * hidden
    errors, misses = [table.ones], []
    for factors, error in islice(fits_of_rising_k(table), min(LARGEST_K, signs.shape[1])):
        progress(factors.k / LARGEST_K)
        if errors[-1] - error <= _WORTHWHILE * table.ones:
            break
        product = assign(shown.signs, factors.patterns, usual_members(table, factors)).product()
        misses.append(np.where(product[shown.row_of], answers < 0, answers > 0).sum())
        errors.append(error)
    both = np.array(misses) / _HELD_OUT + np.array(errors[1:]) / (1 - _HELD_OUT)
    return int(both.argmin()) + 1 if misses else 1
