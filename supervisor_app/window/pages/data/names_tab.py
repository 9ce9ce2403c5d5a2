"""Names without an id that are nearly those of known enterprises, for the user to decide."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from engine.tables.report import NearMatch
from supervisor_app.language import N_, _
from supervisor_app.window.theme import GAP
from supervisor_app.window.widgets.basics import button, column, label, row
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import text_field
from supervisor_app.window.workspace import Workspace


class NamesTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._matches: list[NearMatch] = []
        self._table = TableView(_("Names to confirm"), _("No name is left to confirm."))
        self._table.selectionModel().selectionChanged.connect(self._follow_selection)
        self._buttons = (
            button(_("The same enterprise"), lambda: self._decide(True)),
            button(_("A different one"), lambda: self._decide(False)),
        )
        guide = _(
            "These names have no id, and are nearly those of known enterprises. They stay apart "
            "until you select them and confirm."
        )
        layout = column(
            row((label(guide, "muted", wrap=True), 1), *self._buttons), (self._table, 1)
        )
        layout.setContentsMargins(0, GAP, 0, 0)
        self.setLayout(layout)

    def show_matches(self, matches: list[NearMatch]) -> None:
        if matches != self._matches or not self._table.array.fields:
            self._matches = matches
            fields = [
                text_field(_("Name without an id"), [each.name for each in matches], 320),
                text_field(_("May be"), [each.known_name for each in matches], 320),
                text_field(_("Whose id is"), [each.id for each in matches]),
            ]
            self._table.show_rows(fields, len(matches))
            self._table.clearSelection()
        self._follow_selection()

    def _follow_selection(self) -> None:
        for each in self._buttons:
            each.setEnabled(self._table.selectionModel().hasSelection())

    def _decide(self, same: bool) -> None:
        """Confirm or decline the selected matches. If a name has several, the nearest is taken."""
        chosen = [self._matches[at] for at in sorted(self._table.selected_rows(), reverse=True)]
        said = {each.name: each.id if same else "" for each in chosen}
        options = self._workspace.project.options
        action = N_("Matched a name to an id") if same else N_("Kept a name apart")
        subject = ", ".join(f"{name} {id_}".strip() for name, id_ in said.items())
        self._workspace.edit(
            action, subject, options=replace(options, same_as={**options.same_as, **said})
        )
