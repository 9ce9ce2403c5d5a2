"""What the Ranking adds in the background: search, groups, last year's class and firmness."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from PySide6.QtCore import QObject, Signal

from engine.arrays import Floats, Ints
from engine.factorisation.groups import Patterns
from engine.forecasting.forecast import Forecast
from engine.jobs.experiments import patterns
from engine.jobs.rank import indicators_in, last_years_forecast
from engine.progress import Progress
from engine.supervision.assessment import Assessment, assess
from engine.supervision.comparison import firmness, levels_in
from engine.supervision.rules import Rules
from engine.tables.panel import Panel
from supervisor_app.window.tasks import Task
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.pinyin import Finder, text_order


@dataclass(frozen=True, eq=False)
class Grouping:
    """`names` are in pinyin order, and `codes` point into them."""

    names: tuple[str, ...]
    codes: Ints

    @classmethod
    def of(cls, values: "pd.Series[str]") -> Self:
        codes, names = pd.factorize(values)
        places = text_order(list(names))
        return cls(tuple(names[places.argsort()]), places[codes])


@dataclass(frozen=True, eq=False)
class Directory:
    finder: Finder
    name_order: Ints
    regions: Grouping
    industries: Grouping
    patterns: Patterns


class Insights(QObject):
    """Each attribute is true of the current assessment, or None until it has been worked out."""

    changed = Signal()

    def __init__(self, workspace: Workspace, owner: QObject) -> None:
        super().__init__(owner)
        self._workspace = workspace
        self._forecast: Forecast | None = None
        self._assessment: Assessment | None = None
        self._earlier: Forecast | None = None
        self.directory: Directory | None = None
        self.last_year: Ints | None = None
        self.firmness: Floats | None = None
        self._indexing, self._comparing = Task(self), Task(self)
        self._has_recalled = False
        workspace.risks.changed.connect(self._risks_found)

    def outdate(self) -> None:
        if self._workspace.forecast is not self._forecast:
            self._indexing.cancel()
            self._forecast = self._earlier = self.directory = None
            self._has_recalled = False
        if self._workspace.assessment is not self._assessment:
            self._comparing.cancel()
            self._assessment = self.last_year = self.firmness = None

    def catch_up(self) -> None:
        """Start the next step. Last year's fit waits for the risks, as both take much memory."""
        workspace = self._workspace
        panel, forecast, rules = workspace.panel, workspace.forecast, workspace.project.rules
        if panel is None or forecast is None or self._indexing.running:
            return
        self._forecast = forecast
        if self.directory is None:
            self._indexing.start(lambda _step: _directory(panel, rules, forecast), self._indexed)
        elif self._has_recalled:
            if self._assessment is None:
                self._compare()
        elif not workspace.risks.pending:
            recall = partial(last_years_forecast, panel, rules, forecast)
            self._indexing.start(recall, self._recalled)

    def _risks_found(self) -> None:
        if self.directory:
            self.catch_up()

    def _indexed(self, directory: Directory) -> None:
        self.directory = directory
        self.changed.emit()
        self.catch_up()

    def _recalled(self, earlier: Forecast | None) -> None:
        self._earlier, self._has_recalled = earlier, True
        self._compare()

    def _compare(self) -> None:
        self._assessment = now = self._workspace.assessment
        earlier, risks = self._earlier, self._workspace.risks.found
        if now is None:
            return

        def compare(progress: Progress) -> tuple[Ints | None, Floats]:
            before = levels_in(assess(earlier, now.rules, risks), now) if earlier else None
            return before, firmness(now, progress)

        self._comparing.start(compare, self._compared)

    def _compared(self, found: tuple[Ints | None, Floats]) -> None:
        self.last_year, self.firmness = found
        self.changed.emit()


def _directory(panel: Panel, rules: Rules, forecast: Forecast) -> Directory:
    who = forecast.enterprises
    ids, names = np.asarray(who["id"]).tolist(), np.asarray(who["name"]).tolist()
    return Directory(
        Finder(f"{name} {code}" for name, code in zip(names, ids, strict=True)),
        text_order([name or code for name, code in zip(names, ids, strict=True)]),
        Grouping.of(who["region"]),
        Grouping.of(who["industry"]),
        patterns(forecast, indicators_in(panel, rules), rules.forecast.factorisation),
    )
