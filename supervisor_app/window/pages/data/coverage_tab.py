"""How much of each column is known in each year, and whether the last year is over."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from engine.arrays import Floats
from engine.tables.options import LastYear
from engine.tables.panel import Panel
from supervisor_app.language import N_, _, numeral
from supervisor_app.window.theme import GAP, colours
from supervisor_app.window.widgets.basics import Choice, column, label, row
from supervisor_app.window.widgets.cells import rounded
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import Field, alignment, text_field
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.numbers import percent

_NARROWEST, _ROOM_FOR_YEARS = 84, 720


class CoverageTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: tuple[object, ...] = ()
        self._table = TableView(_("Coverage"), _("Nothing has been read yet."))
        self._last_year = Choice[LastYear](_("The last year is"), chosen=self._set_last_year)
        explanation = _("In an unfinished year incidents count, but nobody earns a clean record.")
        guide = label(
            _(
                "The share of each year's enterprises that have a value. A blank is unknown, never"
                " zero."
            ),
            "muted",
            wrap=True,
        )
        top = row((guide, 1), label(_("The last year is"), explain=explanation), self._last_year)
        layout = column(top, (self._table, 1))
        layout.setContentsMargins(0, GAP, 0, 0)
        self.setLayout(layout)

    def show_panel(self, panel: Panel) -> None:
        project = self._workspace.project
        said, judged = project.options.last_year, _("judged by its dates")
        if said == LastYear.JUDGED:
            judged = (
                _("unfinished, by its dates") if panel.unfinished_year else _("over, by its dates")
            )
        choices = (judged, _("over"), _("unfinished"))
        self._last_year.set_options(zip(choices, LastYear, strict=True))
        self._last_year.show_value(said)
        if self._shown == (panel, project.rules.labels):
            return
        self._shown = (panel, project.rules.labels)
        reading = panel.reading
        names = [column_label(name, project.rules.labels) for name in reading.known]
        counts = np.array([reading.rows, *reading.known.values()], float)
        fields = [
            text_field(_("Column"), [_("Enterprises with a row"), *names], 280, sortable=False)
        ]
        width = max(_NARROWEST, _ROOM_FOR_YEARS // max(3, len(panel.years)))
        fields += [_year_field(year, counts[:, at], width) for at, year in enumerate(panel.years)]
        self._table.show_rows(fields, len(counts) if panel.years else 0)

    def _set_last_year(self, last_year: LastYear) -> None:
        options = replace(self._workspace.project.options, last_year=last_year)
        self._workspace.edit(
            N_("Said whether the last year is over"), self._last_year.currentText(), options=options
        )


def _year_field(year: int, counts: Floats, width: int) -> Field:
    """A year's column. Its first count is the number of rows in that year."""

    def text(at: int) -> str:
        if not at:
            return numeral(counts[0], ",.0f")
        return percent(counts[at] / counts[0]) if counts[at] else "–"

    def paint(painter: QPainter, cell: QRect, at: int) -> None:
        if at and counts[at]:
            bar = QRectF(cell.adjusted(0, 4, 0, -4))
            bar.setLeft(bar.right() - bar.width() * counts[at] / counts[0])
            rounded(painter, bar, colours().accent_tint, 3)
        painter.setPen(QColor(colours().text))
        painter.drawText(cell.adjusted(0, 0, -4, 0), alignment(right=True), text(at))

    return Field(
        str(year),
        text,
        width,
        right=True,
        paint=paint,
        detail=lambda at: numeral(counts[at], ",.0f"),
        sortable=False,
    )
