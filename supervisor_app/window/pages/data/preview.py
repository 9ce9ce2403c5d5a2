"""A sheet's first rows as written, under a drop-down list for what each column is read as."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from engine.tables.cells.grid import column_letters
from engine.tables.cells.vocabulary import content_of, terms
from engine.tables.options import LEFT_OUT, OWN_NAME
from engine.tables.report import ColumnReport, TableReport
from supervisor_app.language import _
from supervisor_app.window.theme import colours
from supervisor_app.window.widgets.basics import Choice, tip
from supervisor_app.wording.reading import column_holds, read_as

_CHOICES, _HOLDS, _FIRST = range(3)
_NOT_OFFERED = ("row_number",)
_NARROWEST, _WIDEST = 90, 220


class SheetPreview(QTableWidget):
    """Only the columns in view are filled, so that a wide sheet costs no more than a narrow one."""

    corrected = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(_("Preview"))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalScrollBar().valueChanged.connect(self._fill_visible)
        self._table: TableReport | None = None
        self._filled: set[int] = set()

    def show_table(self, table: TableReport) -> None:
        is_same = self._table is not None and self._table.key == table.key
        scrolled = self.horizontalScrollBar().value() if is_same else 0
        self._table = None
        self.setRowCount(0)
        width = len(table.preview[0]) if table.preview else 0
        self.setColumnCount(width)
        self.setRowCount(_FIRST + len(table.preview))
        self.setHorizontalHeaderLabels([column_letters(place) for place in range(width)])
        numbers = (str(table.preview_start + row + 1) for row in range(len(table.preview)))
        self.setVerticalHeaderLabels([_("Read as"), _("Holds"), *numbers])
        self.setRowHeight(_CHOICES, 36)
        self.clearSpans()
        for row, cells in enumerate(table.preview, _FIRST):
            if width > 1 and not any(cells[1:]):
                self.setSpan(row, 0, 1, width)
        self._table, self._filled = table, set()
        self.updateGeometries()
        self.horizontalScrollBar().setValue(scrolled)
        self._fill_visible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill_visible()

    def _fill_visible(self) -> None:
        if self._table is None:
            return
        for place in range(max(0, self.columnAt(0)), self.columnCount()):
            if self.columnViewportPosition(place) > self.viewport().width():
                break
            if place not in self._filled:
                self._filled.add(place)
                self._fill(self._table, place)

    def _fill(self, table: TableReport, place: int) -> None:
        palette = colours()
        column = next((each for each in table.columns if each.index == place), None)
        top, bottom = table.header or (-1, -1)
        shown = []
        for row, cells in enumerate(table.preview):
            number = table.preview_start + row
            item = QTableWidgetItem(" ".join(cells[place].split()))
            item.setToolTip(tip(cells[place]))
            if top <= number <= bottom:
                font = self.font()
                font.setBold(True)
                item.setFont(font)
                item.setBackground(QColor(palette.accent_tint))
            elif number < top or column is None or column.name == LEFT_OUT:
                item.setForeground(QColor(palette.muted))
            shown += [item.text()] if top <= number <= bottom + 5 else []
            self.setItem(_FIRST + row, place, item)
        if column:
            holds = QTableWidgetItem(column_holds(column))
            holds.setForeground(QColor(palette.muted))
            holds.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.setItem(_HOLDS, place, holds)
            choice = self._choice(column)
            self.setCellWidget(_CHOICES, place, choice)
            shown += [choice.currentText() + "MM", holds.text()]
        needed = max(map(self.fontMetrics().horizontalAdvance, shown), default=0) + 32
        self.setColumnWidth(place, min(_WIDEST, max(_NARROWEST, needed)))

    def _choice(self, column: ColumnReport) -> Choice[str]:
        known = [name for name, term in terms().items() if term.kind and name not in _NOT_OFFERED]
        current = column.name if content_of(column.name) or column.name == LEFT_OUT else OWN_NAME
        options = [(_("Its own name"), OWN_NAME), *((read_as(n), n) for n in (LEFT_OUT, *known))]
        name = _("Read “{column}” as").format(column=column.header or column.key)
        choice = Choice(name, options, partial(self.corrected.emit, column.key))
        choice.show_value(current)
        choice.setToolTip(tip(name))
        choice.view().setMinimumWidth(280)
        return choice
