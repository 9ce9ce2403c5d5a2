"""Which rows the Panel has: one for each enterprise and year of which some table speaks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Ints
from engine.problems import NOWHERE, Refusal
from engine.tables import limits
from engine.tables.cells.grid import Checkpoint
from engine.tables.cells.periods import YEAR, year_keys
from engine.tables.cells.text_columns import distinct
from engine.tables.joining.completeness import CompleteColumn, indicator_tables
from engine.tables.joining.matched_table import MatchedTable
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableRole

# The user is warned of a last year with fewer rows than this share of the year before's.
_THIN_YEAR = 0.3


@dataclass(frozen=True, eq=False)
class PanelRows:
    """The rows, sorted by enterprise and year.

    An enterprise on a list of sites has a further row with the year 0, for what the list says of
    it. Those rows become `Panel.sites`, and are no part of `Panel.table`.

    keys: each row's enterprise and year, as `year_keys` combines them.
    listed: whether the row came from a yearly indicator table.
    is_site: whether it is a row of year 0 from a list of sites that serves as the register.
    """

    keys: Ints
    enterprises: Ints
    years: Ints
    listed: Bools
    is_site: Bools


def build_rows(
    tables: Sequence[MatchedTable],
    enterprise_count: int,
    complete: Mapping[str, CompleteColumn],
    indicators: Collection[str],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> PanelRows:
    """The tables' own rows, and a row for everyone supervised in a year with a complete list."""

    def keys_of(tables: Sequence[MatchedTable]) -> Ints:
        each = [year_keys(table.row_enterprises, table.periods) for table in tables]
        checkpoint()
        return distinct(np.concatenate([np.zeros(0, np.int64), *each]))

    keys, listed = keys_of(tables), keys_of(indicator_tables(tables, indicators))
    dated = keys[keys % YEAR > 0]
    if not len(dated):
        raise Refusal.of(TableProblem.NO_YEAR, tables[0].place)
    is_site = _registered_sites(tables, dated, enterprise_count, problems)
    if complete:
        years = distinct(np.concatenate([column.years for column in complete.values()]))
        limits.check_shape(enterprise_count * len(years), 1, NOWHERE)
        supervised = _supervised_rows(dated, listed, np.flatnonzero(is_site), years)
        keys = distinct(np.concatenate([keys, supervised]))
    enterprises, years = (keys // YEAR).astype(np.int32), (keys % YEAR).astype(np.int16)
    is_listed = np.zeros(len(keys), bool)
    is_listed[np.searchsorted(keys, listed)] = True
    return PanelRows(keys, enterprises, years, is_listed, is_site[enterprises] & (years == 0))


def check_last_year(rows: PanelRows, unfinished: int | None, problems: ProblemCollector) -> None:
    """Report a last year that is unfinished, or that is the register and has very few rows."""
    if unfinished:
        problems.add(TableProblem.UNFINISHED, NOWHERE, year=unfinished)
    years, counts = np.unique(rows.years[rows.listed], return_counts=True)
    is_register = len(years) > 1 and years[-1] != unfinished and not rows.is_site.any()
    if is_register and counts[-1] < _THIN_YEAR * counts[-2]:
        details = {"year": int(years[-1]), "count": int(counts[-1]), "before": int(counts[-2])}
        problems.add(TableProblem.THIN_YEAR, NOWHERE, **details)


def _registered_sites(
    tables: Sequence[MatchedTable], dated: Ints, enterprise_count: int, problems: ProblemCollector
) -> Bools:
    """Whether each enterprise is on a list of sites. A list that matches nobody does not count."""
    has_history, is_site = np.zeros(enterprise_count, bool), np.zeros(enterprise_count, bool)
    has_history[dated // YEAR] = True
    for table in (table for table in tables if table.role == TableRole.SITES):
        if has_history[table.enterprises].any():
            is_site[table.enterprises] = True
        else:
            problems.add(TableProblem.NOT_THE_REGISTER, table.place)
    return is_site


def _supervised_rows(keys: Ints, listed: Ints, sites: Ints, years: Ints) -> Ints:
    """The keys of the enterprises that were supervised in each of these years.

    They are those on the list of sites, or else in the latest yearly indicator table by that year,
    or else in any table by that year. Later years are not used: an enterprise that had a row only
    because of a later penalty would give that penalty away to the forecast.
    """
    rows = [keys[:0]]
    for year in years.tolist():
        if len(sites):
            enterprises = sites
        elif len(earlier := listed[listed % YEAR <= year]):
            enterprises = earlier[earlier % YEAR == (earlier % YEAR).max()] // YEAR
        else:
            enterprises = distinct(keys[keys % YEAR <= year] // YEAR)
        rows.append(year_keys(enterprises, year * YEAR))
    return np.concatenate(rows)
