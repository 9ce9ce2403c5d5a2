"""What a table is to the Panel: yearly records, statements, events, or a list of sites."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from engine.indicators import Indicator, Kind
from engine.problems import Refusal
from engine.tables.cells.grid import Cells
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import distinct
from engine.tables.cells.vocabulary import Content, content_of, folded, terms, words
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableRole, YearFrom
from engine.tables.sheets.column_contents import CellKind, KindCounts, infer_content, is_flag
from engine.tables.sheets.column_inference import context_text
from engine.tables.sheets.column_names import NamedColumn
from engine.tables.sheets.fields import bad_value, flag_values
from engine.tables.sheets.shared_tables import GROUPINGS
from engine.tables.sheets.table import ColumnCells, Table

_PERIOD_ENDS = (0, 101, 331, 630, 930, 1231)
_SAMPLED_ROWS = 2000


@dataclass(frozen=True)
class _RoleHints:
    """values: the columns that are not text, and not blank.
    around, dating, headers: folded, the title and names, the date's header, and all headers.
    """

    values: list[str]
    context: str
    date_headers: str
    headers: str


def assign_role(
    table: Table,
    columns: Sequence[NamedColumn],
    titles: Sequence[str],
    indicators: Mapping[str, Indicator],
    problems: ProblemCollector,
) -> None:
    """Set the table's `role`, `flags` and `positive`, or refuse it for want of an id or a year."""
    table.flags, values = _flags_and_values(table, indicators)
    file = PurePosixPath(table.place.file).stem
    hints = _RoleHints(
        values,
        context_text(table.place, titles),
        folded(" ".join(c.heading.text for c in columns if c.name in ("date", "year"))),
        folded(" ".join(column.heading.text for column in columns)),
    )
    has_indicator = any(name in indicators for name in table.flags)
    complete = table.report.absent_means_none
    names = {column.name for column in columns} | set(values)
    has_accounts = "statement_type" in names or Content.MONEY in map(content_of, names)

    if not (table.ids.codes.any() or table.names.codes.any()):
        if not _is_shared(table, values, indicators):
            raise Refusal.of(TableProblem.NO_ID, table.place)
        table.role = TableRole.SHARED
    elif not complete and _lists_sites(table, hints, indicators):
        table.role = TableRole.SITES
        table.parts = [replace(part, periods=np.zeros_like(part.periods)) for part in table.parts]
    elif not table.periods.any():
        raise Refusal.of(TableProblem.NO_YEAR, table.place)
    elif has_accounts and not has_indicator and not complete:
        table.role = TableRole.STATEMENTS
    else:
        table.positive = _positive(table, indicators)
        is_log, is_ticked = _is_log(table, hints), _has_blank_rows(table)
        if not has_indicator:
            if name := _implied_indicator(table, hints, is_log):
                _add_flag(table, name, problems)
            elif not table.flags and (is_log or complete):
                _add_flag(table, file, problems)
        table.report = replace(table.report, only_positive=bool(table.positive))
        if complete:
            table.positive = {name: _listed_value(name, indicators) for name in table.flags}
        table.role = (
            TableRole.EVENTS if is_log or (table.positive and not is_ticked) else TableRole.YEARLY
        )


def align_roles(tables: Sequence[Table]) -> None:
    """A district's sheet is a yearly table like its neighbours, even if all on it had something."""
    yearly = {t.report.layout for t in tables if t.role == TableRole.YEARLY and not t.positive}
    for table in tables:
        report = table.report
        if report.layout in yearly and report.only_positive and not report.absent_means_none:
            table.role, table.positive = TableRole.YEARLY, {}
            table.report = replace(report, only_positive=False)


def _flags_and_values(
    table: Table, indicators: Mapping[str, Indicator]
) -> tuple[tuple[str, ...], list[str]]:
    tallies: dict[str, KindCounts] = {name: Counter() for name in table.columns}
    for part in table.parts:
        for name, field in part.fields.items():
            tallies[name] += field.kind_counts
    contents = {name: infer_content(name, found, indicators) for name, found in tallies.items()}
    flags = tuple(
        name
        for name, found in tallies.items()
        if is_flag(contents[name], found) and content_of(name) in (None, Content.YES_NO)
    )
    return flags, [name for name in contents if contents[name] != Content.TEXT and tallies[name]]


def _is_shared(table: Table, values: list[str], indicators: Mapping[str, Indicator]) -> bool:
    """Whether a table without ids has a row for each region or industry and year, or each year."""
    if not values or not table.periods.any() or any(name in indicators for name in values):
        return False
    part = table.parts[0]
    groups = [part.fields[name].cells for name in GROUPINGS if name in part.fields]
    if not groups and any(content_of(name) in (Content.MONEY, Content.SCORE) for name in values):
        return False  # These are one enterprise's figures, and it is not named.
    periods = part.periods[:_SAMPLED_ROWS].tolist()
    keys = {(period, *(cells[row] for cells in groups)) for row, period in enumerate(periods)}
    return len(keys) >= 0.9 * len(periods)


def _indicator_named_in(text: str) -> str:
    """The indicator that a list of penalties, accidents or complaints stands for."""
    return next(
        (name for name, term in terms().items() if term.events and re.search(term.events, text)), ""
    )


def _implied_indicator(table: Table, hints: _RoleHints, is_log: bool) -> str:
    """A log of inspections may mention fines, and a yearly table of fines may hold zeros.

    A yes/no column speaks for the table, unless it is about the case, as 是否公开 is.
    """
    has_own_answer = any(not re.search(words().case_header, folded(name)) for name in table.flags)
    if has_own_answer and table.positive:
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


def _holds_zeros(table: Table, hints: _RoleHints) -> bool:
    """Whether it also lists those who had nothing, with a count or an amount of 0."""
    counts = set(hints.values) - set(table.flags)
    fields = [
        field for part in table.parts for name, field in part.fields.items() if name in counts
    ]
    return any(
        field.kind_counts[CellKind.ZERO] > 0.2 * field.kind_counts.total() for field in fields
    )


def _lists_sites(table: Table, hints: _RoleHints, indicators: Mapping[str, Indicator]) -> bool:
    if table.report.year_from in (YearFrom.COLUMN, YearFrom.HEADERS, YearFrom.USER):
        return False
    titled = bool(re.search(words().register_title, hints.context))
    listed = _indicator_named_in(hints.context) or (
        "" if titled else _indicator_named_in(hints.headers)
    )
    if listed and indicators[listed].kind == Kind.INCIDENT:
        return False
    yearly = table.flags or any(map(content_of, hints.values))
    if table.periods.any():
        gives_results = hints.values or re.search(words().result_title, hints.context)
        return not yearly and (titled or not gives_results)
    keys = table.ids.codes if table.ids.codes.any() else table.names.codes
    if hints.values and len(distinct(keys)) < 0.8 * np.count_nonzero(keys):
        return False
    if any(name in indicators and indicators[name].kind == Kind.INCIDENT for name in hints.values):
        return False
    return not yearly or titled or not table.columns.keys().isdisjoint(GROUPINGS)


def _listed_value(name: str, indicators: Mapping[str, Indicator]) -> int:
    """The value that puts an enterprise on a list."""
    indicator = indicators.get(name)
    return indicator.bad if indicator and indicator.kind == Kind.INCIDENT else 1


def _positive(table: Table, indicators: Mapping[str, Indicator]) -> dict[str, int]:
    """The columns that hold nothing but that value, if they are what the table is about."""
    positive = {}
    for name in table.flags:
        fields = [part.fields[name] for part in table.parts if name in part.fields]
        bad = bad_value(name, fields, indicators)
        read = np.concatenate([flag_values(name, field, bad, indicators) for field in fields])
        if set(read[np.isfinite(read)].tolist()) == {_listed_value(name, indicators)}:
            positive[name] = _listed_value(name, indicators)
    deciding = [name for name in table.flags if name in indicators] or table.flags
    return positive if all(name in positive for name in deciding) else {}


def _has_blank_rows(table: Table) -> bool:
    """Whether it lists everyone, with a tick for those who had something and else a blank."""
    rows = marked = 0
    for part in table.parts:
        ticks = [part.fields[name].cells.filled() for name in table.positive if name in part.fields]
        rows, marked = rows + len(part.records), marked + int(np.any(ticks, axis=0).sum())
    return bool(table.positive) and marked < 0.9 * rows


def _is_log(table: Table, hints: _RoleHints) -> bool:
    """Whether rows are visits or events: on any day, or so titled and several to a year."""
    if table.report.year_from == YearFrom.HEADERS:
        return False
    days = table.periods % YEAR
    if days.any():
        is_named = re.search(words().log_title, hints.date_headers) or _indicator_named_in(
            hints.date_headers
        )
        is_scattered = np.isin(days, _PERIOD_ENDS).mean() < 0.8 and days.min() < days.max()
        is_rating = Content.SCORE in map(content_of, hints.values)
        return bool(is_named or (is_scattered and not is_rating))
    if not re.search(words().log_title, hints.context) or len(table.parts) > 1:
        return False
    keys = table.ids.codes if table.ids.codes.all() else table.names.codes
    return len(distinct(keys.astype(np.int64) * YEAR + table.periods // YEAR)) < 0.75 * len(keys)


def _add_flag(table: Table, name: str, problems: ProblemCollector) -> None:
    if name in table.columns or content_of(name) not in (None, Content.YES_NO):
        name = f"{name} (2)"
    for part in table.parts:
        part.fields[name] = ColumnCells(
            name, table.key_column, Cells.of_numbers(np.ones(len(part.records)))
        )
    table.flags += (name,)
    table.positive = {name: 1}
    problems.add(TableProblem.EVENTS_STAND_FOR, table.place, column=name)
