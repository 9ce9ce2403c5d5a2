"""The results job: returned sheets are read into the project's fieldwork."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.planning.fieldwork import Fieldwork, VisitReport
from engine.planning.forms.results_sheet import read_reports, results_rows
from engine.problems import Problem, Refusal
from engine.progress import Progress, unwatched
from engine.tables.sources import Source


@dataclass(frozen=True)
class LoadedResults:
    """What returned sheets say, and the rows of them that could not be used."""

    reports: tuple[VisitReport, ...]
    problems: tuple[Problem, ...]


def load_results(
    sources: Sequence[Source], fieldwork: Fieldwork, progress: Progress = unwatched
) -> LoadedResults:
    """One unusable file does not hold back the others. Add the reports with `with_reports`."""
    reports: list[VisitReport] = []
    problems: list[Problem] = []
    for done, source in enumerate(sorted(sources, key=lambda each: each.name)):
        progress(done / len(sources))
        try:
            read, troubles = read_reports(source, fieldwork)
        except Refusal as refusal:
            read, troubles = [], list(refusal.problems)
        reports += read
        problems += troubles
    return LoadedResults(tuple(reports), tuple(problems))


def holds_results(source: Source) -> bool:
    """Whether a dropped file is a returned Results sheet, and so no yearly table."""
    try:
        return any("plan" in row.columns for row in results_rows(source)[:1])
    except Refusal:
        return False
