"""The studies that have been run on the current data, and the one that is on show."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from engine.forecasting.forecast import Forecast
from engine.jobs.study import indication, study
from engine.problems import Problem, Refusal
from engine.progress import Progress
from engine.studies.descriptions import descriptions, of_column
from engine.studies.forecasting import Inquiry
from engine.studies.published import Comparison, compare
from engine.studies.risk import STAND_INS
from engine.studies.scores import SetUp
from engine.studies.study import Study
from engine.tables.panel import Panel
from engine.tuning.tune import Tuning
from supervisor_app.language import _
from supervisor_app.window.tasks import Task
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.pinyin import Finder


@dataclass(frozen=True)
class Subject:
    """A study or an indication by its code, or the study of a column."""

    code: str = ""
    column: str = ""

    @property
    def is_indication(self) -> bool:
        return self.code in STAND_INS.values()


@dataclass(eq=False)
class Findings:
    """`comparison` is filled in when it is first wanted."""

    study: Study
    finder: Finder
    inquiry: Inquiry | None = None
    comparison: Comparison | None = None


class Bench(QObject):
    """`findings` are true of the workspace's data, or None: then see `working` and `failure`."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.subject = Subject()
        self.failure: tuple[Problem, ...] = ()
        self.panel: Panel | None = None
        self._tunings: dict[Subject, dict[SetUp, Tuning]] = {}
        self._workspace = workspace
        self._forecast: Forecast | None = None
        self._found: dict[Subject, Findings] = {}
        self._task, self._comparing = Task(self), Task(self)

    @property
    def findings(self) -> Findings | None:
        return self._found.get(self.subject)

    @property
    def tunings(self) -> dict[SetUp, Tuning]:
        """Those of the study on show."""
        return dict(self._tunings.get(self.subject, {}))

    @property
    def working(self) -> bool:
        return self._task.running

    @property
    def comparing(self) -> bool:
        return self._comparing.running

    def outdate(self) -> bool:
        """Forget what the workspace has outdated. Says whether its inputs changed."""
        panel, forecast = self._workspace.panel, self._workspace.forecast
        is_new = panel is not self.panel
        if not is_new and forecast is self._forecast:
            return False
        self.panel, self._forecast = panel, forecast
        self._found = {s: f for s, f in self._found.items() if not (is_new or s.is_indication)}
        if is_new:
            self._tunings.clear()
        if is_new or self.subject.is_indication:
            self._stop()
            self.changed.emit()
        return True

    def open(self, subject: Subject) -> None:
        """Show a study, running it if need be."""
        if subject != self.subject:
            self._stop()
            # Each study of a large register holds a good deal of memory.
            self._found = {s: f for s, f in self._found.items() if not s.column}
        self.subject = subject
        if self.findings is None and not self.working:
            self._run()
        self.changed.emit()

    def keep(self, subject: Subject, set_up: SetUp, tuning: Tuning) -> None:
        """Run a set-up again with the best that a tuning found."""
        tunings = self._tunings.setdefault(subject, {})
        earlier, tunings[set_up] = tunings.get(set_up), tuning
        if set_up is not SetUp.DEFAULT:
            if findings := self._found.get(subject):
                findings.comparison = None
            if subject == self.subject:
                self._comparing.cancel()
                self.compare()
        elif tuning.winner or (earlier and earlier.winner):
            self._found.pop(subject, None)
            if subject == self.subject:
                self._stop()
        self.open(self.subject)

    def compare(self) -> None:
        findings = self.findings
        if findings is None or findings.comparison or self.comparing:
            return
        if inquiry := findings.inquiry:

            def done(comparison: Comparison) -> None:
                findings.comparison = comparison
                self.changed.emit()

            title, tuning = _("Running the paper's set-up"), self.tunings.get(SetUp.PUBLISHED)
            self._comparing.start(
                lambda p: compare(inquiry, p, tuning), done, title, stopped=self.changed.emit
            )
            self.changed.emit()

    def _stop(self) -> None:
        self._task.cancel()
        self._comparing.cancel()
        self.failure = ()

    def _run(self) -> None:
        subject, panel, forecast = self.subject, self.panel, self._forecast
        rules, tuning = self._workspace.project.rules, self.tunings.get(SetUp.DEFAULT)
        tuned = tuning.winner.shape if tuning and tuning.winner else None
        if panel is None or (subject.is_indication and forecast is None):
            return

        def work(progress: Progress) -> Findings:
            inquiry = None
            if subject.is_indication and forecast is not None:
                result = indication(panel, rules, forecast, subject.code, progress)
            else:
                wanted = (
                    of_column(subject.column) if subject.column else descriptions()[subject.code]
                )
                inquiry = study(panel, wanted, progress, tuned)
                result = inquiry.study
            _warm = result.order, result.ranks, result.current_ranks, result.by_importance
            entries = zip(result.firms["name"], result.firms["id"], strict=True)
            return Findings(result, Finder(map(" ".join, entries)), inquiry)

        def done(findings: Findings) -> None:
            self._found[subject] = findings
            self.changed.emit()

        self.failure = ()
        self._task.start(work, done, _("Running the study"), self._refused, self.changed.emit)

    def _refused(self, refusal: Refusal) -> None:
        self.failure = refusal.problems
        self.changed.emit()
