"""The counts in a Reading: what each table gave, and what the Panel holds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Ints
from engine.problems import Place
from engine.tables.cells.grid import Checkpoint
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import distinct
from engine.tables.cells.vocabulary import ColumnContent
from engine.tables.joining.matched_table import MatchedTable
from engine.tables.panel import Panel
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import Reading, TableReport, TableRole
from engine.tables.sheets.table import SheetTable, TableOrReport

type ReportSlot = TableReport | TableRole
"""An unused table's report, which is final, or the role of a table whose report is yet to come."""


@dataclass(frozen=True)
class TableCounts:
    """What is counted in the matched tables before their cells are freed.

    reports: those of the tables that came from files, in order.
    unmatched: the tables that should share enterprises with another file, and share none.
    enterprises, matched: how many enterprises the files have, and how many are in more than one.
    """

    reports: tuple[TableReport, ...]
    unmatched: tuple[Place, ...]
    enterprises: int
    matched: int


def report_slots(found: Sequence[TableOrReport]) -> list[ReportSlot]:
    """Remember the order of the tables, which `reading_of` gives their reports."""
    return [each.role if isinstance(each, SheetTable) else each for each in found]


def count_tables(tables: Sequence[MatchedTable]) -> TableCounts:
    members = {table: distinct(table.enterprises) for table in tables if table.is_from_file}
    by_file: dict[str, list[Ints]] = defaultdict(list)
    for table, enterprises in members.items():
        by_file[table.place.file].append(enterprises)
    file_counts = np.bincount(
        np.concatenate([distinct(np.concatenate(each)) for each in by_file.values()])
    )
    columns = {table: set(table.column_names) for table in members}
    reports, unmatched = [], []
    for table, enterprises in members.items():
        matched = int((file_counts[enterprises] > 1).sum())
        reports.append(counted_report(table, len(enterprises), matched))
        # Files with the same columns, such as one for each district, need share nobody.
        is_alone = not matched and any(
            columns[other] != columns[table] and other.place.file != table.place.file
            for other in members
        )
        if is_alone and table.role != TableRole.SITES:
            unmatched.append(table.place)
    return TableCounts(
        tuple(reports), tuple(unmatched), int((file_counts > 0).sum()), int((file_counts > 1).sum())
    )


def counted_report(table: SheetTable, enterprises: int, matched: int) -> TableReport:
    """The report of a table that is used, with its role, its years and these counts."""
    years = distinct(table.periods // YEAR)
    return replace(
        table.report,
        role=table.role,
        years=tuple(years[years > 0].tolist()),
        enterprises=enterprises,
        matched=matched,
    )


def reading_of(
    panel: Panel,
    slots: Sequence[ReportSlot],
    counts: TableCounts,
    shared_reports: Sequence[TableReport],
    contents: Mapping[str, ColumnContent],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> Reading:
    for place in counts.unmatched:
        problems.add(TableProblem.NOTHING_MATCHES, place)
    own, shared = iter(counts.reports), iter(shared_reports)
    reports = tuple(
        slot
        if isinstance(slot, TableReport)
        else _with_contents(next(shared if slot == TableRole.SHARED else own), contents)
        for slot in slots
    )
    year = np.searchsorted(panel.years, panel.table["year"].to_numpy())
    known, ones = {}, {}
    for name in panel.numbers:
        checkpoint()
        values = panel.table[name].to_numpy()
        by_year = np.bincount(year[~np.isnan(values)], minlength=len(panel.years))
        known[name], ones[name] = tuple(by_year.tolist()), int((values == 1).sum())
    return Reading(
        tables=reports,
        rows=tuple(np.bincount(year).tolist()),
        known=known,
        ones=ones,
        enterprises=counts.enterprises,
        matched=counts.matched,
    )


def _with_contents(report: TableReport, contents: Mapping[str, ColumnContent]) -> TableReport:
    columns = (replace(c, content=contents.get(c.name, c.content)) for c in report.columns)
    return replace(report, columns=tuple(columns))
