"""What a table is to the Panel: yearly records, statements, events, or a list of sites."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from engine.indicators import Indicator, Kind
from engine.problems import Refusal
from engine.tables.contents import Tally, is_flag, judge
from engine.tables.fields import flag_values
from engine.tables.labels import distinct
from engine.tables.naming import Column
from engine.tables.periods import YEAR
from engine.tables.problems import Findings, TableProblem
from engine.tables.report import Role, YearFrom
from engine.tables.table import Field, Table, constant
from engine.tables.vocabulary import Content, content_of, folded, terms, words

_PERIOD_ENDS = (0, 101, 331, 630, 930, 1231)


def assign_role(
    table: Table,
    columns: Sequence[Column],
    titles: Sequence[str],
    indicators: Mapping[str, Indicator],
    findings: Findings,
) -> None:
    """Set the table's `role`, `flags` and `positive`, or refuse it for want of an id or a year."""
    tallies: dict[str, Tally] = {name: Counter() for name in table.columns}
    for part in table.parts:
        for name, field in part.fields.items():
            tallies[name] += field.tally
    contents = {name: judge(name, found, indicators) for name, found in tallies.items()}
    table.flags = tuple(
        name
        for name, found in tallies.items()
        if is_flag(contents[name], found) and content_of(name) in (None, Content.YES_NO)
    )
    values = [name for name in contents if contents[name] != Content.TEXT and tallies[name]]
    if not (table.ids.codes.any() or table.names.codes.any()):
        _share(table, values, indicators)
        return

    file = PurePosixPath(table.place.file).stem
    around = folded(" ".join((*titles, table.place.sheet, file)))
    has_indicator = any(name in indicators for name in table.flags)
    complete = table.report.absent_means_none
    implied = "" if has_indicator else _implied(columns, around, bool(table.flags))
    if not complete and _lists_sites(table, values, around, implied, indicators):
        table.role = Role.SITES
        table.parts = [replace(part, periods=np.zeros_like(part.periods)) for part in table.parts]
        return
    if not table.periods.any():
        raise Refusal.of(TableProblem.NO_YEAR, table.place)

    names = {column.name for column in columns} | set(values)
    if (
        not has_indicator
        and not complete
        and ("statement_type" in names or any(content_of(name) == Content.MONEY for name in names))
    ):
        table.role = Role.STATEMENTS
        return
    table.positive = _positive(table, indicators)
    logged = _is_log(table)
    dated_as_event = any(_implied([column], "", True) for column in columns)
    if (
        not table.positive
        and not has_indicator
        and (
            (implied and (logged or dated_as_event or not values))
            or (not table.flags and (logged or complete))
        )
    ):
        _add_flag(table, implied or file, findings)
    table.report = replace(table.report, only_positive=bool(table.positive))
    if complete:
        table.positive = {name: _recorded(name, indicators) for name in table.flags}
    if logged or table.positive:
        table.role = Role.EVENTS


def _share(table: Table, values: list[str], indicators: Mapping[str, Indicator]) -> None:
    """Without ids, a table can only be one by region or industry and year, or by year alone."""
    keys = [
        (
            period // YEAR,
            *(
                field.cells[row]
                for name, field in part.fields.items()
                if name in ("region", "industry")
            ),
        )
        for part in table.parts
        for row, period in enumerate(part.periods[:2000].tolist())
    ]
    is_apart = len(set(keys)) >= 0.9 * len(keys) / max(
        1, len(table.parts) // len({key[0] for key in keys} or {0})
    )
    if (
        not values
        or not is_apart
        or not table.periods.any()
        or any(name in indicators for name in values)
    ):
        raise Refusal.of(TableProblem.NO_ID, table.place)
    table.role = Role.SHARED


def _implied(columns: Sequence[Column], around: str, has_flags: bool) -> str:
    """The indicator that a list of penalties, accidents or complaints stands for."""
    dates = folded(" ".join(c.heading.text for c in columns if c.name in ("date", "year")))
    others = "" if has_flags else folded(" ".join(column.heading.text for column in columns))
    for text in (
        dates,
        "" if has_flags else around,
        others if "检查" not in dates and "inspect" not in dates else "",
    ):
        for name, term in terms().items():
            if term.events and re.search(term.events, text):
                return name
    return ""


def _lists_sites(
    table: Table, values: list[str], around: str, implied: str, indicators: Mapping[str, Indicator]
) -> bool:
    if table.report.year_from in (YearFrom.COLUMN, YearFrom.HEADERS, YearFrom.USER):
        return False
    titled = bool(re.search(words().register_title, around))
    yearly = table.flags or any(content_of(name) for name in values)
    if implied and not (titled and not _implied([], around, False)):
        return False
    if table.periods.any():
        return not yearly and (titled or not values)
    keys = table.ids.codes if table.ids.codes.any() else table.names.codes
    if values and len(distinct(keys)) < 0.8 * np.count_nonzero(keys):
        return False
    if any(name in indicators and indicators[name].kind == Kind.INCIDENT for name in values):
        return False
    return not yearly or titled or bool({"industry", "region"} & table.columns.keys())


def _recorded(name: str, indicators: Mapping[str, Indicator]) -> int:
    """The value that puts an enterprise on a list."""
    indicator = indicators.get(name)
    return indicator.bad if indicator and indicator.kind == Kind.INCIDENT else 1


def _positive(table: Table, indicators: Mapping[str, Indicator]) -> dict[str, int]:
    """The columns that hold nothing but that value, if they are what the table is about."""
    positive = {}
    for name in table.flags:
        fields = [part.fields[name] for part in table.parts if name in part.fields]
        read = np.concatenate([flag_values(name, field, indicators) for field in fields])
        if set(read[np.isfinite(read)].tolist()) == {_recorded(name, indicators)}:
            positive[name] = _recorded(name, indicators)
    deciding = [name for name in table.flags if name in indicators] or table.flags
    return positive if all(name in positive for name in deciding) else {}


def _is_log(table: Table) -> bool:
    """Whether rows are visits or events: on any day of the year, or often several to a year."""
    if table.report.year_from == YearFrom.HEADERS or len(table.parts) != 1:
        return False
    periods = table.periods
    days = periods % YEAR
    if np.isin(days, _PERIOD_ENDS).mean() < 0.8 and days.min() != days.max():
        return True
    keys = (
        table.ids.codes
        if table.ids.codes.all()
        else table.ids.codes + table.names.codes * np.int64(len(table.ids.texts))
    )
    repeats = len(periods) - len(distinct(keys.astype(np.int64) * YEAR * YEAR + periods))
    return repeats >= max(10, 0.25 * len(periods)) and not any(
        map(_is_yearly_figure, table.columns)
    )


def _is_yearly_figure(name: str) -> bool:
    """Figures that an event cannot have. Repeats of them are a fault, and are not summed."""
    return content_of(name) in (Content.MONEY, Content.SCORE, Content.NUMBER) or name.startswith(
        "ISO"
    )


def _add_flag(table: Table, name: str, findings: Findings) -> None:
    name = (
        name
        if name not in table.columns and content_of(name) in (None, Content.YES_NO)
        else f"{name} (2)"
    )
    for part in table.parts:
        part.fields[name] = Field(name, table.key_column, constant(1, len(part.records)))
    table.flags += (name,)
    table.positive = {name: 1}
    findings.add(TableProblem.EVENTS_STAND_FOR, table.place, column=name)
