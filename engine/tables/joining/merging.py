"""The values that all tables give for one column become one for each enterprise and year."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.problems import Detail
from engine.tables.cells.grid import address, spelt
from engine.tables.cells.periods import YEAR, YEAR_END
from engine.tables.cells.text_columns import distinct
from engine.tables.cells.values import grade_names
from engine.tables.cells.vocabulary import content_of, folded, words
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableRole
from engine.tables.sheets.table import Table, TablePart

# Figures that were rounded differently, as in 亿元 and in 元, still agree.
_TOLERANCE = 0.005
_EVENT_STANDING = 0


@dataclass(frozen=True, eq=False)
class Given:
    """What one Part says of a column: a value for each of its rows, and the Panel's row for it."""

    table: Table
    part: TablePart
    at: Ints
    values: Floats


@dataclass(frozen=True, eq=False)
class _Rivals:
    """The values of the Panel's rows that have several. `origins` count through all Givens."""

    at: Ints
    values: Floats
    standing: Ints
    origins: Ints


def merge_flags(
    name: str, givens: Sequence[Given], size: int, bad: int, problems: ProblemCollector
) -> Floats:
    """The bad value stands."""
    merged, rivals = _gather(givens, size)
    (np.fmax if bad else np.fmin).at(merged, rivals.at, rivals.values)
    _report_conflicts(name, givens, rivals, merged, problems, spelt)
    return merged


def merge_numbers(
    name: str,
    givens: Sequence[Given],
    size: int,
    problems: ProblemCollector,
    scale: tuple[str, ...] = (),
) -> Floats:
    """The latest of a year stands; of several, the highest number or the lowest grade.

    Events are summed if they are amounts or counts, and otherwise averaged.
    """
    merged, rivals = _gather(givens, size)
    if not len(rivals.at):
        return merged
    order = np.lexsort((-rivals.values if scale else rivals.values, rivals.standing, rivals.at))
    last = order[np.r_[np.diff(rivals.at[order]) != 0, True]]
    merged[rivals.at[last]] = rivals.values[last]
    if not scale and (name == "green_patents" or not content_of(name)):
        events = last[rivals.standing[last] == _EVENT_STANDING]
        totals = np.bincount(rivals.at[order], rivals.values[order], size)
        if not is_summed(name):
            totals /= np.maximum(1, np.bincount(rivals.at, minlength=size))
        merged[rivals.at[events]] = totals[rivals.at[events]]
    _report_conflicts(
        name, givens, rivals, merged, problems, lambda v: scale[int(v) - 1] if scale else spelt(v)
    )
    return merged


def is_summed(name: str) -> bool:
    return bool(re.search(words().summed_header, folded(name)))


def on_one_scale(columns: Sequence[Floats]) -> tuple[tuple[str, ...], Floats]:
    """The scale of a column of grades, and each of `grade_names` as a step on it, or NaN."""
    names = grade_names()
    counts = sum(
        np.bincount(each[~np.isnan(each)].astype(int), minlength=len(names)) for each in columns
    )
    by_name = dict(zip(names, np.broadcast_to(counts, len(names)).tolist(), strict=True))
    scale = max(words().scales, key=lambda scale: sum(by_name[name] for name in scale))
    return scale, np.array([scale.index(name) + 1 if name in scale else np.nan for name in names])


def _gather(givens: Sequence[Given], size: int) -> tuple[Floats, _Rivals]:
    """A column that holds any one of each row's values, and the rows that have several."""
    merged, counts = np.full(size, np.nan), np.zeros(size, np.int32)
    for given in givens:
        known = ~np.isnan(given.values)
        at = given.at[known]
        merged[at] = given.values[known]
        np.add.at(counts, at, np.int32(1))
    pieces, offset = [], 0
    for given in givens:
        rows = np.flatnonzero((counts[given.at] > 1) & ~np.isnan(given.values))
        days = given.part.periods[rows] % YEAR
        standing = np.where(days > 0, days, YEAR_END) * (given.table.role != TableRole.EVENTS)
        pieces.append((given.at[rows], given.values[rows], standing, rows + offset))
        offset += len(given.at)
    return merged, _Rivals(*map(np.concatenate, zip(*pieces, strict=True)))


def _report_conflicts(
    name: str,
    givens: Sequence[Given],
    rivals: _Rivals,
    merged: Floats,
    problems: ProblemCollector,
    shown: Callable[[float], str],
) -> None:
    """Report each value that lost to another for the same date. Events never conflict."""
    kept = merged[rivals.at]
    agrees = np.abs(rivals.values - kept) <= _TOLERANCE * np.abs(kept)
    dates = rivals.at.astype(np.int64) * YEAR + rivals.standing
    lost = ~agrees & (rivals.standing != _EVENT_STANDING) & np.isin(dates, distinct(dates[agrees]))
    if not lost.any():
        return
    ends = np.cumsum([len(given.at) for given in givens])
    origins = rivals.origins[lost]
    for given, end, rows in zip(
        givens, ends, np.split(origins, np.searchsorted(origins, ends[:-1])), strict=True
    ):
        field = given.part.fields[name]

        def describe(
            row: int, given: Given = given, column: int = field.column
        ) -> tuple[str, dict[str, Detail]]:
            record = int(given.part.records[row])
            return address(int(given.table.rows[record]), column), {
                "id": given.table.ids[record],
                "year": int(given.part.periods[row]) // YEAR,
                "value": shown(float(given.values[row])),
                "kept": shown(float(merged[given.at[row]])),
            }

        problems.add_each(
            TableProblem.CONFLICT,
            given.table.place,
            rows - end + len(given.at),
            describe,
            field.header,
        )
