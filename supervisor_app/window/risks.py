"""The greenwashing and ESG risks, kept up to date for the Ranking, the Enterprise and the Plan."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from engine.forecasting.forecast import Forecast
from engine.progress import Progress
from engine.studies.risk import Risk
from supervisor_app.window.tasks import Task

if TYPE_CHECKING:
    from supervisor_app.window.workspace import Workspace

type Flags = Mapping[str, tuple[str, ...]]


class RiskBoard(QObject):
    """`risks` are true of the workspace's current forecast, or empty.

    flags: the codes of each enterprise's high risks.
    pending: they are being worked out.
    """

    changed = Signal()

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self.risks: tuple[Risk, ...] = ()
        self.flags: Flags = {}
        self.pending = False
        self._workspace = workspace
        self._forecast: Forecast | None = None
        self._task = Task(self)
        workspace.changed.connect(self._follow)

    def _follow(self) -> None:
        """A change of weight keeps the forecast, and so the risks."""
        workspace = self._workspace
        panel, forecast, rules = workspace.panel, workspace.forecast, workspace.project.rules
        if forecast is self._forecast:
            return
        self._forecast, had_any = forecast, bool(self.risks)
        self._task.cancel()
        self.risks, self.flags, self.pending = (), {}, False
        if panel is not None and forecast is not None:

            def work(progress: Progress) -> tuple[tuple[Risk, ...], Flags]:
                from engine.jobs.risks import risk_flags, risks

                found = risks(panel, rules, forecast, progress)
                return found, risk_flags(found)

            self.pending = True
            self._task.start(work, self._show, stopped=lambda: self._show(((), {})))
        if had_any:
            self.changed.emit()

    def _show(self, found: tuple[tuple[Risk, ...], Flags]) -> None:
        (self.risks, self.flags), self.pending = found, False
        self.changed.emit()
