"""XGBoost through its C interface, https://xgboost.readthedocs.io/en/stable/c.html.

Importing the Python package also loads scikit-learn and SciPy, which makes a ranking about half as
slow again, even if it is done while the files are read. No other module calls XGBoost.
"""

import ctypes
import json
import weakref
from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from engine.arrays import Floats


class Output(IntEnum):
    """What `Booster.predict` returns. The numbers are XGBoost's codes."""

    VALUES = 0
    MARGINS = 1
    SHAP = 2
    INTERACTIONS = 4


class Matrix:
    """A handle on XGBoost's copy of (rows, features), in which NaN is unknown.

    `fields` are any of XGBoost's `label`, `weight` and `base_margin`, each of (rows,).
    """

    def __init__(self, values: Floats, **fields: Floats | None) -> None:
        values = np.ascontiguousarray(values, np.float32)
        self.handle, options = ctypes.c_void_p(), b'{"missing": NaN, "nthread": 1}'
        _call("XGDMatrixCreateFromDense", _interface(values), options, ctypes.byref(self.handle))
        weakref.finalize(self, _call, "XGDMatrixFree", self.handle).atexit = False
        for name, field in fields.items():
            if field is not None:
                _call(
                    "XGDMatrixSetInfoFromInterface", self.handle, name.encode(), _interface(field)
                )


class Booster:
    """An ensemble of trees, empty at first. `parameters` go by XGBoost's own names.

    XGBoost remembers its predictions for the `cached` matrices, so that predicting them again
    costs only the trees added since.
    """

    def __init__(self, parameters: Mapping[str, float | str], *cached: Matrix) -> None:
        self._handle, self.size = ctypes.c_void_p(), 0
        handles = (ctypes.c_void_p * len(cached))(*(each.handle for each in cached))
        _call("XGBoosterCreate", handles, ctypes.c_uint64(len(cached)), ctypes.byref(self._handle))
        weakref.finalize(self, _call, "XGBoosterFree", self._handle).atexit = False
        # One thread leaves a core to the window, and gives the same sums on every computer.
        for name, value in {**parameters, "nthread": 1}.items():
            _call("XGBoosterSetParam", self._handle, name.encode(), str(value).encode())

    def add_tree(self, matrix: Matrix, derivatives: tuple[Floats, Floats] | None = None) -> None:
        """Fit one more tree to each row's first and second derivative of the loss.

        Without `derivatives`, XGBoost works them out from its objective and the matrix's labels.
        """
        if derivatives is None:
            _call("XGBoosterUpdateOneIter", self._handle, self.size, matrix.handle)
        else:
            columns = [each.astype(np.float32)[:, None] for each in derivatives]
            addresses = map(_interface, columns)
            _call("XGBoosterTrainOneIter", self._handle, matrix.handle, self.size, *addresses)
        self.size += 1

    def predict(self, rows: Matrix | Floats, output: Output = Output.MARGINS) -> Floats:
        """SHAP values and interactions have one more place than there are features: the base."""
        matrix = rows if isinstance(rows, Matrix) else Matrix(rows)
        shape, axes = ctypes.POINTER(ctypes.c_uint64)(), ctypes.c_uint64()
        values = ctypes.POINTER(ctypes.c_float)()
        results, options = map(ctypes.byref, (shape, axes, values)), _predict_options(output)
        _call("XGBoosterPredictFromDMatrix", self._handle, matrix.handle, options, *results)
        return np.ctypeslib.as_array(values, tuple(shape[: axes.value])).copy()

    def trees(self) -> list[dict[str, Any]]:
        """Each tree's splits and leaves, in XGBoost's JSON schema."""
        size, text = ctypes.c_uint64(), ctypes.c_void_p()
        results = map(ctypes.byref, (size, text))
        _call("XGBoosterSaveModelToBuffer", self._handle, b'{"format": "json"}', *results)
        model = json.loads(ctypes.string_at(text, size.value))
        return list(model["learner"]["gradient_booster"]["model"]["trees"])

    def gains(self, features: int) -> Floats:
        """(features,) by how much all the splits on each feature lowered the loss."""
        count, names = ctypes.c_uint64(), ctypes.POINTER(ctypes.c_char_p)()
        axes, shape, scores = ctypes.c_uint64(), ctypes.c_void_p(), ctypes.POINTER(ctypes.c_float)()
        results = map(ctypes.byref, (count, names, axes, shape, scores))
        _call("XGBoosterFeatureScore", self._handle, b'{"importance_type": "total_gain"}', *results)
        gains = np.zeros(features)
        for at in range(count.value):
            gains[int(names[at].removeprefix(b"f"))] = scores[at]
        return gains


def _call(function: str, *arguments: object) -> None:
    if getattr(_library(), function)(*arguments):
        raise RuntimeError(_library().XGBGetLastError().decode(errors="replace"))


def _interface(array: Floats) -> bytes:
    """An array's address and shape, as XGBoost takes them. The caller keeps the array alive."""
    return json.dumps(array.__array_interface__).encode()


@cache
def _predict_options(output: Output) -> bytes:
    options = {"type": int(output), "training": False, "strict_shape": False}
    return json.dumps(options | {"iteration_begin": 0, "iteration_end": 0}).encode()


@cache
def _library() -> ctypes.CDLL:
    """The shared library inside the `xgboost` package, found without importing the package."""
    package = find_spec("xgboost")
    assert package is not None and package.origin is not None
    library = ctypes.CDLL(str(next(Path(package.origin).with_name("lib").glob("*xgboost.*"))))
    library.XGBGetLastError.restype = ctypes.c_char_p
    return library
