"""Rows that must not reach the Panel: other statements than the year's own, and exact repeats."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from engine.arrays import Bools, Ints
from engine.tables.cells.grid import Checkpoint, address, spelt
from engine.tables.cells.periods import YEAR, YEAR_END
from engine.tables.cells.text_columns import distinct
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableRole
from engine.tables.sheets.headings import CONSOLIDATED, PARTIAL, SEPARATE
from engine.tables.sheets.table import Table, TablePart

_NEW_YEAR = 101


def keep_own_statements(
    tables: Sequence[Table], size: int, problems: ProblemCollector, checkpoint: Checkpoint
) -> None:
    """Keep the consolidated year-end rows. `size` is the number of enterprises."""
    ends_in_december = np.zeros(size, bool)
    consolidated: set[str] = set()
    for table in tables:
        if table.role == TableRole.STATEMENTS:
            ends_in_december[table.owners[np.isin(table.periods % YEAR, (0, YEAR_END))]] = True
        consolidated.update(
            *(part.fields for part in table.parts if (part.scopes == CONSOLIDATED).any())
        )
    consolidated -= {"industry", "region"}
    for table in tables:
        checkpoint()
        scopes = np.concatenate([part.scopes for part in table.parts])
        if table.role != TableRole.STATEMENTS and not scopes.any():
            continue
        who, periods = table.owners, table.periods
        kept = np.ones(len(who), bool)
        if table.role == TableRole.STATEMENTS:
            kept = _at_year_end(who, periods, ends_in_december)
        if consolidated & table.columns.keys():
            kept &= scopes != PARTIAL
        if (scopes == SEPARATE).any():
            years = who.astype(np.int64) * YEAR + periods // YEAR
            kept &= (scopes != SEPARATE) | ~np.isin(years, years[kept & (scopes == CONSOLIDATED)])
        if not kept.all():
            problems.add(TableProblem.OTHER_STATEMENTS, table.place, rows=int((~kept).sum()))
        if standing_in := int((kept & (scopes != CONSOLIDATED)).sum()):
            problems.add(TableProblem.SEPARATE_STATEMENTS, table.place, rows=standing_in)
        table.parts = [
            part.at(each)
            for part, each in zip(table.parts, _by_part(kept, table.parts), strict=True)
        ]


def drop_repeats(
    tables: Sequence[Table], problems: ProblemCollector, checkpoint: Checkpoint
) -> None:
    """Drop a row that is the same as another in every column, in its file or in one like it."""
    alike: dict[tuple[object, ...], list[tuple[Table, int]]] = defaultdict(list)
    for table in tables:
        for place, part in enumerate(table.parts):
            alike[table.role, *sorted(part.fields)].append((table, place))
    for group in alike.values():
        checkpoint()
        parts = [table.parts[place] for table, place in group]
        keys = np.concatenate([_keys(table, table.parts[place]) for table, place in group])
        suspects = shares_its_key(keys)
        if not suspects.any():
            continue
        marks = np.concatenate(
            [
                _marks(part, rows, checkpoint)
                for part, rows in zip(parts, _by_part(suspects, parts), strict=True)
            ]
        )
        order = np.lexsort((marks, keys[suspects]))
        rows = np.flatnonzero(suspects)[order]
        repeated = np.zeros(len(keys), bool)
        repeated[rows[1:][(np.diff(keys[rows]) == 0) & (np.diff(marks[order]) == 0)]] = True
        for (table, place), part, again in zip(
            group, parts, _by_part(repeated, parts), strict=True
        ):
            if not place:
                _report_repeats(table, table.rows[part.records[again]], problems)
            table.parts[place] = part.at(~again)
            if table.role != TableRole.EVENTS and not place:
                _report_combined(table, table.parts[place], problems)


def shares_its_key(keys: Ints) -> Bools:
    shared = np.zeros(len(keys), bool)
    if (keys[1:] > keys[:-1]).all():
        return shared
    order = np.argsort(keys, kind="stable")
    same = np.flatnonzero(np.diff(keys[order]) == 0)
    shared[order[same]] = shared[order[same + 1]] = True
    return shared


def _report_repeats(table: Table, rows: Ints, problems: ProblemCollector) -> None:
    problems.add_each(
        TableProblem.REPEAT, table.place, rows, lambda row: (address(row, table.key_column), {})
    )


def _report_combined(table: Table, part: TablePart, problems: ProblemCollector) -> None:
    if rows := len(part.records) - len(distinct(_keys(table, part))):
        problems.add(TableProblem.COMBINED, table.place, rows=rows)


def _keys(table: Table, part: TablePart) -> Ints:
    keys: Ints = table.who[part.records].astype(np.int64) * YEAR * YEAR + part.periods
    return keys


def _at_year_end(who: Ints, periods: Ints, ends_in_december: Bools) -> Bools:
    """An enterprise that never reports in December has another financial year, and keeps it."""
    days = periods % YEAR
    december = np.isin(days, (0, YEAR_END))
    if december.all() or (days == _NEW_YEAR).all():
        return np.ones(len(days), bool)
    reports = distinct(who.astype(np.int64) * YEAR * YEAR + periods)
    quarterly = december.any() and len(distinct(reports // YEAR)) < 0.9 * len(reports)
    at_end: Bools = december | (~ends_in_december[who] & (days != _NEW_YEAR) & (not quarterly))
    return at_end


def _by_part(rows: Bools, parts: Sequence[TablePart]) -> list[Bools]:
    return np.split(rows, np.cumsum([len(part.records) for part in parts])[:-1])


def _marks(part: TablePart, rows: Bools, checkpoint: Checkpoint) -> Ints:
    """A number for each of these rows that is the same only if all their cells are."""
    marks = np.zeros(int(rows.sum()), np.int64)
    for name in sorted(part.fields) if len(marks) else ():
        cells = part.fields[name].cells.at(rows)
        marks = (
            marks * 1_000_003
            + cells.each(lambda c: hash(spelt(c)), np.int64, checkpoint)[cells.codes]
        )
    return marks
