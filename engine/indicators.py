"""What an indicator is: a yes/no column with a kind, a bad value, a weight and a veto."""

import tomllib
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from typing import Self

import msgspec

from resources import FOLDER


class Kind(StrEnum):
    INCIDENT = "incident"
    CREDENTIAL = "credential"
    STATUS = "status"


class Veto(StrEnum):
    """What a recent bad value does to the class, whatever the score."""

    NONE = "none"
    BARS_A = "bars-a"
    MEANS_C = "means-c"


@dataclass(frozen=True)
class Indicator:
    """`bad` is the value, 0 or 1, that an inspector does not want to see."""

    name: str
    kind: Kind
    bad: int
    weight: float
    veto: Veto = Veto.NONE

    def as_kind(self, kind: Kind) -> Self:
        """Only an incident starts with the veto on class A, and it is bad to lack a credential."""
        if kind is self.kind:
            return self
        veto = Veto.BARS_A if kind is Kind.INCIDENT else Veto.NONE
        changed = replace(self, kind=kind, veto=veto)
        return changed.with_bad(0) if kind is Kind.CREDENTIAL else changed

    def with_bad(self, bad: int) -> Self:
        """The weight turns with the bad value, so that it still counts against it."""
        return replace(self, bad=bad, weight=abs(self.weight) * (1 - 2 * bad))


@cache
def built_in() -> tuple[Indicator, ...]:
    """The paper's seven indicators, with its weights and the default vetoes."""
    table = tomllib.loads((FOLDER / "indicators.toml").read_text(encoding="utf-8"))
    return msgspec.convert(table["indicators"], tuple[Indicator, ...])


def as_indicator(name: str) -> Indicator:
    """What a column starts as when it is ticked: the built-in indicator, or else an incident."""
    return next((each for each in built_in() if each.name == name), from_weight(name, -1.0))


def from_weight(name: str, weight: float) -> Indicator:
    """A user's own column: a negative weight starts it as an incident, else as a credential."""
    if weight < 0:
        return Indicator(name, Kind.INCIDENT, 1, weight, Veto.BARS_A)
    return Indicator(name, Kind.CREDENTIAL, 0, weight)
