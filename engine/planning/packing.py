"""Dataclasses that hold arrays and tables of text, as compressed MessagePack."""

import zlib
from typing import Any

import msgspec
import numpy as np
import pandas as pd

_MOST_BYTES = 2**30


def encode(value: object) -> bytes:
    """The same value gives the same bytes on every machine, so they can be fingerprinted."""
    return msgspec.msgpack.encode(value, enc_hook=_plain)


def pack(value: object) -> bytes:
    return zlib.compress(encode(value), 1)


def unpack[T](data: bytes, kind: type[T]) -> T:
    plain = zlib.decompressobj().decompress(data, _MOST_BYTES)
    return msgspec.msgpack.decode(plain, type=kind, dec_hook=_restored)


def _plain(value: object) -> object:
    if isinstance(value, pd.DataFrame):
        return {name: value[name].tolist() for name in value}
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        raise NotImplementedError(type(value))
    if value.dtype == object:
        return ["O", value.shape, value.ravel().tolist()]
    little = value.dtype.newbyteorder("<")
    return [little.str, value.shape, value.astype(little).tobytes()]


def _restored(kind: type, plain: Any) -> object:
    if kind is pd.DataFrame:
        return pd.DataFrame(plain)
    dtype, shape, data = plain
    flat = np.array(data, dtype=object) if dtype == "O" else np.frombuffer(data, dtype=dtype)
    return flat.reshape(shape)
