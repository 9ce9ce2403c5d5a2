"""The table that every page uses: it sorts, copies into Excel and lets the user choose columns."""

import csv
import io
import json
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QPoint, QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from engine.arrays import Ints
from engine.progress import Progress
from supervisor_app.language import _
from supervisor_app.reports.csv_table import guarded
from supervisor_app.window.preferences import recall, remember
from supervisor_app.window.tasks import Task
from supervisor_app.window.theme import GAP, colours
from supervisor_app.window.widgets.table_model import ArrayModel, Field, Index, alignment

ROW_HEIGHT = 30
_COPIED_AT_ONCE = 200
_WIDE = 150


class TableView(QTableView):
    """`current_changed` and `row_activated` carry a row of the underlying arrays."""

    current_changed = Signal(int)
    row_activated = Signal(int)

    def __init__(self, name: str, empty_text: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.empty_text = empty_text
        self.array = ArrayModel()
        self.array.setParent(self)
        self.setModel(self.array)
        self._copying = Task(self)
        self._spare = ("", 0)
        self._choice_key = f"columns/{name}"
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        # With the table's selection, the header would ask about every row after "select all".
        header.setSelectionModel(QItemSelectionModel(self.array, header))
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(self._header_clicked)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(
            lambda at: self.choose_columns(header.mapToGlobal(at))
        )
        self.selectionModel().currentRowChanged.connect(self._moved)
        self.activated.connect(lambda index: self.row_activated.emit(int(self.rows[index.row()])))

    @property
    def rows(self) -> Ints:
        """The underlying rows, as filtered and sorted on screen."""
        return self.array.rows

    @property
    def current(self) -> int | None:
        index = self.currentIndex()
        return int(self.rows[index.row()]) if index.isValid() else None

    def show_rows(self, fields: Sequence[Field], rows: Ints | int) -> None:
        """Show these rows, or the first so many. The sort order, and the current row, stay."""
        current = self.current
        before = [(each.header, each.width) for each in self.array.fields]
        after = [(each.header, each.width) for each in fields]
        unchanged = {header for header, _width in {*before} & {*after}}
        widths = {header: width for header, width in self._widths().items() if header in unchanged}
        self.array.show(fields, np.arange(rows) if isinstance(rows, int) else rows)
        if before != after:
            self._lay_out(widths)
        self._keep(current)

    def select(self, row: int) -> bool:
        """Make an underlying row current, if it is shown."""
        found = np.flatnonzero(self.rows == row)
        for position in found[:1].tolist():
            flag = QItemSelectionModel.SelectionFlag
            index = self.array.index(position, max(0, self.columnAt(0)))
            self.selectionModel().setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)
        return bool(len(found))

    def selected_rows(self) -> Ints:
        chosen = np.zeros(len(self.rows), dtype=bool)
        selection = self.selectionModel().selection()
        for span in map(selection.at, range(selection.count())):
            chosen[span.top() : span.bottom() + 1] = True
        return self.rows[chosen]

    def shown_fields(self) -> list[Field]:
        return [each for at, each in enumerate(self.array.fields) if not self.isColumnHidden(at)]

    def fit_height(self) -> None:
        """For a short table inside a scrolling page."""
        rows = max(1, len(self.rows)) * ROW_HEIGHT
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + 14)

    def sort_by(self, position: int, descending: bool = False) -> None:
        current = self.current
        self.array.sort_by(self.array.fields[position].header, descending)
        self._show_sorting()
        self._keep(current)
        self.scrollToTop()

    def choose_columns(self, at: QPoint) -> None:
        menu = QMenu(self)
        for position, field in enumerate(self.array.fields):
            action = menu.addAction(field.header.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(not self.isColumnHidden(position))
            action.setEnabled(not action.isChecked() or len(self.shown_fields()) > 1)
            action.toggled.connect(lambda on, position=position: self.show_column(position, on))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(at)

    def show_column(self, position: int, shown: bool) -> None:
        choices = self._choices() | {self.array.fields[position].header: shown}
        remember(self._choice_key, json.dumps(choices))
        self._lay_out(self._widths())

    def copy(self) -> None:
        fields, rows = self.shown_fields(), self.selected_rows().tolist()

        def as_text(progress: Progress) -> str:
            text = io.StringIO()
            writer = csv.writer(text, dialect="excel-tab")
            writer.writerow(guarded(field.header) for field in fields)
            for done, row in enumerate(rows):
                progress(done / len(rows))
                writer.writerow(_pasted(field, row) for field in fields)
            return text.getvalue()

        title = _("Copying") if len(rows) > _COPIED_AT_ONCE else ""
        self._copying.start(as_text, QGuiApplication.clipboard().setText, title)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Turned off, because Qt's own search would ask for the text of every row."""

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint all cells at once. Each call from Qt into Python must wait for the interpreter's
        lock.
        """
        palette, area = colours(), self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not len(self.rows):
                painter.setPen(QColor(palette.muted))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.empty_text)
                return
            columns = [
                (field, left, width)
                for at, field in enumerate(self.array.fields)
                if (width := self.columnWidth(at))
                and -width < (left := self.columnViewportPosition(at)) < area.width()
            ]
            first = max(0, self.rowAt(0))
            for position in range(
                first, min(len(self.rows), first + area.height() // ROW_HEIGHT + 2)
            ):
                line = QRect(0, self.rowViewportPosition(position), area.width(), ROW_HEIGHT)
                self._paint_row(painter, line, position, columns)

    def _paint_row(
        self, painter: QPainter, line: QRect, position: int, columns: list[tuple[Field, int, int]]
    ) -> None:
        palette, row = colours(), int(self.rows[position])
        if self.selectionModel().isSelected(self.array.index(position, 0)):
            painter.fillRect(line, QColor(palette.accent_tint))
        if position == self.currentIndex().row() and self.hasFocus():
            painter.fillRect(0, line.top(), 3, ROW_HEIGHT, QColor(palette.accent))
        painter.fillRect(0, line.bottom(), line.width(), 1, QColor(palette.page))
        metrics = painter.fontMetrics()
        for field, left, width in columns:
            cell = QRect(left + GAP, line.top(), width - 2 * GAP, ROW_HEIGHT)
            painter.setPen(QColor(palette.text))
            if field.paint:
                painter.save()
                painter.setClipRect(cell.adjusted(-1, 0, 1, 0))
                field.paint(painter, cell, row)
                painter.restore()
            else:
                text = field.text(row)[:400].replace("\n", " ")
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, cell.width())
                painter.drawText(cell, alignment(field.right), text)

    def _choices(self) -> dict[str, bool]:
        return dict(json.loads(recall(self._choice_key, "{}")))

    def _lay_out(self, widths: dict[str, int]) -> None:
        choices, metrics = self._choices(), self.fontMetrics()
        for at, field in enumerate(self.array.fields):
            needed = min(metrics.horizontalAdvance(field.header), 240) + 3 * GAP
            self.setColumnHidden(at, False)
            self.setColumnWidth(at, widths.get(field.header) or max(field.width, needed))
            self.setColumnHidden(at, not choices.get(field.header, not field.hidden))
        self._spare = ("", 0)
        self._fill_width()
        self._show_sorting()

    def _widths(self) -> dict[str, int]:
        """Each column's own width, without any spare room that it was given."""
        header, spare = self._spare
        return {
            each.header: max(0, self.columnWidth(at) - spare * (each.header == header))
            for at, each in enumerate(self.array.fields)
        }

    def _fill_width(self) -> None:
        """Spare room goes to the last wide column of text, so that figures stay together."""
        shown = [(at, f) for at, f in enumerate(self.array.fields) if not self.isColumnHidden(at)]
        if shown:
            wide = [(at, f) for at, f in shown if not (f.right or f.paint) and f.width >= _WIDE]
            at, field = (wide or shown)[-1]
            widths = self._widths()
            spare = max(0, self.viewport().width() - sum(widths[f.header] for _at, f in shown))
            self._spare = (field.header, spare)
            self.setColumnWidth(at, widths[field.header] + spare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill_width()

    def _show_sorting(self) -> None:
        name, descending = self.array.sorted_by or ("", False)
        headers = [each.header for each in self.array.fields]
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicatorShown(bool(name) and name in headers)
        self.horizontalHeader().setSortIndicator(
            headers.index(name) if name in headers else -1, order
        )

    def _header_clicked(self, position: int) -> None:
        field = self.array.fields[position]
        if field.sortable:
            self.sort_by(position, self.array.sorted_by == (field.header, False))
        self._show_sorting()

    def _keep(self, row: int | None) -> None:
        if row is not None:
            with QSignalBlocker(self):
                scrolled = self.verticalScrollBar().value()
                self.select(row)
                self.verticalScrollBar().setValue(scrolled)

    def _moved(self, index: Index) -> None:
        self.viewport().update()
        if index.isValid():
            self.current_changed.emit(int(self.rows[index.row()]))


def _pasted(field: Field, row: int) -> str:
    """Excel would shorten a long id, drop leading zeros and run a formula, unless told not to."""
    text = field.text(row)
    if field.right:
        return text
    return f'="{text}"' if text.isascii() and text.isdigit() else guarded(text)
