"""A large result as a stream of small pieces, so that saving it needs little memory."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

_TEXTS_PER_PIECE = 50_000
_NUMBERS_PER_PIECE = 500_000
_encode = msgspec.msgpack.encode
_decode = msgspec.msgpack.decode


def to_pieces(value: object) -> Iterator[bytes]:
    """Each array and table in turn, then the dataclasses, which refer to them by position."""
    bulk: list[pd.DataFrame | NDArray[Any]] = []

    def refer(part: object) -> object:
        if isinstance(part, np.generic):
            return part.item()
        if not isinstance(part, pd.DataFrame | np.ndarray):
            raise NotImplementedError(type(part))
        bulk.append(part)
        return len(bulk) - 1

    outline = _encode(value, enc_hook=refer)
    yield _encode([list(each) if isinstance(each, pd.DataFrame) else None for each in bulk])
    for each in bulk:
        for array in [each[name] for name in each] if isinstance(each, pd.DataFrame) else [each]:
            yield from _array_pieces(np.asarray(array))
    yield outline


def from_pieces[T](pieces: Iterator[bytes], kind: type[T]) -> T:
    bulk = [
        _array(pieces)
        if names is None
        else pd.DataFrame({name: _array(pieces) for name in names}, copy=False)
        for names in _decode(next(pieces))
    ]
    return _decode(next(pieces), type=kind, dec_hook=lambda _kind, position: bulk[position])


def _array_pieces(array: NDArray[Any]) -> Iterator[bytes]:
    yield _encode([array.dtype.str, array.shape])
    flat, is_text = array.reshape(-1), array.dtype == object
    step = _TEXTS_PER_PIECE if is_text else _NUMBERS_PER_PIECE
    for start in range(0, len(flat), step):
        values = flat[start : start + step]
        if is_text:
            codes, distinct = pd.factorize(values, use_na_sentinel=False)
            yield _encode([distinct.tolist(), codes.astype("<i4").tobytes()])
        else:
            yield values.tobytes()


def _array(pieces: Iterator[bytes]) -> NDArray[Any]:
    dtype, shape = _decode(next(pieces))
    array = np.empty(shape, dtype)
    flat, filled = array.reshape(-1), 0
    while filled < len(flat):
        if array.dtype == object:
            distinct, codes = _decode(next(pieces))
            values = np.array(distinct, dtype=object)[np.frombuffer(codes, "<i4")]
        else:
            values = np.frombuffer(next(pieces), dtype)
        flat[filled : filled + len(values)] = values
        filled += len(values)
    return array
