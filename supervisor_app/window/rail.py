"""The rail on the left, which follows the work from the files to the results."""

from dataclasses import dataclass

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QButtonGroup, QFrame

from supervisor_app.language import N_, _
from supervisor_app.window.widgets.basics import STRETCH, button, column


@dataclass(frozen=True)
class Stop:
    """`page` names a class under `window.pages`, which is imported when it is first shown."""

    title: str
    page: str


STOPS = {
    "start": Stop(N_("Start"), "start.StartPage"),
    "data": Stop(N_("Data"), "data.page.DataPage"),
    "ranking": Stop(N_("Ranking"), "ranking.page.RankingPage"),
    "rules": Stop(N_("Rules"), "rules.page.RulesPage"),
    "evidence": Stop(N_("Evidence"), "evidence.page.EvidencePage"),
    "esg": Stop(N_("ESG risk"), "esg.page.EsgPage"),
    "plan": Stop(N_("Plan"), "plan.page.PlanPage"),
    "results": Stop(N_("Results"), "results.page.ResultsPage"),
}
_WIDE, _NARROW = 148, 56


class Rail(QFrame):
    chosen = Signal(str)
    help_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("rail")
        group = QButtonGroup(self)
        self.buttons = {}
        for number, (name, stop) in enumerate(STOPS.items(), 1):
            entry = button("", lambda name=name: self.chosen.emit(name), symbol=name)  # type: ignore[misc]
            entry.setAccessibleName(_(stop.title))
            entry.setToolTip(f"{_(stop.title)} ({QKeySequence(f'Ctrl+{number}').toString()})")
            entry.setCheckable(True)
            group.addButton(entry)
            self.buttons[name] = entry
        manual = button("", self.help_wanted.emit, symbol="help")
        manual.setAccessibleName(_("Manual"))
        manual.setToolTip(f"{_('Manual')} (F1)")
        self._entries = [*self.buttons.values(), manual]
        for entry in self._entries:
            entry.setIconSize(QSize(18, 18))
        self.setLayout(column(*self.buttons.values(), STRETCH, manual, gap=2, margin=8))
        self.set_narrow(False)

    def set_narrow(self, narrow: bool) -> None:
        """On a small screen, only the icons."""
        self.setFixedWidth(_NARROW if narrow else _WIDE)
        for entry in self._entries:
            entry.setText("" if narrow else f"  {entry.accessibleName()}")
