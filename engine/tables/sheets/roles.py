"""Decides a table's role: yearly table, statements, events, list of sites or shared table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from engine.indicators import Indicator, Kind
from engine.problems import Refusal
from engine.tables.cells.grid import Cells
from engine.tables.cells.periods import YEAR, year_keys
from engine.tables.cells.text_columns import distinct
from engine.tables.cells.vocabulary import ColumnContent, content_of, loose_key, terms, words
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableRole, YearFrom
from engine.tables.sheets.column_contents import CellKind, infer_content, is_flag
from engine.tables.sheets.column_inference import context_text
from engine.tables.sheets.column_names import NamedColumn
from engine.tables.sheets.table import (
    GROUPINGS,
    ColumnCells,
    ExtractedTable,
    SheetTable,
    TableOrReport,
    total_kind_counts,
)
from engine.tables.sheets.yes_no_columns import bad_value, flag_values

_PERIOD_ENDS = (0, 101, 331, 630, 930, 1231)
_SAMPLED_ROWS = 2000


@dataclass(frozen=True)
class _RoleHints:
    """What a table's role is told from. The three texts are folded.

    flags: the names of its yes/no columns.
    values: the names of all its columns that are neither text nor blank.
    context: its titles, and the names of its sheet and file.
    date_headers: the headers of its date and year columns.
    headers: all its headers.
    """

    flags: tuple[str, ...]
    values: tuple[str, ...]
    context: str
    date_headers: str
    headers: str


def with_role(
    table: ExtractedTable,
    columns: Sequence[NamedColumn],
    titles: Sequence[str],
    indicators: Mapping[str, Indicator],
    problems: ProblemCollector,
) -> SheetTable:
    """Decide what the table is, or refuse it for want of an id or a year."""
    hints = _hints(table, columns, titles, indicators)
    yearly = SheetTable(
        **vars(table), role=TableRole.YEARLY, flags=hints.flags, listed_values={}, is_from_file=True
    )
    complete = table.report.absent_means_none
    names = {column.name for column in columns} | set(hints.values)
    has_accounts = "statement_type" in names or ColumnContent.MONEY in map(content_of, names)

    if not (table.ids.codes.any() or table.names.codes.any()):
        if not _is_shared(table, hints.values, indicators):
            raise Refusal.of(TableProblem.NO_ID, table.place)
        return replace(yearly, role=TableRole.SHARED)
    if not complete and _lists_sites(table, hints, indicators):
        parts = tuple(replace(part, periods=np.zeros_like(part.periods)) for part in table.parts)
        return replace(yearly, role=TableRole.SITES, parts=parts)
    if not table.periods.any():
        raise Refusal.of(TableProblem.NO_YEAR, table.place)
    if has_accounts and not yearly.has_indicator(indicators) and not complete:
        return replace(yearly, role=TableRole.STATEMENTS)
    return _as_yearly_or_events(yearly, hints, indicators, problems)


def with_roles_aligned(tables: Sequence[TableOrReport]) -> list[TableOrReport]:
    """Among one file's tables, take a list of events as yearly if one of its layout is.

    In a workbook with a sheet for each district, a district in which everyone had an incident
    would otherwise look like a list of incidents, and drop out of the register.
    """
    yearly_layouts = {
        table.report.layout
        for table in tables
        if isinstance(table, SheetTable)
        and table.role == TableRole.YEARLY
        and not table.listed_values
    }

    def aligned(table: SheetTable) -> SheetTable:
        report = table.report
        if (
            report.layout in yearly_layouts
            and report.only_positive
            and not report.absent_means_none
        ):
            report = replace(report, only_positive=False)
            return replace(table, report=report, role=TableRole.YEARLY, listed_values={})
        return table

    return [aligned(table) if isinstance(table, SheetTable) else table for table in tables]


def _hints(
    table: ExtractedTable,
    columns: Sequence[NamedColumn],
    titles: Sequence[str],
    indicators: Mapping[str, Indicator],
) -> _RoleHints:
    kinds = {name: total_kind_counts(table.columns_named(name)) for name in table.column_names}
    contents = {name: infer_content(name, found, indicators) for name, found in kinds.items()}
    return _RoleHints(
        flags=tuple(
            name
            for name, found in kinds.items()
            if is_flag(contents[name], found) and content_of(name) in (None, ColumnContent.YES_NO)
        ),
        values=tuple(
            name for name in kinds if contents[name] != ColumnContent.TEXT and kinds[name]
        ),
        context=context_text(table.place, titles),
        date_headers=loose_key(
            " ".join(c.heading.text for c in columns if c.name in ("date", "year"))
        ),
        headers=loose_key(" ".join(column.heading.text for column in columns)),
    )


def _as_yearly_or_events(
    table: SheetTable,
    hints: _RoleHints,
    indicators: Mapping[str, Indicator],
    problems: ProblemCollector,
) -> SheetTable:
    """A list of events that has no indicator of its own gains a column that says yes throughout."""
    complete = table.report.absent_means_none
    table = replace(table, listed_values=_listed_values(table, indicators))
    is_log, is_ticked = _is_log(table, hints), _has_blank_rows(table)
    if not table.has_indicator(indicators):
        if name := _implied_indicator(table, hints, is_log):
            table = _with_yes_column(table, name, problems)
        elif not table.flags and (is_log or complete):
            table = _with_yes_column(table, PurePosixPath(table.place.file).stem, problems)
    listed = table.listed_values
    report = replace(table.report, only_positive=bool(listed))
    if complete:
        listed = {name: _listed_value(name, indicators) for name in table.flags}
    role = TableRole.EVENTS if is_log or (listed and not is_ticked) else TableRole.YEARLY
    return replace(table, report=report, role=role, listed_values=listed)


def _is_shared(
    table: ExtractedTable, values: Sequence[str], indicators: Mapping[str, Indicator]
) -> bool:
    """Whether a table without ids has a row for each region or industry and year, or each year."""
    if not values or not table.periods.any() or any(name in indicators for name in values):
        return False
    part = table.parts[0]
    groups = [part.columns[name].cells for name in GROUPINGS if name in part.columns]
    if not groups and any(
        content_of(name) in (ColumnContent.MONEY, ColumnContent.SCORE) for name in values
    ):
        return False  # These are one enterprise's figures, and it is not named.
    periods = part.periods[:_SAMPLED_ROWS].tolist()
    keys = {(period, *(cells[row] for cells in groups)) for row, period in enumerate(periods)}
    return len(keys) >= 0.9 * len(periods)


def _indicator_named_in(text: str) -> str:
    """The indicator of the penalties, accidents or complaints that this text mentions, or ""."""
    return next(
        (name for name, term in terms().items() if term.events and re.search(term.events, text)), ""
    )


def _implied_indicator(table: SheetTable, hints: _RoleHints, is_log: bool) -> str:
    """The indicator that being in this table implies, such as EVA for penalties, or "".

    Mentioning fines is not enough: a log of inspections may do so, and a yearly table of fines
    may hold zeros. A table that has a yes/no column of its own usually implies nothing, unless
    that column is only about how the case was handled, as 是否公开 is.
    """
    has_own_answer = any(
        not re.search(words().case_header, loose_key(name)) for name in table.flags
    )
    if has_own_answer and table.listed_values:
        return ""
    if name := _indicator_named_in(hints.date_headers):
        return name if is_log or not _holds_zeros(table, hints) else ""
    if (
        has_own_answer
        or re.search(words().log_title, hints.date_headers)
        or _holds_zeros(table, hints)
    ):
        return ""
    in_headers = _indicator_named_in(hints.headers) if is_log and not table.flags else ""
    return _indicator_named_in(hints.context) or in_headers


def _holds_zeros(table: SheetTable, hints: _RoleHints) -> bool:
    """Whether it also lists those who had nothing, with a count or an amount of 0."""
    counts = set(hints.values) - set(table.flags)
    columns = [
        column for part in table.parts for name, column in part.columns.items() if name in counts
    ]
    return any(
        column.kind_counts[CellKind.ZERO] > 0.2 * column.kind_counts.total() for column in columns
    )


def _lists_sites(
    table: ExtractedTable, hints: _RoleHints, indicators: Mapping[str, Indicator]
) -> bool:
    """Whether the table says which sites there are, and not what happened to them in a year."""
    if table.report.year_from in (YearFrom.COLUMN, YearFrom.HEADERS, YearFrom.USER):
        return False
    titled = bool(re.search(words().register_title, hints.context))
    listed = _indicator_named_in(hints.context) or (
        "" if titled else _indicator_named_in(hints.headers)
    )
    if listed and indicators[listed].kind == Kind.INCIDENT:
        return False
    yearly = hints.flags or any(map(content_of, hints.values))
    if table.periods.any():
        gives_results = hints.values or re.search(words().result_title, hints.context)
        return not yearly and (titled or not gives_results)
    keys = table.ids.codes if table.ids.codes.any() else table.names.codes
    if hints.values and len(distinct(keys)) < 0.8 * np.count_nonzero(keys):
        return False
    if any(name in indicators and indicators[name].kind == Kind.INCIDENT for name in hints.values):
        return False
    return not yearly or titled or not set(GROUPINGS).isdisjoint(table.column_names)


def _listed_value(name: str, indicators: Mapping[str, Indicator]) -> int:
    """The value that puts an enterprise on a list: the bad one of an incident, and otherwise 1."""
    indicator = indicators.get(name)
    return indicator.bad if indicator and indicator.kind == Kind.INCIDENT else 1


def _listed_values(table: SheetTable, indicators: Mapping[str, Indicator]) -> dict[str, int]:
    """The yes/no columns that hold only their `_listed_value`, with that value.

    The result is empty unless that is true of all the table's indicators or, if it has none, of
    all its yes/no columns.
    """
    listed = {}
    for name in table.flags:
        columns = table.columns_named(name)
        bad = bad_value(name, columns, indicators)
        read = np.concatenate([flag_values(name, column, bad, indicators) for column in columns])
        if set(read[np.isfinite(read)].tolist()) == {_listed_value(name, indicators)}:
            listed[name] = _listed_value(name, indicators)
    deciding = [name for name in table.flags if name in indicators] or table.flags
    return listed if all(name in listed for name in deciding) else {}


def _has_blank_rows(table: SheetTable) -> bool:
    """Whether it lists everyone, with a tick for those who had something and else a blank."""
    rows = marked = 0
    for part in table.parts:
        ticks = [
            part.columns[name].cells.filled()
            for name in table.listed_values
            if name in part.columns
        ]
        rows, marked = rows + len(part.positions), marked + int(np.any(ticks, axis=0).sum())
    return bool(table.listed_values) and marked < 0.9 * rows


def _is_log(table: SheetTable, hints: _RoleHints) -> bool:
    """Whether each row is a visit or an event.

    That shows in the date's header, in dates scattered over the year, or, if there are only
    years, in a title such as 检查 together with several rows for an enterprise and year.
    """
    if table.report.year_from == YearFrom.HEADERS:
        return False
    days = table.periods % YEAR
    if days.any():
        is_named = re.search(words().log_title, hints.date_headers) or _indicator_named_in(
            hints.date_headers
        )
        is_scattered = np.isin(days, _PERIOD_ENDS).mean() < 0.8 and days.min() < days.max()
        is_rating = ColumnContent.SCORE in map(content_of, hints.values)
        return bool(is_named or (is_scattered and not is_rating))
    if not re.search(words().log_title, hints.context) or len(table.parts) > 1:
        return False
    keys = table.ids.codes if table.ids.codes.all() else table.names.codes
    return len(distinct(year_keys(keys, table.periods))) < 0.75 * len(keys)


def _with_yes_column(table: SheetTable, name: str, problems: ProblemCollector) -> SheetTable:
    if name in table.column_names or content_of(name) not in (None, ColumnContent.YES_NO):
        name = f"{name} (2)"
    parts = []
    for part in table.parts:
        ones = ColumnCells(name, table.key_column, Cells.of_numbers(np.ones(len(part.positions))))
        parts.append(replace(part, columns={**part.columns, name: ones}))
    problems.add(TableProblem.EVENTS_STAND_FOR, table.place, column=name)
    return replace(table, parts=tuple(parts), flags=(*table.flags, name), listed_values={name: 1})
