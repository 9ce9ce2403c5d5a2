"""Boosted trees for a yes/no outcome, each fit on one thread and several fits at once."""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait

from threadpoolctl import threadpool_limits

from engine.arrays import Floats
from engine.learning.native import Booster, Matrix
from engine.progress import Progress

_MAX_THREADS = 4
_REPORT_SECONDS = 0.2


def boost(values: Floats, settings: Mapping[str, float], rounds: int, **fields: Floats) -> Booster:
    """`values` are (examples, features), and `fields` are label, weight and base_margin."""
    matrix = Matrix(values, **fields)
    booster = Booster({"objective": "binary:logistic", "nthread": 1, **settings}, [matrix])
    booster.grow(matrix, rounds)
    return booster


def side_by_side[T](fits: Iterable[Callable[[], T]], progress: Progress) -> list[T]:
    """Each fit has one thread, and so one result whatever the number of cores."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
    with threadpool_limits(1, "blas"):
        try:
            started = [pool.submit(each) for each in fits]
            while waiting := wait(started, _REPORT_SECONDS).not_done:
                progress(1 - len(waiting) / len(started))
            return [each.result() for each in started]
        finally:
            pool.shutdown(cancel_futures=True)
