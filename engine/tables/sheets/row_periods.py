"""The period of each row: from a column, else from the title, the sheet's name or the file's."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import PurePosixPath

import numpy as np

from engine.arrays import Bools, Ints
from engine.problems import Place
from engine.tables.cells.grid import Cell, Cells, Checkpoint, Grid, address, cell_text, last_filled
from engine.tables.cells.periods import YEAR, part_of_year, period, period_reader, year_named
from engine.tables.cells.text_columns import distinct
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import YearFrom
from engine.tables.sheets.column_names import NamedColumn

_LONGEST_GAP = 3


def periods_in_columns(
    grid: Grid,
    columns: Sequence[NamedColumn],
    rows: Ints,
    table_year: Callable[[], int],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> Ints | None:
    """Each row's period from the year and date columns, 0 (and reported) where it has none.

    The result is None if there is no such column, or nothing in it is a period. `table_year` is
    called to complete dates that name no year, such as 7月3日.
    """
    found: dict[str, Ints] = {}
    date_columns = sorted(
        (c for c in columns if c.name in ("year", "date")), key=lambda c: c.name == "date"
    )
    for column in date_columns:
        cells = grid.columns[column.index].at(rows)
        periods = cells.each(period_reader(cells.texts[:2000].tolist()), np.int32, checkpoint)
        if column.name == "year" and all(len(cell_text(each)) < 4 for each in cells.values(0, 200)):
            periods = np.where(periods > 0, periods, cells.each(_short_year, np.int32, checkpoint))
        elif len(date_columns) == 1 and not periods.all():
            days = cells.each(_day_alone, np.int32, checkpoint) * (periods == 0)
            if days.any() and (year := table_year()):
                periods = np.where(days > 0, year * YEAR + days, periods)
        if periods.any():
            found[column.name] = periods[cells.codes]
    if not found:
        return None
    periods = found["year"] if "year" in found else found["date"]
    if len(found) == 2:
        dates = found["date"]
        periods = np.where((periods == 0) | (periods // YEAR == dates // YEAR), dates, periods)
    elif len(date_columns) == 2 and "year" in found:
        periods = np.where(
            periods > 0, periods // YEAR * YEAR + _days(grid, date_columns[1], rows, checkpoint), 0
        )
    column = next(column for column in date_columns if column.name in found)
    cells = grid.columns[column.index].at(rows)
    blank = ~cells.filled() & (periods == 0)
    if looks_merged(blank):
        problems.add(TableProblem.FILLED_DOWN, grid.place, column=column.heading.text)
        periods = periods[last_filled(blank)]
    periods[_mistyped_years(periods // YEAR)] = 0
    _report_missing(grid.place, cells, column, rows, periods == 0, problems)
    return periods


def _short_year(cell: Cell) -> int:
    return period(f"{cell_text(cell)}年") if re.fullmatch(r"\d\d", cell_text(cell)) else 0


def _day_alone(cell: Cell) -> int:
    return 0 if cell_text(cell).isdecimal() else part_of_year(cell, in_quarters=False)


def _days(grid: Grid, column: NamedColumn, rows: Ints, checkpoint: Checkpoint) -> Ints:
    cells = grid.columns[column.index].at(rows)
    in_quarters = bool(re.search("季|quarter", column.key.lower()))
    days: Ints = cells.each(lambda cell: part_of_year(cell, in_quarters), np.int32, checkpoint)
    return days[cells.codes]


def looks_merged(blank: Bools) -> bool:
    """Whether so many cells are blank that the column must have had merged cells.

    Saved as text, a merged range keeps its value only in its first row.
    """
    return bool(len(blank) > 3 and not blank[0] and blank.mean() >= 0.45)


def year_from_context(
    place: Place, titles: Sequence[str], problems: ProblemCollector, prefer_sheet_name: bool
) -> tuple[int, YearFrom]:
    """The year in the title, or else in the name of the sheet or file, and where it was found."""
    path = PurePosixPath(place.file)
    titled, sheet = year_named(list(titles)), year_named([place.sheet])
    filed = next(filter(None, (year_named([name]) for name in reversed(path.parts))), 0)
    if sheet and prefer_sheet_name:
        titled = 0
    other = sheet or year_named([path.name])
    if titled and other and titled != other:
        problems.add(TableProblem.YEARS_DIFFER, place, title=titled, name=other)
    named = ((titled, YearFrom.TITLE), (sheet, YearFrom.SHEET), (filed, YearFrom.FILE))
    return next((each for each in named if each[0]), (0, YearFrom.NOWHERE))


def titles_are_copies(grids: Sequence[Grid]) -> bool:
    """Whether sheets named for different years have the same year in their titles.

    The title was then copied from sheet to sheet, and the sheet's name is the one to trust.
    """
    titled = [
        year_named([" ".join(grid.row(row, 50)) for row in range(min(2, grid.height))])
        for grid in grids
    ]
    pairs = {
        (title, year)
        for title, grid in zip(titled, grids, strict=True)
        if title and (year := year_named([grid.place.sheet]))
    }
    return len({title for title, _year in pairs}) < len(pairs)


def _mistyped_years(years: Ints) -> Bools:
    """Which years lie in the future and far from the rest. A 2091 must not become the last year."""
    present = distinct(years[years > 0])
    apart = present[1:][(np.diff(present) > _LONGEST_GAP) & (present[1:] > date.today().year)]
    return years >= apart[0] if len(apart) else np.zeros(len(years), bool)


def _report_missing(
    place: Place,
    cells: Cells,
    column: NamedColumn,
    rows: Ints,
    missing: Bools,
    problems: ProblemCollector,
) -> None:
    problems.add_each(
        TableProblem.ROW_WITHOUT_YEAR,
        place,
        np.flatnonzero(missing),
        lambda at: (address(int(rows[at]), column.index), {"value": cell_text(cells[at])[:60]}),
        column.heading.text,
    )
