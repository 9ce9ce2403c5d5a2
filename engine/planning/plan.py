"""A Plan: the visits that were drawn, with all that is needed to explain and replay them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from engine.identity import lasting_id
from engine.planning.period import Period
from engine.planning.settings import DrawRequest, HandEdit, Quota
from engine.problems import Problem
from engine.supervision.rules import Rules

SIZES = ("small", "medium", "large")


class SelectedBy(StrEnum):
    REQUIRED = "required"
    RISK = "risk"
    RANDOM = "random"


class Basis(StrEnum):
    """Exactly why a visit is in the plan."""

    FOLLOW_UP = "follow-up"
    INTERVAL = "interval"
    COMPLAINT = "complaint"
    HAND = "hand"
    QUOTA = "quota"
    CLASS = "class"
    TOP = "top"
    RANDOM = "random"

    @property
    def selected_by(self) -> SelectedBy:
        if self is Basis.RANDOM:
            return SelectedBy.RANDOM
        by_risk = self in (Basis.QUOTA, Basis.CLASS, Basis.TOP)
        return SelectedBy.RISK if by_risk else SelectedBy.REQUIRED

    @property
    def routine(self) -> bool:
        """Whether it counts toward the cap."""
        return self not in (Basis.FOLLOW_UP, Basis.COMPLAINT)


@dataclass(frozen=True)
class Visit:
    """An enterprise as it stood at the draw.

    size: "small", "medium" or "large" by thirds of the register, or "" if unknown.
    chance: the finding chance, or None if no indicator is an incident.
    flags: codes of further risks to check.
    """

    id: str
    name: str
    industry: str
    region: str
    size: str
    letter: str
    chance: float | None
    basis: Basis
    month: int
    team: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()


class Rule(StrEnum):
    VISITS = "visits"
    FOLLOW_UPS = "follow-ups"
    INTERVALS = "intervals"
    BY_HAND = "by-hand"
    RANDOM_SHARE = "random-share"
    CLASS_SHARE = "class-share"
    QUOTA = "quota"
    CAP = "cap"
    POSITIVE_LIST = "positive-list"
    SHUT_DOWN = "shut-down"
    TEAM = "team"
    RECUSAL = "recusal"
    REGION = "region"
    CAPACITY = "capacity"
    EVEN_LOADS = "even-loads"
    REACH = "reach"
    MONTHS = "months"


@dataclass(frozen=True)
class RuleCheck:
    """`met` is None where the rule does not apply. `letter` and `quota` say which of its kind."""

    rule: Rule
    met: bool | None
    figures: Mapping[str, int] = field(default_factory=dict)
    letter: str = ""
    quota: Quota | None = None


@dataclass(frozen=True)
class DrawRecord:
    """All that is needed, beside the Pool, to replay a draw.

    seed: text, since a spreadsheet would round a long number.
    fingerprint: SHA-256 of the Pool that the draw was made from.
    digest: SHA-256 of the visits as drawn: who, why, when and by whom.
    """

    seed: str
    fingerprint: str
    digest: str
    terms: DrawRequest
    rules: Rules
    files: tuple[str, ...]
    version: str
    time: str


@dataclass(frozen=True)
class Amendment:
    """A change by hand after the draw, and the visit that it added or removed."""

    edit: HandEdit
    visit: Visit


@dataclass(frozen=True)
class Plan:
    """A draw and the changes made to it since.

    code: names the plan on every sheet; the same inputs and seed give the same one.
    number: its place among the project's draws, from 1.
    visits: after the amendments, by month, region and id.
    incidents: the indicators that a visit can find, in the order of the Results sheet's list.
    register: enterprises by "letter", "region", "industry" and "size", for the selection rates.
    mean_chance: over those that could be drawn, which is what a plain random draw would find.
    ranking: a fingerprint of the ranking alone, to tell when it has changed.
    pool: the packed Pool.
    dossiers: the packed Dossier of the visits as drawn, then one for each visit added by hand.
    uid: tells this draw from every other, even one with the same code.
    """

    code: str
    number: int
    record: DrawRecord
    visits: tuple[Visit, ...]
    checks: tuple[RuleCheck, ...]
    incidents: tuple[str, ...]
    register: Mapping[str, Mapping[str, int]]
    mean_chance: float | None
    ranking: str
    pool: bytes = field(repr=False)
    dossiers: tuple[bytes, ...] = field(repr=False)
    amendments: tuple[Amendment, ...] = ()
    notes: tuple[Problem, ...] = ()
    uid: str = lasting_id()

    @property
    def period(self) -> Period:
        return self.record.terms.period

    @property
    def edits(self) -> tuple[HandEdit, ...]:
        """The changes by hand: those made before the draw, then those made after it."""
        return self.record.terms.edits + tuple(each.edit for each in self.amendments)

    @cached_property
    def by_id(self) -> Mapping[str, Visit]:
        return {visit.id: visit for visit in self.visits}


def in_schedule_order(visit: Visit) -> tuple[int, str, str]:
    return visit.month, visit.region, visit.id
