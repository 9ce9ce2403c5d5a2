"""The Plan page: a number of visits and a Draw button, with everything else in tabs below."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QTabWidget

from engine.jobs.plan import DrawPreview, with_plan
from engine.planning.audit.replay import is_kept
from engine.planning.drawing.draw import period_of
from engine.planning.fieldwork import Fieldwork
from engine.planning.period import Period
from engine.planning.plan import Plan
from engine.planning.settings import MOST_VISITS
from engine.problems import Problem, Refusal
from engine.progress import Progress
from engine.session.plans import PREVIEW, new_plan
from engine.supervision.assessment import Assessment
from supervisor_app.language import N_, _
from supervisor_app.reports.plan_summary import checks_summary
from supervisor_app.reports.public import list_sheets
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.pages.page import Page
from supervisor_app.window.pages.plan.exports import PlanExports
from supervisor_app.window.pages.plan.inspectors import InspectorsTab
from supervisor_app.window.pages.plan.overview import OverviewTab, RuleChecksTab
from supervisor_app.window.pages.plan.record import RecordTab
from supervisor_app.window.pages.plan.schedule import ScheduleTab
from supervisor_app.window.pages.plan.settings import SettingsTab, change_settings
from supervisor_app.window.widgets.basics import (
    Choice,
    button,
    card,
    holder,
    label,
    menu_button,
    row,
    set_role,
    show_text,
)
from supervisor_app.window.widgets.inputs import Number
from supervisor_app.window.widgets.on_screen import OnScreen
from supervisor_app.window.workspace import ValueTask, Workspace
from supervisor_app.wording.plans import changed_since, expectation, period_name, plan_expectation
from supervisor_app.wording.problems import describe_all


class PlanPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        purpose = _("Who is visited, when and by whom: a random draw, weighted by risk.")
        super().__init__(workspace, _("Plan"), purpose)
        self._plan_shown, self._preview_shown = OnScreen(), OnScreen()
        self._drawing = ValueTask(workspace, self)
        self.exports = exports = PlanExports(self, workspace)

        self._more = menu_button(
            _("Other exports"),
            [
                (_("Public file…"), exports.public),
                (_("Briefs for all visits (PDF)…"), exports.briefs),
                (_("Positive and negative lists…"), self._export_lists),
            ],
        )
        self._export = button(_("Export workbook"), exports.workbook, "primary")
        self.tools.addWidget(self._more)
        self.tools.addWidget(self._export)

        self._visits = Number(_("Visits"), 1, MOST_VISITS, self._set_visits)
        self._visits.setKeyboardTracking(True)
        self._period = Choice[Period](_("Period"), chosen=self._set_period)
        self._draw = button(_("Draw the plan"), self.ask_to_draw, "primary")
        self._expected = label(wrap=True)
        asking = (label(_("Visits")), self._visits, label(_("Period")), self._period, self._draw)
        self.body.addWidget(card(row(*asking, (self._expected, 1), gap=10), margin=10))

        self._obstacles, self._warnings = (
            label("", "bad", wrap=True),
            label("", "caution", wrap=True),
        )
        self._state = label(role="info", wrap=True)
        self._keep = button(_("Keep this plan"), self._keep_plan)
        self._state_line = holder(row((self._state, 1), self._keep))
        for banner in (self._obstacles, self._warnings, self._state_line):
            banner.hide()
            self.body.addWidget(banner)

        self.overview, self.checks = OverviewTab(), RuleChecksTab()
        self.schedule = ScheduleTab(workspace, exports)
        self.inspectors, self.settings = InspectorsTab(workspace), SettingsTab(workspace)
        self.record = RecordTab(workspace, self.ask_to_draw)
        self.tabs = QTabWidget()
        for tab, title in (
            (self.overview, _("Overview")),
            (self.schedule, _("Schedule")),
            (self.checks, _("Rule checks")),
            (self.inspectors, _("Inspectors")),
            (self.settings, _("Settings")),
            (self.record, _("Draw record")),
        ):
            self.tabs.addTab(tab, title)
        self.body.addWidget(self.tabs, 1)

    @property
    def in_force(self) -> Plan | None:
        assessment, fieldwork = self.workspace.assessment, self.workspace.project.fieldwork
        return fieldwork.in_force.get(period_of(assessment, fieldwork)) if assessment else None

    def release(self) -> None:
        self._plan_shown.clear()

    def refresh(self) -> None:
        assessment, fieldwork = self.workspace.assessment, self.workspace.project.fieldwork
        assert assessment
        preview = self.workspace.want(PREVIEW)
        if self._plan_shown.changes_to(assessment, fieldwork):
            self._preview_shown.clear()
            self._show_plan(assessment, fieldwork)
        if preview and self._preview_shown.changes_to(preview):
            self._show_preview(preview)
        if refused := self.workspace.refusal_of(PREVIEW):
            self._show_obstacles(refused)

    def _show_plan(self, assessment: Assessment, fieldwork: Fieldwork) -> None:
        period, drawn, year = (
            period_of(assessment, fieldwork),
            self.in_force,
            assessment.forecast.year,
        )
        offered = {Period(y, quarter) for y in (year, year + 1) for quarter in range(5)}
        periods = sorted({*offered, period, *fieldwork.in_force})
        self._period.set_options((period_name(each), each) for each in periods)
        self._period.show_value(period)
        if fieldwork.settings.visits:
            self._visits.show_value(fieldwork.settings.visits)
        self._draw.setText(_("Draw again") if drawn else _("Draw the plan"))
        self._draw.setEnabled(True)
        self._show_exports()
        self.overview.show_plan(drawn)
        self.checks.show_plan(drawn)
        self.schedule.show_plan(drawn, period)
        self.inspectors.show_plan(drawn)
        self.settings.refresh()
        self.record.refresh()

    def _show_preview(self, found: DrawPreview) -> None:
        drawn = found.in_force
        outlook, visits = found.outlook, found.terms.visits
        self._visits.show_value(visits)
        self.overview.show_outlook(outlook, visits)
        self.settings.offer(found.regions)
        self.inspectors.offer(found.regions)
        self._show_obstacles(found.obstacles)
        self._draw.setEnabled(not found.obstacles)
        current = drawn and not found.changes
        notes = drawn.notes if drawn and current else found.warnings
        show_text(self._warnings, describe_all(notes))
        if drawn and current:
            self._expected.setText(plan_expectation(drawn))
        else:
            expected = expectation(visits, outlook.planned, outlook.at_random)
            self._expected.setText("" if found.obstacles else expected)

        self._state_line.setVisible(drawn is not None)
        if drawn:
            caveat = changed_since(found.changes) if found.changes else ""
            self._show_state(drawn, caveat, found.may_export)
        self._show_exports()

    def _show_state(self, drawn: Plan, caveat: str, usable: bool) -> None:
        sound = all(check.met is not False for check in drawn.checks)
        parts = [
            _("Plan {code}, drawn {time}.").format(code=drawn.code, time=drawn.record.time[:16])
        ]
        if not caveat:
            parts.append(checks_summary(drawn))
        elif usable:
            parts += [caveat, _("It stays in force as drawn.")]
        else:
            parts += [caveat, _("Draw again, or keep it in force, before you export it.")]
        self._state.setText(" ".join(parts))
        set_role(self._state, "info" if usable and sound else "caution")
        self._keep.setVisible(not usable)

    def _show_exports(self) -> None:
        ready = self.exports.exportable is not None
        self._export.setEnabled(ready)
        for action in self._more.menu().actions()[:-1]:
            action.setEnabled(ready)
        self.schedule.allow_export(ready)
        set_role(self._draw, "" if self.in_force else "primary")

    def _show_obstacles(self, problems: tuple[Problem, ...]) -> None:
        text = describe_all(problems)
        if text and self.in_force:
            text = _("Before drawing again: {problems}").format(problems=text)
        show_text(self._obstacles, text)

    def _set_visits(self, visits: float) -> None:
        change_settings(self.workspace, _("Visits"), f"{visits:.0f}", visits=round(visits))

    def _set_period(self, period: Period) -> None:
        """The year forecast is left as the default, so that it moves on with next year's table."""
        assessment, drawn = self.workspace.assessment, self.workspace.project.fieldwork.in_force
        default = assessment is not None and period == Period(assessment.forecast.year)
        visits = drawn[period].record.terms.visits if period in drawn else None
        chosen = {"period": None if default else period} | ({"visits": visits} if visits else {})
        change_settings(self.workspace, _("Period"), str(period), **chosen)

    def _keep_plan(self) -> None:
        fieldwork = self.workspace.project.fieldwork
        if drawn := self.in_force:
            kept = replace(fieldwork, kept=(*fieldwork.kept, drawn.code))
            self.workspace.edit(N_("Kept a plan in force"), drawn.code, fieldwork=kept)

    def ask_to_draw(self, seed: str | None = None) -> None:
        """A draw cannot be undone, so superseding a plan that is in use is confirmed first."""
        drawn = self.in_force
        if not drawn or not is_kept(drawn, self.workspace.project.fieldwork):
            self.draw(seed)
            return
        text = _(
            "Plan {code} is in use. A new draw replaces its remaining visits; its results stay on "
            "record."
        ).format(code=drawn.code)
        box = QMessageBox(QMessageBox.Icon.NoIcon, _("Draw again"), text, parent=self)
        box.addButton(_("Draw again"), box.ButtonRole.AcceptRole).clicked.connect(
            lambda: self.draw(seed)
        )
        box.setDefaultButton(box.addButton(_("Cancel"), box.ButtonRole.RejectRole))
        box.finished.connect(box.deleteLater)
        box.open()

    def draw(self, seed: str | None = None) -> None:
        if self.workspace.assessment:
            title = _("Drawing the plan")
            self._drawing.work_out(new_plan(seed), self._drawn, title, self._refused)

    def _drawn(self, drawn: Plan) -> None:
        fieldwork = with_plan(self.workspace.project.fieldwork, drawn)
        self.workspace.edit(N_("Drew a plan"), drawn.code, fieldwork=fieldwork)
        self.tabs.setCurrentWidget(self.schedule)

    def _refused(self, refusal: Refusal) -> None:
        self._show_obstacles(refusal.problems)

    def _export_lists(self) -> None:
        assessment, panel = self.workspace.assessment, self.workspace.panel

        def write(path: Path, progress: Progress) -> None:
            assert assessment
            write_workbook(list_sheets(assessment, panel), path, progress)

        export(self, _("Positive and negative lists") + ".xlsx", write)
