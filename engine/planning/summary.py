"""A plan in figures: visits and selection rates by group, and progress in the field."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.planning.fieldwork import Fieldwork, Outcome
from engine.planning.plan import SIZES, Basis, Plan, SelectedBy, Visit
from engine.planning.results.reports import agreed
from engine.supervision.assessment import CLASSES

_Z_95 = 1.959964


@dataclass(frozen=True)
class Tally:
    """The visits to one group. `enterprises` is None where the group is not one of enterprises.

    key: "" for those whose group is unknown, and None for all the groups that were not listed.
    """

    key: str | None
    visits: int
    enterprises: int | None
    expected: float | None

    @property
    def rate(self) -> float | None:
        return self.visits / self.enterprises if self.enterprises else None

    @property
    def finding_rate(self) -> float | None:
        return self.expected / self.visits if self.visits and self.expected is not None else None


def total(plan: Plan) -> Tally:
    return _tally("", plan.visits, total_enterprises(plan))


def expected_at_random(plan: Plan) -> float | None:
    return None if plan.mean_chance is None else plan.mean_chance * len(plan.visits)


def tallies(plan: Plan, by: str, most: int | None = None) -> list[Tally]:
    """The visits grouped by "selected_by", "month", "letter", "region", "industry" or "size"."""
    groups = defaultdict(list)
    for visit in plan.visits:
        groups[visit.basis.selected_by if by == "selected_by" else getattr(visit, by)].append(visit)
    sizes = plan.register.get(by, {})
    fixed: Mapping[str, Sequence[object]] = {
        "selected_by": list(SelectedBy),
        "month": plan.period.months,
        "letter": CLASSES,
        "size": [size for size in (*SIZES, "") if size in sizes],
    }
    keys = fixed.get(by) or sorted({*sizes, *groups}, key=lambda k: (not k, -len(groups[k]), k))
    listed = [_tally(str(key), groups[key], sizes.get(str(key))) for key in keys[:most]]
    if rest := keys[len(listed) :]:
        visits = [visit for key in rest for visit in groups[key]]
        listed.append(_tally(None, visits, sum(sizes.get(str(key), 0) for key in rest)))
    return listed


@dataclass(frozen=True)
class PlanLine:
    """One line of the Tasks sheet. `letter` is set for a draw within a class."""

    basis: Basis
    letter: str
    tally: Tally
    months: tuple[int, int]


def tasks(plan: Plan) -> list[PlanLine]:
    groups = defaultdict(list)
    for visit in plan.visits:
        groups[visit.basis, visit.letter if visit.basis is Basis.CLASS else ""].append(visit)
    listed = []
    for basis in Basis:
        for letter in ("", *CLASSES):
            if visits := groups.get((basis, letter)):
                drawn_from = plan.register["letter"].get(letter, total_enterprises(plan))
                required = basis.selected_by is SelectedBy.REQUIRED
                tally = _tally("", visits, len(visits) if required else drawn_from)
                listed.append(PlanLine(basis, letter, tally, (visits[0].month, visits[-1].month)))
    return listed


def total_enterprises(plan: Plan) -> int:
    return sum(plan.register["letter"].values())


def loads(plan: Plan) -> Mapping[str, int]:
    visits = Counter(name for visit in plan.visits for name in visit.team)
    return {each.name: visits[each.name] for each in plan.record.terms.inspectors}


@dataclass(frozen=True)
class FindingRate:
    """Among the visits that were inspections: shut down, not found and refused are left out."""

    problems: int
    inspected: int

    @property
    def rate(self) -> float | None:
        return self.problems / self.inspected if self.inspected else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sound for a handful of visits."""
        found, visits, z = self.problems, self.inspected, _Z_95
        if not visits:
            return 0.0, 1.0
        centre = (found + z * z / 2) / (visits + z * z)
        half = z * math.sqrt(found * (visits - found) / visits + z * z / 4) / (visits + z * z)
        return max(0.0, centre - half), min(1.0, centre + half)


@dataclass(frozen=True)
class PlanProgress:
    """Progress against a plan. `months` gives each one's reported and planned visits."""

    planned: int
    reported: int
    disputed: int
    outcomes: Mapping[Outcome, int]
    months: Mapping[int, tuple[int, int]]
    overall: FindingRate
    rates: Mapping[SelectedBy, FindingRate]


def progress_of(plan: Plan, fieldwork: Fieldwork) -> PlanProgress:
    reported = [
        visit for visit in plan.visits if (plan.code, visit.id) in fieldwork.standing_reports
    ]
    settled = Counter(
        (visit.basis.selected_by, report.outcome)
        for visit in reported
        if (report := agreed(fieldwork.standing_reports[plan.code, visit.id]))
    )

    def rate(*kinds: SelectedBy) -> FindingRate:
        problems = sum(settled[kind, Outcome.PROBLEM] for kind in kinds)
        return FindingRate(problems, problems + sum(settled[k, Outcome.NO_PROBLEM] for k in kinds))

    done, due = Counter(v.month for v in reported), Counter(v.month for v in plan.visits)
    return PlanProgress(
        planned=len(plan.visits),
        reported=len(reported),
        disputed=len(reported) - settled.total(),
        outcomes={outcome: sum(settled[k, outcome] for k in SelectedBy) for outcome in Outcome},
        months={month: (done[month], due[month]) for month in plan.period.months},
        overall=rate(*SelectedBy),
        rates={kind: rate(kind) for kind in SelectedBy},
    )


def _tally(key: str | None, visits: Sequence[Visit], enterprises: int | None) -> Tally:
    chances = [visit.chance for visit in visits if visit.chance is not None]
    return Tally(key, len(visits), enterprises, sum(chances) if chances else None)
