"""What stops a reading once the sheets are read: unusable tables, or options that fit nothing."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from engine.problems import Problem, Refusal
from engine.tables.cells.vocabulary import loose_key, recognise
from engine.tables.options import LEFT_OUT, OWN_NAME, ReadOptions
from engine.tables.problems import TableProblem
from engine.tables.report import TableReport, TableRole, names_table
from engine.tables.sheets.table import SheetTable, TableOrReport


def require_enterprises(found: Sequence[TableOrReport], refused: Sequence[Problem]) -> None:
    """Refuse the reading if no table names an enterprise. `refused` is the likeliest cause."""
    tables = [each for each in found if isinstance(each, SheetTable)]
    if all(table.role == TableRole.SHARED for table in tables):
        lacking = [Problem.of(TableProblem.NO_ID, table.place) for table in tables]
        raise Refusal(*(refused or lacking or [Problem.of(TableProblem.NO_FILES)]))


def with_refusals(
    reports: Sequence[TableReport], refused: Sequence[Problem]
) -> tuple[TableReport, ...]:
    """The reports, each with the problem that names its table, unless it has one already."""
    by_place = {problem.place: problem for problem in refused}
    return tuple(replace(r, problem=r.problem or by_place.get(r.place)) for r in reports)


def refusals(reports: Sequence[TableReport]) -> list[Problem]:
    """Why tables cannot be used. Skipped sheets count only if there is nothing else."""
    problems = [report.problem for report in reports if report.problem]
    if len(problems) == len(reports) and all(p.kind == TableProblem.SKIPPED for p in problems):
        return [Problem.of(str(each.details["because"]), each.place) for each in problems]
    return [problem for problem in problems if problem.kind != TableProblem.SKIPPED]


def mistaken_options(
    reports: Sequence[TableReport], options: ReadOptions, indicators: Collection[str]
) -> list[Problem]:
    """Options that name no column or file, so that a typing error does not pass unnoticed."""
    columns = [column for report in reports for column in report.columns]
    chosen = [column for column in columns if column.chosen]
    headers = {
        loose_key(text) for c in chosen for text in (c.key, c.header, *c.header.split(" / "))
    }
    names = {OWN_NAME, LEFT_OUT, *indicators, *(c.name for c in columns if not c.chosen)}
    by_measure = any(column.name == "measure_name" for column in columns)
    problems = [
        Problem.of(TableProblem.NO_SUCH_COLUMN, column=header)
        for header in options.mapped
        if loose_key(header) not in headers and not by_measure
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
