"""The three classes as tiles with their counts."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from engine.supervision.assessment import CLASSES, Assessment
from engine.supervision.comparison import class_counts
from supervisor_app.language import numeral
from supervisor_app.window.theme import colours
from supervisor_app.window.widgets.basics import row, tip
from supervisor_app.window.widgets.cells import rounded
from supervisor_app.window.widgets.table_model import alignment
from supervisor_app.wording.measures import class_measure, class_title
from supervisor_app.wording.numbers import percent


class ClassTile(QPushButton):
    def __init__(self, letter: str) -> None:
        super().__init__()
        self.letter, self.count, self._share = letter, 0, 0.0
        self.setProperty("role", "tile")
        self.setAccessibleName(class_title(letter))
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def show_count(self, count: int, total: int) -> None:
        self.count, self._share = count, count / total
        self.setAccessibleDescription(numeral(count))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(156, 64)

    def minimumSizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.accessibleName()) + 30, 64)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        palette, top = colours(), (self.height() - 44) // 2
        ink = palette.of_class(self.letter)[0]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            rounded(painter, QRectF(10, top, 4, 44), palette.fill_of_class(self.letter), 2)
            painter.setPen(QColor(ink))
            painter.drawText(QRect(22, top, self.width(), 18), alignment(), self.accessibleName())
            figures = QRect(22, top + 18, self.width() - 32, 28)
            painter.setPen(QColor(palette.muted))
            painter.drawText(figures, alignment(right=True), percent(self._share))
            font = painter.font()
            font.setPixelSize(20)
            painter.setFont(font)
            painter.setPen(QColor(palette.text))
            painter.drawText(figures, alignment(), numeral(self.count))


class ClassTiles(QWidget):
    """Pressing tiles chooses classes; none pressed means all."""

    toggled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tiles = [ClassTile(letter) for letter in CLASSES]
        for tile in self.tiles:
            tile.clicked.connect(self.toggled)
        self.setLayout(row(*self.tiles))

    @property
    def levels(self) -> list[int]:
        return [level for level, tile in enumerate(self.tiles) if tile.isChecked()]

    def show_counts(self, assessment: Assessment) -> None:
        for tile, count in zip(self.tiles, class_counts(assessment).tolist(), strict=True):
            tile.show_count(count, len(assessment.levels))
            tile.setToolTip(tip(class_measure(tile.letter, assessment.rules)))
