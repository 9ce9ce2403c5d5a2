"""The columns that a forecast follows, and how their values are put on a common scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Bools, Floats
from engine.indicators import Indicator, Kind

_EXTREME = 0.001


@dataclass(frozen=True)
class AmountScale:
    """An amount is read linearly below its `typical` size and by its log above, in any unit.

    It is held between `least` and `most`, so that one mistyped figure cannot decide a forecast.
    """

    typical: float
    least: float
    most: float

    @classmethod
    def fitted(cls, known: Floats) -> Self:
        others = known[known != 0]
        if not len(others):
            return cls(1.0, 0.0, 1.0)
        least, most = np.quantile(others, (_EXTREME, 1 - _EXTREME), method="nearest")
        typical = max(np.quantile(np.abs(others), 0.25), max(-least, most) * 1e-12)
        return cls(float(typical), min(float(least), 0.0), max(float(most), 0.0))

    def of(self, values: Floats) -> Floats:
        return np.arcsinh(np.clip(values, self.least, self.most) / self.typical)


@dataclass(frozen=True, eq=False)
class Columns:
    """The lines of a History, in order: indicators, any incident, other flags, amounts.

    A yes/no line holds 1 for its marked value: an indicator's bad value, and otherwise 1.
    scales: one for each amount.
    sizes: the lines of the amounts by which peers are told apart into small, middling and large.
    first_year: whoever has a row in this year is not known to be new.
    """

    indicators: tuple[Indicator, ...]
    first_year: int
    flags: tuple[str, ...] = ()
    amounts: tuple[str, ...] = ()
    scales: tuple[AmountScale, ...] = ()
    sizes: tuple[int, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*(each.name for each in self.indicators), "", *self.flags, *self.amounts)

    @property
    def finding(self) -> int:
        """The line of "any incident". With no incident, it follows any bad value at all."""
        return len(self.indicators)

    @property
    def first_amount(self) -> int:
        return len(self.names) - len(self.amounts)

    @cached_property
    def incidents(self) -> Bools:
        return np.array([each.kind is Kind.INCIDENT for each in self.indicators], dtype=bool)

    @cached_property
    def bad(self) -> Floats:
        return np.array([each.bad for each in self.indicators], dtype=float)

    def is_state(self, column: int) -> bool:
        """A credential or a status, which lasts, as an incident does not."""
        return column < self.finding and not self.incidents[column]

    def flip_if_bad_is_0(self, marked: Floats) -> Floats:
        """(k, n) chances of the bad value as chances of a 1, or the reverse."""
        return np.where(self.bad[:, None] == 1, marked, 1 - marked)

    def encode(self, given: Sequence[Floats], finished: bool) -> Floats:
        """(lines, n) from one year's values of each named column."""
        if not finished:
            blank = np.full_like(given[0], np.nan)
            given = [*given[: self.finding], *(blank for _other in given[self.finding :])]
        flags = len(given) - len(self.amounts)
        scaled = [
            scale.of(values) for scale, values in zip(self.scales, given[flags:], strict=True)
        ]
        encoded = np.array([*given[:flags], *scaled], dtype=np.float32)
        encoded = np.insert(encoded, self.finding, np.nan, axis=0)
        own = encoded[: self.finding]
        own[:] = self.flip_if_bad_is_0(own)
        if not finished:
            own[self.incidents[:, None] & (own == 0)] = np.nan
        counted = own[self.incidents] if self.incidents.any() else own
        encoded[self.finding] = np.fmax.reduce(counted, axis=0)
        return encoded
