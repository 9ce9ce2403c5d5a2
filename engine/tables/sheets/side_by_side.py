"""Tables that stand side by side on one sheet, as on a page printed in two columns."""

from dataclasses import replace
from itertools import pairwise

from engine.tables.cells.grid import Grid
from engine.tables.sheets.layout import Layout, is_key


def split_side_by_side(grid: Grid, layout: Layout) -> list[Grid]:
    """A copy of the sheet for each repetition of its headers, or [] if they do not repeat."""
    named = [(place, each) for place, each in enumerate(layout.headings) if each.stem]
    stems = [each.stem for _place, each in named]
    count = stems.count(stems[0]) if stems else 0
    width = len(stems) // max(1, count)
    if not 1 < count <= 20 or stems != stems[:width] * count:
        return []
    if not any(is_key(each.known) for _place, each in named):
        return []
    edges = [0, *(place for place, _each in named[width::width]), len(grid.columns)]
    return [_one_table(grid, layout, range(*pair)) for pair in pairwise(edges)]


def _one_table(grid: Grid, layout: Layout, own: range) -> Grid:
    """The sheet, blank outside the columns `own`, so that its cells keep their addresses.

    A title above another table is kept, unless this one has its own in that row.
    """
    shared = [row for row in range(layout.top) if not any(grid.row(row)[own.start : own.stop])]
    columns = list(grid.columns)
    for place, cells in enumerate(columns):
        if place not in own:
            codes = cells.codes * 0
            codes[shared] = cells.codes[shared]
            columns[place] = replace(cells, codes=codes)
    spans = {cell: last for cell, last in grid.spans.items() if cell[1] in own}
    return replace(grid, columns=tuple(columns), spans=spans)
