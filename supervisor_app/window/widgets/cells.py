"""Table cells that are drawn: chips and bars. Each also carries its meaning as text."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Floats
from supervisor_app.window.theme import colours
from supervisor_app.window.widgets.table_model import CellPainter, alignment
from supervisor_app.wording.numbers import percent

_CHIP_HEIGHT = 20
_PERCENT_WIDTH = 40


def chip(text: Callable[[int], str], colour: Callable[[int], tuple[str, str]]) -> CellPainter:
    """`colour` gives the ink and the tint, as `Palette.of_class` does."""

    def paint(painter: QPainter, cell: QRect, row: int) -> None:
        words = text(row)
        if not words:
            return
        ink, tint = colour(row)
        width = min(cell.width(), painter.fontMetrics().horizontalAdvance(words) + 16)
        box = QRectF(cell.left(), cell.center().y() + 1 - _CHIP_HEIGHT / 2, width, _CHIP_HEIGHT)
        rounded(painter, box, tint, _CHIP_HEIGHT / 2)
        painter.setPen(QColor(ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, words)

    return paint


def chance_bar(chances: Floats) -> CellPainter:
    def paint(painter: QPainter, cell: QRect, row: int) -> None:
        chance = float(chances[row])
        if np.isnan(chance):
            return
        figure = QRect(cell.left(), cell.top(), _PERCENT_WIDTH, cell.height())
        painter.drawText(figure, alignment(right=True), percent(chance))
        track = QRectF(
            figure.right() + 8, cell.center().y() - 2, cell.right() - figure.right() - 8, 6
        )
        rounded(painter, track, colours().line, 3)
        track.setWidth(track.width() * chance)
        rounded(painter, track, colours().accent, 3)

    return paint


def rounded(painter: QPainter, box: QRectF, colour: str, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)
