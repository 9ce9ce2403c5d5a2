"""What is known of each enterprise at the end of a year, brought forward one year at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.forecasting.columns import Columns

# What a year-old record weighs beside a new one, in the recent and in the lasting record.
_RECENT, _LASTING = 0.5, 0.9


@dataclass(eq=False)
class History:
    """Arrays are (lines, enterprises), with lines as in `Columns`. A year of 0 is "never".

    last, last_year: the last known value (NaN if none) and its year.
    recent, lasting: sums of the known values, in which older years count for less.
    recent_years, lasting_years: the same sums of 1 for each known value.
    known_bits, marked_bits: a bit for each of the last 32 years, the latest lowest.
    groups: (2, enterprises) the codes of the last known industry and region; 0 is unknown.
    first_year: (1, enterprises) the first year with a row.
    """

    last: Floats
    last_year: Ints
    recent: Floats
    recent_years: Floats
    lasting: Floats
    lasting_years: Floats
    known_bits: Ints
    marked_bits: Ints
    groups: Ints
    first_year: Ints

    @classmethod
    def blank(cls, columns: int, size: int) -> Self:
        shape = (columns, size)
        return cls(
            np.full(shape, np.nan, np.float32),
            np.zeros(shape, np.int16),
            np.zeros(shape, np.float32),
            np.zeros(shape, np.float32),
            np.zeros(shape, np.float32),
            np.zeros(shape, np.float32),
            np.zeros(shape, np.uint32),
            np.zeros(shape, np.uint32),
            np.zeros((2, size), np.int32),
            np.zeros((1, size), np.int16),
        )

    def __len__(self) -> int:
        return int(self.last.shape[1])

    def of(self, who: Ints | slice) -> Self:
        """For some of the enterprises."""
        arrays = (getattr(self, each.name) for each in fields(self))
        if isinstance(who, slice):
            return type(self)(*(each[:, who] for each in arrays))
        return type(self)(*(each.take(who, axis=1) for each in arrays))

    def record(self, year: int, encoded: Floats, elapsed: int, finished: bool) -> None:
        """An unfinished year moves on only the records that it adds to."""
        known = ~np.isnan(encoded)
        np.copyto(self.last, encoded, where=known)
        np.copyto(self.last_year, year, where=known)
        values = np.where(known, encoded, 0)
        for decay, total, years in (
            (_RECENT, self.recent, self.recent_years),
            (_LASTING, self.lasting, self.lasting_years),
        ):
            for sums, added in ((total, values), (years, known)):
                np.multiply(sums, decay**elapsed, out=sums, where=finished or known)
                sums += added
        for bits, added in ((self.known_bits, known), (self.marked_bits, encoded == 1)):
            np.left_shift(bits, elapsed, out=bits, where=finished or known)
            bits |= added


@dataclass(frozen=True, eq=False)
class YearlyRows:
    """The rows of a Panel, or of one enterprise, ready to be replayed.

    who, years: (rows,) each row's enterprise, out of `size`, and its year.
    groups: (2, rows) the codes of its industry and region.
    finished: the last finished year of the indicator data.
    latest: the last year that counts, which is later only if it is unfinished.
    """

    columns: Columns
    values: Mapping[str, Floats]
    who: Ints
    years: Ints
    groups: Ints
    size: int
    calendar: tuple[int, ...]
    finished: int
    latest: int

    @cached_property
    def rows(self) -> dict[int, Ints]:
        return {year: np.flatnonzero(self.years == year) for year in self.calendar}

    def values_in(self, year: int) -> Floats:
        """(lines, enterprises) what one year records."""
        rows = self.rows[year]
        given = [self.values[name][rows] for name in self.columns.names if name]
        encoded = np.full((len(self.columns.names), self.size), np.nan, np.float32)
        encoded[:, self.who[rows]] = self.columns.encode(given, year <= self.finished)
        return encoded

    def replay(self, history: History) -> Iterator[tuple[int, Floats]]:
        """Yield each year's lines while `history` still ends before it, then add them to it."""
        before = self.calendar[0]
        for year in self.calendar:
            encoded = self.values_in(year)
            yield year, encoded
            history.record(year, encoded, year - before, year <= self.finished)
            rows = self.rows[year]
            who, groups = self.who[rows], self.groups[:, rows]
            history.groups[:, who] = np.where(groups > 0, groups, history.groups[:, who])
            history.first_year[0, who[history.first_year[0, who] == 0]] = year
            before = year
