"""The groups of enterprises, as a table whose rows open in the Ranking."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.factorisation.groups import Patterns
from supervisor_app.language import _
from supervisor_app.reports.experiments import group_columns
from supervisor_app.window.widgets.basics import card, column, label, show_text
from supervisor_app.window.widgets.cells import chance_bar
from supervisor_app.window.widgets.fields import field_of
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import number_field, text_field
from supervisor_app.wording import patterns as words


class GroupsCard(QWidget):
    def __init__(self, chosen: Callable[[int], object]) -> None:
        super().__init__()
        self.table = TableView(_("Patterns"))
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.clicked.connect(lambda index: chosen(int(self.table.rows[index.row()])))
        self.table.row_activated.connect(chosen)
        self._found = label(role="muted", wrap=True)
        hint = _("Click a group to see its enterprises in the Ranking.")
        self.setLayout(
            column(
                card(
                    label(_("Groups of enterprises with like records"), "heading"),
                    label(f"{words.groups_note()} {hint}", "muted", wrap=True),
                    self.table,
                    self._found,
                )
            )
        )

    def show_patterns(self, patterns: Patterns | None, labels: words.Labels = None) -> None:
        show_text(self._found, words.found_note(patterns, labels) if patterns else "")
        if patterns is None:
            self.table.show_rows(self.table.array.fields, 0)
            return
        numbers = range(len(patterns.groups))
        names, sizes = group_columns(patterns, labels)
        others = [words.also_recorded(patterns, number, labels) for number in numbers]
        bar = chance_bar(patterns.shares)
        whole = partial(words.group_sentence, patterns, labels=labels)
        fields = [
            field_of(names, 400, detail=whole),
            field_of(sizes, 90),
            number_field(_("Share of all"), patterns.shares, ".1%", 150, paint=bar, right=False),
            text_field(_("Also on record"), others),
        ]
        self.table.show_rows(fields, len(numbers))
        self.table.fit_height()
