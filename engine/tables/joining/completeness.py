"""How complete the records are: which make the register, where they stop, what absence means."""

from collections.abc import Collection, Sequence
from datetime import date

import numpy as np

from engine.arrays import Ints
from engine.tables.cells.periods import YEAR, YEAR_END
from engine.tables.cells.text_columns import distinct
from engine.tables.options import LastYear
from engine.tables.report import TableRole
from engine.tables.sheets.table import Table

_AUTUMN = 1001
# A list stops short if records spread as usual would so seldom all fall this early.
_BY_CHANCE = 0.05


def listing_tables(tables: Sequence[Table], indicators: Collection[str]) -> list[Table]:
    """The yearly indicator tables. Until a column is an indicator, any yes/no column will do."""
    yearly = [table for table in tables if table.role in (TableRole.YEARLY, TableRole.STATEMENTS)]
    if any(name in indicators for table in tables for name in table.flags):
        return [table for table in yearly if any(name in indicators for name in table.flags)]
    return [table for table in yearly if table.flags]


def unfinished_year(
    tables: Sequence[Table], indicators: Collection[str], said: LastYear
) -> tuple[int, bool]:
    """The last year of the records, and whether it is unfinished."""
    dated = [table for table in tables if table.role != TableRole.SITES and len(table.periods)]
    judged = (
        [table for table in dated if any(name in indicators for name in table.flags)]
        or [table for table in dated if table.flags]
        or dated
    )
    if not judged:
        return 0, False
    last = max(int(table.periods.max()) // YEAR for table in judged)
    if said != LastYear.JUDGED:
        return last, said == LastYear.UNFINISHED
    return last, last >= date.today().year or stops_short(judged, last)


def stops_short(tables: Sequence[Table], year: int) -> bool:
    """Whether the dates of a year end well before those of the earlier years do."""
    periods = np.concatenate([table.periods for table in tables])
    days = np.where(periods % YEAR > 0, periods % YEAR, YEAR_END)
    within, earlier = days[periods // YEAR == year], days[periods // YEAR < year]
    if not len(within) or within.max() >= _AUTUMN:
        return False
    end = int(within.max())
    if len(earlier) >= len(within):
        usually_later = float((earlier > end).mean())
    else:
        usually_later = 1 - end / YEAR_END if days.min() < days.max() else 0
    return usually_later >= 0.2 and (1 - usually_later) ** len(within) < _BY_CHANCE


def covered_years(tables: Sequence[Table], said: LastYear) -> Ints:
    """The years for which these complete lists of events speak of everyone."""
    years = distinct(np.concatenate([table.periods // YEAR for table in tables]))
    if len(years) and said != LastYear.FINISHED:
        last = int(years[-1])
        if last >= date.today().year or stops_short(tables, last):
            return years[:-1]
    return years


def absent_rows(keys: Ints, listed: Ints, sites: Ints, years: Ints) -> Ints:
    """The rows, as enterprise * YEAR + year, of those supervised in each of these years.

    Each year uses only what was known by then, since a row would otherwise betray a later event.
    """
    rows = [keys[:0]]
    for year in years.tolist():
        if len(sites):
            who = sites
        elif len(earlier := listed[listed % YEAR <= year]):
            who = earlier[earlier % YEAR == (earlier % YEAR).max()] // YEAR
        else:
            who = distinct(keys[keys % YEAR <= year] // YEAR)
        rows.append(who.astype(np.int64) * YEAR + year)
    return np.concatenate(rows)
