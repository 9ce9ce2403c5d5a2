"""Running several fits at once, with results that do not depend on the number of cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

from engine.progress import Progress

_MAX_THREADS = 4
_REPORT_SECONDS = 0.2


def in_parallel[T](fits: Iterable[Callable[[], T]], progress: Progress) -> list[T]:
    """Run each fit on a single thread of a pool, and return the results in the order given."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
    with one_blas_thread():
        try:
            started = [pool.submit(each) for each in fits]
            while waiting := wait(started, _REPORT_SECONDS).not_done:
                progress(1 - len(waiting) / len(started))
            return [each.result() for each in started]
        finally:
            pool.shutdown(cancel_futures=True)


def one_blas_thread() -> AbstractContextManager[object]:
    """Keep NumPy's matrix products on one thread. More would change the last digits of a sum."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding the pools means listing every loaded library, so it is done once."""
    return ThreadpoolController()
