"""Rows that must not reach the Panel: statements other than the year's own, and exact repeats.

Each filter returns, for every table, the rows to pass to `MatchedTable.keeping`.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from engine.arrays import Bools, Ints
from engine.tables.cells.grid import Checkpoint, cell_text
from engine.tables.cells.periods import YEAR, YEAR_END, month_days, year_keys
from engine.tables.cells.text_columns import distinct
from engine.tables.joining.matched_table import MatchedTable, split_by_part
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableRole
from engine.tables.sheets.headings import CONSOLIDATED, PARTIAL, SEPARATE
from engine.tables.sheets.table import GROUPINGS, TablePart

_NEW_YEAR = 101


def year_end_rows(
    tables: Sequence[MatchedTable],
    enterprise_count: int,
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> list[Bools]:
    """Of statements, keep the consolidated year-end row, or failing that the separate one."""
    ends_in_december = np.zeros(enterprise_count, bool)
    consolidated: set[str] = set()
    for table in tables:
        if table.role == TableRole.STATEMENTS:
            ends_in_december[table.row_enterprises[month_days(table.periods) == YEAR_END]] = True
        consolidated.update(*(p.columns for p in table.parts if (p.scopes == CONSOLIDATED).any()))
    consolidated -= set(GROUPINGS)
    all_kept = []
    for table in tables:
        checkpoint()
        all_kept.append(_year_end_rows(table, ends_in_december, consolidated, problems))
    return all_kept


def unrepeated_rows(
    tables: Sequence[MatchedTable], problems: ProblemCollector, checkpoint: Checkpoint
) -> list[Bools]:
    """Keep only the first of rows that are the same in every column.

    Rows are compared across all tables that have the same role and the same columns.
    """
    alike: dict[tuple[object, ...], list[tuple[MatchedTable, TablePart]]] = defaultdict(list)
    for table in tables:
        for part in table.parts:
            alike[table.role, *sorted(part.columns)].append((table, part))
    kept: dict[TablePart, Bools] = {}
    for group in alike.values():
        checkpoint()
        parts = [part for _table, part in group]
        keys = np.concatenate([_part_keys(table, part) for table, part in group])
        candidates = _shares_its_key(keys)
        if not candidates.any():
            kept |= {part: np.ones(len(part.positions), bool) for part in parts}
            continue
        repeated = _repeats(parts, keys, candidates, checkpoint)
        for (table, part), again in zip(group, split_by_part(repeated, parts), strict=True):
            kept[part] = ~again
            # A row of the sheet may be in every part, and is to be reported once.
            if part is table.parts[0]:
                _report_repeats(table, part, again, problems)
    return [np.concatenate([kept[part] for part in table.parts]) for table in tables]


def _year_end_rows(
    table: MatchedTable, ends_in_december: Bools, consolidated: set[str], problems: ProblemCollector
) -> Bools:
    """`consolidated` names the columns for which some table has consolidated figures."""
    scopes = np.concatenate([part.scopes for part in table.parts])
    kept = np.ones(len(scopes), bool)
    if table.role != TableRole.STATEMENTS and not scopes.any():
        return kept
    enterprises, periods = table.row_enterprises, table.periods
    if table.role == TableRole.STATEMENTS:
        kept = _at_year_end(enterprises, periods, ends_in_december)
    if not consolidated.isdisjoint(table.column_names):
        kept &= scopes != PARTIAL
    if (scopes == SEPARATE).any():
        years = year_keys(enterprises, periods)
        kept &= (scopes != SEPARATE) | ~np.isin(years, years[kept & (scopes == CONSOLIDATED)])
    if not kept.all():
        problems.add(TableProblem.OTHER_STATEMENTS, table.place, rows=int((~kept).sum()))
    if standing_in := int((kept & (scopes != CONSOLIDATED)).sum()):
        problems.add(TableProblem.SEPARATE_STATEMENTS, table.place, rows=standing_in)
    return kept


def _at_year_end(enterprises: Ints, periods: Ints, ends_in_december: Bools) -> Bools:
    """An enterprise that never reports in December has another financial year, and keeps it."""
    days = month_days(periods)
    december = days == YEAR_END
    if december.all() or (days == _NEW_YEAR).all():
        return np.ones(len(days), bool)
    reports = distinct(_period_keys(enterprises, periods))
    quarterly = december.any() and len(distinct(reports // YEAR)) < 0.9 * len(reports)
    other_year_end = ~ends_in_december[enterprises] & (days != _NEW_YEAR) & (not quarterly)
    at_end: Bools = december | other_year_end
    return at_end


def _period_keys(enterprises: Ints, periods: Ints) -> Ints:
    """One integer for each pair of enterprise and period."""
    keys: Ints = enterprises.astype(np.int64) * YEAR * YEAR + periods
    return keys


def _part_keys(table: MatchedTable, part: TablePart) -> Ints:
    return _period_keys(table.enterprises[part.positions], part.periods)


def _shares_its_key(keys: Ints) -> Bools:
    shared = np.zeros(len(keys), bool)
    if (keys[1:] > keys[:-1]).all():
        return shared
    order = np.argsort(keys, kind="stable")
    same = np.flatnonzero(np.diff(keys[order]) == 0)
    shared[order[same]] = shared[order[same + 1]] = True
    return shared


def _repeats(
    parts: Sequence[TablePart], keys: Ints, candidates: Bools, checkpoint: Checkpoint
) -> Bools:
    """Which of the candidates have the same key and the same cells as an earlier row."""
    by_part = zip(parts, split_by_part(candidates, parts), strict=True)
    hashes = np.concatenate([_row_hashes(part, rows, checkpoint) for part, rows in by_part])
    order = np.lexsort((hashes, keys[candidates]))
    rows = np.flatnonzero(candidates)[order]
    repeated = np.zeros(len(keys), bool)
    repeated[rows[1:][(np.diff(keys[rows]) == 0) & (np.diff(hashes[order]) == 0)]] = True
    return repeated


def _row_hashes(part: TablePart, rows: Bools, checkpoint: Checkpoint) -> Ints:
    """A hash of all the cells of each of these rows."""
    hashes = np.zeros(int(rows.sum()), np.int64)
    for name in sorted(part.columns) if len(hashes) else ():
        cells = part.columns[name].cells.at(rows)
        of_values = cells.each(lambda cell: hash(cell_text(cell)), np.int64, checkpoint)
        hashes = hashes * 1_000_003 + of_values[cells.codes]
    return hashes


def _report_repeats(
    table: MatchedTable, part: TablePart, repeated: Bools, problems: ProblemCollector
) -> None:
    """Name each exact repeat, and count the rows that differ but will be combined with another."""
    problems.add_each(
        TableProblem.REPEAT,
        table.place,
        part.positions[repeated],
        lambda position: (table.address(position, table.key_column), {}),
    )
    if table.role != TableRole.EVENTS:
        keys = _part_keys(table, part)[~repeated]
        if rows := len(keys) - len(distinct(keys)):
            problems.add(TableProblem.COMBINED, table.place, rows=rows)
