"""One table's cells for a column become numbers, and each cell that cannot be read is reported."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.indicators import Indicator
from engine.problems import Detail
from engine.tables.cells.grid import BATCH, Checkpoint, cell_text
from engine.tables.cells.values import UNREADABLE, decimal_mark, grade, number, numbers
from engine.tables.cells.vocabulary import ColumnContent
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.sheets.decimal_marks import decimal_mark_sample
from engine.tables.sheets.table import ColumnCells, SheetTable, TablePart
from engine.tables.sheets.yes_no_columns import counts_incidents, flag_values

# Beyond this a number is a placeholder or a fault, and would overflow in single precision.
_LARGEST = 1e30


@dataclass(frozen=True, eq=False)
class PlacedRows:
    """The rows of a TablePart, with the row of the joined column to which each goes.

    table: the table that they are from, without its parts, so that this holds on to no cells.
    positions, periods: as in the TablePart.
    targets: for each row, its row in the joined column.
    is_indicator_table: whether the table is a yearly indicator table.
    """

    table: SheetTable
    positions: Ints
    periods: Ints
    targets: Ints
    is_indicator_table: bool

    @classmethod
    def of(
        cls, table: SheetTable, part: TablePart, targets: Ints, is_indicator_table: bool = False
    ) -> Self:
        bare = replace(table, parts=())
        return cls(bare, part.positions, part.periods, targets, is_indicator_table)

    def address(self, row: int, column: ColumnCells) -> str:
        return self.table.address(int(self.positions[row]), column.index)


@dataclass(frozen=True, eq=False)
class PlacedCells:
    """The cells that one TablePart has for a column, and where they go."""

    rows: PlacedRows
    column: ColumnCells


@dataclass(frozen=True, eq=False)
class PlacedValues(PlacedCells):
    """The same cells once they are read: a value for each row, NaN where it is unknown."""

    values: Floats


def read_values(
    name: str,
    placed: PlacedCells,
    content: ColumnContent,
    bad: int,
    indicators: Mapping[str, Indicator],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> PlacedValues:
    """Read the cells as `content`. A grade is given as its index in `grade_names`."""
    rows, column = placed.rows, placed.column
    place = rows.table.place
    if content == ColumnContent.YES_NO:
        values = flag_values(name, column, bad, indicators, checkpoint)
        if counts_incidents(name, column, indicators):
            problems.add(TableProblem.COUNTS, place, column=column.header)
    elif content == ColumnContent.GRADE:
        values = column.cells.each(grade, float, checkpoint)
    else:
        values = _numbers(rows.table, column, problems, checkpoint)
    unreadable = np.isinf(values)
    if unreadable.any():
        values[unreadable] = np.nan

        def describe(row: int) -> tuple[str, dict[str, Detail]]:
            value = cell_text(column.cells[row])[:60]
            return rows.address(row, column), {"value": value, "content": content}

        unread_rows = np.flatnonzero(unreadable[column.cells.codes])
        problems.add_each(TableProblem.UNREADABLE, place, unread_rows, describe, column.header)
    values = values[column.cells.codes]
    if column.row_unit_sizes is not None and not column.converts:
        values = _scaled(values, column.row_unit_sizes)
    return PlacedValues(rows, column, values)


def _numbers(
    table: SheetTable, column: ColumnCells, problems: ProblemCollector, checkpoint: Checkpoint
) -> Floats:
    """A number for each of the column's distinct values."""
    sample = decimal_mark_sample(column)
    proven = decimal_mark(sample)
    mark = proven or table.decimal_mark
    if proven == "" and not table.sure_of_mark:
        example = next(text for text in sample if decimal_mark([text]) == "")
        problems.add(
            TableProblem.AMBIGUOUS_NUMBER,
            table.place,
            column=column.header,
            value=example,
            read=cell_text(number(example, mark)),
        )
    size, texts = column.unit.size if column.unit else 1.0, column.cells.texts
    values = np.concatenate([np.full(len(texts), np.nan), column.cells.numbers])
    written = np.flatnonzero(texts != "")
    for start in range(0, len(written), BATCH):
        checkpoint()
        codes = written[start : start + BATCH]
        values[codes] = numbers(texts[codes].tolist(), mark, size)
    values[np.abs(values) > _LARGEST] = UNREADABLE
    return _scaled(values, size) if column.converts else values


def _scaled(values: Floats, sizes: Floats | float) -> Floats:
    """Multiply and round to 15 digits, as Excel does, so that 384.79 亿 is whole yuan."""
    with np.errstate(all="ignore"):
        product = values * sizes
        places = 10.0 ** np.clip(14 - np.floor(np.log10(np.abs(product))), 0, 15)
        rounded: Floats = np.round(product * places) / places
    return rounded
