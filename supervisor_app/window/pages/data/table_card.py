"""One table: what it was taken for, its preview, and the corrections that apply to it."""

from dataclasses import replace
from datetime import date
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFrame, QSpinBox

from engine.tables.cells.periods import FIRST_YEAR
from engine.tables.cells.vocabulary import content_of
from engine.tables.options import OWN_NAME, Correction
from engine.tables.problems import TableProblem
from engine.tables.report import TableReport, TableRole, YearFrom
from supervisor_app.language import N_, _
from supervisor_app.window.pages.data.preview import SheetPreview
from supervisor_app.window.remembered_layouts import remember_correction
from supervisor_app.window.widgets.basics import (
    STRETCH,
    Choice,
    button,
    column,
    holder,
    label,
    row,
    set_role,
    show_text,
    tip,
)
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.problems import message, place
from supervisor_app.wording.reading import read_as, table_summary


class TableCard(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workspace = workspace
        self._table: TableReport | None = None
        self._title, self._summary = (
            label(role="heading", wrap=True),
            label(role="muted", wrap=True),
        )
        self._problem = label(role="info", wrap=True)
        self._used = QCheckBox(_("Use this table"))
        self._used.clicked.connect(self._use)
        self._complete = QCheckBox(_("The list is complete: absent means none"))
        self._complete.setToolTip(
            tip(
                _(
                    "Tick this for a full list of penalties. Leave it for an inspection log, in "
                    "which "
                    "absent means not inspected."
                )
            )
        )
        self._complete.clicked.connect(self._absent_means_none)
        self._top, self._bottom = (
            self._row_box(_("First header row")),
            self._row_box(_("Last header row")),
        )
        years = [(str(year), year) for year in range(date.today().year, FIRST_YEAR - 1, -1)]
        self._year = Choice(_("Year of this table"), [(_("As found"), 0), *years], self._set_year)
        self._dating = holder(row(label(_("Year")), self._year))
        self._reset = button(_("Forget my corrections"), self._forget, "link")
        self._preview = SheetPreview()
        self._preview.corrected.connect(self._read_as)
        header = (label(_("Header in rows")), self._top, label("–"), self._bottom)
        self._controls = holder(row(*header, self._dating, STRETCH, self._reset))
        self._filler = holder(column())
        heading = row((column(self._title, self._summary, gap=2), 1), self._used)
        parts = (heading, self._problem, self._complete, self._controls)
        self.setLayout(column(*parts, (self._preview, 1), (self._filler, 1), margin=12))

    def show_table(self, table: TableReport, several_files: bool) -> None:
        is_new, self._table = table is not self._table, table
        options = self._workspace.project.options
        self._title.setText(place(table.place))
        show_text(self._summary, table_summary(table, several_files))
        self._show_problem(table)
        self._used.setChecked(table.key not in options.left_out)
        self._complete.setChecked(table.key in options.absent_means_none)
        is_dated_list = table.role == TableRole.SITES and table.year_from != YearFrom.NOWHERE
        may_be_list = table.role == TableRole.EVENTS or table.only_positive or is_dated_list
        self._complete.setVisible(may_be_list or self._complete.isChecked())
        has_cells = bool(table.preview)
        for widget in (self._controls, self._preview):
            widget.setVisible(has_cells)
        self._filler.setVisible(not has_cells)
        has_years = table.year_from in (YearFrom.COLUMN, YearFrom.HEADERS)
        self._dating.setVisible(not has_years or table.key in options.years)
        self._year.show_value(options.years.get(table.key, 0))
        self._reset.setVisible(self._correction() != Correction())
        header = self._correction().header or table.header or (0, 0)
        for box, number in zip((self._top, self._bottom), header, strict=True):
            with QSignalBlocker(box):
                box.setValue(number + 1)
        if is_new:
            self._preview.show_table(table)

    def _show_problem(self, table: TableReport) -> None:
        text, role = "", "caution"
        if table.problem:
            text = message(table.problem)
            role = "info" if table.problem.kind == TableProblem.SKIPPED else "bad"
        elif table.only_positive and not table.absent_means_none:
            text = _(
                "This table lists only enterprises that had something. Unless you say that the "
                "list is complete, all others are unknown."
            )
        show_text(self._problem, text)
        set_role(self._problem, role)

    def _row_box(self, name: str) -> QSpinBox:
        box = QSpinBox()
        box.setAccessibleName(name)
        box.setRange(1, 999)
        box.setKeyboardTracking(False)
        box.valueChanged.connect(self._set_header)
        return box

    @property
    def _shown(self) -> TableReport:
        assert self._table
        return self._table

    def _correction(self) -> Correction:
        return self._workspace.project.options.corrections.get(self._shown.layout, Correction())

    def _edit(self, action: str, detail: object, **changes: Any) -> None:
        options = replace(self._workspace.project.options, **changes)
        self._workspace.edit(action, f"{place(self._shown.place)}: {detail}", options=options)

    def _correct(self, action: str, detail: str, correction: Correction) -> None:
        remember_correction(self._shown.layout, correction)
        corrections = self._workspace.project.options.corrections
        self._edit(action, detail, corrections={**corrections, self._shown.layout: correction})

    def _read_as(self, key: str, name: str) -> None:
        """Read a column under a name. If the user gave that name to another column, it is taken
        back.
        """
        before = self._correction()
        kept = {k: n for k, n in before.columns.items() if n != name or not content_of(name)}
        shown = _("Its own name") if name == OWN_NAME else read_as(name)
        self._correct(
            N_("Corrected a column"),
            f"{key} → {shown}",
            replace(before, columns=kept | {key: name}),
        )

    def _set_header(self) -> None:
        """Set the header's rows. If it is a single row, moving its first row moves its last too."""
        before = self._correction().header or self._shown.header or (0, 0)
        top, bottom = self._top.value() - 1, self._bottom.value() - 1
        if top != before[0]:
            bottom = top if before[0] == before[1] else max(top, bottom)
        header = (min(top, bottom), bottom)
        detail = f"{header[0] + 1}–{header[1] + 1}"
        self._correct(
            N_("Corrected the header"), detail, replace(self._correction(), header=header)
        )

    def _forget(self) -> None:
        self._correct(N_("Corrected the header"), _("As found"), Correction())

    def _set_year(self, year: int) -> None:
        key = self._shown.key
        years = {**self._workspace.project.options.years, key: year}
        given = {each: value for each, value in years.items() if value}
        self._edit(N_("Set the year of a table"), year or _("As found"), years=given)

    def _use(self, used: bool) -> None:
        left_out = self._toggled(self._workspace.project.options.left_out, not used)
        self._edit(
            N_("Chose whether to use a table"), _("Yes") if used else _("No"), left_out=left_out
        )

    def _absent_means_none(self, chosen: bool) -> None:
        keys = self._toggled(self._workspace.project.options.absent_means_none, chosen)
        answer = _("Yes") if chosen else _("No")
        self._edit(N_("Chose whether absent means none"), answer, absent_means_none=keys)

    def _toggled(self, keys: tuple[str, ...], included: bool) -> tuple[str, ...]:
        key = self._shown.key
        return (*(each for each in keys if each != key), *([key] if included else []))
