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
    """A scale that is linear below an amount's `typical` size and logarithmic above it.

    It gives the same result in any unit. Values are first clipped to `least` and `most`, so that
    one mistyped figure cannot decide a forecast.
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
    """The columns of a History, in order: indicators, "any incident", other flags, amounts.

    first_year: the Panel's first year. An enterprise with a row in it may be older than the data.
    flags, amounts: the names of the yes/no and the numeric columns that are not indicators.
    scales: one for each amount.
    sizes: the positions of the amounts that sort peers into small, middling and large.
    """

    indicators: tuple[Indicator, ...]
    first_year: int
    flags: tuple[str, ...] = ()
    amounts: tuple[str, ...] = ()
    scales: tuple[AmountScale, ...] = ()
    sizes: tuple[int, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The name of each column. That of "any incident" is empty."""
        return (*(each.name for each in self.indicators), "", *self.flags, *self.amounts)

    @property
    def finding(self) -> int:
        """The position of "any incident", which is also the number of indicators.

        If no indicator is an incident, that column marks a bad value of any indicator.
        """
        return len(self.indicators)

    @property
    def first_amount(self) -> int:
        return len(self.names) - len(self.amounts)

    @cached_property
    def incidents(self) -> Bools:
        """(k,) whether each indicator is an incident."""
        return np.array([each.kind is Kind.INCIDENT for each in self.indicators], dtype=bool)

    @cached_property
    def bad(self) -> Floats:
        return np.array([each.bad for each in self.indicators], dtype=float)

    def is_state(self, column: int) -> bool:
        """Whether a column is a credential or a status. Those tend to last from year to year."""
        return column < self.finding and not self.incidents[column]

    def flip_if_bad_is_0(self, marked: Floats) -> Floats:
        """Turn (k, n) chances of the bad value into chances of a 1, or back again."""
        return np.where(self.bad[:, None] == 1, marked, 1 - marked)

    def encode(self, given: Sequence[Floats], finished: bool) -> Floats:
        """(columns, n) one year's values as a History takes them: 1 for marked, amounts scaled.

        given: the (n,) values of each column that has a name.
        finished: if the year is not, only its indicators count, and "no incident so far" is
            unknown.
        """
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
