"""Working out a Project's results, and keeping those that an edit leaves true."""

from engine.jobs.read import read
from engine.planning.results.reports import history_rows
from engine.progress import Progress, unwatched
from engine.project.project import Project, SavedResults
from engine.tables.panel import Panel


def read_project(project: Project, progress: Progress = unwatched, lenient: bool = False) -> Panel:
    """The files, read with the user's corrections, and the field results."""
    indicators = project.rules.indicators
    results = history_rows(project.fieldwork, indicators)
    return read(
        project.sources, project.options, indicators, progress, lenient=lenient, extra_rows=results
    )


def same_reading(before: Project, after: Project) -> bool:
    def inputs(project: Project) -> object:
        indicators = {(each.name, each.kind, each.bad) for each in project.rules.indicators}
        return project.sources, project.options, indicators, project.fieldwork.reports

    return inputs(before) == inputs(after)


def same_fit(before: Project, after: Project) -> bool:
    """Weights, vetoes and thresholds play no part in a fit."""

    def inputs(project: Project) -> object:
        return [each.name for each in project.rules.indicators], project.rules.forecast

    return same_reading(before, after) and inputs(before) == inputs(after)


def still_true(derived: SavedResults, before: Project, after: Project) -> SavedResults:
    return SavedResults(
        derived.panel if same_reading(before, after) else None,
        derived.forecast if same_fit(before, after) else None,
    )
