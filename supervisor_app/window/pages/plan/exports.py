"""The files that are made from a plan. Nothing is exported from one that is outdated."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.jobs.plan import last_year_evidence
from engine.progress import Progress, part
from engine.session.plans import PREVIEW
from supervisor_app.language import _
from supervisor_app.reports.plan import PlanExport, plan_sheets, schedule_sheet
from supervisor_app.reports.plan_results import results_sheet
from supervisor_app.reports.public import public_sheets
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.plans import changed_since
from supervisor_app.wording.plans_visits import ExplainedVisit, explained_visits


class PlanExports:
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._parent, self._workspace = parent, workspace

    @property
    def exportable(self) -> PlanExport | None:
        """The plan in force, unless it is outdated or that is not known yet."""
        preview = self._workspace.session.known(PREVIEW)
        if not (preview and preview.in_force and preview.may_export):
            return None
        caveat = changed_since(preview.changes) if preview.changes else ""
        return PlanExport(preview.in_force, self._workspace.project.fieldwork, caveat)

    def workbook(self) -> None:
        exported, panel = self.exportable, self._workspace.panel
        if not exported or not panel:
            return

        def write(path: Path, progress: Progress) -> None:
            evidence = last_year_evidence(exported.plan, panel, part(progress, 0, 0.8))
            write_workbook(plan_sheets(exported, evidence), path, part(progress, 0.8, 1))

        name = _("Inspection plan {period} (confidential)").format(period=exported.plan.period)
        export(self._parent, f"{name}.xlsx", write)

    def public(self) -> None:
        name = _("Inspection tasks {period} (public)")
        self._sheets(name, lambda exported: public_sheets(exported.plan, exported.fieldwork))

    def schedule(self, told: Sequence[ExplainedVisit], selection: str) -> None:
        name = _("Schedule {period} (confidential)")
        self._sheets(name, lambda each: [schedule_sheet(each.plan, told, selection, each.caveat)])

    def results(self, told: Sequence[ExplainedVisit], selection: str) -> None:
        visits, name = [explained.visit for explained in told], _("Field results {period}")
        self._sheets(
            name, lambda each: [results_sheet(each.plan, visits, each.fieldwork, selection)]
        )

    def briefs(self, told: Sequence[ExplainedVisit] | None = None) -> None:
        exported, panel = self.exportable, self._workspace.panel
        if not exported or not panel:
            return

        def write(path: Path, progress: Progress) -> None:
            from supervisor_app.reports.briefs import write_briefs

            chosen = explained_visits(exported.plan) if told is None else told
            write_briefs(exported.plan, chosen, panel, path, exported.caveat, progress)

        subject = told[0].visit.id if told and len(told) == 1 else exported.plan.period
        export(self._parent, f"{_('Visit brief')} {subject}.pdf", write)

    def _sheets(self, name: str, sheets: Callable[[PlanExport], Sequence[Sheet]]) -> None:
        if exported := self.exportable:
            export(
                self._parent,
                name.format(period=exported.plan.period) + ".xlsx",
                lambda path, progress: write_workbook(sheets(exported), path, progress),
            )
