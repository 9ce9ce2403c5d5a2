"""The Results page. It needs no ranking, so it stays usable while results are being learnt from."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QTabWidget

from engine.jobs.results import LoadedResults
from engine.planning.plan import Plan
from engine.planning.results.reports import conflicts, with_reports
from engine.planning.summary import progress_of
from engine.session.parts import DRAWS
from engine.session.plans import returned_results
from supervisor_app.language import N_, _, pgettext
from supervisor_app.reports.plan_results import results_sheet
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import ask_files, export
from supervisor_app.window.pages.page import Page
from supervisor_app.window.pages.results.follow_ups import ConflictsTab, FollowUpsTab, UnreadTab
from supervisor_app.window.pages.results.progress import Figures, ProgressTab
from supervisor_app.window.pages.results.visits import VisitsTab
from supervisor_app.window.widgets.basics import Choice, button, label, set_role, show_text
from supervisor_app.window.widgets.on_screen import OnScreen
from supervisor_app.window.workspace import ValueTask, Workspace


class ResultsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        purpose = _("What the visits found. Results inform the next ranking and create follow-ups.")
        super().__init__(workspace, _("Results"), purpose)
        self.setAcceptDrops(True)
        self._loading = ValueTask(workspace, self)
        self._draws_shown, self._fieldwork_shown = OnScreen(), OnScreen()
        self._plan = Choice[str](_("Plan"), chosen=lambda _code: self._show())
        self.tools.addWidget(self._plan)
        self.tools.addWidget(button(_("Export the Results sheet"), self._export))
        self.tools.addWidget(button(_("Load results…"), self._choose, "primary", "folder"))
        self._outcome = label(role="info", wrap=True)
        self._outcome.hide()
        self.figures, self.progress, self.visits = Figures(), ProgressTab(), VisitsTab(workspace)
        self.conflicts, self.follow_ups = ConflictsTab(workspace), FollowUpsTab(workspace)
        self.unread = UnreadTab()
        self.tabs = QTabWidget()
        for tab, title in (
            (self.visits, pgettext("list of visits", "Visits")),
            (self.progress, _("Progress and findings")),
            (self.follow_ups, _("Follow-ups and shut-down sites")),
            (self.conflicts, ""),
            (self.unread, _("Problems in the files")),
        ):
            self.tabs.addTab(tab, title)
        self.tabs.setTabVisible(self.tabs.indexOf(self.unread), False)
        self.body.addWidget(self.figures)
        self.body.addWidget(self._outcome)
        self.body.addWidget(self.tabs, 1)

    @property
    def ready(self) -> bool:
        return bool(self.workspace.project.fieldwork.plans)

    @property
    def plan(self) -> Plan:
        return self.workspace.project.fieldwork.by_code[self._plan.value]

    def _explain_absence(self) -> None:
        if self.workspace.assessment is None:
            super()._explain_absence()
            return
        detail = _("Draw a plan first. Its visits' results are then recorded or loaded here.")
        onward = _("Go to Plan"), lambda: self.workspace.go("plan")
        self.placeholder.say("plan", _("No plan yet"), detail, onward)

    def refresh(self) -> None:
        fieldwork = self.workspace.project.fieldwork
        if self._draws_shown.changes_to(self.workspace.session.get(DRAWS)):
            # What was said of the last files loaded was about other plans.
            self._outcome.hide()
            self.tabs.setTabVisible(self.tabs.indexOf(self.unread), False)
        if not self._fieldwork_shown.changes_to(fieldwork):
            return
        reported = {code for code, _id in fieldwork.standing_reports}
        standing = {plan.code for plan in fieldwork.in_force.values()}
        self._plan.set_options(
            (code if code in standing else _("{code} (superseded)").format(code=code), code)
            for code in reversed(list(fieldwork.by_code))
            if code in standing or code in reported
        )
        self._show()

    def _show(self) -> None:
        fieldwork, plan = self.workspace.project.fieldwork, self.plan
        progress = progress_of(plan, fieldwork)
        self.figures.show_progress(progress)
        self.progress.show_progress(progress)
        self.visits.show_plan(plan)
        self.conflicts.refresh()
        self.follow_ups.refresh()
        title = _("Conflicts ({count:,})").format(count=len(conflicts(fieldwork)))
        self.tabs.setTabText(self.tabs.indexOf(self.conflicts), title)

    def load(self, paths: Sequence[Path]) -> None:
        done = partial(self._loaded, ", ".join(path.name for path in paths))
        self._loading.work_out(returned_results(paths), done, _("Reading the files"))

    def _loaded(self, names: str, loaded: LoadedResults) -> None:
        before = self.workspace.project.fieldwork
        fieldwork = with_reports(before, loaded.reports)
        new = len(fieldwork.reports) - len(before.reports)
        self.workspace.edit(N_("Loaded field results"), names, fieldwork=fieldwork)
        disputed = conflicts(fieldwork)
        text = _(
            "Rows read: {read:,}, of which new: {new:,}. Conflicts to settle: {conflicts:,}. "
            "Problems in the files: {problems:,}."
        )
        counts = {"conflicts": len(disputed), "problems": len(loaded.problems)}
        show_text(self._outcome, text.format(read=len(loaded.reports), new=new, **counts))
        set_role(self._outcome, "caution" if any(counts.values()) else "info")
        self.unread.show_problems(loaded.problems)
        self.tabs.setTabVisible(self.tabs.indexOf(self.unread), bool(loaded.problems))
        first = self.unread if loaded.problems else self.conflicts if disputed else self.progress
        self.tabs.setCurrentWidget(first)
        if (
            loaded.reports
            and self.ready
            and all(r.plan != self._plan.value for r in loaded.reports)
        ):
            self._plan.show_value(loaded.reports[0].plan)
            self._show()

    def _choose(self) -> None:
        if paths := ask_files(self, _("Load filled Results sheets")):
            self.load(paths)

    def _export(self) -> None:
        plan, fieldwork = self.plan, self.workspace.project.fieldwork
        visits, selection = self.visits.shown()
        export(
            self,
            _("Field results {period}").format(period=plan.period) + ".xlsx",
            lambda path, progress: write_workbook(
                [results_sheet(plan, visits, fieldwork, selection)], path, progress
            ),
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.ready and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.load([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
