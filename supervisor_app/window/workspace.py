"""The Session as the window sees it: values are worked out on threads, and a signal follows."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine.arrays import Bools
from engine.problems import Problem, Refusal
from engine.project.project import Project, SavedResults
from engine.session.forecast import FORECAST, READING
from engine.session.ranking import ASSESSMENT
from engine.session.session import Session
from engine.session.studies import RISKS
from engine.session.values import Computation, Inputs, Value
from engine.studies.risk import Risk
from engine.supervision.assessment import Assessment
from engine.tables.panel import Panel
from engine.tables.sources import Source
from supervisor_app.language import N_, _, pgettext
from supervisor_app.window.notices import notify
from supervisor_app.window.remembered_layouts import with_remembered
from supervisor_app.window.tasks import Run, Task, runner


def _ordered(get: Inputs) -> Assessment:
    """Fill the Assessment's caches, so that the window's thread does not have to."""
    assessment = get(ASSESSMENT)
    _cached = assessment.ranks, assessment.checks
    return assessment


_ORDERED = Value("ordered assessment", (ASSESSMENT,), _ordered)


class Workspace(QObject):
    """A page asks for what it shows with `want`, and asks again at each `changed`.

    What it is given is true of the project as it is now, so a page keeps no results of its own.

    assessment: None until the ranking is ready. Then see `working` and `failure`.
    last_panel: the latest reading of this project, outdated or not, for the Data page to keep on
        screen while the files are read again.
    working: the step toward the ranking that is being worked out, or "".
    failure: why the ranking can go no further.
    """

    changed = Signal()
    page_wanted = Signal(str)
    enterprise_wanted = Signal(str)
    rows_wanted = Signal(str, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.session = Session(Project(), lenient=True)
        self.assessment: Assessment | None = None
        self.last_panel: Panel | None = None
        self.working = ""
        self.failure: tuple[Problem, ...] = ()
        # A run stays here if the user cancels it, so that it does not start again unasked.
        self._runs: dict[Value[Any], tuple[Computation[Any], Run]] = {}

    @property
    def project(self) -> Project:
        return self.session.project

    @property
    def panel(self) -> Panel | None:
        return self.session.known(READING)

    @property
    def risks(self) -> tuple[Risk, ...]:
        """Empty until they have been worked out."""
        return self.session.known(RISKS) or ()

    def go(self, page: str) -> None:
        self.page_wanted.emit(page)

    def show_enterprise(self, enterprise_id: str) -> None:
        self.enterprise_wanted.emit(enterprise_id)

    def show_rows(self, title: str, chosen: Bools) -> None:
        """Open the Ranking on some rows of the forecast."""
        self.rows_wanted.emit(title, chosen)

    # Editing

    def open(self, project: Project, saved: SavedResults | None = None) -> None:
        self.session, self.last_panel = Session(project, saved, lenient=True), None
        self.update()

    def add_sources(self, sources: tuple[Source, ...]) -> None:
        """A file that is already here is not added twice."""
        new = tuple(each for each in dict.fromkeys(sources) if each not in self.project.sources)
        names = ", ".join(each.name for each in new)
        if new:
            sources, options = self.project.sources + new, with_remembered(self.project.options)
            self.edit(N_("Added files"), names, sources=sources, options=options)

    def edit(self, action: str, subject: str = "", *, merge: bool = False, **fields: Any) -> None:
        """As `Session.edit`. Mark `action` with `N_`, since the log translates it when shown."""
        if self.session.edit(action, subject, merge=merge, **fields):
            self.update()

    def undo(self) -> None:
        self.session.undo(N_("Undid the last step"))
        self.update()

    def redo(self) -> None:
        self.session.redo(N_("Redid a step"))
        self.update()

    # Asking for values

    def want[T](self, value: Value[T], title: str = "") -> T | None:
        """The value if it is known. If not, it is worked out on a thread, and `changed` follows.

        title: shown in the status bar with the progress and a Cancel button.
        """
        computation = self.session.computation(value)
        if not computation.is_done and value not in self._runs:
            run = Run(title, self._ended, self._ended, self.update)
            self._runs[value] = computation, run
            runner().start(run, computation.result)
        return computation.known

    def is_working_on(self, value: Value[Any]) -> bool:
        return value in self._runs and runner().is_running(self._runs[value][1])

    def is_stopped(self, value: Value[Any]) -> bool:
        """Whether the user cancelled it, or it hit an unexpected error."""
        is_done = self.session.computation(value).is_done
        return value in self._runs and not (is_done or self.is_working_on(value))

    def refusal_of(self, value: Value[Any]) -> tuple[Problem, ...]:
        return self.session.computation(value).refused or ()

    def abandon(self, value: Value[Any]) -> None:
        """Stop working on it until it is next wanted."""
        if value in self._runs:
            runner().drop(self._runs.pop(value)[1])

    def resume(self) -> None:
        """Let whatever was stopped start again."""
        for value in list(filter(self.is_stopped, self._runs)):
            self.abandon(value)
        self.update()

    def update(self) -> None:
        """Follow a change in the Session: drop outdated work, and go on toward the ranking."""
        for value, (computation, _run) in list(self._runs.items()):
            if computation is not self.session.computation(value):
                self.abandon(value)
        self.working, self.failure = "", ()
        self.assessment = self._advance() if self.project.sources else None
        self.last_panel = (self.panel or self.last_panel) if self.project.sources else None
        self.changed.emit()

    def _ended(self, _outcome: object) -> None:
        self.update()

    def _advance(self) -> Assessment | None:
        """Start the next step toward the ranking or, if none is left, give the ranking."""
        steps: list[tuple[Value[Any], str]] = [
            (READING, _("Reading the files")),
            (FORECAST, _("Forecasting")),
        ]
        if self.project.rules.weighs_risks:
            steps.append((RISKS, _("Scoring the greenwashing and ESG risks")))
        elif self.session.known(FORECAST):
            # The pages will need them, though the ranking does not wait for them.
            self.want(RISKS)
        # New rules for the forecast on screen apply at once, so that a slider is never interrupted.
        if not self.assessment or self.assessment.forecast is not self.session.known(FORECAST):
            steps.append((_ORDERED, pgettext("work in progress", "Ranking")))
        for step, title in steps:
            if self.want(step, title) is None:
                self.failure = self.refusal_of(step)
                self.working = title if self.is_working_on(step) and not self.failure else ""
                return None
        try:
            assessment = self.session.get(ASSESSMENT)
        except Refusal as refusal:
            self.failure = refusal.problems
            return None
        self.want(_ORDERED)
        return assessment


class ValueTask(Task):
    """Works out a value once, such as a draw, and is cancelled if its inputs change meanwhile."""

    def __init__(self, workspace: Workspace, owner: QObject) -> None:
        super().__init__(owner)
        self._workspace = workspace
        self._computation: Computation[Any] | None = None
        self._title = ""
        workspace.changed.connect(self._cancel_if_outdated)

    def work_out[T](
        self,
        value: Value[T],
        done: Callable[[T], object],
        title: str = "",
        failed: Callable[[Refusal], object] | None = None,
        stopped: Callable[[], object] | None = None,
    ) -> None:
        self._computation, self._title = self._workspace.session.once(value), title
        self.start(self._computation.result, done, title, failed, stopped)

    def _cancel_if_outdated(self) -> None:
        if self._computation and not self._workspace.session.has_inputs_of(self._computation):
            if self.running and self._title:
                text = _("“{work}” was stopped because the project changed. Start it again.")
                notify(text.format(work=self._title))
            self._computation = None
            self.cancel()
