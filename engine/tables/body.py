"""Which rows below a header are data, and not totals, notes or the header again."""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from engine.arrays import Bools, Ints
from engine.tables.grid import Cell, Grid, Tick, address
from engine.tables.headings import known_name
from engine.tables.layout import Layout, is_value
from engine.tables.periods import period, year_named
from engine.tables.problems import Findings, TableProblem
from engine.tables.vocabulary import folded, recognise, words

_CODE = re.compile(r"[\w./#'=\"+-]*\d[\w./#\"-]*", re.ASCII)
_MOST_REMARKS = 2000


class _Says(IntEnum):
    NOTHING = 0
    CODE = 1
    WORDS = 2
    REMARK = 3
    NOTE = 4
    TOTAL = 5
    HEADER = 6


@dataclass(frozen=True, eq=False)
class Body:
    """rows: the data rows, ascending.
    section_years: for each, the year of the nearest caption above it in the body, or 0.
    remarks: the notes among and below them.
    next_start: where another table with other columns begins, or None.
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
    findings: Findings,
    tick: Tick,
) -> Body:
    """`key_columns` are those of the id and the name."""
    rows = np.flatnonzero(filled[layout.bottom + 1 :]) + layout.bottom + 1
    id_column, name_column = key_columns
    first = next((place for place, each in enumerate(layout.headings) if each.parts), 0)
    key = next(place for place in (id_column, name_column, first) if place is not None)
    keyed = _said(grid, key, rows, tick)
    leading = keyed if first == key else _said(grid, first, rows, tick)
    # A row without an id is judged by its name, and by a remark in its first cell.
    said, blank = keyed.copy(), keyed == _Says.NOTHING
    if name_column is not None:
        said[blank] = _said(grid, name_column, rows[blank], tick)
    said = np.where(
        (blank & (leading > np.maximum(said, _Says.WORDS))) | (leading == _Says.NOTE), leading, said
    )

    # Alone in a row, words are an enterprise only in the column of names.
    lone = (filled[rows] == 1) & (
        (said == _Says.NOTHING) | ((keyed == _Says.WORDS) & (key == id_column))
    )
    sparse = filled[rows] <= max(1, len(layout.headings) // 3)
    notes = lone | (said == _Says.NOTE) | ((said == _Says.REMARK) & sparse)
    totals = said == _Says.TOTAL
    suspects = (said == _Says.HEADER) | _holding(grid, layout.headings[key].text)[rows]
    repeats, stop = _headers_again(grid, layout, rows, suspects, tick)
    stop = min(
        stop,
        _other_table(
            grid,
            filled,
            rows,
            (said == _Says.WORDS) | (said == _Says.HEADER),
            ~(notes | totals | repeats),
        ),
    )
    within = rows < stop
    data = ~(notes | totals | repeats) & within
    next_start = None
    if stop < grid.height:
        next_start = int(rows[data][-1]) + 1 if data.any() else layout.bottom + 1
        within = rows < next_start

    def describe(row: int) -> tuple[str, dict[str, str | int | float]]:
        column, text = next((at, cell) for at, cell in enumerate(grid.row(row)) if cell)
        return address(row, column), {"text": text[:60]}

    findings.add_each(TableProblem.NOT_DATA, grid.place, rows[(notes | totals) & within], describe)
    data &= ~_too_long(grid, layout, rows, data, findings)
    remarks = {
        row: " ".join(filter(None, grid.row(row, 50)))
        for row in rows[notes & within][:_MOST_REMARKS].tolist()
    }
    years = _section_years(remarks, rows[data])
    return Body(rows[data], years, tuple(remarks.values()), next_start)


def _holding(grid: Grid, text: str) -> Bools:
    """The rows that have this text in any column."""
    found = np.zeros(grid.height, bool)
    for cells in grid.columns if text else ():
        if (same := cells.texts == text).any():
            found |= same[cells.codes]
    return found


def _said(grid: Grid, column: int, rows: Ints, tick: Tick) -> Ints:
    cells = grid.columns[column].at(rows)
    said: Ints = cells.each(_says, np.int8, tick)[cells.codes]
    return said


def _says(cell: Cell) -> _Says:
    if not isinstance(cell, str):
        return _Says.CODE
    if _CODE.fullmatch(cell):
        return _Says.CODE
    if not cell:
        return _Says.NOTHING
    key = folded(cell[:100])
    if re.fullmatch(words().total, key):
        return _Says.TOTAL
    noted = re.match(words().note, key)
    if ":" in cell or "：" in cell:
        return _Says.NOTE if noted else _Says.REMARK
    if recognise(cell):
        return _Says.HEADER
    remark = (noted and len(noted[0]) > 1) or "。" in cell or cell.startswith(("#", "*", "`"))
    return _Says.REMARK if remark or ("年" in cell and year_named([cell])) else _Says.WORDS


def _headers_again(
    grid: Grid, layout: Layout, rows: Ints, suspects: Bools, tick: Tick
) -> tuple[Bools, int]:
    """The rows that repeat the header, as on each printed page, and the first of another one."""
    header = [grid.row(row) for row in range(layout.top, layout.bottom + 1)]
    repeats = np.zeros(len(rows), bool)
    for place in np.flatnonzero(suspects):
        tick()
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


def _other_table(grid: Grid, filled: Ints, rows: Ints, worded: Bools, data: Bools) -> int:
    """The header of a summary or the like: after a gap, words where the table has values."""
    kept = rows[data]
    after_gap = np.flatnonzero((np.diff(kept) > 1) & worded[data][1:] & (filled[kept[1:]] > 1)) + 1
    for place in after_gap[:_MOST_REMARKS].tolist():
        row, last = int(kept[place]), int(kept[place - 1])
        pairs = [pair for pair in zip(grid.row(row), grid.row(last), strict=True) if pair[0]]
        if (
            not any(is_value(cell) or period(cell) for cell, _above in pairs)
            and any(above and is_value(above) for _cell, above in pairs)
            and (
                any(known_name(cell) for cell, _above in pairs)
                or filled[row : row + 2].tolist() == [filled[row]] * 2 != [filled[last]] * 2
            )
        ):
            return row
    return grid.height


def _too_long(grid: Grid, layout: Layout, rows: Ints, data: Bools, findings: Findings) -> Bools:
    """In a text file, a separator left unquoted moves every later value into the wrong column."""
    if not grid.separator or grid.lengths is None or not data.any():
        return np.zeros(len(rows), bool)
    header = int(grid.lengths[layout.top : layout.bottom + 1].max())
    named = max((place + 1 for place, each in enumerate(layout.headings) if each.parts), default=0)
    long = np.zeros(len(rows), bool)
    for cells in grid.columns[named:]:
        long |= cells.filled()[rows]
    long &= data & (grid.lengths[rows] > header)
    findings.add_each(
        TableProblem.ROW_TOO_LONG, grid.place, rows[long], lambda row: (address(row, header), {})
    )
    last = int(rows[data][-1])
    if (
        last == grid.height - 1
        and (grid.lengths[rows[data]] < header).sum() == 1
        and grid.lengths[last] < header
    ):
        findings.add(TableProblem.ENDS_EARLY, grid.cell(last, int(grid.lengths[last])))
    return long


def _section_years(remarks: dict[int, str], rows: Ints) -> Ints:
    captions = {
        row: text for row, text in remarks.items() if not re.match(words().note, folded(text))
    }
    years = {-1: 0} | {row: year for row, text in captions.items() if (year := year_named([text]))}
    return np.array(list(years.values()), np.int16)[np.searchsorted(list(years), rows) - 1]
