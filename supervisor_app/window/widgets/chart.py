"""A matplotlib chart, drawn off the window's thread."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from engine.progress import Progress
from engine.saving import save_bytes
from supervisor_app.language import _
from supervisor_app.palette import Palette
from supervisor_app.window.dialogs import export
from supervisor_app.window.tasks import Task
from supervisor_app.window.theme import colours

if TYPE_CHECKING:
    from supervisor_app.charts.style import Drawing


@dataclass(frozen=True)
class Rendering:
    """`x_span` holds the first axes' left and right edge: in pixels, then in its own units."""

    drawing: "Drawing"
    size: QSize
    image: QImage
    x_span: tuple[float, float, float, float]


class ChartView(QWidget):
    """Draws only while it is visible. Its context menu saves the chart as PNG or SVG."""

    def __init__(self, name: str, height: int = 240) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(160, height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.drawing: Drawing | None = None
        self.rendering: Rendering | None = None
        self._task = Task(self)

    def show_chart(self, drawing: "Drawing | None", *, smoothly: bool = False) -> None:
        """The drawing runs on a thread, so it may touch no widget.

        `smoothly` keeps the old picture up until the new one is ready, for a chart that follows a
        slider. Otherwise the old one goes at once, so that it is not taken for the new.
        """
        self.drawing = drawing
        if not smoothly or drawing is None:
            self.rendering = None
            self._task.cancel()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().surface))
            if self.rendering:
                painter.drawImage(0, 0, self.rendering.image)
        shown = self.rendering and (self.rendering.drawing, self.rendering.size)
        if self.drawing and shown != (self.drawing, self.size()):
            QTimer.singleShot(0, self, self._render)

    def _render(self) -> None:
        drawing, size = self.drawing, self.size()
        palette, scale = colours(), self.devicePixelRatioF()
        if drawing and not self._task.running:
            self._task.start(
                lambda progress: _render(drawing, size, palette, scale, progress), self._show
            )

    def _show(self, rendering: Rendering) -> None:
        self.rendering = rendering
        self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.addAction(_("Save as PNG…"), lambda: self.save("png"))
        menu.addAction(_("Save as SVG…"), lambda: self.save("svg"))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(event.globalPos())

    def save(self, kind: str) -> None:
        drawing, size = self.drawing, (max(self.width(), 640), self.height())
        if drawing is None:
            return

        def write(path: Path, progress: Progress) -> None:
            from supervisor_app.charts.style import picture

            save_bytes(path, picture(drawing, size, kind))

        export(self, f"{self.accessibleName()}.{kind}", write)


def _render(
    drawing: "Drawing", size: QSize, palette: Palette, scale: float, progress: Progress
) -> Rendering:
    from supervisor_app.charts.style import drawn

    progress(0)
    with drawn(drawing, (size.width(), size.height()), palette, scale) as figure:
        progress(0.5)
        pixels, (width, height) = figure.canvas.print_to_buffer()  # type: ignore[attr-defined]
        span = (0.0, 1.0, 0.0, 1.0)
        for axes in figure.axes[:1]:
            span = (axes.bbox.x0 / scale, axes.bbox.x1 / scale, *axes.get_xlim())
    image = QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()
    image.setDevicePixelRatio(scale)
    return Rendering(drawing, size, image, span)
