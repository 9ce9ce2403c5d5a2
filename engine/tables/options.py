"""What the user has said about how to read their files."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    """`mapped` reads a column, by its header, as a known name."""

    mapped: Mapping[str, str] = field(default_factory=dict)
