"""A table that has been understood, in the form in which tables are joined."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Bools, Floats, Ints
from engine.problems import NOWHERE, Place
from engine.tables.cells.grid import Cells
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import TextColumn
from engine.tables.cells.values import Unit
from engine.tables.report import TableReport, TableRole
from engine.tables.sheets.column_contents import KindCounts, count_kinds


@dataclass(frozen=True, eq=False)
class ColumnCells:
    """The cells of one column of the Panel, and how they are to be read.

    column: its place in the sheet.
    unit: that of the cells. `converts` is whether they are turned into the base unit.
    sizes: each row's unit, where a column of the table gives it.
    """

    header: str
    column: int
    cells: Cells
    unit: Unit | None = None
    converts: bool = False
    sizes: Floats | None = None

    @cached_property
    def kind_counts(self) -> KindCounts:
        return count_kinds(self.cells)

    def at(self, kept: Bools) -> Self:
        sizes = None if self.sizes is None else self.sizes[kept]
        return replace(self, cells=self.cells.at(kept), sizes=sizes)


@dataclass(frozen=True, eq=False)
class TablePart:
    """Rows with the same fields: a whole table, one year of a wide one, or one of its measures.

    records: each row's place in `Table.rows`.
    periods: YYYYMMDD, or 0 in a list of sites.
    scopes: whose statement each row is.
    """

    records: Ints
    periods: Ints
    scopes: Ints
    fields: dict[str, ColumnCells]

    def release(self, name: str) -> None:
        """Let go of a field's cells, once the Panel has its column."""
        if field := self.fields.get(name):
            self.fields[name] = replace(field, cells=Cells.of_numbers(np.zeros(0)), sizes=None)

    def at(self, kept: Bools) -> Self:
        if kept.all():
            return self
        fields = {name: each.at(kept) for name, each in self.fields.items()}
        return type(self)(self.records[kept], self.periods[kept], self.scopes[kept], fields)


@dataclass(eq=False)
class Table:
    """Joining fills in `who`, and thins out `parts`.

    rows: the sheet's row of each record.
    ids, names, other_ids: for each record. `id_kind` and the keys of `other_ids` are known names.
    who: each record's enterprise, as a place in the sorted ids of all tables.
    flags: its yes/no columns. `positive` gives, for a list of events, the value that each records.
    """

    report: TableReport
    rows: Ints
    parts: list[TablePart]
    ids: TextColumn
    names: TextColumn
    id_kind: str = ""
    other_ids: dict[str, TextColumn] = field(default_factory=dict)
    key_column: int = 0
    decimal_mark: str = "."
    sure_of_mark: bool = True
    role: TableRole = TableRole.YEARLY
    flags: tuple[str, ...] = ()
    positive: dict[str, int] = field(default_factory=dict)
    who: Ints = field(default_factory=lambda: np.zeros(0, np.int32))

    @property
    def place(self) -> Place:
        return self.report.place

    @property
    def columns(self) -> dict[str, None]:
        return {name: None for part in self.parts for name in part.fields}

    @property
    def periods(self) -> Ints:
        return np.concatenate([part.periods for part in self.parts])

    @property
    def owners(self) -> Ints:
        """The enterprise of each of `periods`."""
        return np.concatenate([self.who[part.records] for part in self.parts])

    def rename(self, names: Mapping[str, str]) -> None:
        def renamed[T](named: dict[str, T]) -> dict[str, T]:
            return {names.get(name, name): each for name, each in named.items()}

        self.parts = [replace(part, fields=renamed(part.fields)) for part in self.parts]
        self.flags = tuple(renamed(dict.fromkeys(self.flags)))
        self.positive = renamed(self.positive)
        columns = (replace(c, name=names.get(c.name, c.name)) for c in self.report.columns)
        self.report = replace(self.report, columns=tuple(columns))


def results_table(results: pd.DataFrame) -> Table:
    """Field results, with `id`, `year` and yes/no columns, as a list of events."""
    records = np.arange(len(results), dtype=np.int32)
    fields = {
        name: ColumnCells(name, 0, Cells.of_numbers(results[name].to_numpy(float)))
        for name in results.columns.drop(["id", "year"])
    }
    codes, ids = results["id"].factorize()
    periods = results["year"].to_numpy(np.int32) * YEAR
    return Table(
        TableReport(NOWHERE, ""),
        records,
        [TablePart(records, periods, np.zeros(len(records), np.int8), fields)],
        TextColumn(codes + 1, ["", *ids]),
        TextColumn.blank(len(records)),
        role=TableRole.EVENTS,
        flags=tuple(fields),
    )
