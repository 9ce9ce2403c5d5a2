"""Finds each table of a sheet, and takes it through header, columns, rows, contents and role."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from engine.arrays import Ints
from engine.indicators import Indicator
from engine.problems import Problem, Refusal
from engine.tables.cells.grid import Checkpoint, Grid
from engine.tables.cells.periods import YEAR
from engine.tables.cells.vocabulary import content_of
from engine.tables.options import Correction, ReadOptions
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import ColumnReport, TableReport, is_among, table_key
from engine.tables.sheets.body import find_body
from engine.tables.sheets.column_names import ColumnChoices, NamedColumn, name_columns
from engine.tables.sheets.extraction import extract_table
from engine.tables.sheets.headings import known_name
from engine.tables.sheets.layout import Layout, find_layout, layout_at
from engine.tables.sheets.reshaping import DataArea
from engine.tables.sheets.roles import with_role
from engine.tables.sheets.side_by_side import split_side_by_side
from engine.tables.sheets.table import TableOrReport
from engine.tables.sheets.tick_boxes import merge_tick_boxes

_PREVIEW_ROWS = 30
_PREVIEW_COLUMNS = 500


@dataclass(frozen=True)
class SheetReader:
    """Reads the sheets of one file.

    source_key: the `Source.key` of that file, or of the zip that holds it.
    prefer_sheet_name: take the year from a sheet's name even where its title names another.
    """

    options: ReadOptions
    indicators: Mapping[str, Indicator]
    problems: ProblemCollector
    checkpoint: Checkpoint
    source_key: str
    prefer_sheet_name: bool

    def tables(self, grid: Grid) -> Iterator[TableOrReport]:
        """The sheet's tables, from the top down."""
        filled = grid.filled()
        mapped = ColumnChoices(self.options.mapped)
        start: int | None = 0
        while start is not None:
            layout = find_layout(
                grid, filled, start, lambda cell: mapped.of(cell) or known_name(cell)
            )
            if layout and not start and (halves := split_side_by_side(grid, layout)):
                yield from (table for half in halves for table in self.tables(half))
                return
            if layout and not start and (merged := merge_tick_boxes(grid, layout, self.checkpoint)):
                yield from self.tables(merged)
                return
            signature = layout.signature if layout else table_key(grid.place)
            correction = self.options.corrections.get(signature, Correction())
            if (
                correction.header
                and not start
                and 0 <= correction.header[0] <= correction.header[1] < grid.height
            ):
                layout = layout_at(grid, start, *correction.header)
            report = self._report(grid, layout, signature, start)
            if layout is None:
                yield replace(report, problem=Problem.of(TableProblem.NO_TABLE, grid.place))
                return
            rows = layout.rows_below(filled)
            choices = ColumnChoices({**self.options.mapped, **correction.columns})
            columns = name_columns(grid, layout, rows, choices)
            report = replace(report, columns=tuple(map(_column_report, columns)))
            if is_among(grid.place, self.options.left_out):
                yield report
                return
            area = DataArea(grid, rows, columns, layout.titles, choices, self.checkpoint)
            table, start = self._table(area, layout, filled, report)
            yield table

    def _table(
        self, area: DataArea, layout: Layout, filled: Ints, report: TableReport
    ) -> tuple[TableOrReport, int | None]:
        """The table below this header, and the row from which to look for the next, if any.

        Its warnings are collected apart, and passed on only if the table can be used.
        """
        problems = ProblemCollector()
        id_column, name_column = (c.index if c else None for c in map(area.column, ("id", "name")))
        body = find_body(
            area.grid, layout, filled, (id_column, name_column), problems, self.checkpoint
        )
        area = replace(area, rows=body.rows)
        try:
            extracted = extract_table(
                area, body, report, self.options, self.indicators, self.prefer_sheet_name, problems
            )
            table = with_role(extracted, area.columns, area.titles, self.indicators, problems)
        except Refusal as refusal:
            return replace(report, problem=refusal.problems[0]), body.next_start
        self.problems.extend(problems.by_severity())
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
            absent_means_none=is_among(grid.place, self.options.absent_means_none),
            source=self.source_key,
        )


def _column_report(column: NamedColumn) -> ColumnReport:
    header = " / ".join(column.heading.parts)
    content = content_of(column.name)
    return ColumnReport(
        column.index, header, column.key, column.name, content, column.chosen, column.period // YEAR
    )
