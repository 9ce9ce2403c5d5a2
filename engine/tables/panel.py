"""The Panel: one tidy table, a row per enterprise and year."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from engine.arrays import Bools
from engine.problems import Problem

IDENTITY = ("id", "name", "industry", "region")
KEYS = ("id", "name", "year", "industry", "region")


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
    """

    table: pd.DataFrame
    listed: Bools
    sites: pd.DataFrame | None = None
    unfinished_year: int | None = None
    grades: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()

    @cached_property
    def years(self) -> tuple[int, ...]:
        return tuple(sorted(self.table["year"].unique().tolist()))

    @cached_property
    def numbers(self) -> tuple[str, ...]:
        """The float columns, yes/no ones included."""
        return tuple(name for name in self.table if self.table[name].dtype.kind == "f")

    @cached_property
    def flags(self) -> tuple[str, ...]:
        """The columns whose every known value is 0 or 1."""
        known = {name: self.table[name].dropna() for name in self.numbers}
        return tuple(
            name
            for name, values in known.items()
            if name not in self.grades and ((values == 0) | (values == 1)).all()
        )

    @cached_property
    def register(self) -> pd.DataFrame:
        """Who is supervised now (`IDENTITY`), sorted by id, with a range index."""
        if self.sites is not None:
            return self.sites
        rows = self.table[list(IDENTITY)]
        if self.listed.any():
            year = self.table["year"]
            rows = rows[self.listed & (year == year[self.listed].max())]
        return rows.drop_duplicates("id", keep="last").reset_index(drop=True)

    def until(self, year: int) -> Self:
        """The Panel that the same files would give if they were cut after `year`."""
        kept = (self.table["year"] <= year).to_numpy()
        return replace(
            self,
            table=self.table[kept].reset_index(drop=True),
            listed=self.listed[kept],
            unfinished_year=self.unfinished_year if self.unfinished_year == year else None,
        )
