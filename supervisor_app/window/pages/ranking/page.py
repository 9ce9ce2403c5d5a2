"""The Ranking page: class counts, filters, the table and, beside it, one enterprise."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QCheckBox, QSplitter

from engine.arrays import Bools
from engine.progress import Progress
from engine.session.parts import FILE_NAMES
from engine.supervision.assessment import CLASSES
from engine.supervision.dossier import warnings_of
from engine.tables.problems import TableProblem
from supervisor_app.charts.scores import score_distribution
from supervisor_app.language import _, ngettext, pgettext
from supervisor_app.reports.ranking import RankingRows, ranking_sheets
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.notices import notify
from supervisor_app.window.pages.page import Page
from supervisor_app.window.pages.ranking.details import RankingDetails
from supervisor_app.window.pages.ranking.enterprise.panel import EnterprisePanel
from supervisor_app.window.pages.ranking.fields import (
    comparisons,
    marks_legend,
    ranking_fields,
)
from supervisor_app.window.pages.ranking.filters import Filters, Subset
from supervisor_app.window.widgets.basics import (
    button,
    card,
    column,
    holder,
    label,
    row,
    show_text,
)
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.window.widgets.classes import ClassTiles
from supervisor_app.window.widgets.on_screen import OnScreen
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.measures import class_title, method_label
from supervisor_app.wording.problems import describe_all

_PANEL_WIDTH = 430
_ROOM_FOR_CHART = 660
_ROOM_FOR_FILTERS = 620
_ROOM_FOR_TILES = 480


class RankingPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, _("Ranking"), _("Who should be visited first, and why?"))
        self._assessment_shown, self._details_shown = OnScreen(), OnScreen()
        self.details = RankingDetails()
        self.tiles, self.filters = ClassTiles(), Filters()
        self.chart = ChartView(_("Distribution of scores"), 62)
        self._chart_card = card(self.chart, margin=4)
        self._summary = holder(row(self.tiles, (self._chart_card, 1)))
        self._summary.setFixedHeight(74)
        self.table = TableView(_("Ranking"), _("No enterprise matches. Try fewer filters."))
        self.enterprise = EnterprisePanel(workspace)
        self.enterprise.hide()
        self.notes = label(role="caution", wrap=True)
        self.unread = button("", lambda: workspace.go("data"), "link", "warning")
        self.count = label(role="muted")
        self._legend = label(role="muted", wrap=True)
        self._columns = button("", self._choose_columns, symbol="columns")
        self._columns.setAccessibleName(_("Choose columns"))
        self._columns.setToolTip(_("Choose columns"))
        self.with_shap = QCheckBox(_("With SHAP values"))
        self.with_shap.setToolTip(_("Add a sheet with each fact's exact share of each score."))
        for tool in (
            self.unread,
            self.with_shap,
            button(_("Export"), self.export, symbol="export"),
            button(_("Plan visits"), lambda: workspace.go("plan"), "primary", "plan"),
        ):
            self.tools.addWidget(tool)

        foot = row((self._legend, 1), self.count, gap=16)
        self.count.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._list = holder(
            column(self._summary, row((self.filters, 1), self._columns), (self.table, 1), foot)
        )
        self._list.setMinimumWidth(380)
        self._split = QSplitter(childrenCollapsible=False, handleWidth=10)
        self._split.addWidget(self._list)
        self._split.addWidget(self.enterprise)
        self._split.setStretchFactor(0, 1)
        self._split.splitterMoved.connect(self._fit)
        self.body.addWidget(self.notes)
        self.body.addWidget(self._split, 1)

        self.tiles.toggled.connect(self._filter)
        self.filters.changed.connect(self._filter)
        self.table.current_changed.connect(self._open)
        self.table.row_activated.connect(self._open)
        self.table.clicked.connect(lambda index: self._open(int(self.table.rows[index.row()])))
        self.enterprise.closed.connect(self._close)
        QShortcut(QKeySequence.StandardKey.Find, self, self.filters.search.setFocus)
        QShortcut(QKeySequence("Ctrl+E"), self, self.export)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self, self._close)

    def release(self) -> None:
        self._assessment_shown.clear()
        self._details_shown.clear()
        self.details, self.filters.group = RankingDetails(), None
        self.table.show_rows(self.table.array.fields, 0)
        self.enterprise.hide()

    def refresh(self) -> None:
        assessment, panel = self.workspace.assessment, self.workspace.panel
        assert assessment and panel
        self.subtitle.setText(
            _("Forecast for {year}. Method: {method}.").format(
                year=assessment.forecast.year, method=method_label(assessment.forecast.method)
            )
        )
        if self._assessment_shown.changes_to(assessment):
            count = len(panel.problems)
            text = ngettext("{count:,} note on the data", "{count:,} notes on the data", count)
            self.unread.setText(text.format(count=count))
            self.unread.setVisible(bool(count))
            thin = [each for each in panel.problems if each.kind == TableProblem.THIN_YEAR]
            show_text(self.notes, describe_all([*thin, *warnings_of(assessment)][:3]))
            self.tiles.show_counts(assessment)
            self.chart.show_chart(score_distribution(assessment, compact=True))
            self._legend.setText(marks_legend(assessment)[:400])
        self.details = RankingDetails.wanted_from(self.workspace)
        if self._details_shown.changes_to(assessment, *vars(self.details).values()):
            self.filters.offer(assessment, self.details)
            self._filter()
        self.enterprise.refresh()
        self._fit()

    def show_enterprise(self, enterprise_id: str) -> None:
        assessment = self.workspace.assessment
        row = assessment.row_of(enterprise_id) if assessment else None
        if row is None:
            notify(_("{id} is not in the ranking.").format(id=enterprise_id))
            return
        if row not in self.table.rows:
            self._reset()
        self.table.select(row)
        self._open(row)

    def show_group(self, title: str, chosen: Bools) -> None:
        self._reset()
        self.filters.group = Subset(title, chosen)
        if assessment := self.workspace.assessment:
            self.filters.offer(assessment, self.details)
        self.filters.subset.show_value(title)
        self._filter()

    def export(self) -> None:
        assessment, rows = self.workspace.assessment, self.table.rows
        if assessment is None:
            return
        on_screen = {each.header for each in self.table.shown_fields()}
        extra = [c for c in comparisons(assessment, self.details).values() if c.header in on_screen]
        listing = RankingRows(rows, self._selection(), extra, self.with_shap.isChecked())
        files = self.workspace.session.get(FILE_NAMES)

        def write(path: Path, progress: Progress) -> None:
            write_workbook(ranking_sheets(assessment, files, listing), path, progress)

        export(self, f"{_('Ranking')} {assessment.forecast.year}.xlsx", write)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _selection(self) -> str:
        parts = [class_title(CLASSES[level]) for level in self.tiles.levels]
        parts += self.filters.described()
        header, descending = self.table.array.sorted_by or (
            pgettext("inspection priority", "Rank"),
            False,
        )
        template = (
            _("As on screen. Filter: {filters}. Sorted by {column}, reversed.")
            if descending
            else _("As on screen. Filter: {filters}. Sorted by {column}.")
        )
        return template.format(filters=_("; ").join(parts) or _("none"), column=header)

    def _filter(self) -> None:
        assessment = self.workspace.assessment
        if assessment is None:
            return
        kept = self.filters.matches(len(assessment.order), self.details)
        if self.tiles.levels:
            kept = kept & np.isin(assessment.levels, self.tiles.levels)
        array = self.table.array
        fields = ranking_fields(assessment, self.details, lambda: array.rows)
        self.table.show_rows(fields, assessment.order[kept[assessment.order]])
        counts = {"shown": len(self.table.rows), "total": len(kept)}
        self.count.setText(_("{shown:,} of {total:,}").format(**counts))

    def _reset(self) -> None:
        for tile in self.tiles.tiles:
            tile.setChecked(False)
        self.filters.reset()
        self._filter()

    def _open(self, row: int) -> None:
        if self.enterprise.isHidden():
            self.enterprise.show()
            self._split.setSizes([self._split.width() - _PANEL_WIDTH, _PANEL_WIDTH])
            self._fit()
        self.enterprise.show_row(row)

    def _close(self) -> None:
        self.enterprise.hide()
        self._fit()
        self.table.setFocus()

    def _fit(self) -> None:
        """Hide the chart, the tiles and the legend as room runs short, so that the list keeps its
        own.
        """
        beside = 0 if self.enterprise.isHidden() else max(self.enterprise.width(), _PANEL_WIDTH)
        width = self.width() - beside
        self._chart_card.setVisible(width >= _ROOM_FOR_CHART)
        self._summary.setVisible(width >= _ROOM_FOR_TILES + 40 or bool(self.tiles.levels))
        self.filters.set_narrow(width < _ROOM_FOR_FILTERS)
        self._legend.setVisible(self.height() > 560)

    def _choose_columns(self) -> None:
        self.table.choose_columns(self._columns.mapToGlobal(QPoint(0, self._columns.height())))
