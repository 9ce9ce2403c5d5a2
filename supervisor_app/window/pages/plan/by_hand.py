"""The dialog that adds an enterprise to a plan, or removes one, with a reason."""

from PySide6.QtWidgets import QDialog, QWidget

from engine.planning.drawing.draw import now
from engine.planning.fieldwork import Fieldwork
from engine.planning.period import Period
from engine.planning.settings import Action, HandEdit
from engine.problems import Refusal
from engine.session.plans import amended
from supervisor_app.language import N_, _, pgettext
from supervisor_app.window.notices import notify
from supervisor_app.window.tasks import Task
from supervisor_app.window.widgets.basics import (
    STRETCH,
    Choice,
    button,
    column,
    label,
    row,
    show_text,
)
from supervisor_app.window.widgets.inputs import switch, text_box
from supervisor_app.window.workspace import ValueTask, Workspace
from supervisor_app.wording.pinyin import Finder
from supervisor_app.wording.plans import action_label
from supervisor_app.wording.problems import describe_all

_MOST_OFFERED = 50


class HandDialog(QDialog):
    """The constructor shows the dialog."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, period: Period, adding: bool, query: str = ""
    ) -> None:
        super().__init__(parent)
        assert workspace.assessment
        self._workspace, self._period, self._adding = workspace, period, adding
        self._assessment = workspace.assessment
        self._finder: Finder | None = None
        self._indexing, self._applying = Task(self), ValueTask(workspace, self)
        self.setWindowTitle(_("Add an enterprise") if adding else _("Remove an enterprise"))
        self.setMinimumWidth(480)
        self.query = text_box(_("Name or ID"))
        self.query.setText(query)
        self.query.textChanged.connect(self._offer)
        self.enterprise = Choice[str](_("Enterprise"))
        self.reason = text_box(_("Reason"), _("The reason, which goes on record"))
        self.complaint = switch(_("After a complaint: does not count toward the cap"))
        self.complaint.setVisible(False)
        self._failure = label(role="bad", wrap=True)
        self._failure.hide()
        self.confirm = button(
            _("Add") if adding else pgettext("from a plan", "Remove"), self._apply, "primary"
        )
        self.confirm.setDefault(True)
        note = _("The rest of a drawn plan stays as it is, and any later draw keeps this change.")
        fields = (self.query, self.enterprise, self.reason, self.complaint, self._failure)
        buttons = row(STRETCH, button(_("Cancel"), self.reject), self.confirm)
        self.setLayout(column(*fields, label(note, "muted", wrap=True), buttons, gap=10, margin=16))
        self.complaint.setVisible(adding)
        self.finished.connect(self.deleteLater)
        who = self._assessment.enterprises
        self._indexing.start(lambda _progress: Finder(who["id"] + " " + who["name"]), self._indexed)
        self._offer()
        self.open()
        (self.reason if query else self.query).setFocus()

    def _indexed(self, finder: Finder) -> None:
        self._finder = finder
        self._offer()

    def _offer(self) -> None:
        """List the enterprises that match the query. One whose ID it is exactly is listed alone."""
        query, who = self.query.text().strip(), self._assessment.enterprises
        exact = self._assessment.row_of(query)
        if exact is not None:
            found = who.iloc[[exact]]
        else:
            found = who[self._finder.matches(query)] if self._finder and query else who[:0]
        offered = found.head(_MOST_OFFERED)
        pairs = zip(offered["id"], offered["name"], strict=True)
        self.enterprise.set_options((f"{name} ({id_})", id_) for id_, name in pairs)
        self.confirm.setEnabled(len(found) > 0)

    def _apply(self) -> None:
        addition = Action.COMPLAINT if self.complaint.isChecked() else Action.ADD
        action, id_ = addition if self._adding else Action.REMOVE, self.enterprise.value
        try:
            edit = HandEdit(self._period, id_, action, self.reason.text().strip(), now())
        except Refusal as refusal:
            self._refused(refusal)
        else:
            self._applying.work_out(amended(edit), self._applied, failed=self._refused)

    def _applied(self, fieldwork: Fieldwork) -> None:
        edit = fieldwork.edits[-1]
        action = N_("Added a visit by hand") if self._adding else N_("Removed a visit by hand")
        self._workspace.edit(
            action, f"{edit.period}, {edit.id}: {edit.reason}", fieldwork=fieldwork
        )
        notify(_("{subject}: {measure}").format(subject=action_label(edit.action), measure=edit.id))
        self.accept()

    def _refused(self, refusal: Refusal) -> None:
        show_text(self._failure, describe_all(refusal.problems))
