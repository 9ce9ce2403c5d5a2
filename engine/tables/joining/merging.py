"""Where tables give several values for one enterprise and year, which of them stands."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.problems import Detail
from engine.tables.cells.grid import Checkpoint, cell_text
from engine.tables.cells.periods import YEAR, month_days
from engine.tables.cells.text_columns import TextColumn, distinct, sorted_union
from engine.tables.cells.vocabulary import content_of, loose_key, words
from engine.tables.joining.column_values import PlacedRows, PlacedValues
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableRole

# Figures that were rounded differently, as in 亿元 and in 元, still agree.
_TOLERANCE = 0.005
_EVENT_PRIORITY = 0


@dataclass(frozen=True, eq=False)
class _CompetingValues:
    """Every value that is not alone in its row of the joined column.

    targets: the row of the joined column.
    priorities: the value's date as MMDD, so that the latest wins, or `_EVENT_PRIORITY`.
    origins: the row that it came from, counting on through all the pieces that are merged.
    """

    targets: Ints
    values: Floats
    priorities: Ints
    origins: Ints


def merge_flags(
    pieces: Sequence[PlacedValues], size: int, bad: int, problems: ProblemCollector
) -> Floats:
    """A yes/no column of `size` rows. Where values differ, the bad one stands."""
    merged, competing = _gather(pieces, size)
    (np.fmax if bad else np.fmin).at(merged, competing.targets, competing.values)
    _report_conflicts(pieces, competing, merged, problems, cell_text)
    return merged


def merge_numbers(
    name: str,
    pieces: Sequence[PlacedValues],
    size: int,
    problems: ProblemCollector,
    scale: tuple[str, ...] = (),
) -> Floats:
    """A column of `size` numbers or, if a `scale` is given, of grades counted from 1.

    The latest value of a year stands. Of several on one date, the highest number or the lowest
    grade does. A year that has only events gets their sum if they are amounts or counts, and
    otherwise their mean. Columns with a known name, other than green patents, are never summed
    or averaged.
    """
    merged, competing = _gather(pieces, size)
    targets, values = competing.targets, competing.values
    if not len(targets):
        return merged
    order = np.lexsort((-values if scale else values, competing.priorities, targets))
    last = order[np.r_[np.diff(targets[order]) != 0, True]]
    merged[targets[last]] = values[last]
    if not scale and (name == "green_patents" or not content_of(name)):
        events = last[competing.priorities[last] == _EVENT_PRIORITY]
        totals = np.bincount(targets[order], values[order], size)
        if not is_summed(name):
            totals /= np.maximum(1, np.bincount(targets, minlength=size))
        merged[targets[events]] = totals[targets[events]]
    _report_conflicts(
        pieces, competing, merged, problems, lambda v: scale[int(v) - 1] if scale else cell_text(v)
    )
    return merged


def merge_texts(
    pieces: Sequence[tuple[PlacedRows, TextColumn]], size: int, checkpoint: Checkpoint
) -> TextColumn:
    """A column of `size` texts.

    A yearly indicator table's text beats any other, and an event's loses to any other. Among
    equals the latest in the year stands, and then the last in alphabetical order.
    """
    texts, codes = sorted_union([column for _rows, column in pieces], checkpoint)
    best = np.zeros(size, np.int64)
    for (rows, _column), own in zip(pieces, codes, strict=True):
        checkpoint()
        rank = 2 if rows.is_indicator_table else rows.table.role != TableRole.EVENTS
        priority = rank * YEAR + (rows.periods % YEAR).astype(np.int64)
        np.maximum.at(best, rows.targets, np.where(own > 0, priority << 32 | own, 0))
    return TextColumn((best & 0xFFFFFFFF).astype(np.int32), texts.tolist())


def is_summed(name: str) -> bool:
    """Whether the header names an amount or a count, which adds up over a year's events."""
    return bool(re.search(words().summed_header, loose_key(name)))


def with_gaps_filled(column: Floats | None, fallback: Floats) -> Floats:
    """The column's values, and the fallback's where it has none or there is no column yet."""
    return fallback if column is None else np.where(np.isnan(column), fallback, column)


def _gather(pieces: Sequence[PlacedValues], size: int) -> tuple[Floats, _CompetingValues]:
    """A column that holds any one of each row's values, and the values of rows with several."""
    merged, counts = np.full(size, np.nan), np.zeros(size, np.int32)
    for piece in pieces:
        known = ~np.isnan(piece.values)
        targets = piece.rows.targets[known]
        merged[targets] = piece.values[known]
        np.add.at(counts, targets, np.int32(1))
    found, offset = [], 0
    for piece in pieces:
        targets, is_event = piece.rows.targets, piece.rows.table.role == TableRole.EVENTS
        rows = np.flatnonzero((counts[targets] > 1) & ~np.isnan(piece.values))
        priorities = np.where(is_event, _EVENT_PRIORITY, month_days(piece.rows.periods[rows]))
        found.append((targets[rows], piece.values[rows], priorities, rows + offset))
        offset += len(targets)
    return merged, _CompetingValues(*map(np.concatenate, zip(*found, strict=True)))


def _report_conflicts(
    pieces: Sequence[PlacedValues],
    competing: _CompetingValues,
    merged: Floats,
    problems: ProblemCollector,
    shown: Callable[[float], str],
) -> None:
    """Report each value that lost to another for the same date. Events never conflict."""
    kept = merged[competing.targets]
    agrees = np.abs(competing.values - kept) <= _TOLERANCE * np.abs(kept)
    dates = competing.targets.astype(np.int64) * YEAR + competing.priorities
    is_event = competing.priorities == _EVENT_PRIORITY
    lost = ~agrees & ~is_event & np.isin(dates, distinct(dates[agrees]))
    if not lost.any():
        return
    ends = np.cumsum([len(piece.values) for piece in pieces])
    origins = competing.origins[lost]
    by_piece = np.split(origins, np.searchsorted(origins, ends[:-1]))
    for piece, end, rows in zip(pieces, ends, by_piece, strict=True):

        def describe(row: int, piece: PlacedValues = piece) -> tuple[str, dict[str, Detail]]:
            placed = piece.rows
            return placed.address(row, piece.column), {
                "id": placed.table.ids[int(placed.positions[row])],
                "year": int(placed.periods[row]) // YEAR,
                "value": shown(float(piece.values[row])),
                "kept": shown(float(merged[placed.targets[row]])),
            }

        problems.add_each(
            TableProblem.CONFLICT,
            piece.rows.table.place,
            rows - end + len(piece.values),
            describe,
            piece.column.header,
        )
