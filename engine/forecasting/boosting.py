"""Grow XGBoost trees through its C interface.

Importing the Python package also loads scikit-learn and SciPy, which takes longer than a whole
ranking. The functions are those of https://xgboost.readthedocs.io/en/stable/c.html.
"""

import ctypes
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.progress import Progress

_MAX_THREADS = 4
_REPORT_SECONDS = 0.2


def boost(
    values: Floats, fields: Mapping[str, Floats], parameters: Mapping[str, Any], rounds: int
) -> list[dict[str, Any]]:
    """The trees, in XGBoost's JSON schema, for `values` of (examples, features).

    `fields` are "label", "weight" and "base_margin".
    """
    size, text = ctypes.c_uint64(), ctypes.c_void_p()
    with _booster(values, fields, parameters, rounds) as booster:
        saved = b'{"format": "json"}', ctypes.byref(size), ctypes.byref(text)
        _call("XGBoosterSaveModelToBuffer", booster, *saved)
        model = json.loads(ctypes.string_at(text, size.value))
    return list(model["learner"]["gradient_booster"]["model"]["trees"])


def boost_and_predict(values: Floats, labels: Floats, rounds: int, asked: Floats) -> Floats:
    """The chances for the rows `asked`, with every setting at its default."""
    options = {"type": 0, "training": False, "strict_shape": False}
    options |= {"iteration_begin": 0, "iteration_end": 0}
    shape, dimensions = ctypes.c_void_p(), ctypes.c_uint64()
    chances = ctypes.POINTER(ctypes.c_float)()
    with _booster(values, {"label": labels}, {}, rounds) as booster, _matrix(asked) as matrix:
        results = map(ctypes.byref, (shape, dimensions, chances))
        _call(
            "XGBoosterPredictFromDMatrix", booster, matrix, json.dumps(options).encode(), *results
        )
        return np.ctypeslib.as_array(chances, (len(asked),)).astype(float)


def side_by_side[T](work: Callable[[int], T], items: Sequence[int], progress: Progress) -> list[T]:
    """Each fit has one thread, and so one result whatever the number of cores."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
    try:
        fits = [pool.submit(work, each) for each in items]
        while waiting := wait(fits, _REPORT_SECONDS).not_done:
            progress(1 - len(waiting) / len(fits))
        return [each.result() for each in fits]
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _matrix(values: Floats) -> Iterator[ctypes.c_void_p]:
    matrix, options = ctypes.c_void_p(), b'{"missing": NaN, "nthread": 1}'
    _call("XGDMatrixCreateFromDense", _interface(values), options, ctypes.byref(matrix))
    try:
        yield matrix
    finally:
        _call("XGDMatrixFree", matrix)


@contextmanager
def _booster(
    values: Floats, fields: Mapping[str, Floats], parameters: Mapping[str, Any], rounds: int
) -> Iterator[ctypes.c_void_p]:
    booster = ctypes.c_void_p()
    with _matrix(values) as matrix:
        for name, field in fields.items():
            _call("XGDMatrixSetInfoFromInterface", matrix, name.encode(), _interface(field))
        _call("XGBoosterCreate", ctypes.byref(matrix), ctypes.c_uint64(1), ctypes.byref(booster))
        try:
            for name, value in {"objective": "binary:logistic", "nthread": 1, **parameters}.items():
                _call("XGBoosterSetParam", booster, name.encode(), str(value).encode())
            for step in range(rounds):
                _call("XGBoosterUpdateOneIter", booster, step, matrix)
            yield booster
        finally:
            _call("XGBoosterFree", booster)


@cache
def _library() -> ctypes.CDLL:
    package = find_spec("xgboost")
    assert package is not None and package.origin is not None
    library = ctypes.CDLL(str(next(Path(package.origin).with_name("lib").glob("*xgboost.*"))))
    library.XGBGetLastError.restype = ctypes.c_char_p
    return library


def _call(function: str, *arguments: object) -> None:
    if getattr(_library(), function)(*arguments):
        raise RuntimeError(_library().XGBGetLastError().decode(errors="replace"))


def _interface(array: Floats) -> bytes:
    return json.dumps(array.__array_interface__).encode()
