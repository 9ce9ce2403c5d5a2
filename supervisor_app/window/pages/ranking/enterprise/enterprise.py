"""The enterprise in view, as each tab receives it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from engine.supervision.assessment import Assessment
from engine.supervision.dossier import Dossier
from engine.tables.panel import Panel
from supervisor_app.language import _
from supervisor_app.window.pages.ranking.details import RankingDetails
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.numbers import amount


@dataclass(frozen=True, eq=False)
class Enterprise:
    workspace: Workspace
    details: RankingDetails
    panel: Panel
    assessment: Assessment
    row: int

    @cached_property
    def identity(self) -> "pd.Series[str]":
        return self.assessment.enterprises.iloc[self.row]

    @cached_property
    def dossier(self) -> Dossier:
        """A Dossier whose only row is this enterprise."""
        return Dossier.of(self.assessment, [self.row])

    @cached_property
    def history(self) -> pd.DataFrame:
        """Its numbers by year."""
        ids, own = self.panel.table["id"], self.identity["id"]
        rows = slice(int(ids.searchsorted(own)), int(ids.searchsorted(own, "right")))
        return self.panel.table.iloc[rows].set_index("year")[list(self.panel.numbers)]

    @cached_property
    def columns(self) -> list[str]:
        """The indicators, then the other numbers."""
        names = [name for name in self.assessment.forecast.names if name in self.panel.numbers]
        return list(dict.fromkeys([*names, *self.panel.numbers]))

    def spelt(self, column: str, value: float) -> str:
        """A recorded value in words. Unknown is a dash."""
        if pd.isna(value):
            return "–"
        if column in self.panel.flags or column not in self.panel.numbers:
            return _("Yes") if value else _("No")
        if (scale := self.panel.grades.get(column)) and value in range(1, len(scale) + 1):
            return scale[int(value) - 1]
        return amount(value)
