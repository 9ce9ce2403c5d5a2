"""Which rows below a header are data, and not totals, notes or the header again."""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from engine.arrays import Bools, Ints
from engine.problems import Detail
from engine.tables.cells.grid import Cell, Checkpoint, Grid, address
from engine.tables.cells.periods import period, year_named
from engine.tables.cells.vocabulary import compact_key, loose_key, recognise, words
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.sheets.headings import known_name
from engine.tables.sheets.layout import Layout, is_value

_CODE = re.compile(r"[\w./#'=\"+-]*\d[\w./#\"-]*", re.ASCII)
# The names of listed firms under special treatment begin with *ST.
_REMARK = re.compile(r"。|^[#`]|^\*(?!ST)")
_MOST_REMARKS = 2000


class _KeyKind(IntEnum):
    """What a row's id or name cell looks like. A higher member is less likely to be data.

    The members are compared by that order.
    """

    NOTHING = 0
    CODE = 1
    LETTERS = 2
    WORDS = 3
    REMARK = 4
    NOTE = 5
    TOTAL = 6
    HEADER = 7


@dataclass(frozen=True, eq=False)
class Body:
    """The part of a sheet that is below a header and belongs to its table.

    rows: the data rows, ascending.
    section_years: for each data row, the year named by the nearest caption above it, or 0.
    remarks: the texts of the notes among and below the data rows.
    next_start: the row from which to look for another table with other columns, or None.
    """

    rows: Ints
    section_years: Ints
    remarks: tuple[str, ...]
    next_start: int | None


def find_body(
    grid: Grid,
    layout: Layout,
    filled: Ints,
    key_columns: tuple[int | None, int | None],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> Body:
    """Sort the rows below a header into data and the rest, which are reported.

    filled: the number of values in each row of the sheet.
    key_columns: the positions of the id column and of the name column, None where there is none.
    """
    rows = layout.rows_below(filled)
    first = next((place for place, each in enumerate(layout.headings) if each.parts), 0)
    key = next(place for place in (*key_columns, first) if place is not None)
    kinds = _row_kinds(grid, rows, first, key, key_columns[1], checkpoint)
    # A row that holds only some words is an enterprise if they are in the column of names, and
    # otherwise a note.
    is_stray = (kinds == _KeyKind.NOTHING) | (
        (kinds == _KeyKind.WORDS) & (key == key_columns[0]) & grid.columns[key].filled()[rows]
    )
    is_sparse = filled[rows] <= max(1, len(layout.headings) // 3)
    notes = (
        (kinds == _KeyKind.NOTE)
        | ((kinds == _KeyKind.REMARK) & is_sparse)
        | (is_stray & (filled[rows] == 1))
    )
    totals = kinds == _KeyKind.TOTAL
    suspects = (kinds == _KeyKind.HEADER) | _rows_holding(grid, layout.headings[key].text)[rows]
    repeats, stop = _repeated_headers(grid, layout, rows, suspects, checkpoint)
    data = ~(notes | totals | repeats)
    stop = min(stop, _next_table_row(grid, filled, rows[data], kinds[data] > _KeyKind.CODE))
    data &= rows < stop
    next_start = None
    if stop < grid.height:
        next_start = int(rows[data][-1]) + 1 if data.any() else layout.bottom + 1
    within = rows < (next_start or stop)

    def describe(row: int) -> tuple[str, dict[str, Detail]]:
        column, text = next((at, cell) for at, cell in enumerate(grid.row(row)) if cell)
        return address(row, column), {"text": text[:60]}

    problems.add_each(TableProblem.NOT_DATA, grid.place, rows[(notes | totals) & within], describe)
    data &= ~_overlong_rows(grid, layout, rows, data, problems)
    remarks = {row: grid.line(row, 50) for row in rows[notes & within][:_MOST_REMARKS].tolist()}
    years = _section_years(remarks, rows[data])
    return Body(rows[data].astype(np.int32), years, tuple(remarks.values()), next_start)


def _row_kinds(
    grid: Grid, rows: Ints, first: int, key: int, name: int | None, checkpoint: Checkpoint
) -> Ints:
    """The `_KeyKind` of each row: that of its `key` cell or, if that is blank, of its name.

    A total or a note may also be announced in the table's `first` column.
    """
    kinds = _column_kinds(grid, key, rows, checkpoint)
    blank = kinds == _KeyKind.NOTHING
    if name is not None:
        kinds[blank] = _column_kinds(grid, name, rows[blank], checkpoint)
    if first == key:
        return kinds
    leading = _column_kinds(grid, first, rows, checkpoint)
    leads = (leading == _KeyKind.NOTE) | (blank & (leading > np.maximum(kinds, _KeyKind.WORDS)))
    # A row of totals may have a count in the column of names, as in 小计, 12家.
    if first != name and 2 * np.count_nonzero(totals := leading == _KeyKind.TOTAL) < len(rows):
        leads |= totals
    return np.where(leads, leading, kinds)


def _rows_holding(grid: Grid, text: str) -> Bools:
    """The rows that have this text in any column."""
    found = np.zeros(grid.height, bool)
    for cells in grid.columns if text else ():
        found |= cells.holding(text)
    return found


def _column_kinds(grid: Grid, column: int, rows: Ints, checkpoint: Checkpoint) -> Ints:
    cells = grid.columns[column].at(rows)
    kinds: Ints = cells.each(_key_kind, np.int8, checkpoint)[cells.codes]
    return kinds


def _key_kind(cell: Cell) -> _KeyKind:
    if not isinstance(cell, str):
        return _KeyKind.CODE
    if _CODE.fullmatch(cell):
        return _KeyKind.CODE
    if not cell:
        return _KeyKind.NOTHING
    text = compact_key(cell[:100])
    key = text if text.isalnum() else loose_key(text)
    if re.fullmatch(words().total, key):
        return _KeyKind.TOTAL
    if re.fullmatch(words().hint, text):
        return _KeyKind.NOTE
    noted = re.match(words().note, key)
    if ":" in cell or "：" in cell:
        return _KeyKind.NOTE if noted else _KeyKind.REMARK
    if recognise(cell):
        return _KeyKind.HEADER
    if cell.isascii() and cell.isalpha():
        return _KeyKind.LETTERS
    is_remark = (noted and len(noted[0]) > 1) or _REMARK.search(cell)
    return _KeyKind.REMARK if is_remark or ("年" in cell and year_named([cell])) else _KeyKind.WORDS


def _repeated_headers(
    grid: Grid, layout: Layout, rows: Ints, suspects: Bools, checkpoint: Checkpoint
) -> tuple[Bools, int]:
    """The rows that repeat the header, as on each printed page, and where another one begins.

    If no other header follows, the second result is the sheet's height.
    """
    header = [grid.row(row) for row in range(layout.top, layout.bottom + 1)]
    repeats = np.zeros(len(rows), bool)
    for place in np.flatnonzero(suspects):
        checkpoint()
        row = int(rows[place])
        cells = grid.row(row)
        if cells in header:
            # Years or units in a lower row of the header may have changed.
            top = row - header.index(cells)
            again = [grid.row(at) for at in range(top, min(top + len(header), grid.height))]
            if again != header and len(header) > 1:
                return repeats, row
            repeats[np.searchsorted(rows, top) : np.searchsorted(rows, top + len(header))] = True
        elif len(set(map(known_name, cells)) - {""}) > 1:
            return repeats, row
    return repeats, grid.height


def _next_table_row(grid: Grid, filled: Ints, rows: Ints, has_word_key: Bools) -> int:
    """The row where a summary or other table begins, or the sheet's height if none does.

    It is told by a gap, followed by words in the columns where this table has values.
    """
    after_gap = np.flatnonzero((np.diff(rows) > 1) & has_word_key[1:] & (filled[rows[1:]] > 1)) + 1
    for place in after_gap[:_MOST_REMARKS].tolist():
        row, last = int(rows[place]), int(rows[place - 1])
        above = {at: cell for at, cell in enumerate(grid.row(last)) if cell}
        cells = {at: cell for at, cell in enumerate(grid.row(row)) if cell}
        are_words = not any(is_value(cell) or period(cell) for cell in cells.values())
        below_values = any(is_value(above[at]) for at in cells.keys() & above.keys())
        is_other_shape = row + 1 < grid.height and filled[row + 1] == filled[row] != filled[last]
        if are_words and below_values and (is_other_shape or any(map(known_name, cells.values()))):
            return row
    return grid.height


def _overlong_rows(
    grid: Grid, layout: Layout, rows: Ints, data: Bools, problems: ProblemCollector
) -> Bools:
    """The rows of a text file that have more fields than the header. They are reported.

    A separator that was left unquoted moves every later value into the wrong column. A last row
    that is cut short is reported too, but kept.
    """
    if not grid.separator or grid.lengths is None or not data.any():
        return np.zeros(len(rows), bool)
    header = int(grid.lengths[layout.top : layout.bottom + 1].max())
    named = max((place + 1 for place, each in enumerate(layout.headings) if each.parts), default=0)
    long = np.zeros(len(rows), bool)
    for cells in grid.columns[named:]:
        long |= cells.filled()[rows]
    long &= data & (grid.lengths[rows] > header)
    problems.add_each(
        TableProblem.ROW_TOO_LONG, grid.place, rows[long], lambda row: (address(row, header), {})
    )
    short = rows[data & (grid.lengths[rows] < header)].tolist()
    if short == [grid.height - 1]:
        problems.add(TableProblem.ENDS_EARLY, grid.cell(short[0], int(grid.lengths[-1])))
    return long


def _section_years(remarks: dict[int, str], rows: Ints) -> Ints:
    captions = {
        row: text for row, text in remarks.items() if not re.match(words().note, loose_key(text))
    }
    years = {-1: 0} | {row: year for row, text in captions.items() if (year := year_named([text]))}
    return np.array(list(years.values()), np.int16)[np.searchsorted(list(years), rows) - 1]
