"""Which inspectors make how many of which visits, within recusal, region and capacity.

Visits that allow the same inspectors form a group, and a group of n visits has n x team size
seats, at most n of them for one person. That is a flow problem, solved here by augmenting paths
as the visits arrive, so that the draw can pass over a site that nobody could visit.
"""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.arrays import Bools, Ints
from engine.planning.drawing.lottery import stream
from engine.planning.drawing.pool import Pool, region_key
from engine.planning.settings import MOST_VISITS, DrawRequest
from engine.progress import Progress


@dataclass(eq=False)
class VisitGroup:
    """Visits that the same inspectors are `allowed` to make.

    A seat is one inspector's place on one visit's team. `seats` counts them for each inspector.
    """

    allowed: Ints
    seats: Ints
    rows: list[int] = field(default_factory=list)
    full: bool = False


class Staffing:
    def __init__(self, pool: Pool, terms: DrawRequest, seed: str) -> None:
        inspectors = terms.inspectors
        rooms = (pool.room(each, terms.period) for each in inspectors)
        self.room = np.array([MOST_VISITS if room is None else room for room in rooms], dtype=int)
        self.loads = np.zeros(len(inspectors), dtype=int)
        self.groups: dict[tuple[int, tuple[int, ...]], VisitGroup] = {}
        self._size = terms.settings.team_size
        self._pool = pool
        self._luck = stream(seed, "seats")
        # The least loaded is seated first; the fraction breaks ties at random.
        self._turn = np.array([next(self._luck) if room else np.inf for room in self.room])
        self._views: tuple[Any, ...] = self.loads.data, self.room.data, self._turn.data
        self._sits_in: list[dict[VisitGroup, None]] = [{} for _each in inspectors]
        self._served = [set(map(region_key, each.regions)) for each in inspectors]
        self._recused: dict[int, list[int]] = defaultdict(list)
        recusals = pool.recusals(inspectors)
        for position, each in enumerate(inspectors):
            for row in {row for text in each.recused for row in recusals[text]}:
                self._recused[row].append(position)

    def admit(self, row: int) -> bool:
        """Seat a team for one more visit, moving others if need be. False if none can be."""
        region = int(self._pool.region_of[row])
        group = self._group(region, ())
        if row in self._recused and not group.full:
            group = self._group(region, tuple(self._recused[row]))
        if group.full:
            return False
        group.rows.append(row)
        next_up = group.allowed[self._turn[group.allowed].argsort(kind="stable")[: self._size]]
        seated = [each for each in next_up.tolist() if self._views[2][each] < math.inf]
        for inspector in seated:
            self._seat(inspector, group, 1)
        while len(seated) < self._size:
            moved = self._make_way([group], self.loads < self.room, np.zeros_like(self.room, bool))
            if moved is None:
                for inspector in seated:
                    self._seat(inspector, group, -1)
                group.rows.pop()
                group.full = True
                return False
            seated.append(moved[1])
        return True

    def even_out(self, progress: Progress) -> None:
        """Pass a seat to an inspector who has two fewer, until no more can be passed."""
        settled = self.loads == 0
        while not settled.all():
            progress(float(settled.mean()))
            busiest = int(np.where(settled, -1, self.loads).argmax())
            lighter = (self.loads <= self.loads[busiest] - 2) & (self.loads < self.room)
            reached = np.arange(len(settled)) == busiest
            if not lighter.any():
                return
            if moved := self._make_way(list(self._sits_in[busiest]), lighter, reached):
                self._seat(busiest, moved[0], -1)
            else:
                settled |= reached

    def _group(self, region: int, recused: tuple[int, ...]) -> VisitGroup:
        if (region, recused) not in self.groups:
            if recused:
                local = self._group(region, ()).allowed.tolist()
                allowed = np.array([each for each in local if each not in recused], dtype=int)
            else:
                name = region_key(self._pool.regions[region])
                allowed = np.flatnonzero([not (name and s) or name in s for s in self._served])
            self.groups[region, recused] = VisitGroup(allowed, np.zeros(len(self.room), np.int32))
        return self.groups[region, recused]

    def _seat(self, inspector: int, group: VisitGroup, change: int) -> None:
        # A memoryview reaches one element several times faster than its array does.
        seats, (loads, room, turn) = group.seats.data, self._views
        seats[inspector] += change
        load = loads[inspector] = loads[inspector] + change
        turn[inspector] = load + next(self._luck) if load < room[inspector] else math.inf
        if seats[inspector]:
            self._sits_in[inspector][group] = None
        else:
            del self._sits_in[inspector][group]

    def _make_way(
        self, starts: list[VisitGroup], free: Bools, reached: Bools
    ) -> tuple[VisitGroup, int] | None:
        """Add a seat to one of `starts` by a chain of swaps that adds load only to one of `free`.

        Returns that group and who took the seat. Marks in `reached` everyone that it tried.
        """
        left_by: dict[VisitGroup, int | None] = dict.fromkeys(starts)
        joins: dict[int, VisitGroup] = {}
        queue = deque(starts)
        while queue:
            group = queue.popleft()
            able = group.allowed[group.seats[group.allowed] < len(group.rows)]
            able = able[~reached[able]]
            if len(ends := able[free[able]]):
                inspector = int(ends[self._turn[ends].argmin()])
                self._seat(inspector, group, 1)
                while (leaver := left_by[group]) is not None:
                    self._seat(leaver, group, -1)
                    inspector, group = leaver, joins[leaver]
                    self._seat(inspector, group, 1)
                return group, inspector
            reached[able] = True
            for inspector in able.tolist():
                joins[inspector] = group
                for other in self._sits_in[inspector]:
                    if other not in left_by:
                        left_by[other] = inspector
                        queue.append(other)
        return None
