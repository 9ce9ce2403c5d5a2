"""No plan breaks a rule that it reports as met, judged by an oracle that shares no code with it."""

import math
from collections import Counter
from dataclasses import replace
from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.planning.drawing.pool import Pool
from engine.planning.drawing.rule_checks import check_rules
from engine.planning.fieldwork import Outcome
from engine.planning.period import Period
from engine.planning.plan import Basis, Rule
from engine.planning.settings import Inspector, Quota
from engine.problems import Refusal
from tests.bureau import REGIONS, drawn, ranking, reported

RANKING = ranking(40)
SITES = RANKING.enterprises.assign(
    letter=RANKING.classes,
    key=RANKING.forecast.last_value[:, 0] == 1,
    violated=RANKING.forecast.last_value[:, 2] == 1,
).set_index("id")
IDS = list(SITES.index)
ALWAYS = {Rule.VISITS, Rule.CAP, Rule.TEAM, Rule.RECUSAL, Rule.REGION, Rule.CAPACITY}
ALWAYS |= {Rule.POSITIVE_LIST, Rule.SHUT_DOWN, Rule.FOLLOW_UPS, Rule.EVEN_LOADS}


def people(ids, capacity, most):
    details = st.tuples(
        st.sampled_from([(), (), *((region,) for region in REGIONS), REGIONS[:2]]),
        capacity,
        st.lists(st.sampled_from(ids), max_size=4, unique=True).map(tuple),
    )
    return st.lists(details, min_size=3, max_size=most).map(
        lambda found: tuple(Inspector(f"N{at}", *each) for at, each in enumerate(found))
    )


REQUESTS = st.fixed_dictionaries(
    {
        "visits": st.integers(1, 30),
        "period": st.builds(Period, st.just(2025), st.integers(0, 4)),
        "random_share": st.sampled_from([0, 0.1, 0.5]),
        "top_of_list": st.booleans(),
        "cap": st.integers(1, 2),
        "team_size": st.sampled_from([2, 2, 3]),
        "intervals": st.sampled_from([None, None, (1, 2, 3)]),
        "quotas": st.lists(
            st.builds(
                Quota,
                st.sampled_from([0.1, 0.3]),
                letter=st.sampled_from(["", "B", "C"]),
                region=st.sampled_from(["", "East"]),
            ),
            max_size=2,
        ).map(tuple),
    }
)


def truth(check, plan, visits, earlier, outcomes):
    """Whether the rule holds, or None for those that the oracle leaves to other tests."""
    terms, ids = plan.record.terms, [visit.id for visit in visits]
    rules, by_name = terms.settings, {each.name: each for each in terms.inspectors}
    shut = {id_ for id_, outcome in outcomes.items() if outcome is Outcome.SHUT_DOWN}
    loads = Counter(name for visit in visits for name in visit.team)
    yearly = loads + Counter(name for visit in earlier for name in visit.team)
    pairs = [(by_name[name], visit) for visit in visits for name in visit.team]
    match check.rule:
        case Rule.VISITS:
            return len(set(ids)) == len(ids) == terms.visits
        case Rule.RANDOM_SHARE:
            random = sum(visit.basis is Basis.RANDOM for visit in visits)
            return random >= terms.visits * rules.random_share - 0.5
        case Rule.FOLLOW_UPS:
            owed = (Outcome.PROBLEM, Outcome.REFUSED)
            return all(id_ in ids for id_, outcome in outcomes.items() if outcome in owed)
        case Rule.SHUT_DOWN:
            return shut.isdisjoint(ids)
        case Rule.INTERVALS if plan.period.end % 12 == 11:
            seen = {visit.id for visit in earlier}
            return set(SITES.index[SITES["letter"] == "C"]) <= {*ids, *seen}
        case Rule.CAP:
            routine = Counter(v.id for v in (*earlier, *visits) if v.basis is not Basis.FOLLOW_UP)
            return all(routine[id_] <= rules.cap for id_ in ids)
        case Rule.POSITIVE_LIST:
            listed = SITES.index[(SITES["letter"] == "A") & ~SITES["key"] & ~SITES["violated"]]
            return not any(v.id in listed for v in visits if v.basis.selected_by == "risk")
        case Rule.QUOTA:
            quota = check.quota
            group = {
                id_
                for id_, site in SITES.iterrows()
                if quota.letter in ("", site["letter"]) and quota.region in ("", site["region"])
            } - shut
            return len(group & set(ids)) >= quota.amount * len(group) - 1e-9
        case Rule.TEAM:
            return all(len(set(visit.team)) >= rules.team_size for visit in visits)
        case Rule.RECUSAL:
            return not any(visit.id in each.recused for each, visit in pairs)
        case Rule.REGION:
            return all(not each.regions or visit.region in each.regions for each, visit in pairs)
        case Rule.CAPACITY:
            share = len(plan.period.months) / 12
            limits = {name: by_name[name].capacity or math.inf for name in loads}
            return all(loads[n] <= most * share and yearly[n] <= most for n, most in limits.items())
        case Rule.MONTHS:
            counts = [sum(v.month == month for v in visits) for month in plan.period.months]
            return sum(counts) == len(visits) and max(counts) - min(counts) <= 1
    return None


def spoil(data, plan):
    """The plan's visits with one of them changed at will."""
    visits = list(plan.visits)
    at = data.draw(st.integers(0, len(visits) - 1))
    id_ = data.draw(st.sampled_from(IDS))
    names = st.sampled_from([each.name for each in plan.record.terms.inspectors])
    visits[at] = replace(
        visits[at],
        id=id_,
        region=SITES.loc[id_, "region"],
        letter=SITES.loc[id_, "letter"],
        basis=data.draw(st.sampled_from([Basis.CLASS, Basis.RANDOM])),
        month=data.draw(st.integers(1, 12)),
        team=tuple(data.draw(st.lists(names, max_size=3, unique=True))),
    )
    return visits


@settings(max_examples=200)
@given(people(IDS, st.none() | st.integers(8, 90), 9), REQUESTS, st.integers(0, 99), st.data())
def test_what_is_reported_as_met_is_met(inspectors, request, seed, data):
    fieldwork, earlier, outcomes = None, (), {}
    try:
        if request["period"].quarter != 1 and data.draw(st.booleans()):
            opening = {"visits": 5, "period": Period(2025, 1), "cap": request["cap"]}
            fieldwork, first = drawn(RANKING, inspectors=inspectors, **opening)
            earlier = first.visits
            outcomes = {visit.id: data.draw(st.sampled_from(Outcome)) for visit in earlier[:3]}
            fieldwork = reported(fieldwork, first, outcomes)
        _, plan = drawn(RANKING, fieldwork, str(seed), inspectors, **request)
    except Refusal:
        return
    assert all(check.met for check in plan.checks if check.rule in ALWAYS)
    spoilt = spoil(data, plan)
    again = check_rules(Pool.unpacked(plan.pool), plan.record.terms, spoilt)
    for visits, checks in ((plan.visits, plan.checks), (spoilt, again)):
        for check in checks:
            assert not check.met or truth(check, plan, visits, earlier, outcomes) is not False, (
                check
            )


TINY = ranking(4)


@settings(max_examples=150)
@given(people(list(TINY.enterprises["id"]), st.integers(1, 4), 5), st.integers(0, 9))
def test_teams_are_found_whenever_any_exist_and_loads_are_the_most_even(inspectors, seed):
    options = [
        combinations(
            [
                each.name
                for each in inspectors
                if site.id not in each.recused and (not each.regions or site.region in each.regions)
            ],
            2,
        )
        for site in TINY.enterprises.itertuples()
    ]
    every = (Counter(name for team in teams for name in team) for teams in product(*options))
    sound = [loads for loads in every if all(loads[i.name] <= i.capacity for i in inspectors)]
    try:
        _, plan = drawn(TINY, seed=str(seed), inspectors=inspectors, visits=4)
    except Refusal:
        assert not sound
        return
    loads = Counter(name for visit in plan.visits for name in visit.team)
    assert loads in sound
    assert sum(n * n for n in loads.values()) == min(sum(n * n for n in s.values()) for s in sound)
