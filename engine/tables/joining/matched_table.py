"""A table whose rows have been matched to enterprises."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import Bools, Ints
from engine.tables.sheets.table import SheetTable, TablePart


@dataclass(frozen=True, eq=False)
class MatchedTable(SheetTable):
    """A table in which every row has an id, spelt as in all the other tables.

    enterprises: for each data row, the number of its enterprise, which is the index of its id
        among the sorted ids of all tables.
    """

    enterprises: Ints

    @property
    def row_enterprises(self) -> Ints:
        """The enterprise of every part's rows, in the same order as `periods`."""
        return np.concatenate([self.enterprises[part.positions] for part in self.parts])

    def keeping(self, kept: Bools) -> Self:
        """The table with only these rows, which are marked in the same order as `periods`."""
        by_part = zip(self.parts, split_by_part(kept, self.parts), strict=True)
        return replace(self, parts=tuple(part.at(rows) for part, rows in by_part))


def split_by_part(rows: Bools, parts: Sequence[TablePart]) -> list[Bools]:
    """Cut an array that runs through the rows of all these parts into one for each."""
    return np.split(rows, np.cumsum([len(part.positions) for part in parts])[:-1])
