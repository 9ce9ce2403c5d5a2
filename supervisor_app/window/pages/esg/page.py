"""The ESG risk page: four studies a click away, the inspector's list first, then the analyst's."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QStackedLayout, QTabWidget

from engine.jobs.study import indication_for, stand_in
from engine.progress import Progress, part
from engine.session.parts import FILE_NAMES, FIT_RULES
from engine.session.studies import StudyChoice
from engine.studies.descriptions import descriptions
from supervisor_app.language import _
from supervisor_app.reports.study import StudyReport, study_sheets
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.pages.esg.drivers import DriversTab
from supervisor_app.window.pages.esg.firms import FirmsTab
from supervisor_app.window.pages.esg.models import FeaturesTab, ModelsTab
from supervisor_app.window.pages.esg.open_study import OpenStudy
from supervisor_app.window.pages.esg.scenarios import ScenariosTab
from supervisor_app.window.pages.esg.tuning import TuningTab
from supervisor_app.window.pages.page import Need, Page
from supervisor_app.window.widgets.basics import (
    STRETCH,
    Choice,
    column,
    label,
    menu_button,
    row,
)
from supervisor_app.window.widgets.on_screen import OnScreen
from supervisor_app.window.widgets.placeholder import Placeholder
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.problems import describe_all
from supervisor_app.wording.studies import study_name, study_purpose, study_title


class _Tile(QPushButton):
    """A study, and what it tells or what it needs."""

    def __init__(self, code: str) -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self.choice = StudyChoice(code)
        self._name, self._detail = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self._lines = column(self._name, self._detail, STRETCH, gap=0)
        self._lines.setContentsMargins(12, 7, 8, 7)
        self.setLayout(self._lines)

    def sizeHint(self) -> QSize:
        return self._lines.minimumSize()

    def offer(self, choice: StudyChoice, detail: str) -> None:
        self.choice = choice
        self._name.setText(study_name(choice.code))
        self._detail.setText(detail)
        self.setAccessibleDescription(detail)
        self.setAccessibleName(study_name(choice.code))


class EsgPage(Page):
    needs = Need.PANEL

    def __init__(self, workspace: Workspace) -> None:
        purpose = _("Greenwashing, ESG performance, green innovation and carbon disclosure.")
        super().__init__(workspace, _("ESG risk"), purpose)
        self.open_study = OpenStudy(workspace, self)
        self._offered = OnScreen()
        self._chosen: StudyChoice | None = None
        self.tiles = {code: _Tile(code) for code in descriptions()}
        for tile in self.tiles.values():
            tile.clicked.connect(partial(self._pick, tile))
        self.other = Choice[StudyChoice | None](_("Study something else"), chosen=self._choose)
        self.other.setMaximumWidth(240)
        exports = [
            (_("The list and the main charts"), partial(self.export, False)),
            (_("Everything, with the paper's set-up"), partial(self.export, True)),
        ]
        self._export = menu_button(_("Export"), exports)
        self.tools.addWidget(self.other)
        self.tools.addWidget(self._export)

        self.firms = FirmsTab(self.open_study)
        self.scenarios, self.tuning = ScenariosTab(self.open_study), TuningTab(self.open_study)
        self.tabs = QTabWidget()
        for tab, title in (
            (self.firms, _("Ranked list")),
            (DriversTab(self.open_study), _("Drivers")),
            (ModelsTab(self.open_study), _("Models compared")),
            (FeaturesTab(self.open_study), _("Features")),
            (self.scenarios, _("Subgroups and what-if")),
            (self.tuning, _("Tuning")),
        ):
            self.tabs.addTab(tab, title)
        self.absence, self._views = Placeholder(), QStackedLayout()
        self.body.addLayout(row(*self.tiles.values()))
        self.body.addLayout(self._views, 1)
        self._views.addWidget(self.absence)
        self._views.addWidget(self.tabs)
        self.open_study.changed.connect(self._show)

    def release(self) -> None:
        self._offered.clear()

    def refresh(self) -> None:
        workspace = self.workspace
        is_new = self._offered.changes_to(workspace.panel, workspace.session.get(FIT_RULES))
        self.open_study.open(self._offer() if is_new else self.open_study.choice)

    def _offer(self) -> StudyChoice:
        """Label the tiles for this data. Returns the user's choice if still offered, else the
        first.
        """
        panel, rules = self.workspace.panel, self.workspace.project.rules
        assert panel is not None
        allowed: list[StudyChoice] = []
        others: list[tuple[str, StudyChoice | None]] = [(_("Study something else"), None)]
        for code, tile in self.tiles.items():
            lacking, other = descriptions()[code].lacking(panel), stand_in(panel, rules, code)
            if other:
                detail = _("In place of: {name}").format(name=study_name(code))
                tile.offer(StudyChoice(other), detail)
            elif lacking:
                names = _(", ").join(map(column_label, lacking))
                tile.offer(StudyChoice(code), _("Needs: {names}").format(names=names))
            else:
                tile.offer(StudyChoice(code), study_purpose(code))
                beside = indication_for(panel, rules, code)
                others += [(study_name(beside), StudyChoice(beside))] if beside else []
            allowed += [tile.choice] if other or not lacking else []
        others += [(column_label(n, rules.labels), StudyChoice(column=n)) for n in panel.numbers]
        self.other.set_options(others)
        tiles = [tile.choice for tile in self.tiles.values()]
        if self._chosen and self._chosen in (*tiles, *(choice for _text, choice in others)):
            return self._chosen
        return (*allowed, *tiles)[0]

    def _pick(self, tile: _Tile) -> None:
        self._choose(tile.choice)

    def _choose(self, choice: StudyChoice | None) -> None:
        self._chosen = choice or self._chosen
        if self.workspace.is_stopped(self.open_study.value):
            self.workspace.abandon(self.open_study.value)
        self.open_study.open(choice or self.open_study.choice)

    def _show(self) -> None:
        open_study, say = self.open_study, self.absence.say
        listed, choice = open_study.listed, open_study.choice
        for tile in self.tiles.values():
            tile.setChecked(tile.choice == choice)
        self.other.show_value(choice)
        self._export.setEnabled(listed is not None)
        if listed:
            for place in range(1, self.tabs.count()):
                self.tabs.setTabVisible(place, listed.inquiry is not None)
            self.tabs.tabBar().setVisible(listed.inquiry is not None)
        elif refused := self.workspace.refusal_of(open_study.value):
            mend = (_("Go to Data"), lambda: self.workspace.go("data"))
            say("warning", _("This study cannot be run"), describe_all(refused), mend)
        elif self.workspace.is_stopped(open_study.value):
            self.absence.say_stopped(self.workspace.resume)
        else:
            say("wait", _("Running the study"))
        self._views.setCurrentIndex(int(listed is not None))

    def export(self, full: bool) -> None:
        listed = self.open_study.listed
        if listed is None:
            return
        report = StudyReport(
            listed.study,
            self.workspace.session.get(FILE_NAMES),
            *self.firms.listing(),
            inquiry=listed.inquiry,
            comparison=self.open_study.comparison,
            tunings=self.open_study.tunings,
            more=self.scenarios.sheets(),
            full=full,
        )

        def write(path: Path, progress: Progress) -> None:
            sheets = study_sheets(report, part(progress, 0, 0.9))
            write_workbook(sheets, path, part(progress, 0.9, 1))

        export(self, f"{study_title(listed.study)}.xlsx", write)
