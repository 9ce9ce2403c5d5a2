"""A sheet's grid becomes Tables: header, columns, rows, ids, years and role, in that order."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Ints
from engine.indicators import Indicator
from engine.problems import Problem, Refusal
from engine.tables.cells.grid import Checkpoint, Grid, address, last_filled
from engine.tables.cells.identifiers import read_ids
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import TextColumn
from engine.tables.cells.values import decimal_mark
from engine.tables.cells.vocabulary import Content, content_of, folded, words
from engine.tables.options import LEFT_OUT, Correction, ReadOptions
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import ColumnReport, TableReport, YearFrom, names_table, table_key
from engine.tables.sheets.body import Body, find_body
from engine.tables.sheets.column_inference import is_transposed
from engine.tables.sheets.column_names import ColumnChoices, NamedColumn, name_columns
from engine.tables.sheets.fields import decimal_mark_sample
from engine.tables.sheets.headings import known_name
from engine.tables.sheets.layout import Layout, find_layout, layout_at
from engine.tables.sheets.reshaping import DataArea, parts_of
from engine.tables.sheets.roles import assign_role
from engine.tables.sheets.row_periods import looks_merged, periods_in_columns, year_from_context
from engine.tables.sheets.side_by_side import split_side_by_side
from engine.tables.sheets.table import Table
from engine.tables.sheets.tick_boxes import merge_tick_boxes

_PREVIEW_ROWS = 30
_PREVIEW_COLUMNS = 500
_YEARLY = (Content.MONEY, Content.SCORE)


@dataclass(frozen=True)
class SheetReader:
    """Reads the sheets of one file.

    prefer_sheet_name: take the year from a sheet's name even where its title names another.
    """

    options: ReadOptions
    indicators: Mapping[str, Indicator]
    problems: ProblemCollector
    checkpoint: Checkpoint
    prefer_sheet_name: bool = False

    def tables(self, grid: Grid) -> Iterator[Table | TableReport]:
        """Each table of the sheet or, for one that cannot be used, the report that says why."""
        filled = grid.filled()
        mapped = ColumnChoices(self.options.mapped)
        start: int | None = 0
        while start is not None:
            found = find_layout(
                grid, filled, start, lambda cell: mapped.of(cell) or known_name(cell)
            )
            if found and not start and (halves := split_side_by_side(grid, found)):
                yield from (table for half in halves for table in self.tables(half))
                return
            if found and not start and (answered := merge_tick_boxes(grid, found, self.checkpoint)):
                yield from self.tables(answered)
                return
            signature = found.signature if found else table_key(grid.place)
            correction = self.options.corrections.get(signature, Correction())
            if (
                correction.header
                and not start
                and 0 <= correction.header[0] <= correction.header[1] < grid.height
            ):
                found = layout_at(grid, start, *correction.header)
            report = self._report(grid, found, signature, start)
            if found is None:
                yield replace(report, problem=Problem.of(TableProblem.NO_TABLE, grid.place))
                return
            rows = np.flatnonzero(filled[found.bottom + 1 :]) + found.bottom + 1
            choices = ColumnChoices({**self.options.mapped, **correction.columns})
            columns = name_columns(grid, found, rows, choices)
            report = replace(report, columns=tuple(map(_column_report, columns)))
            if any(names_table(key, grid.place) for key in self.options.left_out):
                yield report
                return
            area = DataArea(grid, rows, columns, found.titles, choices, self.checkpoint)
            outcome, start = self._attempt(area, found, filled, report)
            yield outcome

    def _attempt(
        self, area: DataArea, layout: Layout, filled: Ints, report: TableReport
    ) -> tuple[Table | TableReport, int | None]:
        """The warnings about a table count only if it is used."""
        reader = replace(self, problems=ProblemCollector())
        id_column, name_column = (c.index if c else None for c in map(area.column, ("id", "name")))
        body = find_body(
            area.grid, layout, filled, (id_column, name_column), reader.problems, self.checkpoint
        )
        try:
            table = reader._table(replace(area, rows=body.rows), body, report)
        except Refusal as refusal:
            return replace(report, problem=refusal.problems[0]), body.next_start
        self.problems.extend(reader.problems.by_severity())
        return table, body.next_start

    def _report(self, grid: Grid, layout: Layout | None, signature: str, start: int) -> TableReport:
        stop = min(grid.height, (layout.bottom if layout else start) + _PREVIEW_ROWS)
        first = max(start, stop - 4 * _PREVIEW_ROWS)
        rows = (grid.row(row, _PREVIEW_COLUMNS) for row in range(first, stop))
        return TableReport(
            grid.place,
            table_key(grid.place),
            layout=signature,
            preview=tuple(tuple(cell[:200] for cell in row) for row in rows),
            preview_start=first,
            header=(layout.top, layout.bottom) if layout else None,
            absent_means_none=any(
                names_table(key, grid.place) for key in self.options.absent_means_none
            ),
        )

    def _table(self, area: DataArea, body: Body, report: TableReport) -> Table:
        place = area.grid.place
        key = area.column("id") or area.column("name")
        if not len(area.rows):
            raise Refusal.of(TableProblem.NO_ROWS if key else TableProblem.NO_TABLE, place)
        if not key and is_transposed([column.heading for column in area.columns]):
            raise Refusal.of(TableProblem.TURNED, place)
        if _is_about_something_else(area, key):
            raise Refusal.of(TableProblem.NO_TABLE, place)
        periods, year_from = self._periods(area, body)
        ids, names, other_ids = self._who(area, periods, year_from)
        kept = (periods > 0) | (year_from != YearFrom.COLUMN)
        if key:
            nobody = (ids.codes == 0) & (names.codes == 0)
            if nobody.all():
                raise Refusal.of(TableProblem.NO_ID, place)
            self.problems.add_each(
                TableProblem.ROW_WITHOUT_ID,
                place,
                area.rows[nobody & kept],
                lambda row: (address(row, key.index), {}),
            )
            kept &= ~nobody
        area = replace(area, rows=area.rows[kept])
        parts = [part for part in parts_of(area, periods[kept], body.remarks) if len(part.records)]
        if not parts:
            raise Refusal.of(TableProblem.NO_ROWS, place)
        table = Table(
            replace(report, year_from=year_from, rows=len(area.rows)),
            area.rows,
            parts,
            ids.at(kept),
            names.at(kept),
            key.known if key else "",
            {kind: each.at(kept) for kind, each in other_ids.items()},
            key.index if key else 0,
        )
        self.checkpoint()
        self._check_columns(area, table, bool(periods.any()))
        self._set_decimal_mark(table, area.grid.separator)
        assign_role(table, area.columns, area.titles, self.indicators, self.problems)
        return table

    def _periods(self, area: DataArea, body: Body) -> tuple[Ints, YearFrom]:
        place = area.grid.place
        given = [year for key, year in self.options.years.items() if names_table(key, place)]

        def table_year() -> tuple[int, YearFrom]:
            if given:
                return given[-1], YearFrom.USER
            return year_from_context(place, area.titles, self.problems, self.prefer_sheet_name)

        periods = periods_in_columns(
            area.grid,
            area.columns,
            area.rows,
            lambda: table_year()[0],
            self.problems,
            self.checkpoint,
        )
        if periods is not None:
            return periods, YearFrom.COLUMN
        year, year_from = table_year()
        years = np.full(len(area.rows), year, np.int32)
        if body.section_years.any() and not given:
            years, year_from = (
                np.where(body.section_years > 0, body.section_years, years),
                YearFrom.TITLE,
            )
            if not years.all():
                raise Refusal.of(TableProblem.NO_YEAR, place)
        wide = {column.period // YEAR for column in area.columns} - {0}
        if wide:
            # A title's year is that of the other columns, unless it is later than theirs by far.
            return years * YEAR * (year <= max(wide) + 1 and len(wide) < 3), YearFrom.HEADERS
        return years * YEAR, year_from

    def _who(
        self, area: DataArea, periods: Ints, year_from: YearFrom
    ) -> tuple[TextColumn, TextColumn, dict[str, TextColumn]]:
        def read(column: NamedColumn, problems: ProblemCollector) -> TextColumn:
            header = column.heading.text or column.key
            return read_ids(
                area.grid, column.index, area.rows, column.known, header, problems, self.checkpoint
            )

        column = area.column("id")
        ids = read(column, self.problems) if column else TextColumn.blank(len(area.rows))
        names = area.labels(area.column("name"))
        other_ids = {}
        for other in area.columns:
            if content_of(other.known) == Content.ID and other is not column:
                try:
                    other_ids[other.known] = read(other, ProblemCollector())
                except Refusal:
                    continue  # Destroyed ids link nothing, and the table has better ones.
        blank = (ids.codes == 0) & (names.codes == 0)
        key = column or area.column("name")
        if key and year_from == YearFrom.COLUMN and looks_merged(blank):
            above = last_filled(blank)
            if (periods[1:] != periods[:-1])[blank[1:]].mean() > 0.4:
                self.problems.add(
                    TableProblem.FILLED_DOWN, area.grid.place, column=key.heading.text
                )
                ids, names = ids.at(above), names.at(above)
        return ids, names, other_ids

    def _check_columns(self, area: DataArea, table: Table, has_own_year: bool) -> None:
        """A year's facts are never spread over a wide table's years, and twins are pointed out."""
        years = {column.period // YEAR for column in area.columns} - {0}
        seen = set()
        for column in (column for column in area.columns if column.name != LEFT_OUT):
            if (
                len(years) > 1
                and not has_own_year
                and not column.period
                and (column.name in self.indicators or content_of(column.name) in _YEARLY)
            ):
                self.problems.add(
                    TableProblem.COLUMN_WITHOUT_YEAR, table.place, column=column.heading.text
                )
                for part in table.parts:
                    part.fields.pop(column.name, None)
            if column.heading.parts and column.heading.parts in seen:
                self.problems.add(
                    TableProblem.SAME_HEADER,
                    table.place,
                    column=column.heading.text,
                    name=column.name,
                )
            seen.add(column.heading.parts)

    def _set_decimal_mark(self, table: Table, separator: str) -> None:
        """For numbers such as 1.234, which are told apart by the table's other numbers."""
        fields = (field for part in table.parts for field in part.fields.values())
        texts = [text for field in fields for text in decimal_mark_sample(field)[:20]]
        proven = self.options.decimal_mark or decimal_mark(texts)
        # Excel separates with semicolons where the comma is the decimal mark.
        commas = separator == ";" and any(re.fullmatch(r"-?\d+,\d+", text) for text in texts)
        table.decimal_mark = proven or ("," if commas else ".")
        table.sure_of_mark = bool(proven) or separator != ";"


def _column_report(column: NamedColumn) -> ColumnReport:
    header = " / ".join(column.heading.parts)
    content = content_of(column.name)
    return ColumnReport(
        column.index, header, column.key, column.name, content, column.chosen, column.period // YEAR
    )


def _is_about_something_else(area: DataArea, key: NamedColumn | None) -> bool:
    """A list of inspectors, or a sheet that explains the columns of another."""
    if any(re.fullmatch(words().staff_header, folded(column.key)) for column in area.columns):
        return True
    if key is None:
        return False
    texts = replace(area, rows=area.rows[:20]).labels(key).texts[1:]
    names = set(map(known_name, texts)) - {""}
    return len(names) > max(0.4 * len(texts), len(texts) > 1)
