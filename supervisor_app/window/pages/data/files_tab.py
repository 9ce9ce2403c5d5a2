"""The list of files and their tables, beside the one that is chosen."""

from pathlib import PurePosixPath

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from engine.problems import Place
from engine.tables.problems import Severity, TableProblem
from engine.tables.report import Reading, TableReport, TableRole
from supervisor_app.language import N_, _
from supervisor_app.window.pages.data.table_card import TableCard
from supervisor_app.window.theme import GAP, colours, icon
from supervisor_app.window.widgets.basics import button, column, row, tip
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.problems import place
from supervisor_app.wording.reading import in_several_files, role_label, row_count, severity_label


class FilesTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._tables: list[TableReport] = []
        self._several_files = False
        self._list = QListWidget()
        self._list.setAccessibleName(_("Files and sheets"))
        self._list.setFixedWidth(250)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._list.currentRowChanged.connect(self._show_current)
        self._card = TableCard(workspace)
        remove = button(_("Remove this file"), self._remove, symbol="close")
        remove.setToolTip(tip(_("Take it out of the project. The file itself is not touched.")))
        layout = row(column((self._list, 1), remove), (self._card, 1))
        layout.setContentsMargins(0, GAP, 0, 0)
        self.setLayout(layout)

    def show_reading(self, reading: Reading) -> None:
        """A file that is yet to be read is listed too, so that it can be removed."""
        sources = {source.key: source for source in self._workspace.project.sources}
        tables = [table for table in reading.tables if table.source in sources]
        unread = sources.keys() - {table.source for table in tables}
        tables += [
            TableReport(Place(sources[key].name), sources[key].name, source=key)
            for key in sorted(unread)
        ]
        self._several_files = in_several_files(reading)
        if tables != self._tables:
            self._list_tables(tables, unread)
        self._show_current()

    def select(self, where: Place) -> None:
        places = [table.place for table in self._tables]
        if (wanted := Place(where.file, where.sheet)) in places:
            self._list.setCurrentRow(places.index(wanted))

    def _list_tables(self, tables: list[TableReport], unread: set[str]) -> None:
        """Keep the selected table, or else select the one that most needs attention."""
        known = {
            table.key for table in self._tables if table.role != TableRole.UNUSED or table.preview
        }
        chosen = self._tables[self._list.currentRow()].key if self._tables else ""
        self._tables = tables

        def urgency(at: int) -> tuple[bool, ...]:
            table = tables[at]
            is_new = table.key not in known
            return (
                is_new and _is_refused(table),
                is_new and table.only_positive and not table.absent_means_none,
                not is_new and table.key == chosen,
                table.role == TableRole.YEARLY,
                bool(table.rows),
            )

        with QSignalBlocker(self._list):
            self._list.clear()
            for table in tables:
                self._list.addItem(_item(table, table.source in unread))
            self._list.setCurrentRow(max(range(len(tables)), key=urgency, default=-1))

    def _show_current(self) -> None:
        if self._tables:
            self._card.show_table(self._tables[self._list.currentRow()], self._several_files)

    def _remove(self) -> None:
        project, key = self._workspace.project, self._tables[self._list.currentRow()].source
        name = next(source.name for source in project.sources if source.key == key)
        kept = tuple(source for source in project.sources if source.key != key)
        options = project.options.without_file(name)
        self._workspace.edit(N_("Removed a file"), name, sources=kept, options=options)


def _is_refused(table: TableReport) -> bool:
    return table.problem is not None and table.problem.kind != TableProblem.SKIPPED


def _item(table: TableReport, is_unread: bool) -> QListWidgetItem:
    palette = colours()
    name = " › ".join(filter(None, (PurePosixPath(table.place.file).name, table.place.sheet)))
    state = role_label(table.role)
    if is_unread:
        symbol, state = icon("wait", palette.muted), _("Not read yet")
    elif _is_refused(table):
        symbol, state = icon("warning", palette.bad), severity_label(Severity.REFUSED)
    elif table.role == TableRole.UNUSED:
        symbol = icon("close", palette.muted)
    else:
        symbol, state = icon("data", palette.accent), f"{state} · {row_count(table.rows)}"
    item = QListWidgetItem(symbol, f"{name}\n{state}")
    item.setToolTip(tip(place(table.place)))
    return item
