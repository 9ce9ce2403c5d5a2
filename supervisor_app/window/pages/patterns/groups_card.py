"""The groups of enterprises, as a table whose rows open in the Ranking."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from engine.factorisation.groups import Patterns
from supervisor_app.language import _
from supervisor_app.window.theme import colours
from supervisor_app.window.widgets.basics import card, column, label, show_text
from supervisor_app.window.widgets.cells import rounded
from supervisor_app.window.widgets.table import Table
from supervisor_app.window.widgets.table_model import Field, number_field, text_field
from supervisor_app.wording import patterns as words
from supervisor_app.wording.numbers import percent

_GROUP_WIDTH = 400
_SHARE_WIDTH = 86


class GroupsCard(QWidget):
    def __init__(self, chosen: Callable[[int], object]) -> None:
        super().__init__()
        self.table = Table(_("Patterns"))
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
        groups = patterns.groups
        names = [words.group_label(patterns, number, labels) for number in range(len(groups))]
        fields = [
            text_field(_("Group"), names, _GROUP_WIDTH),
            number_field(_("Enterprises"), [each.size for each in groups]),
            *(
                _share_field(words.trait_label(each, labels), [one.shares[at] for one in groups])
                for at, each in enumerate(patterns.indicators)
            ),
        ]
        self.table.show_rows(fields, len(groups))
        self.table.fit_height()


def _share_field(header: str, shares: list[float]) -> Field:
    def paint(painter: QPainter, cell: QRect, row: int) -> None:
        palette, share = colours(), shares[row]
        if share > 0.5:
            rounded(painter, QRectF(cell.adjusted(0, 4, 0, -4)), palette.accent_tint, 4)
        painter.setPen(QColor(palette.text if share else palette.muted))
        painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, percent(share) if share else "–")

    return number_field(header, shares, ".1%", _SHARE_WIDTH, paint=paint)
