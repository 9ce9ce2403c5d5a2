"""The Evidence page: should I trust it?"""

from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QTabWidget

from engine.evidence.forward import Evidence
from engine.forecasting.forecast import Forecast
from engine.jobs.evidence import EvidenceSummary, evidence, planned_visits, summarise
from engine.jobs.experiments import experiments, patterns
from engine.planning.settings import MOST_VISITS
from engine.progress import Progress, part
from engine.supervision.rules import Rules
from supervisor_app.language import _
from supervisor_app.reports.evidence import evidence_sheets, groupings
from supervisor_app.reports.experiments import experiment_sheets
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.pages.evidence.tabs import BurdenTab, MethodsTab, ResultTab
from supervisor_app.window.pages.page import Page
from supervisor_app.window.pages.patterns.tab import PatternsTab
from supervisor_app.window.pages.plan.settings import change_settings
from supervisor_app.window.tasks import Task
from supervisor_app.window.widgets.basics import button, label
from supervisor_app.window.widgets.inputs import Number
from supervisor_app.window.widgets.placeholder import Placeholder
from supervisor_app.window.workspace import Workspace


class EvidencePage(Page):
    """The test runs when the page is first seen, and again after anything that refits.

    `evidence` and `appraisal` are true of the workspace, or None.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace, _("Evidence"), _("How it would have done on your own past years")
        )
        self.evidence: Evidence | None = None
        self.appraisal: EvidenceSummary | None = None
        self._forecast: Forecast | None = None
        self._terms: tuple[Rules, int] | None = None
        self._task = Task(self)
        self.visits = Number(_("Visits"), 1, MOST_VISITS, self._set_visits)
        self.export = button(_("Export"), self._export, "primary", "export")
        for each in (label(_("Visits")), self.visits, self.export):
            self.tools.addWidget(each)

        self.result, self.methods, self.burden = ResultTab(), MethodsTab(), BurdenTab()
        self.patterns = PatternsTab(workspace)
        self.tabs = QTabWidget()
        self._views: list[tuple[QStackedWidget, Placeholder]] = []
        for title, view in (
            (_("Result"), self.result),
            (_("Methods compared"), self.methods),
            (_("Who is drawn"), self.burden),
        ):
            stack, placeholder = QStackedWidget(), Placeholder()
            stack.addWidget(placeholder)
            stack.addWidget(view)
            self._views.append((stack, placeholder))
            self.tabs.addTab(stack, title)
        self.tabs.addTab(self.patterns, _("Patterns"))
        self.body.addWidget(self.tabs, 1)
        self._wait()

    def outdate(self) -> None:
        if self._forecast is not self.workspace.forecast:
            self._forecast = self.evidence = None
            self._task.cancel()
        if self._terms and (self._forecast is None or self._terms != self._wanted()):
            self._terms = self.appraisal = None
            if self.evidence:
                self._task.cancel()
            self._wait()

    def refresh(self) -> None:
        panel, wanted = self.workspace.panel, self._wanted()
        if panel is None or wanted is None or self.workspace.forecast is None:
            return
        self.visits.show_value(wanted[1])
        if self._terms is not None:
            return
        self._terms, tested = wanted, self.evidence
        if tested:
            self._task.start(
                lambda progress: summarise(tested, *wanted, progress),
                self._show,
                stopped=self._stopped,
            )
        elif not self._task.running:
            self._forecast = self.workspace.forecast
            self._task.start(
                lambda progress: evidence(panel, wanted[0], progress),
                self._tested,
                _("Testing on past years"),
                stopped=self._stopped,
            )

    def _wanted(self) -> tuple[Rules, int] | None:
        project, panel = self.workspace.project, self.workspace.panel
        return (project.rules, planned_visits(panel, project.fieldwork)) if panel else None

    def _tested(self, tested: Evidence) -> None:
        self.evidence = tested
        self._resume()

    def _resume(self) -> None:
        self._terms = None
        self._wait()
        self.refresh()

    def _wait(self) -> None:
        self.export.setEnabled(False)
        for stack, placeholder in self._views:
            placeholder.say("wait", _("Testing on past years"))
            stack.setCurrentIndex(0)

    def _stopped(self) -> None:
        for _stack, placeholder in self._views:
            placeholder.say("wait", _("The work was stopped"), "", (_("Resume"), self._resume))

    def _show(self, appraisal: EvidenceSummary) -> None:
        self.appraisal = appraisal
        self.export.setEnabled(True)
        absences = (
            "",
            "" if appraisal.evidence.years else _("There is no past year to test on yet."),
            ""
            if groupings(appraisal)
            else _("This needs past incidents, and a region, an industry or a size."),
        )
        shows = (
            self.result.show_appraisal,
            self.methods.show_appraisal,
            self.burden.show_appraisal,
        )
        for (stack, placeholder), show, absence in zip(self._views, shows, absences, strict=True):
            if absence:
                placeholder.say("evidence", absence)
            else:
                show(appraisal)
            stack.setCurrentIndex(0 if absence else 1)

    def _set_visits(self, visits: float) -> None:
        """The same number as on the Plan page."""
        change_settings(self.workspace, _("Visits"), f"{visits:.0f}", visits=round(visits))

    def _export(self) -> None:
        appraisal, panel, forecast = self.appraisal, self.workspace.panel, self._forecast
        if not (appraisal and panel and forecast):
            return
        rules, known = appraisal.rules, self.patterns.experiments
        settings = rules.forecast.factorisation
        files = sorted(each.name for each in self.workspace.project.sources)

        def write(path: Path, progress: Progress) -> None:
            trials = known or experiments(panel, rules.indicators, settings, part(progress, 0, 0.7))
            groups = patterns(forecast, rules.indicators, settings)
            sheets = evidence_sheets(appraisal, files)
            sheets += experiment_sheets(trials, groups, rules.labels)
            write_workbook(sheets, path, part(progress, 0.8, 1))

        export(self, _("Evidence") + ".xlsx", write)
