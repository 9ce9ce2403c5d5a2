"""The open project and its results. Pages read it, edit it and follow its `changed` signal."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine.arrays import Bools
from engine.forecasting.forecast import Forecast
from engine.forecasting.model import ForecastModel
from engine.jobs.derive import read_project, same_fit, same_reading
from engine.jobs.rank import fit_model
from engine.problems import Problem, Refusal
from engine.progress import Progress
from engine.project.project import Decision, Project, SavedResults
from engine.supervision.assessment import Assessment, assess
from engine.tables.panel import Panel
from engine.tables.problems import Severity, severity
from engine.tables.sources import Source
from supervisor_app.language import N_, _
from supervisor_app.window.remembered_layouts import with_remembered
from supervisor_app.window.risks import RiskBoard
from supervisor_app.window.tasks import Task

_MERGE_SECONDS = 2
_UNDO_STEPS = 200


class Workspace(QObject):
    """`panel`, `forecast` and `assessment` are either true of `project` or None, never outdated.

    last_panel: the latest Panel of this project, outdated or not, for the Data page to keep on
        screen while the files are read again.
    working: what is being worked out, or "".
    failure: why the work could go no further.
    """

    changed = Signal()
    page_wanted = Signal(str)
    enterprise_wanted = Signal(str)
    rows_wanted = Signal(str, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = Project()
        self.panel: Panel | None = None
        self.last_panel: Panel | None = None
        self.forecast: Forecast | None = None
        self.model: ForecastModel | None = None
        self.assessment: Assessment | None = None
        self.working = ""
        self.failure: tuple[Problem, ...] = ()
        self.risks = RiskBoard(self)
        self.risks.changed.connect(self._risks_changed)
        self._undo: list[Project] = []
        self._redo: list[Project] = []
        self._task, self._refit, self._ordering = Task(self), Task(self), Task(self)

    def go(self, page: str) -> None:
        self.page_wanted.emit(page)

    def show_enterprise(self, enterprise_id: str) -> None:
        self.enterprise_wanted.emit(enterprise_id)

    def show_rows(self, title: str, chosen: Bools) -> None:
        """Open the Ranking on some rows of the forecast."""
        self.rows_wanted.emit(title, chosen)

    def open(self, project: Project, derived: SavedResults | None = None) -> None:
        derived = derived or SavedResults()
        self._undo.clear()
        self._redo.clear()
        self.project, self.model, self.assessment = project, None, None
        self.panel = self.last_panel = derived.panel
        self.forecast = derived.forecast
        self.resume()

    def add_sources(self, sources: tuple[Source, ...]) -> None:
        """A file that is already here is not added twice."""
        new = tuple(each for each in dict.fromkeys(sources) if each not in self.project.sources)
        names = ", ".join(each.name for each in new)
        if new:
            sources, options = self.project.sources + new, with_remembered(self.project.options)
            self.edit(N_("Added files"), names, sources=sources, options=options)

    def edit(self, action: str, subject: str = "", *, merge: bool = False, **fields: Any) -> None:
        """Replace fields of the Project, as one step to undo and one line of the log.

        action: an `N_` phrase in the past tense. subject: what it was done to, and the new value.
        merge: join with the same action of a moment ago, as when a slider is dragged.
        """
        before = self.project
        after = replace(before, **fields)
        if after == before:
            return
        log, now = before.log, _now()
        if (
            merge
            and self._undo
            and log[-1].action == action
            and (now - log[-1].time).total_seconds() < _MERGE_SECONDS
            and log[-1].subject.rpartition(":")[0] == subject.rpartition(":")[0]
        ):
            log = log[:-1]
        else:
            self._undo = [*self._undo[-_UNDO_STEPS:], before]
        self._redo.clear()
        self._become(replace(after, log=(*log, Decision(now, action, subject))))

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> None:
        self._travel(self._undo, self._redo, N_("Undid the last step"))

    def redo(self) -> None:
        self._travel(self._redo, self._undo, N_("Redid a step"))

    def _travel(self, origin: list[Project], kept: list[Project], action: str) -> None:
        """The log and the draws are a record, so they only ever grow."""
        if origin:
            now, target = self.project, origin.pop()
            kept.append(now)
            fieldwork = target.fieldwork.with_draws_of(now.fieldwork)
            log = (*now.log, Decision(_now(), action))
            self._become(replace(target, fieldwork=fieldwork, log=log))

    def _become(self, project: Project) -> None:
        before, self.project = self.project, project
        if not same_reading(before, project):
            self.panel = None
        if not same_fit(before, project):
            self.forecast = self.model = None
        elif self._task.running:
            self.changed.emit()
            return
        self.resume()

    def resume(self) -> None:
        """Work out whatever is missing."""
        project, panel, shown = self.project, self.panel, self.assessment
        self._task.cancel()
        self._refit.cancel()
        self.working, self.failure, self.assessment = "", (), None
        self.risks.follow(panel, project.rules, self.forecast)
        if not project.sources:
            self.last_panel = None
        elif panel is None:
            self._start(
                _("Reading the files"),
                lambda progress: _prepared(read_project(project, progress, lenient=True)),
                self._read,
            )
        elif panel.table.empty:
            self.failure = tuple(p for p in panel.problems if severity(p) is Severity.REFUSED)
        elif self.forecast is None:
            self._start(
                _("Forecasting"),
                lambda progress: fit_model(panel, project.rules, progress),
                self._fitted,
            )
        elif project.rules.weighs_risks and self.risks.pending:
            self.working = _("Scoring the greenwashing and ESG risks")
        else:
            self._assess(self.forecast, is_new=not shown or shown.forecast is not self.forecast)
        self.changed.emit()

    def _assess(self, forecast: Forecast, is_new: bool) -> None:
        """New rules apply at once, so that a slider is never interrupted."""
        apply = partial(assess, forecast, self.project.rules, self.risks.found)
        if is_new:
            self._start(_("Ranking"), lambda _progress: _ordered(apply()), self._assessed)
        else:
            self.assessment = assessment = apply()
            self._ordering.start(lambda _progress: _ordered(assessment), lambda _ordered: None)

    def _assessed(self, assessment: Assessment) -> None:
        self.working, self.assessment = "", assessment
        if assessment.rules is self.project.rules:
            self.changed.emit()
        else:
            self.resume()

    def _risks_changed(self) -> None:
        if self.working and not self._task.running:
            self.resume()

    def fit_again(self) -> None:
        """A project file holds the forecast but not the model, which only a what-if needs."""
        panel, rules = self.panel, self.project.rules
        if panel is not None and self.assessment and not self.model and not self._refit.running:
            title = _("Preparing the what-if")
            self._refit.start(
                lambda progress: fit_model(panel, rules, progress), self._refitted, title
            )

    def _refitted(self, model: ForecastModel) -> None:
        self.model = model
        self.changed.emit()

    def _start[T](
        self, title: str, work: Callable[[Progress], T], done: Callable[[T], None]
    ) -> None:
        self.working = title
        self._task.start(work, done, title, self._stop, self._stop)

    def _read(self, panel: Panel) -> None:
        self.panel = self.last_panel = panel
        self.resume()

    def _fitted(self, model: ForecastModel) -> None:
        self.model, self.forecast = model, model.forecast
        self.resume()

    def _stop(self, refusal: Refusal | None = None) -> None:
        self.working, self.failure = "", refusal.problems if refusal else ()
        self.changed.emit()


def _prepared(panel: Panel) -> Panel:
    """Fill the Panel's caches here, so that the window's thread does not have to."""
    _warm = panel.flags, panel.years, panel.register
    return panel


def _ordered(assessment: Assessment) -> Assessment:
    """The same for an Assessment's."""
    _warm = assessment.ranks, assessment.checks
    return assessment


def _now() -> datetime:
    return datetime.now().astimezone()
