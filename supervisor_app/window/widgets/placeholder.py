"""What stands in for content that is missing, on its way or refused."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from supervisor_app.language import _
from supervisor_app.window.theme import colours, icon
from supervisor_app.window.widgets.basics import STRETCH, button, column, label, row, show_text


class Placeholder(QWidget):
    """An icon, a heading, a sentence and the button for the next step."""

    def __init__(self) -> None:
        super().__init__()
        self._act: Callable[[], object] | None = None
        self._symbol = label()
        self.heading = label(role="lead", wrap=True)
        self.detail = label(role="muted", wrap=True)
        self.detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = button("", lambda: self._act and self._act(), "primary")
        for each in (self._symbol, self.heading, self.detail):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = column(
            self._symbol, self.heading, self.detail, row(STRETCH, self.button, STRETCH), gap=12
        )
        self.setLayout(column(STRETCH, row(STRETCH, (middle, 3), STRETCH), STRETCH))

    def say(
        self,
        symbol: str,
        heading: str,
        detail: str = "",
        action: tuple[str, Callable[[], object]] | None = None,
    ) -> None:
        self._symbol.setPixmap(icon(symbol, colours().muted).pixmap(36))
        self.heading.setText(heading)
        show_text(self.detail, detail)
        self.button.setVisible(action is not None)
        if action:
            self.button.setText(action[0])
            self._act = action[1]

    def say_stopped(self, resume: Callable[[], object]) -> None:
        self.say("wait", _("The work was stopped"), "", (_("Resume"), resume))
