"""The read job: the user's files become a Panel."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from engine.indicators import Indicator, built_in
from engine.planning.forms.form_rows import meaning
from engine.problems import Refusal
from engine.progress import Progress, part, unwatched
from engine.tables.joining.joiner import join
from engine.tables.options import ReadOptions
from engine.tables.panel import Panel
from engine.tables.problems import ProblemCollector
from engine.tables.report import Reading, TableReport
from engine.tables.sheets.file_reader import read_tables
from engine.tables.sheets.refusals import (
    mistaken_options,
    refusals,
    require_enterprises,
    with_refusals,
)
from engine.tables.sheets.table import report_of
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
    tables = read_tables(
        sources, options, by_name, _is_results_sheet, problems, part(progress, 0, 0.7)
    )
    reports = tuple(map(report_of, tables))
    refused = refusals(reports)
    if not lenient and (wrong := refused or mistaken_options(reports, options, by_name)):
        raise Refusal(*wrong)
    problems.extend(refused)
    try:
        require_enterprises(tables, refused)
        panel = join(tables, extra_rows, options, by_name, problems, part(progress, 0.7, 1))
    except Refusal as refusal:
        if not lenient:
            raise
        problems.extend([problem for problem in refusal.problems if problem not in refused])
        panel = replace(Panel.empty(), reading=Reading(with_refusals(reports, refusal.problems)))
    return replace(panel, problems=problems.by_severity())


def _is_results_sheet(report: TableReport) -> bool:
    """Whether it is the sheet on which a plan's results are entered.

    That sheet is never read as data, since it names the inspectors, and who made a visit must
    not affect a score.
    """
    named = {meaning("visits", each.header) for each in report.columns}
    return {"plan", "id", "outcome", "month"} <= named
