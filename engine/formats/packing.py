"""Converting between the engine's classes and the schema's, and packing the result as bytes."""

import hashlib
import zlib
from dataclasses import fields, is_dataclass, replace
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

_MOST_BYTES = 2**30


def convert[T](value: object, kind: type[T]) -> T:
    """Copy `value` into `kind` by attribute name, and check every type on the way."""
    return msgspec.convert(value, kind, from_attributes=True, dec_hook=lambda _kind, a: array(a))


def with_plain_numbers(value: Any) -> Any:
    """A copy without NumPy's number types, which a script may give and `convert` refuses."""
    if isinstance(value, np.generic):
        return value.item()
    if is_dataclass(value) and not isinstance(value, type):
        return replace(
            value, **with_plain_numbers({f.name: getattr(value, f.name) for f in fields(value)})
        )
    if isinstance(value, dict):
        return {key: with_plain_numbers(each) for key, each in value.items()}
    return tuple(map(with_plain_numbers, value)) if isinstance(value, tuple) else value


def filled(given: Any, defaults: Any) -> Any:
    """Plain values, with whatever their dictionaries lack, at any depth, taken from `defaults`."""
    if not (isinstance(given, dict) and isinstance(defaults, dict)):
        return given
    return defaults | {name: filled(value, defaults.get(name)) for name, value in given.items()}


def fingerprint(value: object) -> str:
    """SHA-256, which is the same on every machine."""
    return hashlib.sha256(_encode(value)).hexdigest()


def pack(value: object) -> bytes:
    """Compressed MessagePack. `value` is made of the schema's classes, arrays and plain values."""
    return zlib.compress(_encode(value), 1)


def unpack(data: bytes) -> Any:
    """Plain values, in which an array is a list of its type, its shape and its contents."""
    return msgspec.msgpack.decode(zlib.decompressobj().decompress(data, _MOST_BYTES))


def array(value: Any) -> NDArray[Any]:
    """An array from what `unpack` gives for one."""
    if isinstance(value, np.ndarray):
        return value
    dtype, shape, data = value
    flat = np.array(data, dtype=object) if dtype == "O" else np.frombuffer(data, dtype=dtype)
    return flat.reshape(shape)


def _encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_plain)


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        raise NotImplementedError(type(value))
    if value.dtype == object:
        return ["O", value.shape, value.ravel().tolist()]
    little = value.dtype.newbyteorder("<")
    return [little.str, value.shape, value.astype(little).tobytes()]
