"""XGBoost through its C interface, https://xgboost.readthedocs.io/en/stable/c.html.

Importing the Python package also loads scikit-learn and SciPy, which takes as long as a ranking.
"""

import ctypes
import json
import weakref
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from engine.arrays import Floats


class Output(IntEnum):
    VALUES = 0
    MARGINS = 1
    SHAP = 2
    INTERACTIONS = 4


class Matrix:
    """Features of (rows, columns), NaN where unknown. `fields` are such as label and weight."""

    def __init__(self, values: Floats, **fields: Floats) -> None:
        values = np.ascontiguousarray(values, np.float32)
        self.handle, options = ctypes.c_void_p(), b'{"missing": NaN, "nthread": 1}'
        _call("XGDMatrixCreateFromDense", _interface(values), options, ctypes.byref(self.handle))
        weakref.finalize(self, _call, "XGDMatrixFree", self.handle).atexit = False
        for name, field in fields.items():
            _call("XGDMatrixSetInfoFromInterface", self.handle, name.encode(), _interface(field))


class Booster:
    """An ensemble, which remembers its margins for the `cached` matrices while they live."""

    def __init__(self, settings: Mapping[str, float | str], cached: Sequence[Matrix]) -> None:
        self._handle = ctypes.c_void_p()
        handles = (ctypes.c_void_p * len(cached))(*(each.handle for each in cached))
        _call("XGBoosterCreate", handles, ctypes.c_uint64(len(cached)), ctypes.byref(self._handle))
        weakref.finalize(self, _call, "XGBoosterFree", self._handle).atexit = False
        for name, value in settings.items():
            _call("XGBoosterSetParam", self._handle, name.encode(), str(value).encode())

    def grow(self, matrix: Matrix, rounds: int) -> None:
        """On the matrix's labels, by the objective of the settings."""
        for number in range(rounds):
            _call("XGBoosterUpdateOneIter", self._handle, number, matrix.handle)

    def trees(self) -> list[dict[str, Any]]:
        """In XGBoost's JSON schema."""
        size, text = ctypes.c_uint64(), ctypes.c_void_p()
        results = map(ctypes.byref, (size, text))
        _call("XGBoosterSaveModelToBuffer", self._handle, b'{"format": "json"}', *results)
        model = json.loads(ctypes.string_at(text, size.value))
        return list(model["learner"]["gradient_booster"]["model"]["trees"])

    def add_tree(self, matrix: Matrix, number: int, gradient: Floats, curvature: Floats) -> None:
        slopes = [each.astype(np.float32)[:, None] for each in (gradient, curvature)]
        _call(
            "XGBoosterTrainOneIter", self._handle, matrix.handle, number, *map(_interface, slopes)
        )

    def predict(self, matrix: Matrix, output: Output = Output.MARGINS) -> Floats:
        """SHAP values and interactions have a last place for the base."""
        shape, axes = ctypes.POINTER(ctypes.c_uint64)(), ctypes.c_uint64()
        values = ctypes.POINTER(ctypes.c_float)()
        results = map(ctypes.byref, (shape, axes, values))
        _call("XGBoosterPredictFromDMatrix", self._handle, matrix.handle, _asking(output), *results)
        return np.ctypeslib.as_array(values, tuple(shape[: axes.value])).copy()

    def gains(self, columns: int) -> Floats:
        """What the splits on each column gained in all."""
        count, names = ctypes.c_uint64(), ctypes.POINTER(ctypes.c_char_p)()
        axes, shape, scores = ctypes.c_uint64(), ctypes.c_void_p(), ctypes.POINTER(ctypes.c_float)()
        results = map(ctypes.byref, (count, names, axes, shape, scores))
        _call("XGBoosterFeatureScore", self._handle, b'{"importance_type": "total_gain"}', *results)
        gains = np.zeros(columns)
        for at in range(count.value):
            gains[int(names[at].removeprefix(b"f"))] = scores[at]
        return gains


def _call(function: str, *arguments: object) -> None:
    if getattr(_library(), function)(*arguments):
        raise RuntimeError(_library().XGBGetLastError().decode(errors="replace"))


def _interface(array: Floats) -> bytes:
    """Where an array lies. The caller keeps the array alive."""
    return json.dumps(array.__array_interface__).encode()


@cache
def _asking(output: Output) -> bytes:
    options = {"type": int(output), "training": False, "strict_shape": False}
    return json.dumps(options | {"iteration_begin": 0, "iteration_end": 0}).encode()


@cache
def _library() -> ctypes.CDLL:
    package = find_spec("xgboost")
    assert package is not None and package.origin is not None
    library = ctypes.CDLL(str(next(Path(package.origin).with_name("lib").glob("*xgboost.*"))))
    library.XGBGetLastError.restype = ctypes.c_char_p
    return library
