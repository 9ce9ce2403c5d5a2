"""Fieldwork: all the planning state that a project keeps."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

from engine.identity import lasting_id
from engine.planning.period import Period
from engine.planning.plan import Plan
from engine.planning.settings import HandEdit, Inspector, PlanSettings

type VisitKey = tuple[str, str]
"""A plan's code and an enterprise's id."""


class Outcome(StrEnum):
    PROBLEM = "problem"
    NO_PROBLEM = "no-problem"
    SHUT_DOWN = "shut-down"
    NOT_FOUND = "not-found"
    REFUSED = "refused"

    @property
    def inspected(self) -> bool:
        """Whether the site was inspected. The other outcomes say nothing about compliance."""
        return self in (Outcome.PROBLEM, Outcome.NO_PROBLEM)


@dataclass(frozen=True)
class VisitReport:
    """What one returned sheet, or one entry in the window, says of one visit.

    found: the incident indicators that were found, sorted. A problem may name none.
    source: the file that it first came in, or "" if it was typed in.
    overruled: the user chose another report. It is kept so that loading it again changes nothing.
    """

    plan: str
    id: str
    outcome: Outcome
    found: tuple[str, ...] = ()
    day: date | None = None
    note: str = ""
    source: str = ""
    overruled: bool = False
    uid: str = lasting_id()

    @property
    def key(self) -> VisitKey:
        return self.plan, self.id


@dataclass(frozen=True)
class Fieldwork:
    """What was asked, what was drawn and what came back.

    plans: every draw, oldest first. The last one for a period is in force.
    kept: the codes of plans that the user keeps in force although their inputs have changed.
    restored: the visits whose report of a shut-down no longer keeps the site out of the draw.
    """

    settings: PlanSettings = field(default_factory=PlanSettings)
    inspectors: tuple[Inspector, ...] = ()
    edits: tuple[HandEdit, ...] = ()
    plans: tuple[Plan, ...] = ()
    kept: tuple[str, ...] = ()
    reports: tuple[VisitReport, ...] = ()
    restored: tuple[VisitKey, ...] = ()

    @cached_property
    def in_force(self) -> Mapping[Period, Plan]:
        return dict(sorted({plan.period: plan for plan in self.plans}.items()))

    @cached_property
    def by_code(self) -> Mapping[str, Plan]:
        return {plan.code: plan for plan in self.plans}

    @cached_property
    def standing_reports(self) -> Mapping[VisitKey, tuple[VisitReport, ...]]:
        """The reports that have not been overruled, for each visit that has any."""
        standing = defaultdict(list)
        for report in self.reports:
            if not report.overruled:
                standing[report.key].append(report)
        return {key: tuple(reports) for key, reports in standing.items()}

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))

    def with_draws_of(self, other: "Fieldwork") -> Self:
        """For undo and redo: a change by hand can be taken back, but a draw stays on record."""
        own = {plan.uid for plan in self.plans}
        return replace(self, plans=(*self.plans, *(p for p in other.plans if p.uid not in own)))
