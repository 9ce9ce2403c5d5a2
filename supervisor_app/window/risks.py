"""The greenwashing and ESG risks, kept up to date for the Ranking, the Enterprise and the Plan."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, Signal

from engine.forecasting.forecast import Forecast
from engine.progress import Progress
from engine.studies.risk import Risk
from engine.supervision.rules import Rules
from engine.tables.panel import Panel
from supervisor_app.window.tasks import Task

type Flags = Mapping[str, tuple[str, ...]]


class RiskBoard(QObject):
    """`found` is true of the workspace's current forecast, or empty.

    flags: the codes of each enterprise's high risks.
    pending: they are being worked out, and `changed` will follow.
    """

    changed = Signal()

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self.found: tuple[Risk, ...] = ()
        self.flags: Flags = {}
        self.pending = False
        self._forecast: Forecast | None = None
        self._task = Task(self)

    def follow(self, panel: Panel | None, rules: Rules, forecast: Forecast | None) -> None:
        """A change of weight keeps the forecast, and so the risks."""
        if forecast is self._forecast:
            return
        self._forecast = forecast
        self._task.cancel()
        self.found, self.flags, self.pending = (), {}, False
        if panel is not None and forecast is not None:

            def work(progress: Progress) -> tuple[tuple[Risk, ...], Flags]:
                from engine.jobs.risks import risk_flags, risks

                found = risks(panel, rules, forecast, progress)
                return found, risk_flags(found)

            self.pending = True
            self._task.start(work, self._show, stopped=lambda: self._show(((), {})))

    def _show(self, found: tuple[tuple[Risk, ...], Flags]) -> None:
        (self.found, self.flags), self.pending = found, False
        self.changed.emit()
