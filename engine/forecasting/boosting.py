"""Grow XGBoost trees through its C interface.

Importing the Python package also loads scikit-learn and SciPy, which takes longer than a whole
ranking. The functions are those of https://xgboost.readthedocs.io/en/stable/c.html.
"""

import ctypes
import json
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from engine.arrays import Floats


def boost(
    values: Floats, fields: Mapping[str, Floats], parameters: Mapping[str, Any], rounds: int
) -> list[dict[str, Any]]:
    """The trees, in XGBoost's JSON schema, for `values` of (examples, features).

    `fields` are "label", "weight" and "base_margin". One thread gives one result on any machine.
    """
    matrix, booster = ctypes.c_void_p(), ctypes.c_void_p()
    size, text = ctypes.c_uint64(), ctypes.c_void_p()
    options = b'{"missing": NaN, "nthread": 1}'
    with ExitStack() as handles:
        _call("XGDMatrixCreateFromDense", _interface(values), options, ctypes.byref(matrix))
        handles.callback(_call, "XGDMatrixFree", matrix)
        for name, field in fields.items():
            _call("XGDMatrixSetInfoFromInterface", matrix, name.encode(), _interface(field))
        _call("XGBoosterCreate", ctypes.byref(matrix), ctypes.c_uint64(1), ctypes.byref(booster))
        handles.callback(_call, "XGBoosterFree", booster)
        for name, value in {**parameters, "nthread": 1}.items():
            _call("XGBoosterSetParam", booster, name.encode(), str(value).encode())
        for step in range(rounds):
            _call("XGBoosterUpdateOneIter", booster, step, matrix)
        saved = b'{"format": "json"}', ctypes.byref(size), ctypes.byref(text)
        _call("XGBoosterSaveModelToBuffer", booster, *saved)
        model = json.loads(ctypes.string_at(text, size.value))
    return list(model["learner"]["gradient_booster"]["model"]["trees"])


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
