"""Who is visited: the required, the random share, the quotas, then the draw within classes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Ints
from engine.planning.drawing.lottery import odds_of, tickets, uniforms
from engine.planning.drawing.pool import Pool
from engine.planning.plan import Basis
from engine.planning.problems import PlanningProblem
from engine.planning.settings import Action, DrawRequest
from engine.problems import Problem, Refusal
from engine.supervision.assessment import B, C

type Admit = Callable[[int], bool]
"""Whether a team can be found for one more row."""


@dataclass(frozen=True, eq=False)
class Eligibility:
    """Where each enterprise stands before anything is drawn.

    required: the rows that must be visited, and why.
    open: may be drawn for the random share.
    by_risk: may be drawn by risk too.
    """

    required: Mapping[int, Basis]
    open: Bools
    by_risk: Bools


def due_months(pool: Pool, intervals: tuple[int, int, int]) -> Ints:
    due: Ints = pool.last_visit + 12 * np.array(intervals)[pool.levels]
    return due


def eligibility_of(pool: Pool, terms: DrawRequest) -> Eligibility:
    settings = terms.settings
    rows = pool.rows_of(edit.id for edit in terms.edits).tolist()
    actions = {row: edit.action for row, edit in zip(rows, terms.edits, strict=True) if row >= 0}
    active = ~pool.shut
    active[[row for row, action in actions.items() if action is Action.REMOVE]] = False
    open_ = active & (pool.routine < settings.cap)

    required: dict[int, Basis] = {}
    if settings.intervals:
        due = due_months(pool, settings.intervals) <= terms.period.end
        required |= dict.fromkeys(np.flatnonzero(due & open_).tolist(), Basis.INTERVAL)
    for row, action in actions.items():
        if action is Action.COMPLAINT and active[row]:
            required[row] = Basis.COMPLAINT
        elif action is Action.ADD and open_[row]:
            required[row] = Basis.HAND
    if settings.follow_ups:
        rows = np.flatnonzero(pool.follow_up & active).tolist()
        required |= dict.fromkeys(rows, Basis.FOLLOW_UP)
    open_[list(required)] = False
    by_risk = open_ & ~pool.positive if settings.positive_list else open_
    return Eligibility(dict(sorted(required.items())), open_, by_risk)


def class_turns(visits: int, shares: Sequence[float]) -> list[tuple[int, int]]:
    """The order in which the classes are drawn from, each with its number of visits.

    Shares are rounded by largest remainder. What a class cannot take passes to the next turn, so C
    and B get a second turn with no visits of their own.
    """
    exact = [round(visits * share, 6) for share in shares]
    whole = [int(each) for each in exact]
    by_remainder = sorted(range(len(exact)), key=lambda level: whole[level] - exact[level])
    for level in by_remainder[: visits - sum(whole)]:
        whole[level] += 1
    return [*enumerate(whole), (C, 0), (B, 0)]


def least_visits(terms: DrawRequest, fixed: int) -> int:
    """The smallest plan that has room for `fixed` visits beside its random share."""
    share = min(terms.settings.random_share, 0.999)
    visits = max(1, int((fixed - 1) / (1 - share)))
    while visits - terms.settings.random_visits(visits) < fixed and visits <= 1000 * fixed:
        visits += 1
    return visits


def select(
    pool: Pool, terms: DrawRequest, seed: str, admit: Admit = lambda _row: True
) -> tuple[dict[int, Basis], list[Problem]]:
    """Choose exactly `terms.visits` rows. Gives why each was chosen, and notes, or refuses."""
    settings, eligible = terms.settings, eligibility_of(pool, terms)
    random = min(settings.random_visits(terms.visits), int(eligible.open.sum()))
    _refuse_the_impossible(pool, terms, eligible, random)
    draw = _Draw(len(pool.ids), admit)
    for row, basis in eligible.required.items():
        if not draw.take(np.array([row]), 1, basis):
            raise Refusal.of(PlanningProblem.NO_TEAM, id=pool.ids[row], size=settings.team_size)

    by_lot = np.argsort(uniforms(seed, "random", len(pool.ids)), kind="stable")
    by_lot = by_lot[eligible.open[by_lot]]
    draw.take(by_lot, random, Basis.RANDOM)

    if settings.top_of_list:
        queue = np.argsort(pool.ranks)
    else:
        queue = np.argsort(tickets(seed, odds_of(pool.chances, settings.steepness)), kind="stable")
    queue = queue[eligible.by_risk[queue]]
    for members, wanted in narrowest_first(pool, terms):
        short = wanted - int((members & draw.chosen).sum())
        draw.take(queue[members[queue]], short, Basis.QUOTA)
    if len(draw.bases) > terms.visits:
        raise _too_few_visits(pool, terms, eligible, random)

    left = terms.visits - len(draw.bases)
    if settings.top_of_list:
        left -= draw.take(queue, left, Basis.TOP)
    else:
        turns, left = class_turns(left, settings.class_shares), 0
        for level, target in turns:
            left += target
            left -= draw.take(queue[pool.levels[queue] == level], left, Basis.CLASS)

    notes = [Problem.of(PlanningProblem.RANDOM_GREW, count=left)] if left else []
    if draw.take(by_lot, left, Basis.RANDOM) < left:
        raise Refusal.of(PlanningProblem.REGIONS_FULL, visits=terms.visits, most=len(draw.bases))
    if passed := np.flatnonzero(draw.passed).tolist():
        regions = sorted({pool.regions[region] for region in pool.region_of[passed]} - {""})
        notes.append(
            Problem.of(PlanningProblem.PASSED_OVER, count=len(passed), regions=listed(regions))
        )
    return draw.bases, notes


def listed(names: Sequence[str]) -> str:
    """The first few, for a message."""
    return ", ".join(names[:5]) + (" …" if len(names) > 5 else "")


class _Draw:
    def __init__(self, size: int, admit: Admit) -> None:
        self.bases: dict[int, Basis] = {}
        self.chosen = np.zeros(size, dtype=bool)
        self.passed = np.zeros(size, dtype=bool)
        self._admit = admit

    def take(self, queue: Ints, wanted: int, basis: Basis) -> int:
        """Take up to `wanted` from the front of the queue, and say how many."""
        taken = 0
        for row in map(int, queue[~(self.chosen[queue] | self.passed[queue])]):
            if taken >= wanted:
                break
            if self._admit(row):
                self.bases[row], self.chosen[row] = basis, True
                taken += 1
            else:
                self.passed[row] = True
        return taken


def _refuse_the_impossible(
    pool: Pool, terms: DrawRequest, eligible: Eligibility, random: int
) -> None:
    problems = []
    most = len(eligible.required) + int(eligible.open.sum())
    if terms.visits > most:
        problems.append(
            Problem.of(
                PlanningProblem.TOO_FEW_ENTERPRISES,
                visits=terms.visits,
                most=most,
                register=len(pool.ids),
            )
        )
    elif len(eligible.required) + random > terms.visits:
        problems += _too_few_visits(pool, terms, eligible, random).problems
    for number, (members, wanted) in enumerate(_quotas(pool, terms), 1):
        able = int((members & eligible.by_risk).sum() + members[list(eligible.required)].sum())
        if wanted > able:
            problems.append(
                Problem.of(PlanningProblem.QUOTA_UNREACHABLE, quota=number, need=wanted, most=able)
            )
    if problems := problems + _staff_problems(pool, terms):
        raise Refusal(*problems)


def most_staffed(pool: Pool, terms: DrawRequest) -> int:
    """The most visits, up to those asked for, that the inspectors' capacities allow."""
    rooms = _rooms(pool, terms)
    low, high = 0, terms.visits
    while low < high:
        middle = (low + high + 1) // 2
        if np.minimum(rooms, middle).sum() >= middle * terms.settings.team_size:
            low = middle
        else:
            high = middle - 1
    return low


def fixed_visits(pool: Pool, terms: DrawRequest, eligible: Eligibility) -> tuple[int, int]:
    """The required visits, and the most that the quotas can add to them."""
    required = list(eligible.required)
    quotas = sum(max(0, need - int(group[required].sum())) for group, need in _quotas(pool, terms))
    return len(eligible.required), min(quotas, int(eligible.by_risk.sum()))


def narrowest_first(pool: Pool, terms: DrawRequest) -> list[tuple[Bools, int]]:
    """The quotas in the order of filling, since a narrow one's visits count toward a wider one."""
    return sorted(_quotas(pool, terms), key=lambda pair: int(pair[0].sum()))


def _quotas(pool: Pool, terms: DrawRequest) -> list[tuple[Bools, int]]:
    """Each quota's group, and the visits that it asks for."""
    groups = ((quota, pool.members(quota)) for quota in terms.settings.quotas)
    return [(m, quota.visits(int(m.sum()), len(terms.inspectors))) for quota, m in groups]


def _rooms(pool: Pool, terms: DrawRequest) -> Ints:
    """How many more visits each inspector can make, but no more than the plan has."""
    rooms = (pool.room(each, terms.period) for each in terms.inspectors)
    return np.minimum([terms.visits if room is None else room for room in rooms], terms.visits)


def _staff_problems(pool: Pool, terms: DrawRequest) -> list[Problem]:
    size, count = terms.settings.team_size, len(terms.inspectors)
    if 0 < count < size:
        return [Problem.of(PlanningProblem.TOO_FEW_INSPECTORS, size=size, count=count)]
    if not count or (most := most_staffed(pool, terms)) == terms.visits:
        return []
    figures = {"need": terms.visits * size, "have": int(_rooms(pool, terms).sum()), "most": most}
    return [Problem.of(PlanningProblem.TOO_LITTLE_CAPACITY, visits=terms.visits, **figures)]


def _too_few_visits(pool: Pool, terms: DrawRequest, eligible: Eligibility, random: int) -> Refusal:
    required, quotas = fixed_visits(pool, terms, eligible)
    bases = list(eligible.required.values())
    return Refusal.of(
        PlanningProblem.TOO_FEW_VISITS,
        visits=terms.visits,
        follow_ups=bases.count(Basis.FOLLOW_UP),
        intervals=bases.count(Basis.INTERVAL),
        by_hand=bases.count(Basis.HAND) + bases.count(Basis.COMPLAINT),
        quotas=quotas,
        random=random,
        least=min(least_visits(terms, required + quotas), required + int(eligible.open.sum())),
    )
