"""Each rule, checked against the finished plan without any of the code that drew it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import SupportsInt

import numpy as np

from engine.planning.drawing.pool import Pool, serves
from engine.planning.period import month_number
from engine.planning.plan import Amendment, Basis, Rule, RuleCheck, Visit
from engine.planning.settings import Action, DrawRequest, Inspector
from engine.supervision.assessment import CLASSES


def check_rules(
    pool: Pool, terms: DrawRequest, visits: Sequence[Visit], amendments: Sequence[Amendment] = ()
) -> tuple[RuleCheck, ...]:
    audit = _Audit(pool, terms, visits, amendments)
    return (*audit.counts(), *audit.required(), *audit.shares(), *audit.limits(), *audit.staff())


def _all_of(rule: Rule, done: SupportsInt, wanted: SupportsInt) -> RuleCheck:
    return RuleCheck(rule, int(done) >= int(wanted), {"done": int(done), "wanted": int(wanted)})


def _none_of(rule: Rule, broken: SupportsInt, **figures: int) -> RuleCheck:
    return RuleCheck(rule, not broken, {"broken": int(broken), **figures})


class _Audit:
    def __init__(
        self,
        pool: Pool,
        terms: DrawRequest,
        visits: Sequence[Visit],
        amendments: Sequence[Amendment],
    ) -> None:
        self.pool, self.terms, self.settings, self.visits = pool, terms, terms.settings, visits
        self.amendments = amendments
        # An enterprise added by hand later on may have joined the register since the draw.
        rows = pool.rows_of(visit.id for visit in visits).tolist()
        self.at = [(row, visit) for row, visit in zip(rows, visits, strict=True) if row >= 0]
        self.planned = np.zeros(len(pool.ids), dtype=bool)
        self.planned[[row for row, _visit in self.at]] = True
        self.bases = Counter(visit.basis for visit in visits)
        edits = (*terms.edits, *(each.edit for each in amendments))
        self.wishes = {edit.id: edit.action for edit in edits}

    def counts(self) -> Iterator[RuleCheck]:
        changes = (-1 if each.edit.action is Action.REMOVE else 1 for each in self.amendments)
        wanted, distinct = self.terms.visits + sum(changes), len({v.id for v in self.visits})
        met = distinct == len(self.visits) == wanted
        yield RuleCheck(Rule.VISITS, met, {"done": distinct, "wanted": wanted})
        by_month = Counter(visit.month for visit in self.visits)
        months = [by_month[month] for month in self.terms.period.months]
        even = max(months) - min(months) <= 1 + len(self.amendments)
        figures = {"least": min(months), "most": max(months)}
        yield RuleCheck(Rule.MONTHS, even and sum(months) == len(self.visits), figures)

    def required(self) -> Iterator[RuleCheck]:
        pool, period = self.pool, self.terms.period
        if self.settings.follow_ups:
            owed = pool.follow_up & ~pool.shut
            yield _all_of(Rule.FOLLOW_UPS, (owed & self.planned).sum(), owed.sum())
        else:
            yield RuleCheck(Rule.FOLLOW_UPS, None)
        if self.settings.intervals:
            due = pool.last_visit + 12 * np.take(self.settings.intervals, pool.levels)
            owed = (due <= period.end) & ~pool.shut
            in_time = {
                row
                for row, visit in self.at
                if owed[row]
                and not period.start <= due[row] < month_number(period.year, visit.month)
            }
            yield _all_of(Rule.INTERVALS, len(in_time), owed.sum())
        else:
            yield RuleCheck(Rule.INTERVALS, None)
        ids = {visit.id for visit in self.visits}
        kept = sum((id_ in ids) != (wish is Action.REMOVE) for id_, wish in self.wishes.items())
        yield _all_of(Rule.BY_HAND, kept, len(self.wishes))

    def shares(self) -> Iterator[RuleCheck]:
        pool, settings = self.pool, self.settings
        wanted = settings.random_visits(self.terms.visits)
        yield _all_of(Rule.RANDOM_SHARE, self.bases[Basis.RANDOM], wanted)
        spare = ~self.planned & ~pool.shut & (pool.routine < settings.cap)
        spare &= ~(pool.positive & settings.positive_list)
        removed = pool.rows_of(id_ for id_, wish in self.wishes.items() if wish is Action.REMOVE)
        spare[removed[removed >= 0]] = False
        drawn = Counter(visit.letter for visit in self.visits if visit.basis is Basis.CLASS)
        for level, (letter, share) in enumerate(zip(CLASSES, settings.class_shares, strict=True)):
            if share and not settings.top_of_list:
                wanted = math.floor(round(share * drawn.total(), 6))
                left = int((spare & (pool.levels == level)).sum())
                figures = {"done": drawn[letter], "wanted": wanted, "of": drawn.total()}
                met = drawn[letter] >= wanted or not left
                yield RuleCheck(Rule.CLASS_SHARE, met, figures, letter=letter)
        for quota in settings.quotas:
            members = pool.members(quota)
            size, done = int(members.sum()), int((members & self.planned).sum())
            wanted = quota.visits(size, len(self.terms.inspectors))
            figures = {"done": done, "wanted": wanted, "of": size}
            yield RuleCheck(Rule.QUOTA, done >= wanted, figures, quota=quota)

    def limits(self) -> Iterator[RuleCheck]:
        pool, cap = self.pool, self.settings.cap
        routine = Counter(row for row, visit in self.at if visit.basis.routine)
        over = sum(pool.routine[row] + count > cap for row, count in routine.items())
        yield _none_of(Rule.CAP, over, cap=cap, capped=int((pool.routine >= cap).sum()))
        if self.settings.positive_list:
            how = Counter(v.basis.selected_by for row, v in self.at if pool.positive[row])
            listed, random = int(pool.positive.sum()), how[Basis.RANDOM.selected_by]
            by_risk = how[Basis.CLASS.selected_by]
            yield _none_of(Rule.POSITIVE_LIST, by_risk, listed=listed, random=random)
        else:
            yield RuleCheck(Rule.POSITIVE_LIST, None)
        yield _none_of(Rule.SHUT_DOWN, (pool.shut & self.planned).sum(), shut=int(pool.shut.sum()))

    def staff(self) -> Iterator[RuleCheck]:
        pool, size = self.pool, self.settings.team_size
        people = {each.name: each for each in self.terms.inspectors}
        if not people:
            yield RuleCheck(Rule.TEAM, None)
            return
        recusals = pool.recusals(people.values())
        barred = defaultdict(set)
        for each in people.values():
            for text in each.recused:
                for id_ in (text, *pool.ids[list(recusals[text])]):
                    barred[id_].add(each.name)

        @cache
        def local(region: str) -> frozenset[str]:
            return frozenset(name for name, each in people.items() if serves(each, region))

        visits, names = self.visits, set(people)
        small = sum(len(names.intersection(visit.team)) < size for visit in visits)
        yield _none_of(Rule.TEAM, small, size=size, inspectors=len(people))
        recused = sum(not barred[v.id].isdisjoint(v.team) for v in visits if v.id in barred)
        yield _none_of(Rule.RECUSAL, recused, recusals=sum(len(i.recused) for i in people.values()))
        yield _none_of(Rule.REGION, sum(not local(v.region).issuperset(v.team) for v in visits))

        loads = Counter(name for visit in visits for name in visit.team)
        spare = {name: self._room(each) - loads[name] for name, each in people.items()}
        over = sum(left < 0 for left in spare.values())
        yield _none_of(Rule.CAPACITY, over, seats=loads.total())
        willing = sorted((name for name in people if spare[name] > 0), key=loads.__getitem__)
        stand_ins = {
            region: [name for name in willing if name in local(region)]
            for region in {visit.region for visit in visits}
        }

        def could_be_lighter(visit: Visit) -> bool:
            for name in stand_ins[visit.region]:
                if name not in visit.team and name not in barred.get(visit.id, ()):
                    return max(map(loads.__getitem__, visit.team), default=0) >= loads[name] + 2
            return False

        least, most = min(loads[name] for name in people), max(loads[name] for name in people)
        yield _none_of(Rule.EVEN_LOADS, sum(map(could_be_lighter, visits)), least=least, most=most)

        able = {name for name, each in people.items() if self._room(each) > 0}
        unserved = np.array([len(local(region) & able) < size for region in pool.regions])
        beyond = unserved[pool.region_of]
        for id_, row in zip(barred, pool.rows_of(barred).tolist(), strict=True):
            if row >= 0:
                team = local(pool.regions[pool.region_of[row]]) & able - barred[id_]
                beyond[row] = len(team) < size
        yield _none_of(Rule.REACH, (beyond & ~pool.shut).sum())

    def _room(self, inspector: Inspector) -> float:
        room = self.pool.room(inspector, self.terms.period)
        return math.inf if room is None else room
