"""The steps of the join, in order. They end in a Panel in which no enterprise has a year twice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from engine.arrays import Bools
from engine.indicators import Indicator
from engine.progress import Progress, part
from engine.tables.joining.completeness import complete_columns, unfinished_years
from engine.tables.joining.field_results import field_results_table
from engine.tables.joining.matched_table import MatchedTable
from engine.tables.joining.matching import match_enterprises
from engine.tables.joining.panel_columns import build_columns, with_sums, without_clean_records
from engine.tables.joining.panel_frame import build_panel
from engine.tables.joining.panel_rows import build_rows, check_last_year
from engine.tables.joining.reading_counts import count_tables, reading_of, report_slots
from engine.tables.joining.row_filters import unrepeated_rows, year_end_rows
from engine.tables.joining.shared_tables import attach_shared_tables
from engine.tables.joining.spellings import with_column_names_unified
from engine.tables.options import ReadOptions
from engine.tables.panel import Panel
from engine.tables.problems import ProblemCollector
from engine.tables.report import TableRole
from engine.tables.sheets.table import SheetTable, TableOrReport


def join(
    found: list[TableOrReport],
    field_results: pd.DataFrame | None,
    options: ReadOptions,
    indicators: Mapping[str, Indicator],
    problems: ProblemCollector,
    progress: Progress,
) -> Panel:
    """Join the tables that were `found`, at least one of which must name enterprises.

    `found` is emptied. To keep memory low, each column's cells are freed as soon as the Panel has
    its values, and that can happen only if the caller no longer holds the tables.
    """
    checkpoint = partial(progress, 0)
    slots = report_slots(found)
    unmatched, shared = _take_tables(found, field_results, indicators)
    tables, ids, near = match_enterprises(unmatched, options.same_as, problems, checkpoint)
    del unmatched
    _keep_rows(tables, year_end_rows(tables, len(ids), problems, checkpoint))
    _keep_rows(tables, unrepeated_rows(tables, problems, checkpoint))

    counts = count_tables(tables)
    unfinished = unfinished_years(tables, indicators, options.last_year)
    complete = complete_columns(tables, indicators, options.last_year, problems)
    rows = build_rows(tables, len(ids), complete, indicators, problems, checkpoint)

    columns = build_columns(tables, rows, complete, indicators, problems, part(progress, 0.2, 0.8))
    columns, shared_reports = attach_shared_tables(
        shared, rows, columns, indicators, problems, partial(progress, 0.8)
    )
    columns = with_sums(columns)
    if unfinished.earlier:
        columns = without_clean_records(columns, rows.years == unfinished.earlier, indicators)
    check_last_year(rows, unfinished.last, problems)

    panel = build_panel(rows, ids, columns, unfinished.last, partial(progress, 0.9))
    reading = reading_of(
        panel, slots, counts, shared_reports, columns.contents, problems, partial(progress, 1)
    )
    return replace(panel, reading=replace(reading, near_matches=near))


def _take_tables(
    found: list[TableOrReport],
    field_results: pd.DataFrame | None,
    indicators: Mapping[str, Indicator],
) -> tuple[list[SheetTable], list[SheetTable]]:
    """Empty `found`, and return the tables about enterprises and the shared tables."""
    tables = [each for each in found if isinstance(each, SheetTable)]
    found.clear()
    if field_results is not None and len(field_results):
        tables.append(field_results_table(field_results))
    tables = with_column_names_unified(tables, indicators)
    return (
        [table for table in tables if table.role != TableRole.SHARED],
        [table for table in tables if table.role == TableRole.SHARED],
    )


def _keep_rows(tables: list[MatchedTable], kept: Sequence[Bools]) -> None:
    """Replace the tables one by one, so that only one of them at a time is in memory twice."""
    for at, rows in enumerate(kept):
        tables[at] = tables[at].keeping(rows)
