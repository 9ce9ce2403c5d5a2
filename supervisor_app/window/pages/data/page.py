"""The Data page: the files, the indicators, coverage and problems, each on a tab."""

from PySide6.QtWidgets import QTabWidget

from engine.problems import Place
from engine.supervision.problems import RulesProblem
from engine.tables.panel import Panel
from engine.tables.problems import Severity, severity
from supervisor_app.language import _, ngettext, numeral, pgettext
from supervisor_app.reports.template import template_sheets
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import ask_files, export
from supervisor_app.window.pages.data.coverage_tab import CoverageTab
from supervisor_app.window.pages.data.files_tab import FilesTab
from supervisor_app.window.pages.data.indicators_tab import IndicatorsTab
from supervisor_app.window.pages.data.names_tab import NamesTab
from supervisor_app.window.pages.data.problems_tab import ProblemsTab
from supervisor_app.window.pages.page import Need, Page
from supervisor_app.window.widgets.basics import button, label, set_role, show_text
from supervisor_app.window.widgets.placeholder import Placeholder
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.problems import describe_all, place
from supervisor_app.wording.reading import reading_summary

_NOTHING = Panel.empty()
_ABOUT_INDICATORS = (
    RulesProblem.NO_INDICATORS,
    RulesProblem.NO_SUCH_COLUMN,
    RulesProblem.NOT_YES_NO,
)


class DataPage(Page):
    """While the files are read again, the last reading stays on screen."""

    needs = Need.NOTHING

    def __init__(self, workspace: Workspace) -> None:
        self._about = _("What was read from your files, and how it was understood.")
        super().__init__(workspace, _("Data"), self._about)
        self._led_to: object = None
        self._onward = button(_("See the ranking"), lambda: workspace.go("ranking"), "primary")
        self._resume = button(_("Resume"), workspace.resume)
        self.tools.addWidget(button(_("Save a blank template"), self._save_template, "link"))
        self.tools.addWidget(button(_("Add files"), self._add_files, symbol="add"))
        self.tools.addWidget(self._resume)
        self.tools.addWidget(self._onward)
        self._banner, self._empty = label(role="info", wrap=True), Placeholder()
        hint = _(
            "Drop your tables anywhere in this window, just as they came. If you have none, fill "
            "in the blank template."
        )
        self._empty.say("drop", _("No data yet"), hint)
        self._files, self._indicators = FilesTab(workspace), IndicatorsTab(workspace)
        self._coverage, self._problems = CoverageTab(workspace), ProblemsTab(workspace)
        self._names = NamesTab(workspace)
        self._problems.place_wanted.connect(self._show_place)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(_("Data"))
        self.tabs.addTab(self._files, _("Files"))
        self.tabs.addTab(self._indicators, _("Indicators"))
        self.tabs.addTab(self._coverage, _("Coverage"))
        self.tabs.addTab(self._problems, pgettext("in the files", "Problems"))
        self.tabs.addTab(self._names, _("Names to confirm"))
        self.tabs.currentChanged.connect(self.refresh)
        self.body.addWidget(self._banner)
        self.body.addWidget(self._empty, 1)
        self.body.addWidget(self.tabs, 1)

    def refresh(self) -> None:
        workspace = self.workspace
        has_files = bool(workspace.project.sources)
        panel = workspace.last_panel or _NOTHING
        self._empty.setVisible(not has_files)
        self.tabs.setVisible(has_files)
        self._onward.setVisible(has_files)
        self._onward.setEnabled(bool(panel.years) and not workspace.failure)
        is_stopped = not (workspace.working or workspace.failure or workspace.assessment)
        self._resume.setVisible(has_files and is_stopped)
        self._announce(panel)
        self._lead(panel)
        said = workspace.project.options.same_as
        matches = [each for each in panel.reading.near_matches if each.name not in said]
        self._count(panel, len({each.name for each in matches}))
        match self.tabs.currentWidget():
            case FilesTab():
                self._files.show_reading(panel.reading)
            case IndicatorsTab() | CoverageTab() as tab:
                tab.show_panel(panel)
            case ProblemsTab():
                self._problems.show_problems(panel.problems)
            case NamesTab():
                self._names.show_matches(matches)

    def _announce(self, panel: Panel) -> None:
        workspace = self.workspace
        summary = self._about
        if workspace.project.sources and workspace.panel is None:
            summary = workspace.working or _("The work was stopped")
        elif panel.years:
            summary = reading_summary(panel.reading, panel.years, len(panel.register))
        self.subtitle.setText(summary)
        refused = [each.place for each in panel.problems if severity(each) == Severity.REFUSED]
        text, role = "", "bad"
        if workspace.panel is not None and not panel.years:
            text = _(
                "Nothing could be used yet. Choose a file below to see why, and to correct it."
            )
        elif self._lacks_indicators() and not panel.flags:
            text = _(
                "No column holds yes and no, so there is nothing to rank on. Add a table of "
                "violations or inspections. Scores and grades are studied on the ESG risk page."
            )
            role = "info"
        elif self._lacks_indicators():
            text, role = (
                _("One step is left: tick the columns to rank on, on the Indicators tab."),
                "info",
            )
        elif workspace.failure:
            text = describe_all(workspace.failure)
        elif refused:
            role = "caution"
            text = ngettext(
                "{first} could not be read. The other tables were.",
                "{count:,} tables, such as {first}, could not be read. The others were.",
                len(refused),
            ).format(count=len(refused), first=place(refused[0]))
        # While the ticks take effect, the list must not move under the pointer.
        if text or self.tabs.currentWidget() is not self._indicators or self._banner.isHidden():
            show_text(self._banner, text)
            set_role(self._banner, role)
        else:
            self._banner.setText(_("Tick any others that count, then go on to the ranking."))

    def _lacks_indicators(self) -> bool:
        return any(each.kind == RulesProblem.NO_INDICATORS for each in self.workspace.failure)

    def _lead(self, panel: Panel) -> None:
        """Open the tab that needs the user, once for each set of files."""
        workspace = self.workspace
        if workspace.working or workspace.project.sources is self._led_to:
            return
        self._led_to = workspace.project.sources
        if workspace.failure:
            is_about = panel.flags and workspace.failure[0].kind in _ABOUT_INDICATORS
            self.tabs.setCurrentWidget(self._indicators if is_about else self._files)

    def _count(self, panel: Panel, names: int) -> None:
        for tab, title, count in (
            (self._problems, pgettext("in the files", "Problems"), len(panel.problems)),
            (self._names, _("Names to confirm"), names),
        ):
            self.tabs.setTabText(
                self.tabs.indexOf(tab), f"{title} ({numeral(count)})" if count else title
            )
        self.tabs.setTabVisible(self.tabs.indexOf(self._names), bool(names))

    def _show_place(self, where: Place) -> None:
        if where.file:
            self.tabs.setCurrentWidget(self._files)
            self._files.select(where)

    def _add_files(self) -> None:
        if paths := ask_files(self, _("Add files")):
            self.window().open_paths(paths)  # type: ignore[attr-defined]

    def _save_template(self) -> None:
        sheets = template_sheets(self.workspace.project.rules.indicators)
        export(
            self,
            _("Blank template") + ".xlsx",
            lambda path, progress: write_workbook(sheets, path, progress),
        )
