"""The Project: what the user brought and what they decided. All else is derived from it."""

from dataclasses import dataclass, field

from engine.supervision.rules import Rules
from engine.tables.options import ReadOptions
from engine.tables.sources import Source


@dataclass(frozen=True)
class Project:
    sources: tuple[Source, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    rules: Rules = field(default_factory=Rules)
