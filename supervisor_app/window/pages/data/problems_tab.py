"""Every problem, with its file, sheet and cell and what was done about it."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.problems import Problem
from engine.tables.problems import TableProblem
from supervisor_app.language import N_, _, pgettext
from supervisor_app.reports.reading_problems import problem_columns, problems_sheet
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.theme import GAP
from supervisor_app.window.widgets.basics import (
    Choice,
    button,
    column,
    holder,
    label,
    row,
    show_text,
)
from supervisor_app.window.widgets.fields import fields_of
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.problems import describe


class ProblemsTab(QWidget):
    """`place_wanted` carries the Place of a problem that the user has opened."""

    place_wanted = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._problems: tuple[Problem, ...] = ()
        self._table = TableView(
            pgettext("in the files", "Problems"), _("Nothing was wrong with these files.")
        )
        self._table.current_changed.connect(self._spell_out)
        self._table.row_activated.connect(self._open)
        self._detail = label(role="info", wrap=True)
        self._detail.hide()
        marks = [(_("As found"), ""), (_("Point: 1,234.5"), "."), (_("Comma: 1.234,5"), ",")]
        self._mark = Choice(_("Decimal mark"), marks, self._set_mark)
        self._marking = holder(row(label(_("Decimal mark")), self._mark))
        self._export = button(_("Export to Excel"), self._save, symbol="export")
        guide = label(
            _(
                "Your files are never changed. Mend a cell in Excel, then remove the file here and"
                " add it again."
            ),
            "muted",
            wrap=True,
        )
        layout = column(
            row((guide, 1), self._marking, self._export), (self._table, 1), self._detail
        )
        layout.setContentsMargins(0, GAP, 0, 0)
        self.setLayout(layout)

    def show_problems(self, problems: tuple[Problem, ...]) -> None:
        mark = self._workspace.project.options.decimal_mark
        self._mark.show_value(mark)
        self._export.setEnabled(bool(problems) and self._workspace.panel is not None)
        if problems is self._problems and self._table.array.fields:
            return
        self._problems = problems
        self._marking.setVisible(
            bool(mark) or any(p.kind == TableProblem.AMBIGUOUS_NUMBER for p in problems)
        )
        self._detail.hide()
        fields = fields_of(problem_columns(problems), 96, 190, 100, 76, 300)
        self._table.show_rows(fields, len(problems))

    def _spell_out(self, at: int) -> None:
        show_text(self._detail, describe(self._problems[at]))

    def _open(self, at: int) -> None:
        self.place_wanted.emit(self._problems[at].place)

    def _set_mark(self, mark: str) -> None:
        options = replace(self._workspace.project.options, decimal_mark=mark)
        self._workspace.edit(N_("Set the decimal mark"), self._mark.currentText(), options=options)

    def _save(self) -> None:
        shown = [self._problems[at] for at in self._table.rows.tolist()]
        name = _("Problems found in the files") + ".xlsx"
        export(
            self,
            name,
            lambda path, progress: write_workbook([problems_sheet(shown)], path, progress),
        )
