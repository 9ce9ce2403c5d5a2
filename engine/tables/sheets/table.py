"""A table as it passes through the reading of a sheet: first extracted, then given a role."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.problems import Place
from engine.tables.cells.grid import Cells, address
from engine.tables.cells.text_columns import TextColumn
from engine.tables.cells.values import Unit
from engine.tables.report import TableReport, TableRole
from engine.tables.sheets.column_contents import KindCounts, count_kinds

# The columns by which enterprises are grouped, and by which a table without ids can be joined.
GROUPINGS = ("region", "industry")


@dataclass(frozen=True, eq=False)
class ColumnCells:
    """The cells that will become one column of the Panel, not yet read as values.

    index: the column's position in the sheet.
    unit: the unit in which the cells are written, if one is stated.
    converts: whether the values are to be multiplied out to the base unit, as from 万元 to 元.
    row_unit_sizes: the size of each row's unit, where the table has a column of units.
    """

    header: str
    index: int
    cells: Cells
    unit: Unit | None = None
    converts: bool = False
    row_unit_sizes: Floats | None = None

    @cached_property
    def kind_counts(self) -> KindCounts:
        return count_kinds(self.cells)

    def at(self, kept: Bools) -> Self:
        sizes = None if self.row_unit_sizes is None else self.row_unit_sizes[kept]
        return replace(self, cells=self.cells.at(kept), row_unit_sizes=sizes)


@dataclass(frozen=True, eq=False)
class TablePart:
    """Rows that have the same columns, and one period each.

    Most tables are one part. A table with a column per year has a part for each year, and a table
    with a row per measure has a part for each measure.

    positions: for each row, its index into the table's `sheet_rows`, `ids` and `names`.
    periods: for each row, YYYYMMDD, or 0 in a list of sites.
    scopes: for each row, whose statement it is: `CONSOLIDATED`, `SEPARATE` or `PARTIAL`.
    columns: by the name that each will have in the Panel.
    """

    positions: Ints
    periods: Ints
    scopes: Ints
    columns: Mapping[str, ColumnCells]

    def at(self, kept: Bools) -> Self:
        if kept.all():
            return self
        columns = {name: each.at(kept) for name, each in self.columns.items()}
        return type(self)(self.positions[kept], self.periods[kept], self.scopes[kept], columns)


@dataclass(frozen=True, eq=False)
class ExtractedTable:
    """A table's data rows with their ids, names and periods. Its role is not yet known.

    sheet_rows: the number of each data row in the sheet, counting from 0.
    ids, names: for each data row, "" where it has none.
    id_kind: the known name of the column that identifies the rows, such as "credit_code".
    other_ids: any further id columns, by their known names.
    key_column: the position in the sheet of the column that identifies the rows.
    decimal_mark: for the columns whose own numbers do not show it.
    sure_of_mark: False if that mark is a guess, of which the user should be told.
    """

    report: TableReport
    sheet_rows: Ints
    parts: tuple[TablePart, ...]
    ids: TextColumn
    names: TextColumn
    id_kind: str
    other_ids: Mapping[str, TextColumn]
    key_column: int
    decimal_mark: str
    sure_of_mark: bool

    @property
    def place(self) -> Place:
        return self.report.place

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.columns))

    @property
    def periods(self) -> Ints:
        """Those of every part's rows, one part after another."""
        return np.concatenate([part.periods for part in self.parts])

    def columns_named(self, name: str) -> list[ColumnCells]:
        """This column in each part that has it."""
        return [part.columns[name] for part in self.parts if name in part.columns]

    def address(self, position: int, column: int) -> str:
        """The cell, such as B7, of the data row at this index of `sheet_rows`."""
        return address(int(self.sheet_rows[position]), column)


@dataclass(frozen=True, eq=False)
class SheetTable(ExtractedTable):
    """All that a sheet tells of a table. Which enterprise a row is depends on the other files.

    flags: the names of its yes/no columns.
    listed_values: if the table lists only those who had something, then for each yes/no column,
        the value that puts an enterprise on the list. Otherwise empty.
    is_from_file: False only for the field results, which are joined as one more table.
    """

    role: TableRole
    flags: tuple[str, ...]
    listed_values: Mapping[str, int]
    is_from_file: bool

    def has_indicator(self, indicators: Collection[str]) -> bool:
        return any(name in indicators for name in self.flags)

    def renamed(self, names: Mapping[str, str]) -> Self:
        """The table with these new names for some of its columns."""

        def rekeyed[T](named: Mapping[str, T]) -> dict[str, T]:
            return {names.get(name, name): each for name, each in named.items()}

        columns = (replace(c, name=names.get(c.name, c.name)) for c in self.report.columns)
        return replace(
            self,
            report=replace(self.report, columns=tuple(columns)),
            parts=tuple(replace(part, columns=rekeyed(part.columns)) for part in self.parts),
            flags=tuple(rekeyed(dict.fromkeys(self.flags))),
            listed_values=rekeyed(self.listed_values),
        )


type TableOrReport = SheetTable | TableReport
"""A table or, for one that is not used, the report that says why."""


def report_of(table: TableOrReport) -> TableReport:
    return table.report if isinstance(table, SheetTable) else table


def total_kind_counts(columns: Iterable[ColumnCells]) -> KindCounts:
    total: KindCounts = Counter()
    for column in columns:
        total += column.kind_counts
    return total
