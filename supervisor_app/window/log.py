"""The log of decisions, newest first."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.project.project import Decision
from supervisor_app.language import _, pgettext
from supervisor_app.reports.columns import TEXT, Column
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.widgets.basics import STRETCH, button, column, row
from supervisor_app.window.widgets.fields import fields_of
from supervisor_app.window.widgets.table import TableView
from supervisor_app.wording.dates import date_and_time


class LogDialog(QDialog):
    def __init__(self, parent: QWidget, log: Sequence[Decision]) -> None:
        super().__init__(parent)
        title = _("Log of decisions")
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(780, 440)
        columns = [
            Column(
                _("Time"),
                [f"{each.time:%Y-%m-%d %H:%M:%S}" for each in log],
                24,
                TEXT,
                text=lambda row: date_and_time(log[row].time),
                order=lambda: np.arange(len(log)),
            ),
            Column(_("Decision"), [_(each.action) for each in log], 30, TEXT, wrap=True),
            Column(_("Detail"), [each.subject for each in log], 40, TEXT, wrap=True),
        ]
        self.table = TableView(title, _("Nothing has been decided yet."))
        self.table.show_rows(fields_of(columns), np.arange(len(log))[::-1])
        sheet = Sheet(title, columns, title)

        def save() -> None:
            export(self, f"{title}.xlsx", lambda path, _progress: write_workbook([sheet], path))

        buttons = row(
            STRETCH,
            button(_("Export"), save, symbol="export"),
            button(pgettext("verb", "Close"), self.accept),
        )
        self.setLayout(column(self.table, buttons, margin=16))
