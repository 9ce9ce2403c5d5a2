"""The Panel: one tidy table, a row per enterprise and year."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Bools, run_starts
from engine.indicators import built_in
from engine.problems import Problem
from engine.tables.report import Reading

IDENTITY = ("id", "name", "industry", "region")
KEYS = ("id", "name", "year", "industry", "region")
# If an unfinished year has fewer rows than this share of the year before's, the register is made
# of both years.
_ENOUGH_FOR_REGISTER = 0.8


@dataclass(frozen=True, eq=False)
class Panel:
    """Everything that was read.

    table: sorted by id and year, with a range index. `KEYS` come first; `year` is an integer and
        the others are text, "" where unknown. Yes/no values (0 or 1), numbers and grades are
        float64, NaN where unknown. Any other column is text.
    listed: for each row, whether it came from a yearly indicator table.
    sites: the user's list of sites (`IDENTITY`), or None.
    unfinished_year: a last year that gives no training labels and no clean records, or None.
    grades: for each column of letter grades, its scale from the lowest (1) upward.
    problems: refusals (of files that were passed over), warnings and notes, in that order.
    reading: how each table was understood. `until` does not cut it, nor `problems`.

    A row's name, industry and region are the latest that were known by its year. Until any is
    known, they are those in the list of sites.
    """

    table: pd.DataFrame
    listed: Bools
    sites: pd.DataFrame | None = None
    unfinished_year: int | None = None
    grades: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()
    reading: Reading = field(default_factory=Reading)

    @classmethod
    def empty(cls) -> Self:
        columns = {name: pd.Series(dtype="int64" if name == "year" else "str") for name in KEYS}
        return cls(pd.DataFrame(columns), np.zeros(0, bool))

    @cached_property
    def years(self) -> tuple[int, ...]:
        return tuple(sorted(self.table["year"].unique().tolist()))

    @cached_property
    def numbers(self) -> tuple[str, ...]:
        """The float columns, yes/no ones included."""
        return tuple(name for name in self.table.columns if self.table[name].dtype.kind == "f")

    @cached_property
    def flags(self) -> tuple[str, ...]:
        """The columns whose every known value is 0 or 1.

        A column with no known value at all counts only if it is a built-in indicator.
        """
        always = {indicator.name for indicator in built_in()}

        def is_flag(name: str) -> bool:
            values = self.table[name].to_numpy()
            binary = np.count_nonzero(values == 0) + np.count_nonzero(values == 1)
            only = binary + np.count_nonzero(np.isnan(values)) == len(values)
            return bool(only and (binary or name in always))

        return tuple(name for name in self.numbers if name not in self.grades and is_flag(name))

    @cached_property
    def register(self) -> pd.DataFrame:
        """Who is supervised now (`IDENTITY`), sorted by id, with a range index."""
        if self.sites is not None:
            return self._completed(self.sites)
        if not self.listed.any():
            return self._latest()
        year = self.table["year"].to_numpy()
        last = year[self.listed].max()
        rows: Bools = self.listed & (year == last)
        if last == self.unfinished_year and (earlier := self.listed & (year < last)).any():
            before = earlier & (year == year[earlier].max())
            if rows.sum() < _ENOUGH_FOR_REGISTER * before.sum():
                both = self._taken(rows | before, IDENTITY)
                return both.drop_duplicates("id", keep="last").reset_index(drop=True)
        return self._taken(rows, IDENTITY)

    def _latest(self) -> pd.DataFrame:
        """Each enterprise's last row."""
        return self._taken(np.roll(run_starts(np.asarray(self.table["id"])), -1), IDENTITY)

    def _taken(self, rows: Bools, names: Iterable[str]) -> pd.DataFrame:
        """These rows and columns. Copying a column at a time lets the window's thread run."""
        return pd.DataFrame({name: self.table[name].values[rows] for name in names}, copy=False)

    def _completed(self, sites: pd.DataFrame) -> pd.DataFrame:
        """The list of sites, with its blanks filled from each site's last row."""
        known = self._latest().set_index("id").reindex(sites["id"], fill_value="")
        return sites.where(sites != "", known.reset_index())

    def until(self, year: int) -> Self:
        """The Panel that the same files would give if they were cut after `year`."""
        kept = (self.table["year"] <= year).to_numpy()
        unfinished = self.unfinished_year
        return replace(
            self,
            table=self._taken(kept, self.table.columns),
            listed=self.listed[kept],
            unfinished_year=unfinished if unfinished and unfinished <= year else None,
        )
