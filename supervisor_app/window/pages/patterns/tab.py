"""The patterns among the enterprises, and the paper's experiments on the user's own data."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.factorisation.groups import Patterns
from engine.factorisation.settings import FactorisationSettings
from engine.forecasting.forecast import Forecast
from engine.jobs.experiments import Experiments, experiments, patterns
from engine.progress import Progress
from supervisor_app.language import N_, _
from supervisor_app.window.pages.patterns.groups_card import GroupsCard
from supervisor_app.window.pages.patterns.settings_form import SettingsForm
from supervisor_app.window.tasks import Task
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
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording import patterns as words

if TYPE_CHECKING:
    from supervisor_app.charts.style import Drawing


@dataclass(frozen=True)
class _Tested:
    experiments: Experiments
    comparison: "Drawing"
    sensitivity: "Drawing"


class PatternsTab(QWidget):
    """`patterns` and `experiments` are true of the workspace's forecast, or None.

    Both are worked out when the tab is first seen, and again after anything that refits.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.patterns: Patterns | None = None
        self.experiments: Experiments | None = None
        self._forecast: Forecast | None = None
        self._grouping, self._testing = Task(self), Task(self)
        self.groups = GroupsCard(self._open_group)
        self.form = SettingsForm(self._apply)
        self.verdict = label(role="info", wrap=True)
        self.resume = button(_("Resume"), self._test)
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
        self._forget()
        workspace.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        forecast, rules = self.workspace.forecast, self.workspace.project.rules
        self.form.show_settings(rules.forecast.factorisation)
        if self._forecast is not None and self._forecast is not forecast:
            self._forget()
        if not self.isVisible() or forecast is None:
            return
        if self._forecast is None:
            self._forecast = forecast
            self._grouping.start(
                lambda progress: patterns(forecast, rules.indicators, rules.forecast.factorisation),
                self._grouped,
            )
            self._test()
        self.groups.show_patterns(self.patterns, rules.labels)

    def _forget(self) -> None:
        self._forecast = self.patterns = self.experiments = None
        self._grouping.cancel()
        self._testing.cancel()
        self.groups.show_patterns(None)
        self._say(_("Testing the patterns"))

    def _say(self, text: str, *, charts: bool = False, resumable: bool = False) -> None:
        self.verdict.setText(text)
        self._charts.setVisible(charts)
        self.resume.setVisible(resumable)

    def _grouped(self, found: Patterns) -> None:
        self.patterns = found
        self.groups.show_patterns(found, self.workspace.project.rules.labels)

    def _test(self) -> None:
        panel, rules = self.workspace.panel, self.workspace.project.rules
        if panel is None:
            return

        def work(progress: Progress) -> _Tested:
            from supervisor_app.charts.experiments import comparison_chart, sensitivity_chart

            found = experiments(panel, rules.indicators, rules.forecast.factorisation, progress)
            return _Tested(found, comparison_chart(found), sensitivity_chart(found))

        self._say(_("Testing the patterns"))
        self._testing.start(
            work,
            self._tested,
            _("Testing the patterns"),
            stopped=lambda: self._say(_("The work was stopped"), resumable=True),
        )

    def _tested(self, tested: _Tested) -> None:
        found = self.experiments = tested.experiments
        self._say(words.verdict(found), charts=bool(found.trials))
        if found.trials:
            notes = [words.averaged_note(found), *words.sampling_notes(found)]
            self._compared_at.setText(" ".join(notes))
            self.comparison.show_chart(tested.comparison)
            self.sensitivity.show_chart(tested.sensitivity)

    def _open_group(self, number: int) -> None:
        if self.patterns:
            title = words.group_label(self.patterns, number, self.workspace.project.rules.labels)
            self.workspace.show_rows(title, self.patterns.group_of == number)

    def _apply(self, settings: FactorisationSettings) -> None:
        rules = self.workspace.project.rules
        self.workspace.edit(
            N_("Changed the pattern settings"),
            words.settings_list(settings),
            rules=replace(rules, forecast=replace(rules.forecast, factorisation=settings)),
        )
