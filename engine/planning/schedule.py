"""When each visit is made and by whom: rounds of nearby visits, their months and their teams."""

import math
from collections.abc import Mapping
from itertools import batched, groupby

import numpy as np

from engine.planning.lottery import stream, uniforms
from engine.planning.plan import Basis
from engine.planning.pool import Pool
from engine.planning.seating import Group
from engine.planning.selection import due_months
from engine.planning.settings import Terms

type Slot = tuple[int, int]
"""A month, and the round within the plan."""


def slots(pool: Pool, terms: Terms, seed: str, bases: Mapping[int, Basis]) -> dict[int, Slot]:
    """Months are filled evenly, and each region's rounds are spread across them.

    A round is a few visits in one region with neighbouring ids, since a credit code starts with
    its district. Visits that are waited for come first, and none is later than its interval allows.
    """
    period, settings = terms.period, terms.settings
    months = period.months
    due = due_months(pool, settings.intervals) if settings.intervals else None
    deadlines = dict.fromkeys(bases, period.end)
    for row, basis in bases.items():
        if due is not None and period.start <= due[row] < period.end:
            deadlines[row] = int(due[row])
        elif basis in (Basis.FOLLOW_UP, Basis.COMPLAINT) or (
            due is not None and due[row] < period.start
        ):
            deadlines[row] = period.start - 1

    def place(row: int) -> tuple[int, int]:
        return deadlines[row], int(pool.region_of[row])

    luck = stream(seed, "months")
    size = min(settings.together, math.ceil(len(bases) / len(months)))
    rounds = []
    for (deadline, _region), rows in groupby(sorted(sorted(bases), key=place), key=place):
        batches = sorted(batched(rows, size), key=lambda _batch: next(luck))
        offset = next(luck)
        rounds += [(deadline, (at + offset) / len(batches), b) for at, b in enumerate(batches)]

    placed: dict[int, Slot] = {}
    for number, (deadline, _when, batch) in enumerate(sorted(rounds)):
        for row in batch:
            month = len(placed) * len(months) // len(bases)
            if deadline >= period.start:
                month = min(month, deadline - period.start)
            placed[row] = months[month], number
    return placed


def teams(
    group: Group, size: int, seed: str, placed: Mapping[int, Slot]
) -> dict[int, tuple[int, ...]]:
    """Deal a group's seats out at random, evenly through time, keeping a round with one team."""
    people = np.flatnonzero(group.seats)
    seats = group.seats[people].astype(int)
    left, visits = seats.copy(), len(group.rows)
    luck = uniforms(seed, f"teams {min(group.rows)}", len(people) + visits * size)
    turn, spent = luck[: len(people)] / seats, len(people)
    dealt: dict[int, tuple[int, ...]] = {}
    in_order = sorted(group.rows, key=lambda row: (placed[row], row))
    for _slot, members in groupby(in_order, key=placed.__getitem__):
        rows = list(members)
        while rows:
            # Whoever has a seat for every visit that remains cannot sit one out.
            order = np.argsort(np.where(left == visits, -1, turn), kind="stable")
            team, others = order[:size], order[size:]
            run = int(min(len(rows), left[team].min(), visits - left[others].max(initial=0)))
            dealt |= dict.fromkeys(rows[:run], tuple(sorted(people[team].tolist())))
            left[team] -= run
            made = seats[team] - left[team] + run * luck[spent : spent + size]
            turn[team] = np.where(left[team] > 0, made / seats[team], np.inf)
            rows, visits, spent = rows[run:], visits - run, spent + size
    return dealt
