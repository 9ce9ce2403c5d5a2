"""What the rules do: the distribution with thresholds to drag, and who changed class."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame

from engine.arrays import ABSENT
from engine.supervision.assessment import CLASSES, Assessment
from engine.supervision.comparison import class_counts, class_moves, levels_in
from engine.supervision.thresholds import dragged
from supervisor_app.charts.scores import score_distribution
from supervisor_app.language import N_, _, ngettext, numeral, pgettext
from supervisor_app.reports.enterprise_columns import class_column
from supervisor_app.window.theme import colours
from supervisor_app.window.widgets.basics import button, column, label, row, show_text
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.window.widgets.fields import field_of
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import number_field
from supervisor_app.window.workspace import Workspace

_GRIP = 8


class ThresholdChart(ChartView):
    """`moved` carries the side (0 for C/B, 1 for B/A) and the score under the pointer."""

    moved = Signal(int, float)

    def __init__(self) -> None:
        super().__init__(_("Distribution of scores"), 150)
        self.thresholds = (0.0, 0.0)
        self._held: tuple[int, float] | None = None
        self.setMouseTracking(True)

    def x_of(self, score: float) -> float:
        assert self.rendering
        left, right, low, high = self.rendering.x_span
        return float(np.interp(score, (low, high), (left, right)))

    def _side_at(self, x: float) -> int | None:
        if self.rendering is None:
            return None
        low, high = map(self.x_of, self.thresholds)
        side = int(x > (low + high) / 2)
        return side if abs(x - (low, high)[side]) <= _GRIP else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        side = self._side_at(event.position().x())
        if side is not None and event.button() == Qt.MouseButton.LeftButton:
            self._held = (side, event.position().x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if self._held and self.rendering:
            self._held = (self._held[0], x)
            left, right, low, high = self.rendering.x_span
            self.moved.emit(self._held[0], float(np.interp(x, (left, right), (low, high))))
            self.update()
        elif self._side_at(x) is None:
            self.unsetCursor()
        else:
            self.setCursor(Qt.CursorShape.SplitHCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._held:
            with QPainter(self) as painter:
                painter.setPen(QPen(QColor(colours().accent), 2))
                painter.drawLine(round(self._held[1]), 0, round(self._held[1]), self.height())


class RulesEffect(QFrame):
    """Changes are counted from `baseline`, the assessment when the page was opened."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workspace = workspace
        self.baseline: Assessment | None = None
        self._shown: Assessment | None = None
        self.chart = ThresholdChart()
        self.chart.moved.connect(self._drag)
        self.counts = TableView(_("Classes"))
        self.moved = label(role="heading", wrap=True)
        self._moves = label(role="muted", wrap=True)
        self.show_them = button(_("Show them"), self._show_them, "link")
        hint = label(_("Drag a dashed line to move its threshold."), "muted", wrap=True)
        moved = row((self.moved, 1), self.show_them)
        self.setLayout(column((self.chart, 1), hint, self.counts, moved, self._moves, margin=12))

    def show_assessment(self, assessment: Assessment) -> None:
        self.baseline = self.baseline or assessment
        if assessment is not self._shown:
            self._shown = assessment
            self.chart.thresholds = assessment.thresholds
            self.chart.show_chart(score_distribution(assessment), smoothly=True)
        counts = class_counts(assessment)
        fields = [
            field_of(class_column(np.arange(len(CLASSES)))),
            number_field(_("Enterprises"), counts, width=80),
            number_field(pgettext("noun", "Share"), counts / counts.sum(), ".0%", 50),
        ]
        self.counts.show_rows(fields, len(CLASSES))
        self.counts.fit_height()
        moves = class_moves(levels_in(self.baseline, assessment), assessment.levels)
        np.fill_diagonal(moves, 0)
        total = int(moves.sum())
        text = ngettext(
            "{count:,} enterprise changed class", "{count:,} enterprises changed class", total
        )
        self.moved.setText(text.format(count=total) if total else _("Nobody has changed class"))
        parts = (
            f"{CLASSES[a]}→{CLASSES[b]}\u00a0{numeral(moves[a, b])}" for a, b in np.argwhere(moves)
        )
        show_text(self._moves, "    ".join(parts) or _("Counted from when you opened this page."))
        self.show_them.setEnabled(bool(total))

    def _drag(self, side: int, score: float) -> None:
        if assessment := self._workspace.assessment:
            rules, subject = (
                dragged(assessment, side, score),
                f"{('C/B', 'B/A')[side]}: {numeral(score, '.3f')}",
            )
            self._workspace.edit(N_("Changed the thresholds"), subject, merge=True, rules=rules)

    def _show_them(self) -> None:
        assert self.baseline and self._shown
        before = levels_in(self.baseline, self._shown)
        changed = (before != self._shown.levels) & (before != ABSENT)
        self._workspace.show_rows(_("Changed class with the rules"), changed)
