"""When a sheet that gives no table is passed over, and when it stops the reading."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from engine.problems import Place, Problem
from engine.tables.cells.vocabulary import folded, recognise
from engine.tables.files.unpacking import UnpackedFile
from engine.tables.options import LEFT_OUT, OWN_NAME, ReadOptions
from engine.tables.problems import TableProblem
from engine.tables.report import TableReport, names_table
from engine.tables.sheets.roles import align_roles
from engine.tables.sheets.row_periods import titles_are_copies
from engine.tables.sheets.sheet_reader import SheetReader
from engine.tables.sheets.table import Table

# From the least to the most that was found.
_NOT_A_TABLE = (TableProblem.EMPTY, TableProblem.NO_TABLE, TableProblem.NO_ROWS, TableProblem.NO_ID)


def file_outcomes(file: UnpackedFile, reader: SheetReader) -> list[Table | TableReport]:
    """A sheet of notes beside a table is passed over, as is such a file in a folder or zip."""
    place = Place(file.name)
    reader = replace(
        reader, prefer_sheet_name=len(file.grids) > 1 and titles_are_copies(file.grids)
    )
    outcomes = [each for grid in file.grids if grid.height for each in reader.tables(grid)]
    align_roles([each for each in outcomes if isinstance(each, Table)])
    if not outcomes:
        problem = file.problems[0] if file.problems else Problem.of(TableProblem.EMPTY, place)
        is_left_out = any(names_table(key, place) for key in reader.options.left_out)
        outcomes = [TableReport(place, file.name, problem=None if is_left_out else problem)]
    failed = {
        at: (each, TableProblem(each.problem.kind))
        for at, each in enumerate(outcomes)
        if isinstance(each, TableReport) and each.problem and each.problem.kind in _NOT_A_TABLE
    }
    if len(failed) == len(outcomes):
        nearest = max(failed, key=lambda at: _NOT_A_TABLE.index(failed[at][1]))
        is_note = file.name.lower().endswith(".txt") or failed[nearest][1] == TableProblem.NO_TABLE
        if "/" not in file.name or not is_note:
            del failed[nearest]
    for at, (report, kind) in failed.items():
        skipped = Problem.of(TableProblem.SKIPPED, report.place, because=kind)
        reader.problems.extend([skipped])
        outcomes[at] = replace(report, problem=skipped)
    return outcomes


def refusals(reports: Sequence[TableReport]) -> list[Problem]:
    """Why tables are not used. Those passed over count too if nothing else is left."""
    problems = [report.problem for report in reports if report.problem]
    if len(problems) == len(reports) and all(p.kind == TableProblem.SKIPPED for p in problems):
        return [Problem.of(str(each.details["because"]), each.place) for each in problems]
    return [problem for problem in problems if problem.kind != TableProblem.SKIPPED]


def misnamed(
    reports: Sequence[TableReport], options: ReadOptions, indicators: Collection[str]
) -> list[Problem]:
    """Options that name no column or file. A slip in one would otherwise pass unnoticed."""
    columns = [column for report in reports for column in report.columns]
    chosen = [column for column in columns if column.chosen]
    headers = {folded(text) for c in chosen for text in (c.key, c.header, *c.header.split(" / "))}
    names = {OWN_NAME, LEFT_OUT, *indicators, *(c.name for c in columns if not c.chosen)}
    by_measure = any(column.name == "measure_name" for column in columns)
    problems = [
        Problem.of(TableProblem.NO_SUCH_COLUMN, column=header)
        for header in options.mapped
        if folded(header) not in headers and not by_measure
    ]
    problems += [
        Problem.of(TableProblem.NO_SUCH_NAME, name=name)
        for name in options.mapped.values()
        if name not in names and not recognise(name)
    ]
    return problems + [
        Problem.of(TableProblem.NO_SUCH_FILE, name=key)
        for key in (*options.absent_means_none, *options.years, *options.left_out)
        if not any(names_table(key, report.place) for report in reports)
    ]
