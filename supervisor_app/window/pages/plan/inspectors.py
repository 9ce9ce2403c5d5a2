"""The Inspectors tab: the list from a file or typed in, and each one's load in the plan."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QCompleter, QWidget

from engine.planning.forms.inspectors import (
    Roster,
    inspector,
    read_roster,
    with_inspector,
)
from engine.planning.plan import Plan
from engine.planning.settings import Inspector
from engine.planning.summary import loads
from engine.tables.sources import load_sources
from supervisor_app.language import N_, _, pgettext
from supervisor_app.reports.columns import PLAIN, TEXT, Column
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import ask_files, export
from supervisor_app.window.notices import notify
from supervisor_app.window.tasks import Task
from supervisor_app.window.widgets.basics import button, column, label, row
from supervisor_app.window.widgets.fields import field_of
from supervisor_app.window.widgets.inputs import fill, text_box
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import number_field
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.plans import form_word
from supervisor_app.wording.problems import describe_all

_KEYS = ("name", "region", "capacity", "recused")


class InspectorsTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._loading = workspace, Task(self)
        self._regions: tuple[str, ...] = ()
        empty = _("No inspectors yet, so the plan has no teams. Load a list, or type them below.")
        self.table = TableView(_("Inspectors"), empty)
        self.table.current_changed.connect(self._pick)
        hints = (
            "",
            _("Region (empty: any)"),
            _("Visits a year (empty: no limit)"),
            _("Recused from: IDs, joined by ;"),
        )
        self.boxes = [
            text_box(form_word("inspectors", key), hint)
            for key, hint in zip(_KEYS, hints, strict=True)
        ]
        for box in self.boxes:
            box.returnPressed.connect(self._enter)
        self._add = button(_("Add"), self._add_typed)
        self._update = button(_("Update"), self._update_chosen)
        self._remove = button(pgettext("from a list", "Remove"), self._remove_chosen)
        about = _(
            "Teams are drawn at random, within each inspector's region, capacity and recusals."
        )
        top = row(
            (label(about, "muted", wrap=True), 1),
            button(_("Load a list…"), self._choose, symbol="folder"),
            button(_("Save the list…"), self._save),
        )
        entry = row(*((box, 1) for box in self.boxes), self._add, self._update, self._remove)
        fill(self, column(top, (self.table, 1), entry))

    @property
    def _people(self) -> tuple[Inspector, ...]:
        return self._workspace.project.fieldwork.inspectors

    def show_plan(self, plan: Plan | None) -> None:
        people, planned = self._people, loads(plan) if plan else {}
        name, region, capacity, recused = _columns(people)
        fields = [
            field_of(name),
            field_of(region, text=lambda at: region.at(at) or _("Any region")),
            field_of(capacity, 90),
            number_field(_("Visits in this plan"), [planned.get(each.name) for each in people]),
            field_of(recused, 240),
        ]
        self.table.show_rows(fields, np.arange(len(people)))
        for each in (self._update, self._remove):
            each.setEnabled(self.table.current is not None)

    def offer(self, regions: tuple[str, ...]) -> None:
        if regions != self._regions:
            self._regions = regions
            self.boxes[1].setCompleter(QCompleter(list(regions), self.boxes[1]))

    def load(self, path: Path) -> None:
        def done(roster: Roster) -> None:
            self._become(N_("Loaded inspectors"), path.name, roster.inspectors)
            if roster.warnings:
                notify(describe_all(roster.warnings), failure=True)

        title = _("Reading the files")
        self._loading.start(lambda _progress: read_roster(load_sources([path])[0]), done, title)

    def _choose(self) -> None:
        for path in ask_files(self, _("Load a list of inspectors"))[:1]:
            self.load(path)

    def _save(self) -> None:
        """Export the list. With no inspectors yet, that gives an empty form to fill in."""
        sheets = [Sheet(_("Inspectors"), _columns(self._people))]
        export(self, _("Inspectors") + ".xlsx", lambda path, progress: write_workbook(sheets, path))

    def _pick(self, at: int) -> None:
        for box, each in zip(self.boxes, _columns(self._people), strict=True):
            cell = each.at(at)
            box.setText("" if cell is None else str(cell))
        self._update.setEnabled(True)
        self._remove.setEnabled(True)

    def _enter(self) -> None:
        at = self.table.current
        same = at is not None and self._people[at].name == self.boxes[0].text().strip()
        self._update_chosen() if same else self._add_typed()

    def _add_typed(self) -> None:
        typed = inspector(*(box.text() for box in self.boxes))
        self._become(N_("Added an inspector"), typed.name, with_inspector(self._people, typed))
        # Colleagues tend to share a region and a capacity.
        self.boxes[0].clear()
        self.boxes[3].clear()
        self.boxes[0].setFocus()

    def _update_chosen(self) -> None:
        typed = inspector(*(box.text() for box in self.boxes))
        others = (each for at, each in enumerate(self._people) if at != self.table.current)
        self._become(N_("Changed an inspector"), typed.name, with_inspector(others, typed))

    def _remove_chosen(self) -> None:
        gone = [self._people[at] for at in self.table.selected_rows()]
        kept = tuple(each for each in self._people if each not in gone)
        self._become(N_("Removed inspectors"), ", ".join(each.name for each in gone), kept)

    def _become(self, action: str, subject: str, people: tuple[Inspector, ...]) -> None:
        """Save a new list of inspectors. The selection is cleared, since the rows may move."""
        self.table.selectionModel().clear()
        fieldwork = replace(self._workspace.project.fieldwork, inspectors=people)
        self._workspace.edit(action, subject, fieldwork=fieldwork)


def _columns(people: tuple[Inspector, ...]) -> list[Column]:
    name, region, capacity, recused = (form_word("inspectors", key) for key in _KEYS)
    yearly = _("Visits a year. A quarter's plan uses a quarter of it.")
    return [
        Column(name, [each.name for each in people], 26, TEXT),
        Column(region, ["; ".join(each.regions) for each in people], 26, TEXT),
        Column(capacity, [each.capacity for each in people], 26, PLAIN, explain=yearly),
        Column(recused, ["; ".join(each.recused) for each in people], 26, TEXT),
    ]
