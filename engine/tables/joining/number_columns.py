"""A column of yes/no values, numbers or grades is read from every table that has it, and merged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.indicators import Indicator
from engine.tables.cells.grid import Checkpoint
from engine.tables.cells.values import grade_names
from engine.tables.cells.vocabulary import ColumnContent, words
from engine.tables.joining.column_values import PlacedCells, PlacedValues, read_values
from engine.tables.joining.merging import merge_flags, merge_numbers
from engine.tables.problems import ProblemCollector
from engine.tables.sheets.column_contents import infer_content, is_flag
from engine.tables.sheets.table import total_kind_counts
from engine.tables.sheets.yes_no_columns import bad_value


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """A joined column, NaN where unknown. `scale` lists its grades from the lowest, if any."""

    values: Floats
    content: ColumnContent
    scale: tuple[str, ...] = ()


def number_column(
    name: str,
    placed: Sequence[PlacedCells],
    size: int,
    indicators: Mapping[str, Indicator],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> NumberColumn | None:
    """The joined column of `size` rows, or None if the cells, taken together, are text."""
    columns = [each.column for each in placed]
    kinds = total_kind_counts(columns)
    content = infer_content(name, kinds, indicators)
    if content == ColumnContent.TEXT:
        return None
    may_be_flag = content == ColumnContent.YES_NO or (
        is_flag(content, kinds) and any(name in each.rows.table.flags for each in placed)
    )
    bad = bad_value(name, columns, indicators) if may_be_flag else 1
    pieces = [
        read_values(name, each, content, bad, indicators, problems, checkpoint) for each in placed
    ]
    if content == ColumnContent.GRADE:
        scale, pieces = _on_one_scale(pieces)
        return NumberColumn(merge_numbers(name, pieces, size, problems, scale), content, scale)
    # The kinds of cell were counted in a sample, so all the values are checked too.
    if may_be_flag and all(_is_binary(piece.values) for piece in pieces):
        return NumberColumn(merge_flags(pieces, size, bad, problems), ColumnContent.YES_NO)
    return NumberColumn(merge_numbers(name, pieces, size, problems), content)


def _on_one_scale(pieces: Sequence[PlacedValues]) -> tuple[tuple[str, ...], list[PlacedValues]]:
    """The scale that fits the most cells, and the grades as its steps, or NaN if not on it."""
    names = grade_names()
    known = (piece.values[~np.isnan(piece.values)].astype(int) for piece in pieces)
    counts = sum(np.bincount(each, minlength=len(names)) for each in known)
    by_name = dict(zip(names, np.broadcast_to(counts, len(names)).tolist(), strict=True))
    scale = max(words().scales, key=lambda scale: sum(by_name[name] for name in scale))
    # The NaN at the end is the step of an unknown cell, whose index is taken as -1.
    steps = np.array([*(scale.index(n) + 1 if n in scale else np.nan for n in names), np.nan])
    return scale, [
        replace(piece, values=steps[np.nan_to_num(piece.values, nan=-1).astype(int)])
        for piece in pieces
    ]


def _is_binary(values: Floats) -> bool:
    """Whether every known value is 0 or 1."""
    return not ((values != 0) & (np.abs(values - 1) > 0)).any()
