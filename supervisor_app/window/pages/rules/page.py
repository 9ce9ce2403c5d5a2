"""The Rules page: the editors on the left, and their effect on the right."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTabWidget

from engine.jobs.rank import fitted_to
from engine.supervision.dossier import warnings_of
from engine.supervision.problems import RulesProblem
from engine.supervision.rules import load_rules, save_rules, with_preset
from supervisor_app.language import N_, _
from supervisor_app.window.dialogs import ask_files, export
from supervisor_app.window.pages.page import Page
from supervisor_app.window.pages.rules.classes import ClassesTab
from supervisor_app.window.pages.rules.editor import Editor
from supervisor_app.window.pages.rules.effect import RulesEffect
from supervisor_app.window.pages.rules.measures import MeasuresTab
from supervisor_app.window.pages.rules.schemes import SchemesTab
from supervisor_app.window.pages.rules.weights import WeightsTab
from supervisor_app.window.widgets.basics import button, card, label, menu_button, row, show_text
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.problems import describe_all


class RulesPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            workspace,
            _("Rules"),
            _("How forecasts become classes. The ranking follows as you edit."),
        )
        self.weights, self.schemes = WeightsTab(workspace), SchemesTab(workspace)
        self.classes, self.measures = ClassesTab(workspace), MeasuresTab(workspace)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(_("Rules"))
        self.tabs.addTab(self.weights, _("Weights"))
        self.tabs.addTab(self.schemes, _("Other ways to weigh"))
        self.tabs.addTab(self.classes, _("Thresholds and vetoes"))
        self.tabs.addTab(self.measures, _("Measures"))
        self.tabs.currentChanged.connect(self.follow)
        self.effect = RulesEffect(workspace)
        self._warning = label(role="caution", wrap=True)
        presets = {"default": _("Default, with vetoes"), "published": _("As published, no vetoes")}
        entries = [(title, partial(self.use_preset, name)) for name, title in presets.items()]
        self.tools.addWidget(menu_button(_("Presets"), entries))
        self.tools.addWidget(button(_("Load rules…"), self._choose_file, symbol="folder"))
        self.tools.addWidget(button(_("Save rules…"), self._save, symbol="export"))
        self.body.addWidget(self._warning)
        self.body.addLayout(row((card(self.tabs), 5), (self.effect, 3), gap=10), 1)

    def refresh(self) -> None:
        assessment, tab = self.workspace.assessment, self.tabs.currentWidget()
        assert assessment and isinstance(tab, Editor)
        tab.show_assessment(assessment)
        self.effect.show_assessment(assessment)
        backward = (w for w in warnings_of(assessment) if w.kind == RulesProblem.WEIGHT_REWARDS_BAD)
        show_text(self._warning, describe_all(backward))

    def hideEvent(self, event: QHideEvent) -> None:
        self.effect.baseline = None

    def use_preset(self, name: str) -> None:
        rules = with_preset(self.workspace.project.rules, name)
        self.workspace.edit(N_("Used a preset"), name, rules=rules)

    def load(self, path: Path) -> None:
        assert self.workspace.panel
        rules = fitted_to(self.workspace.panel, load_rules(path))
        self.workspace.edit(N_("Loaded rules"), path.name, rules=rules)

    def _choose_file(self) -> None:
        for path in ask_files(self, _("Load rules…"), "*.json")[:1]:
            self.load(path)

    def _save(self) -> None:
        rules = self.workspace.project.rules
        export(self, f"{_('Rules')}.json", lambda path, _progress: save_rules(rules, path))
