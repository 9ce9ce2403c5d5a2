"""The files that are made from a plan. Nothing is exported from one that is outdated."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.jobs.plan import last_year_evidence
from engine.progress import Progress, part
from supervisor_app.language import _
from supervisor_app.reports.plan import PlanExport, plan_sheets, schedule_sheet
from supervisor_app.reports.plan_results import results_sheet
from supervisor_app.reports.public import public_sheets
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.plans_visits import ExplainedVisit, explained_visits


class PlanExports:
    """`filing` is None while there is no plan that may be exported."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self.filing: PlanExport | None = None
        self._parent, self._workspace = parent, workspace

    def workbook(self) -> None:
        filing, panel = self.filing, self._workspace.panel
        if not filing or not panel:
            return

        def write(path: Path, progress: Progress) -> None:
            evidence = last_year_evidence(filing.plan, panel, part(progress, 0, 0.8))
            write_workbook(plan_sheets(filing, evidence), path, part(progress, 0.8, 1))

        name = _("Inspection plan {period} (confidential)").format(period=filing.plan.period)
        export(self._parent, f"{name}.xlsx", write)

    def public(self) -> None:
        name = _("Inspection tasks {period} (public)")
        self._sheets(name, lambda filing: public_sheets(filing.plan, filing.fieldwork))

    def schedule(self, told: Sequence[ExplainedVisit], selection: str) -> None:
        name = _("Schedule {period} (confidential)")
        self._sheets(name, lambda each: [schedule_sheet(each.plan, told, selection, each.caveat)])

    def results(self, told: Sequence[ExplainedVisit], selection: str) -> None:
        visits, name = [case.visit for case in told], _("Field results {period}")
        self._sheets(
            name, lambda each: [results_sheet(each.plan, visits, each.fieldwork, selection)]
        )

    def briefs(self, told: Sequence[ExplainedVisit] | None = None) -> None:
        filing, panel = self.filing, self._workspace.panel
        if not filing or not panel:
            return

        def write(path: Path, progress: Progress) -> None:
            from supervisor_app.reports.briefs import write_briefs

            chosen = explained_visits(filing.plan) if told is None else told
            write_briefs(filing.plan, chosen, panel, path, filing.caveat, progress)

        subject = told[0].visit.id if told and len(told) == 1 else filing.plan.period
        export(self._parent, f"{_('Visit brief')} {subject}.pdf", write)

    def _sheets(self, name: str, sheets: Callable[[PlanExport], Sequence[Sheet]]) -> None:
        if filing := self.filing:
            export(
                self._parent,
                name.format(period=filing.plan.period) + ".xlsx",
                lambda path, progress: write_workbook(sheets(filing), path, progress),
            )
