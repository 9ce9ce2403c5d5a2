"""The Draw record tab: every draw made, the changes by hand, and verifying a draw."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from engine.jobs.plan import verify
from engine.planning.audit.replay import ScheduleEntry, Verification
from engine.planning.audit.replay_data import ReplayData, read_replay_data
from engine.progress import Progress
from engine.session.plans import workbook_verified
from engine.tables.sources import load_sources
from supervisor_app.language import _, pgettext
from supervisor_app.window.dialogs import ask_files
from supervisor_app.window.tasks import Task
from supervisor_app.window.widgets.basics import (
    STRETCH,
    button,
    column,
    label,
    row,
    set_role,
    show_text,
)
from supervisor_app.window.widgets.inputs import fill, text_box
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import number_field, text_field
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.plans import action_label, verdict_text


class RecordTab(QWidget):
    def __init__(self, workspace: Workspace, draw: Callable[[str], object]) -> None:
        super().__init__()
        self._workspace, self._verifying = workspace, Task(self)
        self.draws = TableView(_("Draws"), _("Every draw is listed here, superseded ones too."))
        self.edits = TableView(_("Changes by hand"))
        self._verdict = label(role="good", wrap=True)
        self._verify = button(_("Verify the draw"), self._verify_chosen)
        self.seed = text_box(_("Seed"), _("A recorded or publicly drawn seed"))
        self.seed.setMinimumWidth(250)
        replay = button(_("Draw with this seed"), lambda: draw(self.seed.text()))
        replay.setEnabled(False)
        self.seed.textChanged.connect(lambda text: replay.setEnabled(bool(text.strip())))
        checking = self._verify, button(_("Verify a workbook…"), self._choose)
        tools = row(*checking, STRETCH, self.seed, replay)
        fill(self, column(tools, self._verdict, (self.draws, 1), (self.edits, 1)))

    def refresh(self) -> None:
        fieldwork = self._workspace.project.fieldwork
        plans, edits = fieldwork.plans, fieldwork.edits
        in_force = [fieldwork.in_force[each.period] is each for each in plans]
        draws = [
            text_field(pgettext("a plan's code", "Plan"), [each.code for each in plans], 140),
            text_field(
                pgettext("whether a plan is in force", "Standing"),
                [_("In force") if f else _("Superseded") for f in in_force],
                100,
            ),
            text_field(_("Time of the draw"), [each.record.time[:19] for each in plans], 160),
            number_field(_("Visits"), [len(each.visits) for each in plans]),
            text_field(_("Seed"), [each.record.seed for each in plans], 215),
            text_field(_("Input fingerprint"), [each.record.fingerprint for each in plans]),
        ]
        self.draws.show_rows(draws, np.arange(len(plans))[::-1])
        by_hand = [
            text_field(_("Changes by hand"), [action_label(each.action) for each in edits], 180),
            text_field(_("Period"), [str(each.period) for each in edits], 80),
            text_field(_("ID"), [each.id for each in edits]),
            text_field(_("Time"), [each.time[:19] for each in edits]),
            text_field(_("Reason"), [each.reason for each in edits]),
        ]
        self.edits.show_rows(by_hand, len(edits))
        self.edits.setVisible(bool(edits))
        self._verify.setEnabled(bool(plans))
        self._verifying.cancel()
        self._verdict.hide()

    def verify_file(self, path: Path) -> None:
        def verify_it(read: tuple[ReplayData, Mapping[str, ScheduleEntry]]) -> None:
            work = self._workspace.session.once(workbook_verified(*read)).result
            self._start(read[0].code, read[0].record.seed, work)

        self._verdict.hide()
        self._verifying.start(
            lambda _progress: read_replay_data(load_sources([path])[0]),
            verify_it,
            _("Reading the files"),
        )

    def _choose(self) -> None:
        for path in ask_files(self, _("Verify a plan's workbook"), "*.xlsx")[:1]:
            self.verify_file(path)

    def _verify_chosen(self) -> None:
        at = self.draws.current
        plan = self._workspace.project.fieldwork.plans[-1 if at is None else at]
        self._start(plan.code, plan.record.seed, partial(verify, plan))

    def _start(self, code: str, seed: str, work: Callable[[Progress], Verification]) -> None:
        def show(found: Verification) -> None:
            show_text(self._verdict, verdict_text(code, seed, found))
            set_role(self._verdict, "good" if found.holds else "bad")

        self._verdict.hide()
        self._verifying.start(work, show, _("Replaying the draw"))
