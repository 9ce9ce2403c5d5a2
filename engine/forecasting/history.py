"""What is known of each enterprise at the end of a year, brought forward one year at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.forecasting.columns import Columns

# The weight of a year-old value relative to a new one, in the recent and in the lasting sums.
_RECENT, _LASTING = 0.5, 0.9


@dataclass(eq=False)
class History:
    """A running summary of the years so far. A year of 0 means "never".

    Arrays are (columns, enterprises), with the columns in the order of `Columns.names`.

    last, last_year: the last known value (NaN if none) and its year.
    recent, lasting: sums of the known values in which older years count for less. The recent sum
        forgets quickly, and the lasting one slowly.
    recent_years, lasting_years: the same sums with 1 for each known value. A sum divided by its
        years is a weighted mean.
    known_bits, marked_bits: whether the value was known, and whether it was marked, as one bit for
        each of the last 32 years. The lowest bit is the latest year.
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
        """The History of some of the enterprises."""
        arrays = (getattr(self, each.name) for each in fields(self))
        if isinstance(who, slice):
            return type(self)(*(each[:, who] for each in arrays))
        return type(self)(*(each.take(who, axis=1) for each in arrays))

    def record(self, year: int, encoded: Floats, elapsed: int, finished: bool) -> None:
        """Add one year's (columns, enterprises) values, `elapsed` years after the last ones.

        A finished year ages every record. An unfinished one ages only the records that it adds to.
        """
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
    """The rows of a Panel, or of one enterprise, as arrays from which a History is built.

    values: the (rows,) values of each column, by name.
    who, years: (rows,) each row's enterprise number and its year.
    groups: (2, rows) the codes of each row's industry and region.
    size: the number of enterprises.
    calendar: the years that count, in order.
    finished: the last finished year in which an indicator is known.
    latest: the last year that counts. It differs from `finished` only if it is unfinished.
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
        """(columns, enterprises) one year's encoded values, NaN for an enterprise with no row."""
        rows = self.rows[year]
        given = [self.values[name][rows] for name in self.columns.names if name]
        encoded = np.full((len(self.columns.names), self.size), np.nan, np.float32)
        encoded[:, self.who[rows]] = self.columns.encode(given, year <= self.finished)
        return encoded

    def replay(self, history: History) -> Iterator[tuple[int, Floats]]:
        """Bring `history` forward through the calendar.

        Each year and its values are yielded before they are added, so the caller sees the History
        as it was before that year. This is what keeps an outcome out of its own features.
        """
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
