"""The period of a plan: a year or a quarter."""

import re
from dataclasses import dataclass
from typing import Self

from engine.planning.problems import PlanningProblem
from engine.problems import Refusal


@dataclass(frozen=True, order=True)
class Period:
    """`quarter` is 1 to 4, or 0 for the whole year."""

    year: int
    quarter: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"([12]\d{3})(?:[ -]?Q([1-4]))?", text.strip().upper())
        if not match:
            raise Refusal.of(PlanningProblem.BAD_PERIOD, text=text)
        return cls(int(match[1]), int(match[2] or 0))

    def __str__(self) -> str:
        return f"{self.year}Q{self.quarter}" if self.quarter else str(self.year)

    @property
    def months(self) -> range:
        """Its months, from 1 for January."""
        return range(3 * self.quarter - 2, 3 * self.quarter + 1) if self.quarter else range(1, 13)

    @property
    def start(self) -> int:
        return month_number(self.year, self.months[0])

    @property
    def end(self) -> int:
        return month_number(self.year, self.months[-1])


def month_number(year: int, month: int) -> int:
    """Months counted from year 0, so that those of different years subtract."""
    return 12 * year + month - 1
