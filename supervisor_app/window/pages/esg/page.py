"""The ESG risk page: four studies a click away, the inspector's list first, then the analyst's."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QStackedLayout, QTabWidget

from engine.jobs.study import stand_in
from engine.progress import Progress, part
from engine.studies.descriptions import descriptions
from supervisor_app.language import _
from supervisor_app.reports.study import StudyReport, study_sheets
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.pages.esg.bench import Bench, Subject
from supervisor_app.window.pages.esg.drivers import DriversTab
from supervisor_app.window.pages.esg.firms import FirmsTab
from supervisor_app.window.pages.esg.models import FeaturesTab, ModelsTab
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
        self.subject = Subject(code)
        self._name, self._detail = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self._lines = column(self._name, self._detail, STRETCH, gap=0)
        self._lines.setContentsMargins(12, 7, 8, 7)
        self.setLayout(self._lines)

    def sizeHint(self) -> QSize:
        return self._lines.minimumSize()

    def offer(self, subject: Subject, detail: str) -> None:
        self.subject = subject
        self._name.setText(study_name(subject.code))
        self._detail.setText(detail)
        self.setAccessibleDescription(detail)
        self.setAccessibleName(study_name(subject.code))


class EsgPage(Page):
    needs = Need.PANEL

    def __init__(self, workspace: Workspace) -> None:
        purpose = _("Greenwashing, ESG performance, green innovation and carbon disclosure.")
        super().__init__(workspace, _("ESG risk"), purpose)
        self.bench = Bench(workspace, self)
        self._is_stale = True
        self._chosen: Subject | None = None
        self.tiles = {code: _Tile(code) for code in descriptions()}
        for tile in self.tiles.values():
            tile.clicked.connect(partial(self._pick, tile))
        self.other = Choice[Subject | None](_("Study something else"), chosen=self._choose)
        self.other.setMaximumWidth(240)
        exports = [
            (_("The list and the main charts"), partial(self.export, False)),
            (_("Everything, with the paper's set-up"), partial(self.export, True)),
        ]
        self._export = menu_button(_("Export"), exports)
        self.tools.addWidget(self.other)
        self.tools.addWidget(self._export)

        self.firms = FirmsTab(self.bench, workspace)
        self.scenarios, self.tuning = ScenariosTab(self.bench), TuningTab(self.bench)
        self.tabs = QTabWidget()
        for tab, title in (
            (self.firms, _("Ranked list")),
            (DriversTab(self.bench), _("Drivers")),
            (ModelsTab(self.bench), _("Models compared")),
            (FeaturesTab(self.bench), _("Features")),
            (self.scenarios, _("Subgroups and what-if")),
            (self.tuning, _("Tuning")),
        ):
            self.tabs.addTab(tab, title)
        self.absence, self._views = Placeholder(), QStackedLayout()
        self.body.addLayout(row(*self.tiles.values()))
        self.body.addLayout(self._views, 1)
        self._views.addWidget(self.absence)
        self._views.addWidget(self.tabs)
        self.bench.changed.connect(self._show)

    def outdate(self) -> None:
        self._is_stale |= self.bench.outdate()

    def refresh(self) -> None:
        if self._is_stale:
            self._is_stale = False
            self.bench.open(self._offer())
        else:
            self._show()

    def _offer(self) -> Subject:
        """Label the choices for this data. Gives the user's choice if it stands, else the first."""
        panel, rules = self.workspace.panel, self.workspace.project.rules
        assert panel is not None
        allowed: list[Subject] = []
        others: list[tuple[str, Subject | None]] = [(_("Study something else"), None)]
        for code, tile in self.tiles.items():
            lacking, other = descriptions()[code].lacking(panel), stand_in(panel, rules, code)
            names = _(", ").join(map(column_label, lacking))
            if not lacking:
                tile.offer(Subject(code), study_purpose(code))
                others += [(study_name(other), Subject(other))] if other else []
            elif other:
                tile.offer(Subject(other), _("In place of: {name}").format(name=study_name(code)))
            else:
                tile.offer(Subject(code), _("Needs: {names}").format(names=names))
            allowed += [tile.subject] if other or not lacking else []
        others += [(column_label(n, rules.labels), Subject(column=n)) for n in panel.numbers]
        self.other.set_options(others)
        tiles = [tile.subject for tile in self.tiles.values()]
        if self._chosen and self._chosen in (*tiles, *(subject for _text, subject in others)):
            return self._chosen
        return (*allowed, *tiles)[0]

    def _pick(self, tile: _Tile) -> None:
        self._choose(tile.subject)

    def _choose(self, subject: Subject | None) -> None:
        self._chosen = subject or self._chosen
        self.bench.open(subject or self.bench.subject)

    def _show(self) -> None:
        bench, say = self.bench, self.absence.say
        findings, subject = bench.findings, bench.subject
        for tile in self.tiles.values():
            tile.setChecked(tile.subject == subject)
        self.other.show_value(subject)
        self._export.setEnabled(findings is not None)
        if findings:
            for place in range(1, self.tabs.count()):
                self.tabs.setTabVisible(place, findings.inquiry is not None)
            self.tabs.tabBar().setVisible(findings.inquiry is not None)
        elif bench.failure:
            mend = (_("Go to Data"), lambda: self.workspace.go("data"))
            say("warning", _("This study cannot be run"), describe_all(bench.failure), mend)
        elif bench.working or self.workspace.working:
            say("wait", _("Running the study"))
        elif subject.is_indication and self.workspace.forecast is None:
            detail = describe_all(self.workspace.failure)
            say("wait", _("The work was stopped"), detail, (_("Resume"), self.workspace.resume))
        else:
            say("wait", _("The work was stopped"), "", (_("Resume"), lambda: bench.open(subject)))
        self._views.setCurrentIndex(int(findings is not None))

    def export(self, full: bool) -> None:
        findings = self.bench.findings
        if findings is None:
            return
        report = StudyReport(
            findings.study,
            sorted(each.name for each in self.workspace.project.sources),
            *self.firms.listing(),
            inquiry=findings.inquiry,
            comparison=findings.comparison,
            tunings=self.bench.tunings,
            more=self.scenarios.sheets(),
            full=full,
        )

        def write(path: Path, progress: Progress) -> None:
            sheets = study_sheets(report, part(progress, 0, 0.9))
            write_workbook(sheets, path, part(progress, 0.9, 1))

        export(self, f"{study_title(findings.study)}.xlsx", write)
