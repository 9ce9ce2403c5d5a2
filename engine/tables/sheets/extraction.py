"""Takes a table's periods, ids, names and cells out of its sheet, or refuses the table."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.problems import Refusal
from engine.tables.cells.grid import address, last_filled
from engine.tables.cells.identifiers import read_ids
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import TextColumn
from engine.tables.cells.vocabulary import ColumnContent, content_of, loose_key, words
from engine.tables.options import LEFT_OUT, ReadOptions
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableReport, YearFrom, names_table
from engine.tables.sheets.body import Body
from engine.tables.sheets.column_inference import is_transposed
from engine.tables.sheets.column_names import NamedColumn
from engine.tables.sheets.decimal_marks import table_decimal_mark
from engine.tables.sheets.headings import known_name
from engine.tables.sheets.reshaping import DataArea, parts_of
from engine.tables.sheets.row_periods import looks_merged, periods_in_columns, year_from_context
from engine.tables.sheets.table import ExtractedTable, TablePart

# Values of these kinds, like indicators, are true of one year only.
_OF_ONE_YEAR = (ColumnContent.MONEY, ColumnContent.SCORE)


def extract_table(
    area: DataArea,
    body: Body,
    report: TableReport,
    options: ReadOptions,
    indicators: Collection[str],
    prefer_sheet_name: bool,
    problems: ProblemCollector,
) -> ExtractedTable:
    """A row that lacks its year, or both its id and its name, is left out and reported."""
    place, key = area.grid.place, area.key_column
    _check_is_data(area)
    periods, year_from = _periods(area, body, options, prefer_sheet_name, problems)
    ids, names = _ids_and_names(area, periods, year_from, problems)
    other_ids = _other_ids(area)
    kept = (periods > 0) | (year_from != YearFrom.COLUMN)
    if key:
        nobody = (ids.codes == 0) & (names.codes == 0)
        if nobody.all():
            raise Refusal.of(TableProblem.NO_ID, place)
        problems.add_each(
            TableProblem.ROW_WITHOUT_ID,
            place,
            area.rows[nobody & kept],
            lambda row: (address(row, key.index), {}),
        )
        kept &= ~nobody
    area = replace(area, rows=area.rows[kept])
    parts = [part for part in parts_of(area, periods[kept], body.remarks) if len(part.positions)]
    if not parts:
        raise Refusal.of(TableProblem.NO_ROWS, place)
    area.checkpoint()
    undated = _check_columns(area, bool(periods.any()), indicators, problems)
    parts = [_without_columns(part, undated) for part in parts]
    decimal_mark, sure_of_mark = table_decimal_mark(
        parts, options.decimal_mark, area.grid.separator
    )
    return ExtractedTable(
        report=replace(report, year_from=year_from, rows=len(area.rows)),
        sheet_rows=area.rows,
        parts=tuple(parts),
        ids=ids.at(kept),
        names=names.at(kept),
        id_kind=key.known if key else "",
        other_ids={kind: each.at(kept) for kind, each in other_ids.items()},
        key_column=key.index if key else 0,
        decimal_mark=decimal_mark,
        sure_of_mark=sure_of_mark,
    )


def _check_is_data(area: DataArea) -> None:
    place, key = area.grid.place, area.key_column
    if not len(area.rows):
        raise Refusal.of(TableProblem.NO_ROWS if key else TableProblem.NO_TABLE, place)
    if not key and is_transposed([column.heading for column in area.columns]):
        raise Refusal.of(TableProblem.TRANSPOSED, place)
    if _is_about_something_else(area):
        raise Refusal.of(TableProblem.NO_TABLE, place)


def _is_about_something_else(area: DataArea) -> bool:
    """Whether it is a list of inspectors, or a sheet that explains the columns of another."""
    if any(re.fullmatch(words().staff_header, loose_key(column.key)) for column in area.columns):
        return True
    if area.key_column is None:
        return False
    texts = replace(area, rows=area.rows[:20]).texts(area.key_column).texts[1:]
    names = set(map(known_name, texts)) - {""}
    return len(names) > max(0.4 * len(texts), len(texts) > 1)


def _periods(
    area: DataArea,
    body: Body,
    options: ReadOptions,
    prefer_sheet_name: bool,
    problems: ProblemCollector,
) -> tuple[Ints, YearFrom]:
    """Each row's period, 0 if it has none, and where the periods were found."""
    place = area.grid.place
    given = [year for key, year in options.years.items() if names_table(key, place)]

    def table_year() -> tuple[int, YearFrom]:
        if given:
            return given[-1], YearFrom.USER
        return year_from_context(place, area.titles, problems, prefer_sheet_name)

    periods = periods_in_columns(
        area.grid, area.columns, area.rows, lambda: table_year()[0], problems, area.checkpoint
    )
    if periods is not None:
        return periods, YearFrom.COLUMN
    year, year_from = table_year()
    years = np.full(len(area.rows), year, np.int32)
    if body.section_years.any() and not given:
        years = np.where(body.section_years > 0, body.section_years, years)
        year_from = YearFrom.TITLE
        if not years.all():
            raise Refusal.of(TableProblem.NO_YEAR, place)
    if in_headers := area.header_years:
        # The table's year dates the columns whose headers name none. It is not trusted to if the
        # headers span three years or more, or if it is over a year later than they are.
        is_trusted = year <= max(in_headers) + 1 and len(in_headers) < 3
        return years * YEAR * is_trusted, YearFrom.HEADERS
    return years * YEAR, year_from


def _ids_and_names(
    area: DataArea, periods: Ints, year_from: YearFrom, problems: ProblemCollector
) -> tuple[TextColumn, TextColumn]:
    """An enterprise that is written only on the first of its years is filled down to the rest."""
    column, key = area.column("id"), area.key_column
    ids = _ids_in(area, column, problems) if column else TextColumn.blank(len(area.rows))
    names = area.texts(area.column("name"))
    blank = (ids.codes == 0) & (names.codes == 0)
    if (
        key
        and year_from == YearFrom.COLUMN
        and looks_merged(blank)
        and (periods[1:] != periods[:-1])[blank[1:]].mean() > 0.4
    ):
        problems.add(TableProblem.FILLED_DOWN, area.grid.place, column=key.heading.text)
        above = last_filled(blank)
        return ids.at(above), names.at(above)
    return ids, names


def _other_ids(area: DataArea) -> dict[str, TextColumn]:
    """The id columns besides the main one. They only link files, so their faults are not told."""
    other_ids = {}
    for column in area.columns:
        if content_of(column.known) == ColumnContent.ID and column is not area.column("id"):
            try:
                other_ids[column.known] = _ids_in(area, column, ProblemCollector())
            except Refusal:
                continue  # Ids that Excel has rounded link nothing.
    return other_ids


def _ids_in(area: DataArea, column: NamedColumn, problems: ProblemCollector) -> TextColumn:
    return read_ids(
        area.grid, column.index, area.rows, column.known, column.header, problems, area.checkpoint
    )


def _check_columns(
    area: DataArea, rows_have_periods: bool, indicators: Collection[str], problems: ProblemCollector
) -> set[str]:
    """Report repeated headers and undated columns, and return the names of the undated ones.

    A column is undated if it holds one year's facts, in a table with columns for several years,
    and nothing says which year. It is left out, since it would otherwise be copied to all of them.
    """
    place = area.grid.place
    needs_year = len(area.header_years) > 1 and not rows_have_periods
    undated, seen = set(), set()
    for column in (column for column in area.columns if column.name != LEFT_OUT):
        is_of_one_year = column.name in indicators or content_of(column.name) in _OF_ONE_YEAR
        if needs_year and is_of_one_year and not column.period:
            problems.add(TableProblem.COLUMN_WITHOUT_YEAR, place, column=column.heading.text)
            undated.add(column.name)
        if column.heading.parts and column.heading.parts in seen:
            problems.add(
                TableProblem.SAME_HEADER, place, column=column.heading.text, name=column.name
            )
        seen.add(column.heading.parts)
    return undated


def _without_columns(part: TablePart, names: Collection[str]) -> TablePart:
    return replace(part, columns={n: each for n, each in part.columns.items() if n not in names})
