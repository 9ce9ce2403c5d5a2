"""A question over a column for yes and a column for no, as on a form, becomes one column."""

from dataclasses import replace

import numpy as np

from engine.arrays import Bools
from engine.tables.cells.grid import TEXT, Cells, Checkpoint, Grid
from engine.tables.cells.values import yes_no
from engine.tables.sheets.layout import Layout, is_key


def merge_tick_boxes(grid: Grid, layout: Layout, checkpoint: Checkpoint) -> Grid | None:
    """The sheet with the ticked word in the first column of each pair, or None if it has none."""
    row = layout.bottom + 1
    keys = [place for place, each in enumerate(layout.headings) if is_key(each.known)]
    if row >= grid.height or not keys:
        return None
    above, cells = grid.row(row - 1), grid.row(row)
    own = [cell if cell != over else "" for cell, over in zip(cells, above, strict=True)]
    pairs = [
        place
        for place in range(len(cells) - 1)
        if above[place] and not above[place + 1] and _are_opposites(own[place], own[place + 1])
    ]
    if not pairs or any(own[key] for key in keys):
        return None
    columns = list(grid.columns)
    for place in pairs:
        columns[place] = _answers(columns[place], columns[place + 1], row, checkpoint)
        columns[place + 1] = replace(columns[place + 1], codes=columns[place + 1].codes * 0)
    has_only_boxes = sum(map(bool, own)) == 2 * len(pairs)
    for place in range(len(columns)) if has_only_boxes else pairs:
        codes = columns[place].codes.copy()
        codes[row] = 0
        columns[place] = replace(columns[place], codes=codes)
    spans = {
        cell: last
        for cell, last in grid.spans.items()
        if cell[1] not in pairs or last > cell[1] + 1
    }
    return replace(grid, columns=tuple(columns), spans=spans)


def _are_opposites(first: str, second: str) -> bool:
    return not first.isdecimal() and {yes_no(first, 1), yes_no(second, 1)} == {0, 1}


def _answers(first: Cells, second: Cells, row: int, checkpoint: Checkpoint) -> Cells:
    """The word whose box is ticked in each row. The two words stand in `row`.

    Where both are ticked the cell gets both words, and is later reported as unreadable.
    """

    def ticked(cells: Cells) -> Bools:
        rows: Bools = cells.each(lambda cell: yes_no(cell, 1) == 1, bool, checkpoint)[cells.codes]
        return rows & (np.arange(len(rows)) > row)

    said = np.array([first[row], second[row], f"{first[row]} {second[row]}"], TEXT)
    count, choice = len(first.texts), ticked(first) + 2 * ticked(second)
    codes = first.codes.astype(np.int32) + len(said) * (first.codes >= count)
    texts = np.concatenate([first.texts, said])
    return Cells(np.where(choice > 0, count + choice - 1, codes), texts, first.numbers)
