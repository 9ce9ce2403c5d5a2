"""Where a table's header is, among titles and notes, and what stands above each column."""

import hashlib
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from engine.arrays import Ints
from engine.tables.cells.grid import Grid
from engine.tables.cells.periods import split_period
from engine.tables.cells.values import number, yes_no
from engine.tables.cells.vocabulary import ColumnContent, content_of, is_missing, loose_key
from engine.tables.sheets.headings import Heading, heading, is_unit, known_name

type HeaderLookup = Callable[[str], str]
"""The known name for a header cell, or ""."""

_ROWS_SEARCHED = 60
_COLUMNS_SEARCHED = 200
_DEEPEST_HEADER = 4
# A row of export details above the table, such as "Company, Acme", can score this much as a
# header. The search goes on until a row scores more.
_DETAIL_SCORE = 3


@dataclass(frozen=True)
class Layout:
    """The header is rows `top` to `bottom`. `titles` are the texts of the rows above it."""

    top: int
    bottom: int
    titles: tuple[str, ...]
    headings: tuple[Heading, ...]

    @property
    def signature(self) -> str:
        """A hash of the headers without their years, so the same for next year's file.

        Saved corrections are found by it, so the way in which it is made must not change.
        """
        stems = "|".join(dict.fromkeys(loose_key(each.stem) for each in self.headings))
        return hashlib.sha256(stems.encode()).hexdigest()[:16]

    def rows_below(self, filled: Ints) -> Ints:
        """The rows below the header that are not blank. `filled` counts each row's values."""
        return np.flatnonzero(filled[self.bottom + 1 :]) + self.bottom + 1


def find_layout(
    grid: Grid, filled: Ints, start: int, name_of: HeaderLookup = known_name
) -> Layout | None:
    """The first header from row `start` on. `filled` counts the values in each row."""
    searched = (np.flatnonzero(filled[start:])[:_ROWS_SEARCHED] + start).tolist()
    main_row = _main_header_row(grid, searched, filled, name_of)
    if main_row is None:
        return None
    top = bottom = main_row
    keys = [place for place, cell in enumerate(grid.row(main_row)) if is_key(name_of(cell), True)]
    while bottom - top < _DEEPEST_HEADER and _continues_header(grid, bottom + 1, main_row, keys):
        bottom += 1
    while top > max(start, main_row - 2) and _is_group_row(grid.row(top - 1), grid.row(top)):
        top -= 1
    return layout_at(grid, start, top, bottom)


def layout_at(grid: Grid, start: int, top: int, bottom: int) -> Layout:
    """The layout with its header in these rows. Titles are sought from row `start` on."""
    rows = [grid.row(row) for row in range(top, bottom + 1)]
    for depth, row in enumerate(rows):
        if depth and _numbers_the_columns(row):
            row[:] = [""] * len(row)
        elif depth:
            _drop_descriptions(rows[depth - 1], row)
    for depth, row in enumerate(rows):
        _spread_groups(grid, top + depth, row, rows[depth + 1 :])
    above = range(max(start, top - _ROWS_SEARCHED), top)
    titles = (grid.line(row) for row in above)
    headings = tuple(heading(cells) for cells in zip(*rows, strict=True))
    return Layout(top, bottom, tuple(filter(None, titles)), headings)


def is_key(name: str, or_period: bool = False) -> bool:
    """Whether this known name says whom a row is about or, with `or_period`, when."""
    content = content_of(name)
    return (
        name == "name"
        or content == ColumnContent.ID
        or (or_period and content == ColumnContent.PERIOD)
    )


def _main_header_row(
    grid: Grid, searched: list[int], filled: Ints, name_of: HeaderLookup
) -> int | None:
    """The row that names the most columns, before the data begins."""
    if not searched:
        return None
    half = filled[searched].max() / 2
    best, most, rows_below = None, 0, 0
    for row in searched:
        cells = grid.row(row, _COLUMNS_SEARCHED)
        names = {name_of(cell) for cell in cells if len(cell) < 100 and not is_value(cell)} - {""}
        keyed = any(is_key(name, True) for name in names)
        score = len(names) + keyed + 2 * int(filled[row] > half) if keyed or len(names) > 1 else 0
        if score > most:
            best, most, rows_below = row, score, 0
        elif most > _DETAIL_SCORE and filled[row] > half:
            rows_below += 1
        if rows_below == 2:
            break
    if best is not None and (filled[best] > 1 or half < 1):
        return best
    # Nothing is recognised. The user can still say what the columns are.
    return next((row for row in searched if filled[row] > max(half, 1)), None)


def is_value(cell: str) -> bool:
    """Whether a cell is a number, a yes or no, or missing, and so not a header."""
    return not math.isinf(number(cell)) or not math.isinf(yes_no(cell, 1))


def _is_period(cell: str) -> bool:
    rest, period = split_period(cell)
    return bool(period) and not rest.strip()


def _numbers_the_columns(row: list[str]) -> bool:
    """Official forms have a row of 甲, 乙, 1, 2, 3 below the header."""
    cells = [cell.strip("()（）") for cell in row if cell and cell not in "甲乙丙丁"]
    return len(cells) > 3 and cells == [str(place + 1) for place in range(len(cells))]


def _continues_header(grid: Grid, row: int, main_row: int, keys: list[int]) -> bool:
    """Whether this row is more of the header: labels, units, or the names below a group."""
    if row >= grid.height or not keys:
        return False
    cells, above = grid.row(row), grid.row(main_row)
    if _numbers_the_columns(cells):
        return True
    for key in keys:
        cell = cells[key]
        if not (is_missing(cell) or cell == above[key] or known_name(cell) or is_unit(cell)):
            return False
    new = [
        cell for cell, old in zip(cells, above, strict=True) if cell != old and not is_missing(cell)
    ]
    if len(new) == 1 and cells[0] == new[0]:
        return False
    dated = any(content_of(known_name(above[key])) == ColumnContent.PERIOD for key in keys)
    labels = [
        (_is_period(cell) and not dated) or is_unit(cell) or known_name(cell) or not is_value(cell)
        for cell in new
    ]
    return all(labels) and (bool(new) or cells == above)


def _is_group_row(row: list[str], below: list[str]) -> bool:
    """Whether the row above the header is part of it, being needed to tell its columns apart."""
    cells = [cell for cell in row if cell]
    if not any(row[1:]) or any(re.search("[:：]", cell) for cell in cells):
        return False
    names = [cell for cell in below if cell]
    if len(set(names)) < len(names) or any(map(_is_period, names)):
        return True
    stands_alone = any(cell and not under for cell, under in zip(row, below, strict=True))
    is_known = any(
        content_of(known_name(cell)) not in (None, ColumnContent.PERIOD) for cell in cells
    )
    return len(cells) > 1 and (stands_alone or is_known or len(set(filter(_is_period, cells))) > 1)


def _drop_descriptions(above: list[str], row: list[str]) -> None:
    """In a lower header row, blank the cells that only describe their column.

    They would otherwise become its name. A cell below an amount of money is kept, since it may
    be a unit that is not understood, and the figures must then not be read as a known amount.
    """
    cells = [cell for cell in row if cell]
    is_units = 2 * sum(map(is_unit, cells)) >= len(cells)
    is_full = all(cell for cell, under in zip(above, row, strict=True) if under)
    for place, cell in enumerate(row):
        known = known_name(above[place])
        is_understood = is_unit(cell) or known_name(cell) or split_period(cell)[1]
        if (
            is_full
            and not is_understood
            and content_of(known) != ColumnContent.MONEY
            and (is_units or known)
        ):
            row[place] = ""


def _spread_groups(grid: Grid, number: int, row: list[str], below: list[list[str]]) -> None:
    """Copy a group's name into each column that it covers.

    Those are its merged cells or, in a file saved without them, the blanks to its right.
    """
    spans = {
        first: grid.spans[number, first]
        for first in range(len(row))
        if (number, first) in grid.spans
    }
    if not spans and below:
        under = [any(cells) for cells in zip(*below, strict=True)]
        for first in (place for place, cell in enumerate(row) if cell and under[place]):
            blanks = takewhile(lambda at: not row[at] and under[at], range(first + 1, len(row)))
            spans[first] = max(blanks, default=first)
    for first, last in spans.items():
        if not is_key(known_name(row[first]), True):
            for place in range(first + 1, min(last + 1, len(row))):
                row[place] = row[first]
