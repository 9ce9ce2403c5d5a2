"""The user's files, held as bytes so that a project opens without them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)


def load_sources(paths: Iterable[Path]) -> tuple[Source, ...]:
    return tuple(Source(path.name, path.read_bytes()) for path in paths)
