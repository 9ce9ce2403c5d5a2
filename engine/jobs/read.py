"""The read job: the user's files become a Panel."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from engine.indicators import Indicator, built_in
from engine.planning.forms.form_rows import meaning
from engine.problems import Place, Problem, Refusal
from engine.progress import Progress, part, unwatched
from engine.tables.files.unpacking import unpack
from engine.tables.joining.joiner import Joiner
from engine.tables.joining.reading_counts import account
from engine.tables.options import ReadOptions
from engine.tables.panel import Panel
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import Reading, TableReport, TableRole
from engine.tables.sheets.sheet_reader import SheetReader
from engine.tables.sheets.table import Table, results_table
from engine.tables.sheets.unusable_sheets import file_outcomes, misnamed, refusals
from engine.tables.sources import Source

_DEFAULTS = ReadOptions()


def read(
    sources: Sequence[Source],
    options: ReadOptions = _DEFAULTS,
    indicators: Sequence[Indicator] = built_in(),
    progress: Progress = unwatched,
    *,
    lenient: bool = False,
    extra_rows: pd.DataFrame | None = None,
) -> Panel:
    """Read and join the files. `indicators` say which value of a yes/no column is the bad one.

    lenient: a file that cannot be used becomes one of the Panel's problems, not a Refusal. If none
        can be used, the Panel has no rows, and its `reading` still shows what the files hold.
    extra_rows: field results (`id`, `year` and yes/no columns). They add history and never change
        the register. A last year that only they reach is unfinished.
    """
    by_name = {each.name: each for each in (*built_in(), *indicators)}
    problems = ProblemCollector()
    outcomes = list(_outcomes(sources, options, by_name, problems, part(progress, 0, 0.7)))
    tables = [each for each in outcomes if isinstance(each, Table)]
    reports = tuple(each.report if isinstance(each, Table) else each for each in outcomes)
    refused = refusals(reports)
    if not lenient and (wrong := refused or misnamed(reports, options, by_name)):
        raise Refusal(*wrong)
    problems.extend(refused)
    results = results_table(extra_rows) if extra_rows is not None and len(extra_rows) else None
    try:
        _require_enterprises(tables, refused)
        joiner = Joiner(tables, results, options, by_name, problems, part(progress, 0.7, 1))
        panel = joiner.panel()
    except Refusal as refusal:
        if not lenient:
            raise
        problems.extend([problem for problem in refusal.problems if problem not in refused])
        blamed = {problem.place: problem for problem in refusal.problems}
        reports = tuple(
            replace(each, problem=each.problem or blamed.get(each.place)) for each in reports
        )
        return replace(Panel.empty(), problems=problems.by_severity(), reading=Reading(reports))
    reading = account(panel, outcomes, joiner.assembler.contents, problems, lambda: progress(1))
    return replace(panel, problems=problems.by_severity(), reading=reading)


def _outcomes(
    sources: Sequence[Source],
    options: ReadOptions,
    indicators: dict[str, Indicator],
    problems: ProblemCollector,
    progress: Progress,
) -> Iterator[Table | TableReport]:
    total, done = sum(len(source.data) + 1 for source in sources), 0
    for source in sorted(sources, key=lambda source: (source.name, source.data)):
        step = part(progress, done / total, (done := done + len(source.data) + 1) / total)
        reader = SheetReader(options, indicators, problems, partial(step, 0.9))
        for file in unpack(source, part(step, 0, 0.9)):
            outcomes = file_outcomes(file, reader)
            if any(map(_is_results_sheet, outcomes)):
                problem = Problem.of(TableProblem.RESULTS_SHEET, Place(file.name))
                outcomes = [TableReport(problem.place, file.name, problem=problem)]
            for outcome in outcomes:
                if isinstance(outcome, Table):
                    outcome.report = replace(outcome.report, source=source.key)
                yield outcome if isinstance(outcome, Table) else replace(outcome, source=source.key)


def _is_results_sheet(outcome: Table | TableReport) -> bool:
    """Who inspected must never feed a score, so a plan's own sheets are not read as data."""
    report = outcome.report if isinstance(outcome, Table) else outcome
    named = {meaning("visits", each.header) for each in report.columns}
    return {"plan", "id", "outcome", "month"} <= named


def _require_enterprises(tables: Sequence[Table], refused: Sequence[Problem]) -> None:
    if all(table.role == TableRole.SHARED for table in tables):
        lacking = [Problem.of(TableProblem.NO_ID, table.place) for table in tables]
        raise Refusal(*(refused or lacking or [Problem.of(TableProblem.NO_FILES)]))
