"""Labels, buttons, fields and layouts in the application's style."""

from collections.abc import Callable, Iterable
from html import escape

from PySide6.QtCore import QCoreApplication, QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from supervisor_app.window.theme import GAP, colours, icon

STRETCH = None
type Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""What a layout holds: a widget or layout, one with its stretch factor, or `STRETCH`."""


def tip(text: str) -> str:
    """A tool tip that wraps, and in which the user's text stays text."""
    return "<qt>{}</qt>".format(escape(text).replace("\n", "<br>")) if text else ""


def label(text: str = "", role: str = "", *, wrap: bool = False, explain: str = "") -> QLabel:
    """Plain text. Roles: title, heading, lead, figure, muted; banners: info, good, caution, bad."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    widget.setToolTip(tip(explain))
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QCoreApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))


def show_text(widget: QLabel, text: str) -> None:
    """Set a label's text, and hide the label while it has none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def button(
    text: str, clicked: Callable[[], object] | None = None, role: str = "", symbol: str = ""
) -> QPushButton:
    """Roles: primary (one for a page), link and menu. `symbol` names an icon."""
    widget = QPushButton(text.replace("&", "&&"))
    widget.setProperty("role", role)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    if symbol:
        widget.setIcon(icon(symbol, colours().on_accent if role == "primary" else ""))
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return widget


def menu_button(text: str, entries: Iterable[tuple[str, Callable[[], object]]]) -> QPushButton:
    widget = button(text, role="menu")
    menu = QMenu(widget)
    for title, chosen in entries:
        menu.addAction(title, chosen)
    widget.setMenu(menu)
    return widget


class Choice[T](QComboBox):
    """A drop-down list of values. `chosen` runs for the user's choices, never for the program's."""

    def __init__(
        self,
        name: str,
        options: Iterable[tuple[str, T]] = (),
        chosen: Callable[[T], object] | None = None,
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(16)
        self._options: list[tuple[str, T]] = []
        self.set_options(options)
        if chosen:
            self.currentIndexChanged.connect(lambda: chosen(self.value))

    @property
    def value(self) -> T:
        return self._options[self.currentIndex()][1]

    def set_options(self, options: Iterable[tuple[str, T]]) -> None:
        """Keep the current value if it is still on offer."""
        options = list(options)
        if options == self._options:
            return
        kept = [self.value] if self._options else []
        self._options = options
        with QSignalBlocker(self):
            self.clear()
            self.addItems([text for text, _value in options])
        for value in kept:
            self.show_value(value)

    def show_value(self, value: T) -> None:
        values = [each for _text, each in self._options]
        with QSignalBlocker(self):
            self.setCurrentIndex(values.index(value) if value in values else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page must not change a choice that passes under the pointer."""
        event.ignore()


def _fill[L: QBoxLayout](layout: L, items: Iterable[Item], gap: int, margin: int) -> L:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def row(*items: Item, gap: int = GAP, margin: int = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, gap, margin)


def column(*items: Item, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, gap, margin)


def grid(stretching: int) -> QGridLayout:
    layout = QGridLayout()
    layout.setSpacing(GAP)
    layout.setColumnStretch(stretching, 1)
    return layout


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(*items: Item, margin: int = 12) -> QFrame:
    frame = QFrame()
    frame.setObjectName("card")
    frame.setLayout(column(*items, margin=margin))
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content = holder(layout)
    content.setObjectName("content")
    area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()
