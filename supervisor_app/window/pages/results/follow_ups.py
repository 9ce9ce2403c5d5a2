"""The tabs for what results leave to do: conflicts, follow-ups, shut-down sites, unread rows."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from engine.planning.fieldwork import VisitReport
from engine.planning.results.reports import (
    VisitResult,
    conflicts,
    follow_ups,
    shut_down,
    with_restored,
    with_ruling,
)
from engine.problems import Problem
from supervisor_app.language import N_, _
from supervisor_app.reports.visit_columns import report_columns, visit_columns
from supervisor_app.window.widgets.basics import button, column, label, row
from supervisor_app.window.widgets.fields import field_of, fields_of
from supervisor_app.window.widgets.inputs import fill
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import Field, text_field
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.plans import findings, form_word, outcome_label
from supervisor_app.wording.problems import message, place


def _fields(listed: Sequence[VisitResult]) -> list[Field]:
    def told(at: int) -> str:
        plan, report = listed[at].plan, listed[at].report
        outcome, found = outcome_label(report.outcome), findings(plan, report)
        return (
            _("{subject}: {measure}").format(subject=outcome, measure=found) if found else outcome
        )

    who = visit_columns([each.visit for each in listed])
    return [
        *fields_of([who["id"], who["name"]], 105, 200),
        Field(form_word("visits", "outcome"), told, 290),
    ]


class ConflictsTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._reports: list[VisitReport] = []
        self.table = TableView(_("Conflicts"), _("All copies agree."))
        self._rule = button(_("Keep the chosen account"), self._keep)
        self.table.current_changed.connect(lambda: self._rule.setEnabled(True))
        about = _("Copies disagree on these visits. Each counts as unknown until you choose.")
        fill(self, column(row((label(about, "muted", wrap=True), 1), self._rule), (self.table, 1)))

    def refresh(self) -> None:
        fieldwork = self._workspace.project.fieldwork
        reports = [each for _key, some in sorted(conflicts(fieldwork).items()) for each in some]
        if reports != self._reports:
            self.table.selectionModel().clear()
        self._reports, plans = reports, fieldwork.by_code
        listed = [
            VisitResult(plans[each.plan], plans[each.plan].by_id[each.id], each) for each in reports
        ]
        told = report_columns([(each.plan, each.report) for each in listed])
        fields = [
            *_fields(listed),
            field_of(told["day"], 100),
            text_field(_("File"), [each.source or _("Typed in") for each in reports], 220),
            field_of(told["note"], 160),
        ]
        self.table.show_rows(fields, len(reports))
        self._rule.setEnabled(self.table.current is not None)

    def _keep(self) -> None:
        assert self.table.current is not None
        report = self._reports[self.table.current]
        fieldwork = with_ruling(self._workspace.project.fieldwork, report.key, report)
        subject = f"{report.plan}, {report.id}: {outcome_label(report.outcome)}"
        self._workspace.edit(N_("Settled a conflict"), subject, fieldwork=fieldwork)


class FollowUpsTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shut: list[VisitResult] = []
        self.due = TableView(_("Follow-ups"), _("No follow-up is due."))
        self.shut = TableView(_("Shut-down sites"), _("No site is reported shut down."))
        self._restore = button(_("Restore to the draw"), self._restore_chosen)
        self.shut.current_changed.connect(lambda: self._restore.setEnabled(True))
        due = label(_("Follow-ups: required visits in the next plan drawn"), "heading", wrap=True)
        due.setMinimumHeight(self._restore.sizeHint().height())
        shut = row((label(_("Shut-down sites"), "heading"), 1), self._restore)
        fill(self, row((column(due, (self.due, 1)), 3), (column(shut, (self.shut, 1)), 2)))

    def refresh(self) -> None:
        fieldwork = self._workspace.project.fieldwork
        due, self._shut = list(follow_ups(fieldwork).values()), list(shut_down(fieldwork).values())
        self.due.show_rows(_fields(due), len(due))
        self.shut.selectionModel().clear()
        self.shut.show_rows(_fields(self._shut)[:2], len(self._shut))
        self._restore.setEnabled(False)

    def _restore_chosen(self) -> None:
        assert self.shut.current is not None
        id_ = self._shut[self.shut.current].visit.id
        fieldwork = with_restored(self._workspace.project.fieldwork, id_)
        self._workspace.edit(N_("Restored a site to the draw"), id_, fieldwork=fieldwork)


class UnreadTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = TableView(_("Problems in the files"))
        fill(self, row(self.table))

    def show_problems(self, problems: Sequence[Problem]) -> None:
        fields = [
            Field(_("Where"), lambda at: place(problems[at].place), 300),
            Field(_("What happened"), lambda at: message(problems[at]), 900),
        ]
        self.table.show_rows(fields, len(problems))
