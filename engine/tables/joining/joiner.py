"""Tables of any layout become one Panel, in which no enterprise has a year twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Bools, Floats, Ints, Texts
from engine.indicators import Indicator, Kind
from engine.problems import NOWHERE, Refusal
from engine.progress import Progress
from engine.tables import limits
from engine.tables.cells.grid import last_filled
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import TextColumn, distinct
from engine.tables.cells.vocabulary import Content, folded, terms
from engine.tables.joining import completeness
from engine.tables.joining.matching import match
from engine.tables.joining.merging import is_summed
from engine.tables.joining.panel_columns import (
    Assembler,
    Placed,
    add_sums,
    by_column,
    name_alike,
    spelt_alike,
)
from engine.tables.joining.row_filters import drop_repeats, keep_own_statements
from engine.tables.options import ReadOptions
from engine.tables.panel import IDENTITY, KEYS, Panel
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import Reading, TableRole
from engine.tables.sheets.shared_tables import GROUPINGS, attach, fill
from engine.tables.sheets.table import Table

_THIN_YEAR = 0.3


@dataclass(frozen=True, eq=False)
class _Rows:
    """The Panel's rows as enterprise * YEAR + year, sorted. A list of sites has the year 0."""

    keys: Ints
    who: Ints
    years: Ints
    listed: Bools
    is_site: Bools


class Joiner:
    """One joining of tables. `results` are field results, which are a list of events."""

    def __init__(
        self,
        tables: Sequence[Table],
        results: Table | None,
        options: ReadOptions,
        indicators: Mapping[str, Indicator],
        problems: ProblemCollector,
        progress: Progress,
    ) -> None:
        self.shared = [table for table in tables if table.role == TableRole.SHARED]
        self.own = [table for table in tables if table.role != TableRole.SHARED]
        self.results = results
        self.tables = [*self.own, *filter(None, [results])]
        self.options, self.indicators, self.problems = options, indicators, problems
        self._progress, self._done = progress, 0.0
        self.assembler = Assembler(indicators, problems, self._checkpoint)

    def panel(self) -> Panel:
        name_alike([*self.tables, *self.shared], self.indicators)
        ids, near = match(self.tables, self.options.same_as, self.problems, self._checkpoint)
        keep_own_statements(self.tables, len(ids), self.problems, self._checkpoint)
        drop_repeats(self.tables, self.problems, self._checkpoint)
        last, is_unfinished = completeness.unfinished_year(
            self.own, self.indicators, self.options.last_year
        )
        listing = completeness.listing_tables(self.own, self.indicators)
        complete = self._complete_lists()
        rows = self._rows(listing, complete, len(ids))
        numbers, texts = self._columns(rows, listing)
        for name, (years, none) in complete.items():
            if name in numbers:
                numbers[name][np.isnan(numbers[name]) & np.isin(rows.years, years)] = none
        self._attach(rows, numbers, texts)
        add_sums(numbers)

        unfinished = last if is_unfinished else None
        if self.results and (latest := int(self.results.periods.max()) // YEAR) > last:
            if unfinished:
                _forget_clean(numbers, rows.years == unfinished, self.indicators)
            unfinished = latest
        if unfinished:
            self.problems.add(TableProblem.UNFINISHED, NOWHERE, year=unfinished)
        self._check(rows, unfinished)

        kept = rows.years > 0
        texts["id"] = TextColumn(rows.who, ids.tolist())
        sites = self._frame(IDENTITY, rows.is_site, rows, {}, texts) if rows.is_site.any() else None
        names = dict.fromkeys(
            (
                *KEYS,
                *(n for n in terms() if n in numbers or n in texts),
                *sorted([*numbers, *texts], key=lambda name: (folded(name), name)),
            )
        )
        table = self._frame(tuple(names), kept, rows, numbers, texts)
        return Panel(
            table,
            rows.listed[kept],
            sites,
            unfinished,
            self.assembler.grades,
            reading=Reading(near_matches=near),
        )

    def _checkpoint(self) -> None:
        self._progress(self._done)

    def _complete_lists(self) -> dict[str, tuple[Ints, float]]:
        """For each column of the lists in which absence means none: its years, and that value."""
        lists: dict[str, list[Table]] = {}
        for table in self.own:
            if table.report.absent_means_none:
                amounts = [
                    name
                    for name, each in table.parts[0].fields.items()
                    if is_summed(name) and self.assembler.is_number(name, each)
                ]
                for name in (*table.positive, *amounts):
                    lists.setdefault(name, []).append(table)
            elif table.report.only_positive:
                self.problems.add(TableProblem.ONLY_POSITIVE, table.place, file=table.report.key)
        return {
            name: (
                completeness.covered_years(tables, self.options.last_year),
                1 - tables[0].positive.get(name, 1),
            )
            for name, tables in lists.items()
        }

    def _rows(
        self, listing: Sequence[Table], complete: Mapping[str, tuple[Ints, float]], size: int
    ) -> _Rows:
        def keys_of(tables: Sequence[Table]) -> Ints:
            each = [t.owners.astype(np.int64) * YEAR + t.periods // YEAR for t in tables]
            self._checkpoint()
            return distinct(np.concatenate([np.zeros(0, np.int64), *each]))

        keys, listed = keys_of(self.tables), keys_of(listing)
        dated = keys[keys % YEAR > 0]
        if not len(dated):
            raise Refusal.of(TableProblem.NO_YEAR, self.own[0].place)
        has_history, is_site = np.zeros(size, bool), np.zeros(size, bool)
        has_history[dated // YEAR] = True
        for table in (table for table in self.own if table.role == TableRole.SITES):
            if has_history[table.who].any():
                is_site[table.who] = True
            else:
                self.problems.add(TableProblem.NOT_THE_REGISTER, table.place)
        if complete:
            years = distinct(np.concatenate([years for years, _none in complete.values()]))
            limits.check_shape(size * len(years), 1, NOWHERE)
            absent = completeness.absent_rows(dated, listed, np.flatnonzero(is_site), years)
            keys = distinct(np.concatenate([keys, absent]))
        who, years = (keys // YEAR).astype(np.int32), (keys % YEAR).astype(np.int16)
        is_listed = np.zeros(len(keys), bool)
        is_listed[np.searchsorted(keys, listed)] = True
        return _Rows(keys, who, years, is_listed, is_site[who] & (years == 0))

    def _columns(
        self, rows: _Rows, listing: Sequence[Table]
    ) -> tuple[dict[str, Floats], dict[str, TextColumn]]:
        size = len(rows.keys)
        self._checkpoint()
        placed = [
            Placed(
                table,
                part,
                np.searchsorted(
                    rows.keys,
                    table.who[part.records].astype(np.int64) * YEAR + part.periods // YEAR,
                ).astype(np.int32),
            )
            for table in self.tables
            for part in table.parts
        ]
        columns = {"name": placed} | by_column(placed)
        limits.check_shape(size, len(columns), NOWHERE)
        self._checkpoint()
        first_row = np.searchsorted(rows.who, rows.who).astype(np.int32)
        numbers: dict[str, Floats] = {}
        texts = {name: TextColumn.blank(size) for name in GROUPINGS}
        for done, (name, having) in enumerate(columns.items()):
            self._done = 0.2 + 0.6 * done / len(columns)
            content = Content.TEXT if name == "name" else self.assembler.content(name, having)
            of_sites = any(each.table.role == TableRole.SITES for each in having)
            if content != Content.TEXT:
                values = self.assembler.numbers(name, content, having, size)
                numbers[name] = (
                    fill(values, np.where(rows.years[first_row] == 0, values[first_row], np.nan))
                    if of_sites
                    else values
                )
            else:
                labels = self.assembler.texts(name, having, size, listing)
                if name in GROUPINGS:
                    labels = spelt_alike(labels, rows.years)
                if of_sites or name in IDENTITY:
                    labels = labels.at(np.maximum(last_filled(labels.codes == 0), first_row))
                texts[name] = labels
            for each in having:
                each.part.release(name)
        return numbers, texts

    def _attach(
        self, rows: _Rows, numbers: dict[str, Floats], texts: Mapping[str, TextColumn]
    ) -> None:
        """Add the columns of tables by region, industry or year."""
        taken = {*numbers, *texts}
        for table in self.shared:
            by = next((name for name in GROUPINGS if name in table.columns), "year")
            table.rename(
                {name: f"{name} ({by})" for name in table.columns.keys() & taken - set(GROUPINGS)}
            )
            reached = np.zeros(len(rows.keys), bool)
            for part in table.parts:
                own, slots, size = attach(part, rows.years, texts, self._checkpoint)
                reached |= slots > 0
                for name in part.fields:
                    placed = [Placed(table, part, own)]
                    if (content := self.assembler.content(name, placed)) != Content.TEXT:
                        values = self.assembler.numbers(name, content, placed, size)
                        numbers[name] = fill(numbers.get(name), values[slots])
            count = len(distinct(rows.who[reached]))
            table.report = replace(table.report, enterprises=count, matched=count)
            if not count:
                self.problems.add(TableProblem.NOTHING_MATCHES, table.place)

    def _check(self, rows: _Rows, unfinished: int | None) -> None:
        years, counts = np.unique(rows.years[rows.listed], return_counts=True)
        is_register = len(years) > 1 and years[-1] != unfinished and not rows.is_site.any()
        if is_register and counts[-1] < _THIN_YEAR * counts[-2]:
            details = {"year": int(years[-1]), "count": int(counts[-1]), "before": int(counts[-2])}
            self.problems.add(TableProblem.THIN_YEAR, NOWHERE, **details)

    def _frame(
        self,
        names: Sequence[str],
        kept: Bools,
        rows: _Rows,
        numbers: dict[str, Floats],
        texts: Mapping[str, TextColumn],
    ) -> pd.DataFrame:
        """`numbers` is emptied on the way, so that no column is held twice."""
        self._done = 0.9
        columns: dict[str, object] = {}
        for name in names:
            self._checkpoint()
            if name == "year":
                columns[name] = rows.years[kept].astype(np.int64)
            elif name in numbers:
                columns[name] = numbers.pop(name)[kept] + 0.0
            else:
                distinct_texts: Texts = np.array(texts[name].texts, object)
                columns[name] = pd.array(distinct_texts, dtype="str").take(texts[name].codes[kept])
        return pd.DataFrame(columns, copy=False)


def _forget_clean(
    numbers: dict[str, Floats], rows: Bools, indicators: Mapping[str, Indicator]
) -> None:
    for name, indicator in indicators.items():
        if name in numbers and indicator.kind == Kind.INCIDENT:
            numbers[name][rows & (numbers[name] != indicator.bad)] = np.nan
