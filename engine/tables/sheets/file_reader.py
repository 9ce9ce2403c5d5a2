"""Reads every sheet of every file, and decides which sheets without a table are passed over."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from engine.indicators import Indicator
from engine.problems import Place, Problem
from engine.progress import Progress, part
from engine.tables.files.unpacking import UnpackedFile, unpack
from engine.tables.options import ReadOptions
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableReport, is_among
from engine.tables.sheets.roles import with_roles_aligned
from engine.tables.sheets.row_periods import titles_are_copies
from engine.tables.sheets.sheet_reader import SheetReader
from engine.tables.sheets.table import TableOrReport, report_of
from engine.tables.sources import Source

# Ordered by how near the sheet came to being a table, the nearest last.
_NOT_A_TABLE = (TableProblem.EMPTY, TableProblem.NO_TABLE, TableProblem.NO_ROWS, TableProblem.NO_ID)


def read_tables(
    sources: Sequence[Source],
    options: ReadOptions,
    indicators: Mapping[str, Indicator],
    is_results_sheet: Callable[[TableReport], bool],
    problems: ProblemCollector,
    progress: Progress,
) -> list[TableOrReport]:
    """The tables of all sources, in the order of their names, whatever order they were given in.

    A file is refused as a whole if `is_results_sheet` is true of any of its tables.
    """
    tables: list[TableOrReport] = []
    total, done = sum(len(source.data) + 1 for source in sources), 0
    for source in sorted(sources, key=lambda source: (source.name, source.data)):
        step = part(progress, done / total, (done := done + len(source.data) + 1) / total)
        for file in unpack(source, part(step, 0, 0.9)):
            copied = len(file.grids) > 1 and titles_are_copies(file.grids)
            checkpoint = partial(step, 0.9)
            reader = SheetReader(options, indicators, problems, checkpoint, source.key, copied)
            found = _tables_of(file, reader)
            if any(is_results_sheet(report_of(each)) for each in found):
                problem = Problem.of(TableProblem.RESULTS_SHEET, Place(file.name))
                found = [_file_report(file, source.key, problem)]
            tables += found
    return tables


def _tables_of(file: UnpackedFile, reader: SheetReader) -> list[TableOrReport]:
    tables = [each for grid in file.grids if grid.height for each in reader.tables(grid)]
    if not tables:
        place = Place(file.name)
        problem = file.problems[0] if file.problems else Problem.of(TableProblem.EMPTY, place)
        is_left_out = is_among(place, reader.options.left_out)
        tables = [_file_report(file, reader.source_key, None if is_left_out else problem)]
    return _with_notes_skipped(file.name, with_roles_aligned(tables), reader.problems)


def _file_report(file: UnpackedFile, source_key: str, problem: Problem | None) -> TableReport:
    return TableReport(Place(file.name), file.name, problem=problem, source=source_key)


def _with_notes_skipped(
    file_name: str, tables: Sequence[TableOrReport], problems: ProblemCollector
) -> list[TableOrReport]:
    """Turn the refusal of a sheet that is no table into a warning that it was skipped.

    If no sheet of the file is a table, the one that came nearest stays refused, unless the file
    is only a note that came in a folder or zip.
    """
    failed = {
        at: (each, TableProblem(each.problem.kind))
        for at, each in enumerate(tables)
        if isinstance(each, TableReport) and each.problem and each.problem.kind in _NOT_A_TABLE
    }
    if len(failed) == len(tables):
        nearest = max(failed, key=lambda at: _NOT_A_TABLE.index(failed[at][1]))
        is_note = file_name.lower().endswith(".txt") or failed[nearest][1] == TableProblem.NO_TABLE
        if "/" not in file_name or not is_note:
            del failed[nearest]
    result = list(tables)
    for at, (report, kind) in failed.items():
        skipped = Problem.of(TableProblem.SKIPPED, report.place, because=kind)
        problems.extend([skipped])
        result[at] = replace(report, problem=skipped)
    return result
