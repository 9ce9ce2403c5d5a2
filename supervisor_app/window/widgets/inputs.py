"""Input fields. Each calls back for the user's changes only."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLayout, QLineEdit, QWidget

from supervisor_app.window.widgets.basics import tip


class Number(QDoubleSpinBox):
    """A spin box that reports a value only once the user has finished typing it."""

    def __init__(
        self,
        name: str,
        least: float,
        most: float,
        changed: Callable[[float], object] | None = None,
        suffix: str = "",
        decimals: int = 0,
        step: float = 1,
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.set_scale(least, most, decimals, step, suffix)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(96)
        if changed:
            self.valueChanged.connect(changed)

    def set_scale(
        self, least: float, most: float, decimals: int, step: float, suffix: str = ""
    ) -> None:
        with QSignalBlocker(self):
            self.setDecimals(decimals)
            self.setRange(least, most)
            self.setSingleStep(step)
            self.setSuffix(suffix)

    def show_value(self, value: float) -> None:
        if abs(value - self.value()) > 1e-9:
            with QSignalBlocker(self):
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the page must not change a number that passes under the pointer."""
        event.ignore()


def switch(
    text: str, clicked: Callable[[bool], object] | None = None, explain: str = ""
) -> QCheckBox:
    box = QCheckBox(text.replace("&", "&&"))
    box.setToolTip(tip(explain))
    if clicked:
        box.clicked.connect(lambda: clicked(box.isChecked()))
    return box


def text_box(name: str, hint: str = "") -> QLineEdit:
    box = QLineEdit()
    box.setAccessibleName(name)
    box.setPlaceholderText(hint or name)
    return box


def fill(tab: QWidget, layout: QLayout) -> None:
    """Give a tab its layout, clear of the tab bar."""
    layout.setContentsMargins(0, 10, 0, 0)
    tab.setLayout(layout)
