"""What the user asks of a plan: its rules, its inspectors and the changes made by hand."""

import math
from dataclasses import dataclass
from enum import StrEnum

from engine.planning.period import Period
from engine.planning.problems import PlanningProblem
from engine.problems import Refusal

EU_INTERVALS = (1, 2, 3)
"""Directive 2010/75/EU, article 23: a year for the highest risk and three for the lowest."""
MOST_VISITS = 500_000


class QuotaUnit(StrEnum):
    """What a quota's amount counts."""

    RATE = "rate"
    VISITS = "visits"
    PER_INSPECTOR = "per-inspector"


@dataclass(frozen=True)
class Quota:
    """The least number of visits to a group in the period. An empty `letter` or `region` is any."""

    amount: float
    unit: QuotaUnit = QuotaUnit.RATE
    letter: str = ""
    region: str = ""
    key_polluters: bool = False

    def visits(self, members: int, inspectors: int) -> int:
        per = {QuotaUnit.RATE: members, QuotaUnit.VISITS: 1, QuotaUnit.PER_INSPECTOR: inspectors}
        return math.ceil(round(self.amount * per[self.unit], 6))


@dataclass(frozen=True)
class PlanSettings:
    """The rules of a plan. Triples run from class C to class A.

    visits: None for the suggested number.
    period: None for the year forecast.
    class_shares: of the visits drawn by risk, after the quotas.
    steepness: within a class, the odds follow the finding chance to this power.
    top_of_list: take the top of the ranking in place of the draw by risk.
    cap: routine visits per enterprise and year.
    intervals: the most years between visits, or None.
    records_are_visits: for the intervals, a year with a known incident value counts as a visit.
    together: how many visits in one region make a round, with one month and if possible one team.
    legal_basis: the user's own text, or "" for the standard one.
    """

    visits: int | None = None
    period: Period | None = None
    random_share: float = 0.10
    class_shares: tuple[float, float, float] = (0.85, 0.15, 0.0)
    steepness: int = 4
    top_of_list: bool = False
    quotas: tuple[Quota, ...] = ()
    cap: int = 2
    positive_list: bool = True
    follow_ups: bool = True
    intervals: tuple[int, int, int] | None = None
    records_are_visits: bool = True
    team_size: int = 2
    together: int = 4
    legal_basis: str = ""

    def __post_init__(self) -> None:
        sound = {
            "visits": self.visits is None or 1 <= self.visits <= MOST_VISITS,
            "random_share": 0 <= self.random_share <= 1,
            "class_shares": min(self.class_shares) >= 0 and abs(sum(self.class_shares) - 1) < 1e-6,
            "steepness": 0 <= self.steepness <= 6,
            "quotas": all(0 <= quota.amount <= MOST_VISITS for quota in self.quotas),
            "cap": self.cap >= 1,
            "intervals": self.intervals is None or min(self.intervals) >= 1,
            "team_size": self.team_size >= 2,
            "together": self.together >= 1,
        }
        for setting, is_sound in sound.items():
            if not is_sound:
                raise Refusal.of(PlanningProblem.OUT_OF_RANGE, setting=setting)

    def random_visits(self, visits: int) -> int:
        """The random share of so many visits, to the nearest, a half rounding up."""
        return math.floor(round(visits * self.random_share, 6) + 0.5)


def with_share(
    shares: tuple[float, float, float], level: int, share: float
) -> tuple[float, float, float]:
    """Set one class's share. The closest other class gives or takes the difference first."""
    first, second = (other for other in range(3) if other != level)
    kept = min(shares[second], 1 - share)
    changed = {level: share, second: kept, first: 1 - share - kept}
    return round(changed[0], 6), round(changed[1], 6), round(changed[2], 6)


@dataclass(frozen=True)
class Inspector:
    """No `regions` means everywhere. `capacity` is visits a year, or None for no limit."""

    name: str
    regions: tuple[str, ...] = ()
    capacity: int | None = None
    recused: tuple[str, ...] = ()


class Action(StrEnum):
    ADD = "add"
    COMPLAINT = "complaint"
    """An addition that does not count toward the cap."""
    REMOVE = "remove"


@dataclass(frozen=True)
class HandEdit:
    period: Period
    id: str
    action: Action
    reason: str
    time: str = ""

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise Refusal.of(PlanningProblem.NO_REASON)


@dataclass(frozen=True)
class DrawRequest:
    """All that a draw is asked, with nothing left to a default. Inspectors are sorted by name."""

    visits: int
    period: Period
    settings: PlanSettings
    inspectors: tuple[Inspector, ...] = ()
    edits: tuple[HandEdit, ...] = ()
