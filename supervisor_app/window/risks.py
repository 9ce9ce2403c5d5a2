"""The ESG risks that the studies have found, for the Ranking, the Enterprise page and the Plan."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal


@dataclass(frozen=True)
class RiskColumn:
    """One risk. `bands` maps an enterprise's id to 0 (low), 1 (medium) or 2 (high)."""

    code: str
    bands: Mapping[str, int]


class RiskBoard(QObject):
    """`columns` are true of the workspace's current data, or empty."""

    changed = Signal()

    def __init__(self, workspace: QObject) -> None:
        super().__init__(workspace)
        self.columns: tuple[RiskColumn, ...] = ()

    @property
    def flags(self) -> Mapping[str, tuple[str, ...]]:
        """The codes of each enterprise's high risks."""
        flags: dict[str, tuple[str, ...]] = {}
        for column in self.columns:
            for enterprise, band in column.bands.items():
                if band == 2:
                    flags[enterprise] = (*flags.get(enterprise, ()), column.code)
        return flags
