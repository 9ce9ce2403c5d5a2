"""The Evidence page: should I trust it?"""

from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QTabWidget

from engine.jobs.evidence import EvidenceSummary
from engine.planning.settings import MOST_VISITS
from engine.progress import Progress, part
from engine.session.evidence import EVIDENCE, EVIDENCE_SUMMARY, EXPERIMENTS, PATTERNS, VISITS
from engine.session.parts import FILE_NAMES
from supervisor_app.language import _, pgettext
from supervisor_app.reports.evidence import evidence_sheets, groupings
from supervisor_app.reports.experiments import experiment_sheets
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.pages.evidence.tabs import BurdenTab, MethodsTab, ResultTab
from supervisor_app.window.pages.page import Page
from supervisor_app.window.pages.patterns.tab import PatternsTab
from supervisor_app.window.pages.plan.settings import change_settings
from supervisor_app.window.widgets.basics import button, label
from supervisor_app.window.widgets.inputs import Number
from supervisor_app.window.widgets.on_screen import OnScreen
from supervisor_app.window.widgets.placeholder import Placeholder
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.problems import describe_all


class EvidencePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace, _("Evidence"), _("How it would have done on your own past years")
        )
        self._shown = OnScreen()
        self.visits = Number(_("Visits"), 1, MOST_VISITS, self._set_visits)
        self.export = button(_("Export"), self._export, "primary", "export")
        for each in (label(_("Visits")), self.visits, self.export):
            self.tools.addWidget(each)

        self.result, self.methods, self.burden = ResultTab(), MethodsTab(), BurdenTab()
        self.patterns = PatternsTab(workspace)
        self.tabs = QTabWidget()
        self._views: list[tuple[QStackedWidget, Placeholder]] = []
        for title, view in (
            (pgettext("of the test on past years", "Result"), self.result),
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

    def release(self) -> None:
        self._shown.clear()

    def refresh(self) -> None:
        workspace, testing = self.workspace, _("Testing on past years")
        self.visits.show_value(workspace.session.get(VISITS))
        # The slow test is asked for by itself, so that a new weight does not start it again.
        summary = workspace.want(EVIDENCE_SUMMARY) if workspace.want(EVIDENCE, testing) else None
        self.export.setEnabled(summary is not None)
        if summary:
            if self._shown.changes_to(summary):
                self._show(summary)
            return
        self._shown.clear()
        step = EVIDENCE_SUMMARY if workspace.session.known(EVIDENCE) else EVIDENCE
        for stack, placeholder in self._views:
            stack.setCurrentIndex(0)
            if refused := workspace.refusal_of(step):
                placeholder.say("warning", _("One more step is needed"), describe_all(refused))
            elif workspace.is_stopped(step):
                placeholder.say_stopped(workspace.resume)
            else:
                placeholder.say("wait", testing)

    def _show(self, summary: EvidenceSummary) -> None:
        absences = (
            "",
            "" if summary.evidence.years else _("There is no past year to test on yet."),
            ""
            if groupings(summary)
            else _("This needs past incidents, and a region, an industry or a size."),
        )
        shows = (
            self.result.show_summary,
            self.methods.show_summary,
            self.burden.show_summary,
        )
        for (stack, placeholder), show, absence in zip(self._views, shows, absences, strict=True):
            if absence:
                placeholder.say("evidence", absence)
            else:
                show(summary)
            stack.setCurrentIndex(0 if absence else 1)

    def _set_visits(self, visits: float) -> None:
        """The same number as on the Plan page."""
        change_settings(self.workspace, _("Visits"), f"{visits:.0f}", visits=round(visits))

    def _export(self) -> None:
        session = self.workspace.session
        summary, files = session.known(EVIDENCE_SUMMARY), session.get(FILE_NAMES)
        if summary is None:
            return
        experiments, patterns = session.computation(EXPERIMENTS), session.computation(PATTERNS)

        def write(path: Path, progress: Progress) -> None:
            trials = experiments.result(part(progress, 0, 0.7))
            sheets = evidence_sheets(summary, files)
            sheets += experiment_sheets(trials, patterns.result(), summary.rules.labels)
            write_workbook(sheets, path, part(progress, 0.8, 1))

        export(self, _("Evidence") + ".xlsx", write)
