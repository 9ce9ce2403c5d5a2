"""The draw: who is selected, how it replays, and what it refuses."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from engine.formats import schema
from engine.formats.packing import convert
from engine.planning.audit.replay import Change, changes, entry, replay
from engine.planning.audit.replay_data import replay_lines
from engine.planning.drawing.amend import with_edit
from engine.planning.drawing.draw import request
from engine.planning.drawing.lottery import fresh_seed, uniforms
from engine.planning.drawing.outlook import draw_chances, outlook
from engine.planning.drawing.pool import Pool
from engine.planning.fieldwork import Fieldwork, Outcome
from engine.planning.period import Period
from engine.planning.plan import Basis, Rule
from engine.planning.problems import PlanningProblem
from engine.planning.public_lists import negative_list, positive_list
from engine.planning.settings import EU_INTERVALS, Action, HandEdit, Inspector, Quota, QuotaUnit
from engine.problems import Refusal
from engine.supervision.assessment import assess
from engine.supervision.dossier import Dossier
from tests.bureau import asking, default_draw, drawn, ranking, reported, staff

RANKING = ranking()
YEAR = Period(2025)


def refusal(**settings):
    with pytest.raises(Refusal) as caught:
        drawn(RANKING, **settings)
    return caught.value.problems[0]


def verdict(plan, visits=None):
    schedule = {visit.id: entry(visit) for visit in visits or plan.visits}
    return replay(Pool.unpacked(plan.pool), plan.record, plan.amendments, schedule)


def test_a_tenth_is_random_and_the_rest_goes_85_to_15():
    _, plan = drawn(ranking(3000), visits=200)
    kinds = Counter((v.basis, v.letter if v.basis is Basis.CLASS else "") for v in plan.visits)
    assert kinds == {(Basis.RANDOM, ""): 20, (Basis.CLASS, "C"): 153, (Basis.CLASS, "B"): 27}
    assert {check.met for check in plan.checks} == {True, None}


@pytest.mark.parametrize("visits", [1, 2, 7, 150, 299, 300])
def test_there_are_exactly_as_many_distinct_visits_as_asked(visits):
    assert len(drawn(RANKING, visits=visits)[1].by_id) == visits


def test_without_a_number_a_tenth_of_the_register_is_visited_within_capacity():
    assert len(drawn(RANKING)[1].visits) == 30
    assert len(drawn(RANKING, inspectors=staff(4, capacity=5))[1].visits) == 10


def test_the_stream_of_a_seed_is_fixed_for_good():
    assert uniforms("7", "random", 2).tolist() == [0.7596861929797668, 0.2501706508091922]


def test_fresh_seeds_are_long_and_differ():
    seeds = {fresh_seed() for _ in range(20)}
    assert len(seeds) == 20
    assert {len(seed) for seed in seeds} == {24}


def test_a_seed_replays_whatever_the_order_of_inspectors():
    people = staff(7, capacity=30)
    first = drawn(RANKING, visits=60, inspectors=people)[1]
    again = drawn(RANKING, visits=60, inspectors=people[::-1])[1]
    other = drawn(RANKING, visits=60, inspectors=people, seed="2")[1]
    assert (first.code, first.visits) == (again.code, again.visits)
    assert first.by_id.keys() != other.by_id.keys()


def test_stated_chances_of_being_drawn_match_many_draws():
    chances = draw_chances(RANKING, 40)
    seen = np.bincount(np.concatenate([default_draw(RANKING, 40, str(s)) for s in range(300)]))
    assert chances.sum() == pytest.approx(40)
    assert chances.min() > 0
    assert chances.max() < 1
    assert np.abs(seen / 300 - chances[: len(seen)]).max() < 0.1
    in_c = RANKING.classes == "C"
    by_chance = chances[in_c][np.argsort(RANKING.forecast.finding_chance[in_c])]
    assert (np.diff(by_chance) >= 0).all()


@pytest.mark.parametrize(
    "settings", [{}, {"top_of_list": True}, {"quotas": (Quota(0.3, letter="B"),)}]
)
def test_the_outlook_is_what_draws_find_on_average(settings):
    expected = outlook(*request(RANKING, None, asking(visits=60, **settings))).planned
    plans = [drawn(RANKING, seed=str(seed), visits=60, **settings)[1] for seed in range(20)]
    found = np.mean([sum(visit.chance for visit in plan.visits) for plan in plans])
    assert expected == pytest.approx(found, rel=0.04)


def test_top_of_list_takes_the_ranking_in_order():
    _, plan = drawn(RANKING, visits=25, top_of_list=True, random_share=0)
    assert set(plan.by_id) == set(RANKING.enterprises["id"].iloc[RANKING.order[:25]])


def test_the_positive_list_is_reached_only_at_random():
    _, plan = drawn(RANKING, visits=280)
    listed = set(RANKING.enterprises["id"][positive_list(RANKING, None)])
    assert {visit.basis for visit in plan.visits if visit.id in listed} == {Basis.RANDOM}
    assert plan.notes[0].kind == PlanningProblem.RANDOM_GREW


def test_the_lists_rest_on_records():
    key, _standard, violated = RANKING.forecast.last_value.T == 1
    assert (positive_list(RANKING, None) == ((RANKING.classes == "A") & ~key & ~violated)).all()
    assert (negative_list(RANKING).any(axis=1) == violated).all()
    assert (RANKING.classes == "C").sum() > violated.sum()


def test_quotas_count_by_rate_number_or_inspector():
    quotas = (
        Quota(0.5, key_polluters=True),
        Quota(12, QuotaUnit.VISITS, "B", "north"),
        Quota(5, QuotaUnit.PER_INSPECTOR, region="West"),
    )
    _, plan = drawn(RANKING, visits=70, quotas=quotas, inspectors=staff(4))
    key = set(RANKING.enterprises["id"][RANKING.forecast.last_value[:, 0] == 1])
    assert len(key & plan.by_id.keys()) >= len(key) / 2
    assert sum((v.letter, v.region) == ("B", "North") for v in plan.visits) >= 12
    assert sum(v.region == "West" for v in plan.visits) >= 20


def test_the_eu_intervals_require_class_c_a_year_after_its_last_record():
    _, plan = drawn(RANKING, visits=150, intervals=EU_INTERVALS)
    required = {visit.id for visit in plan.visits if visit.basis is Basis.INTERVAL}
    assert required == set(RANKING.enterprises["id"][RANKING.classes == "C"])


def test_earlier_quarters_count_toward_the_cap_and_capacity():
    fieldwork = asking(inspectors=staff(4, capacity=130), visits=60, top_of_list=True)
    for quarter in (1, 2, 3, 4):
        fieldwork, _ = drawn(RANKING, fieldwork, period=Period(2025, quarter))
    assert max(Counter(v.id for p in fieldwork.plans for v in p.visits).values()) == 2
    problem = refusal(fieldwork=fieldwork, period=YEAR)
    assert problem.details == {"visits": 60, "need": 120, "have": 40, "most": 20}


def test_drawing_again_supersedes_and_stays_on_record():
    fieldwork, first = drawn(RANKING, visits=30, cap=1)
    fieldwork, second = drawn(RANKING, fieldwork)
    assert first.visits == second.visits
    assert (len(fieldwork.plans), fieldwork.in_force[YEAR].number) == (2, 2)


@pytest.mark.parametrize(
    ("settings", "kind", "mend"),
    [
        ({"visits": 301}, PlanningProblem.TOO_FEW_ENTERPRISES, "most"),
        ({"visits": 20, "intervals": EU_INTERVALS}, PlanningProblem.TOO_FEW_VISITS, "least"),
        (
            {"visits": 20, "quotas": (Quota(0.9, letter="B"),)},
            PlanningProblem.TOO_FEW_VISITS,
            "least",
        ),
        (
            {"visits": 100, "inspectors": staff(8, capacity=20)},
            PlanningProblem.TOO_LITTLE_CAPACITY,
            "most",
        ),
        (
            {"visits": 200, "inspectors": staff(4, regions=("East",))},
            PlanningProblem.REGIONS_FULL,
            "most",
        ),
    ],
)
def test_an_impossible_request_names_a_number_that_works(settings, kind, mend):
    problem = refusal(**settings)
    assert problem.kind == kind
    mended = problem.details[mend]
    assert len(drawn(RANKING, **settings | {"visits": mended})[1].visits) == mended


def test_a_region_without_inspectors_is_passed_over_and_the_checks_say_so():
    _, plan = drawn(RANKING, visits=40, inspectors=staff(4, regions=("East", "Norht")))
    assert {visit.region for visit in plan.visits} == {"East"}
    assert [check.rule for check in plan.checks if check.met is False] == [Rule.REACH]
    kinds = {note.kind for note in plan.notes}
    assert kinds == {PlanningProblem.UNKNOWN_REGIONS, PlanningProblem.PASSED_OVER}


def test_a_recusal_that_lost_its_zeros_still_holds():
    people = (*staff(2), Inspector("Recused", recused=tuple(map(str, range(1, 301)))))
    _, plan = drawn(RANKING, visits=30, inspectors=people)
    assert not any("Recused" in visit.team for visit in plan.visits)


def test_teams_vary_and_everyone_works_all_year():
    _, plan = drawn(ranking(3000), visits=600, inspectors=staff(10))
    assert len({visit.team for visit in plan.visits}) > 25
    assert set(Counter(name for v in plan.visits for name in v.team).values()) == {120}
    busy = Counter((name, (v.month - 1) // 3) for v in plan.visits for name in v.team)
    assert 15 <= min(busy.values()) <= max(busy.values()) <= 45
    rounds = Counter((v.month, v.region, v.team) for v in plan.visits)
    assert len(plan.visits) / len(rounds) > 3


def test_a_later_period_gets_a_warning():
    _, plan = drawn(RANKING, period=Period.parse("2026q3"))
    assert {visit.month for visit in plan.visits} == {7, 8, 9}
    assert plan.notes[0].kind == PlanningProblem.BEYOND_FORECAST


def test_an_edit_needs_a_reason():
    with pytest.raises(Refusal):
        HandEdit(YEAR, "000001", Action.ADD, "  ")


def test_edits_amend_the_plan_verify_and_outlive_a_redraw():
    fieldwork, plan = drawn(RANKING, visits=30, inspectors=staff(5))
    gone = plan.visits[0].id
    new = next(id_ for id_ in RANKING.enterprises["id"] if id_ not in plan.by_id)
    fieldwork = with_edit(fieldwork, HandEdit(YEAR, gone, Action.REMOVE, "Moved"), RANKING, None)
    fieldwork = with_edit(fieldwork, HandEdit(YEAR, new, Action.COMPLAINT, "Smell"), RANKING, None)
    amended = fieldwork.in_force[YEAR]
    assert set(plan.visits) - set(amended.visits) == {plan.by_id[gone]}
    assert len(amended.by_id[new].team) == 2
    assert verdict(amended).holds
    assert Dossier.unpacked(amended.dossiers[-1]).ids.tolist() == [new]
    _, again = drawn(RANKING, fieldwork, seed="9")
    assert gone not in again.by_id
    assert again.by_id[new].basis is Basis.COMPLAINT


def test_a_visit_that_was_made_cannot_be_removed():
    fieldwork, plan = drawn(RANKING, visits=10)
    fieldwork = reported(fieldwork, plan, {plan.visits[0].id: Outcome.PROBLEM})
    with pytest.raises(Refusal):
        with_edit(fieldwork, HandEdit(YEAR, plan.visits[0].id, Action.REMOVE, "x"), RANKING, None)


def test_verifying_finds_a_changed_visit_seed_or_input():
    _, plan = drawn(RANKING, visits=30, inspectors=staff(5))
    moved = replace(plan.visits[0], month=12)
    assert verdict(plan, (moved, *plan.visits[1:])).differing == (moved.id,)
    assert not verdict(replace(plan, record=replace(plan.record, seed="2"))).same_draw
    other = drawn(ranking(seed=1), visits=30)[1]
    assert not verdict(replace(plan, pool=other.pool)).same_inputs


def test_a_plan_knows_what_has_changed_since_its_draw():
    fieldwork, plan = drawn(RANKING, visits=30)
    reweighed = assess(RANKING.forecast, RANKING.rules.with_weight("KPU", -0.1))
    assert changes(plan, RANKING, asking(fieldwork, legal_basis="Article 24")) == ()
    assert changes(plan, reweighed, fieldwork) == (Change.RANKING,)
    assert changes(plan, RANKING, asking(fieldwork, visits=31)) == (Change.SETTINGS,)
    assert changes(plan, RANKING, asking(fieldwork, staff(2))) == (Change.INSPECTORS,)


def test_a_script_may_give_numpy_numbers_as_settings():
    def plan(number, whole):
        rules = replace(RANKING.rules.with_weight("EVA", number(-1)), cuts=(number(0), number(1)))
        return drawn(assess(RANKING.forecast, rules), visits=whole(30), cap=whole(2))[1]

    ours, plain = plan(np.float64, np.int64), plan(float, int)
    assert (ours.ranking, ours.dossiers, ours.visits) == (
        plain.ranking,
        plain.dossiers,
        plain.visits,
    )
    assert replay_lines(ours)


def test_a_stored_plan_explains_and_verifies_itself():
    fieldwork, plan = drawn(RANKING, visits=30, inspectors=staff(3), quotas=(Quota(0.01),))
    fieldwork = reported(fieldwork, plan, {plan.visits[0].id: (Outcome.PROBLEM, ("EVA",))})
    stored = convert(convert(fieldwork, schema.Fieldwork), Fieldwork)
    assert stored == fieldwork
    assert verdict(stored.plans[0]).holds
    (part,) = map(Dossier.unpacked, stored.plans[0].dossiers)
    rows = [RANKING.row_of(id_) for id_ in part.ids]
    assert set(part.ids) == set(plan.by_id)
    assert (part.checks == RANKING.checks[rows]).all()
    assert (part.scores == RANKING.scores[rows]).all()
