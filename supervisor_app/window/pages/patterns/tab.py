"""The patterns among the enterprises, and the paper's experiments on the user's own data."""

from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.factorisation.settings import FactorisationSettings
from engine.jobs.experiments import Experiments
from engine.session.evidence import EXPERIMENTS, PATTERNS
from supervisor_app.charts.experiments import comparison_chart, sensitivity_chart
from supervisor_app.language import N_, _
from supervisor_app.window.pages.patterns.groups_card import GroupsCard
from supervisor_app.window.pages.patterns.settings_form import SettingsForm
from supervisor_app.window.widgets.basics import (
    STRETCH,
    button,
    card,
    column,
    holder,
    label,
    row,
    scrolling,
)
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.window.widgets.on_screen import OnScreen
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording import patterns as words


class PatternsTab(QWidget):
    """Its work starts when the tab is first seen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._shown = OnScreen()
        self.groups = GroupsCard(self._open_group)
        self.form = SettingsForm(self._apply)
        self.verdict = label(role="info", wrap=True)
        self.resume = button(_("Resume"), workspace.resume)
        self.comparison = ChartView(_("MEBF comparison"), 210)
        self.sensitivity = ChartView(_("Sensitivity to k"), 260)
        self._compared_at = label(role="muted", wrap=True)
        self._charts = holder(
            column(
                self._compared_at,
                self.comparison,
                label("\n".join(words.measure_notes()), "muted", wrap=True),
                label(_("How the number of patterns matters"), "heading"),
                self.sensitivity,
                gap=10,
            )
        )
        tests = card(
            label(_("How well the patterns fill in hidden answers"), "heading"),
            label(f"{words.procedure_note()} {words.methods_note()}", "muted", wrap=True),
            row((self.verdict, 1), self.resume),
            self._charts,
        )
        settings = card(label(_("Pattern settings"), "heading"), self.form)
        self.setLayout(column(scrolling(column(self.groups, tests, settings, STRETCH, gap=10))))
        self._say(_("Testing the patterns"))
        workspace.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        workspace, rules = self.workspace, self.workspace.project.rules
        self.form.show_settings(rules.forecast.factorisation)
        if workspace.session.known(PATTERNS) is None:
            self.groups.show_patterns(None)
        if workspace.session.known(EXPERIMENTS) is None:
            self._shown.clear()
            self._say(_("Testing the patterns"))
        if not self.isVisible() or workspace.assessment is None:
            return
        self.groups.show_patterns(workspace.want(PATTERNS), rules.labels)
        found = workspace.want(EXPERIMENTS, _("Testing the patterns"))
        if workspace.is_stopped(EXPERIMENTS):
            self._say(_("The work was stopped"), resumable=True)
        elif found and self._shown.changes_to(found):
            self._show_experiments(found)

    def _say(self, text: str, *, charts: bool = False, resumable: bool = False) -> None:
        self.verdict.setText(text)
        self._charts.setVisible(charts)
        self.resume.setVisible(resumable)

    def _show_experiments(self, found: Experiments) -> None:
        self._say(words.verdict(found), charts=bool(found.trials))
        if found.trials:
            notes = [words.averaged_note(found), *words.sampling_notes(found)]
            self._compared_at.setText(" ".join(notes))
            self.comparison.show_chart(comparison_chart(found))
            self.sensitivity.show_chart(sensitivity_chart(found))

    def _open_group(self, number: int) -> None:
        if patterns := self.workspace.session.known(PATTERNS):
            title = words.group_label(patterns, number, self.workspace.project.rules.labels)
            self.workspace.show_rows(title, patterns.group_of == number)

    def _apply(self, settings: FactorisationSettings) -> None:
        rules = self.workspace.project.rules
        self.workspace.edit(
            N_("Changed the pattern settings"),
            words.settings_list(settings),
            rules=replace(rules, forecast=replace(rules.forecast, factorisation=settings)),
        )
