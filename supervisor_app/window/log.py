"""The log of decisions, newest first."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.project.project import Decision
from supervisor_app.language import _
from supervisor_app.reports.sheets import TEXT, Column, Sheet
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.dialogs import export
from supervisor_app.window.widgets.basics import STRETCH, button, column, row
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import text_field


class LogDialog(QDialog):
    def __init__(self, parent: QWidget, log: Sequence[Decision]) -> None:
        super().__init__(parent)
        title = _("Log of decisions")
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 440)
        texts = [
            (_("Time"), [f"{each.time:%Y-%m-%d %H:%M:%S}" for each in log], 22),
            (_("Decision"), [_(each.action) for each in log], 34),
            (_("Detail"), [each.subject for each in log], 50),
        ]
        self.table = TableView(title, _("Nothing has been decided yet."))
        fields = [text_field(header, values, 7 * width) for header, values, width in texts]
        self.table.show_rows(fields, np.arange(len(log))[::-1])
        sheet = Sheet(title, [Column(*each, TEXT, wrap=True) for each in texts], title)

        def save() -> None:
            export(self, f"{title}.xlsx", lambda path, _progress: write_workbook([sheet], path))

        buttons = row(
            STRETCH, button(_("Export"), save, symbol="export"), button(_("Close"), self.accept)
        )
        self.setLayout(column(self.table, buttons, margin=16))
