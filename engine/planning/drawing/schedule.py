"""When each visit is made and by whom: rounds of nearby visits, their months and their teams."""

import math
from bisect import insort
from collections.abc import Mapping
from itertools import batched, groupby

import numpy as np

from engine.planning.drawing.lottery import stream, uniforms
from engine.planning.drawing.pool import Pool
from engine.planning.drawing.selection import due_months
from engine.planning.drawing.staffing import VisitGroup
from engine.planning.plan import Basis
from engine.planning.settings import DrawRequest

type Slot = tuple[int, int]
"""A month, and the round within the plan."""


def slots(pool: Pool, terms: DrawRequest, seed: str, bases: Mapping[int, Basis]) -> dict[int, Slot]:
    """Months are filled evenly, and each region's rounds are spread across them.

    A round is a few visits in one region with neighbouring ids, since a credit code starts with
    its district. Visits that are waited for come first, and none is later than its interval allows.
    """
    period, settings = terms.period, terms.settings
    months, start, end = period.months, period.start, period.end
    due = due_months(pool, settings.intervals) if settings.intervals else None
    deadlines = dict.fromkeys(bases, end)
    for row, basis in bases.items():
        if due is not None and start <= due[row] < end:
            deadlines[row] = int(due[row])
        elif basis in (Basis.FOLLOW_UP, Basis.COMPLAINT) or (due is not None and due[row] < start):
            deadlines[row] = start - 1

    rows = sorted(bases)
    regions = pool.region_of[rows].tolist()
    place = {row: (deadlines[row], region) for row, region in zip(rows, regions, strict=True)}

    luck = stream(seed, "months")
    size = min(settings.together, math.ceil(len(bases) / len(months)))
    rounds = []
    for (deadline, _region), near in groupby(
        sorted(rows, key=place.__getitem__), place.__getitem__
    ):
        batches = sorted(batched(near, size), key=lambda _batch: next(luck))
        offset = next(luck)
        rounds += [(deadline, (at + offset) / len(batches), b) for at, b in enumerate(batches)]

    placed: dict[int, Slot] = {}
    for number, (deadline, _when, batch) in enumerate(sorted(rounds)):
        for row in batch:
            month = len(placed) * len(months) // len(bases)
            if deadline >= start:
                month = min(month, deadline - start)
            placed[row] = months[month], number
    return placed


def teams(
    group: VisitGroup, size: int, seed: str, placed: Mapping[int, Slot]
) -> dict[int, tuple[int, ...]]:
    """Form a team for each visit of a group, from the visits that staffing gave each inspector.

    Each inspector's visits are spread evenly through time, and a round keeps one team if it can.
    """
    people = np.flatnonzero(group.seats).tolist()
    seats, visits = group.seats[people].tolist(), len(group.rows)
    left = list(seats)
    luck = iter(uniforms(seed, f"teams {min(group.rows)}", len(people) + visits * size).tolist())
    # The inspector who has made the smallest share of their visits goes next.
    queue = sorted((next(luck) / count, at) for at, count in enumerate(seats))
    dealt: dict[int, tuple[int, ...]] = {}
    in_order = sorted(sorted(group.rows), key=placed.__getitem__)
    for _slot, members in groupby(in_order, key=placed.__getitem__):
        rows = list(members)
        while rows:
            run = len(rows)
            if max(left) > visits - run:
                # An inspector with as many visits left as the group has must be on every team.
                queue.sort(key=lambda turn: left[turn[1]] < visits)
                run = min(run, visits - max((left[at] for _turn, at in queue[size:]), default=0))
                queue[size:] = sorted(queue[size:])
            team = sorted(at for _turn, at in queue[:size])
            del queue[:size]
            run = min(run, *(left[at] for at in team))
            dealt |= dict.fromkeys(rows[:run], tuple(people[at] for at in team))
            for at in team:
                left[at] -= run
                if left[at]:
                    insort(queue, ((seats[at] - left[at] + run * next(luck)) / seats[at], at))
            rows, visits = rows[run:], visits - run
    return dealt
