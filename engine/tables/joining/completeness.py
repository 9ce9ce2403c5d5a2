"""How complete the tables are: which make the register, where they stop, what absence means."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from engine.arrays import Ints
from engine.tables.cells.periods import YEAR, YEAR_END, month_days
from engine.tables.cells.text_columns import distinct
from engine.tables.cells.vocabulary import ColumnContent
from engine.tables.joining.matched_table import MatchedTable
from engine.tables.joining.merging import is_summed
from engine.tables.options import LastYear
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableRole
from engine.tables.sheets.column_contents import infer_content

_FIRST_OF_OCTOBER = 1001
# A year stops short if the chance is below this that dates, spread as in other years, end so early.
_BY_CHANCE = 0.05


@dataclass(frozen=True)
class UnfinishedYears:
    """The years whose incidents count, but which give nobody a clean record.

    last: the last year, if it is unfinished.
    earlier: the files' own last year, if it is unfinished and field results reach a later one.
    """

    last: int | None
    earlier: int | None = None


@dataclass(frozen=True, eq=False)
class CompleteColumn:
    """A column of a complete list: in these `years`, whoever is absent has `absent_value`."""

    years: Ints
    absent_value: float


def indicator_tables(
    tables: Sequence[MatchedTable], indicators: Collection[str]
) -> list[MatchedTable]:
    """The yearly indicator tables. If no file has an indicator, any yes/no column will do."""
    flagged = _with_indicators([table for table in tables if table.is_from_file], indicators)
    return [table for table in flagged if table.role in (TableRole.YEARLY, TableRole.STATEMENTS)]


def unfinished_years(
    tables: Sequence[MatchedTable], indicators: Collection[str], said: LastYear
) -> UnfinishedYears:
    """The files' last year is judged by their dates, unless the user has `said` what it is."""
    dated = [t for t in tables if t.is_from_file and t.role != TableRole.SITES and len(t.periods)]
    judged = _with_indicators(dated, indicators) or dated
    last = _last_year(judged)
    if said == LastYear.JUDGED:
        is_unfinished = bool(judged) and _looks_unfinished(judged, last)
    else:
        is_unfinished = bool(judged) and said == LastYear.UNFINISHED
    of_files = last if is_unfinished else None
    of_results = _last_year([table for table in tables if not table.is_from_file])
    if of_results > last:
        return UnfinishedYears(of_results, earlier=of_files)
    return UnfinishedYears(of_files)


def complete_columns(
    tables: Sequence[MatchedTable],
    indicators: Collection[str],
    said: LastYear,
    problems: ProblemCollector,
) -> dict[str, CompleteColumn]:
    """The yes/no columns and amounts of the lists that the user has called complete, by name.

    Any other list that holds only those who had something is reported.
    """
    lists: dict[str, list[MatchedTable]] = {}
    for table in tables:
        if table.report.absent_means_none:
            amounts = [
                name
                for name, column in table.parts[0].columns.items()
                if is_summed(name)
                and column.kind_counts
                and infer_content(name, column.kind_counts, indicators) == ColumnContent.NUMBER
            ]
            for name in (*table.listed_values, *amounts):
                lists.setdefault(name, []).append(table)
        elif table.report.only_positive:
            problems.add(TableProblem.ONLY_POSITIVE, table.place, file=table.report.key)
    return {
        name: CompleteColumn(_covered_years(having, said), 1 - having[0].listed_values.get(name, 1))
        for name, having in lists.items()
    }


def _with_indicators(
    tables: Sequence[MatchedTable], indicators: Collection[str]
) -> list[MatchedTable]:
    """The tables that have an indicator or, if none has, those with any yes/no column."""
    having = [table for table in tables if table.has_indicator(indicators)]
    return having or [table for table in tables if table.flags]


def _last_year(tables: Sequence[MatchedTable]) -> int:
    return max((int(table.periods.max()) // YEAR for table in tables), default=0)


def _covered_years(tables: Sequence[MatchedTable], said: LastYear) -> Ints:
    """The years in which these complete lists have events, except an unfinished last one."""
    years = distinct(np.concatenate([table.periods // YEAR for table in tables]))
    if len(years) and said != LastYear.FINISHED and _looks_unfinished(tables, int(years[-1])):
        return years[:-1]
    return years


def _looks_unfinished(tables: Sequence[MatchedTable], year: int) -> bool:
    return year >= date.today().year or _stops_short(tables, year)


def _stops_short(tables: Sequence[MatchedTable], year: int) -> bool:
    """Whether the dates of a year end well before those of the earlier years do."""
    periods = np.concatenate([table.periods for table in tables])
    days = month_days(periods)
    within, earlier = days[periods // YEAR == year], days[periods // YEAR < year]
    if not len(within) or within.max() >= _FIRST_OF_OCTOBER:
        return False
    end = int(within.max())
    if len(earlier) >= len(within):
        usually_later = float((earlier > end).mean())
    else:
        usually_later = 1 - end / YEAR_END if days.min() < days.max() else 0
    return usually_later >= 0.2 and (1 - usually_later) ** len(within) < _BY_CHANCE
