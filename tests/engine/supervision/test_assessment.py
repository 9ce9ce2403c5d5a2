"""Scores, classes, vetoes, checks and reasons."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from engine.arrays import ABSENT
from engine.factorisation.settings import FactorisationSettings
from engine.forecasting.methods import ForecastSettings, Method
from engine.indicators import Indicator, Kind, Veto
from engine.jobs.rank import rank
from engine.jobs.read import read
from engine.problems import Refusal
from engine.studies.risk import HIGH, LOW, UNKNOWN, Risk
from engine.supervision.assessment import assess, class_thresholds, earned_levels
from engine.supervision.comparison import class_moves, firmness, levels_in, peers_of
from engine.supervision.dossier import Dossier, warnings_of
from engine.supervision.problems import RulesProblem
from engine.supervision.reasons import NO_DRIVER, main_drivers
from engine.supervision.rules import Rules, load_rules, save_rules, with_preset
from engine.supervision.thresholds import by_scores, by_shares, dragged
from engine.tables.sources import Source
from tests.bureau import ranking

LAST_KNOWN = Rules(forecast=ForecastSettings(Method.LAST_KNOWN))
GENEROUS = replace(LAST_KNOWN, cuts=(-9.0, -9.0))


def ranked(text, rules=GENEROUS):
    return rank(read([Source("t.csv", text.encode())], indicators=rules.indicators), rules)


def classes(assessment):
    return dict(zip(assessment.enterprises["id"], assessment.classes, strict=True))


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=40))
def test_classes_are_cut_on_mid_ranks_so_that_equal_scores_share_one(halves):
    scores = np.array(halves) / 2
    sixths = 6 * rankdata(scores) - 3
    expected = (sixths >= 2 * len(scores)).astype(int) + (sixths >= 4 * len(scores))
    assert earned_levels(scores, class_thresholds(scores, Rules())).tolist() == expected.tolist()


def test_each_veto_holds_whatever_the_score():
    table = """id,year,PES,SEA,EVA,EPC
    clean,2020,1,0,0,0
    petition,2020,1,0,0,1
    exceeded,2020,0,0,0,0
    accident,2020,1,1,0,0
    violation,2020,1,0,1,1
    unseen,2020,,,,"""
    assert classes(ranked(table)) == {
        "clean": "A",
        "petition": "B",
        "exceeded": "C",
        "accident": "C",
        "violation": "C",
        "unseen": "B",
    }
    assert set(ranked(table, replace(GENEROUS, vetoes=False)).classes) == {"A"}


def test_a_veto_rests_on_the_last_known_value_and_expires():
    table = """id,year,EVA
    old,2017,1
    old,2020,
    recent,2018,1
    recent,2020,
    mended,2019,1
    mended,2020,0"""
    assert classes(ranked(table)) == {"old": "A", "recent": "C", "mended": "A"}
    assert classes(ranked(table, replace(GENEROUS, veto_years=4)))["old"] == "C"


def test_the_users_own_incident_bars_class_a_and_a_credential_does_not():
    rules = GENEROUS.with_weight("spill", -1).with_weight("permit", 1)
    table = "id,year,spill,permit\na,2020,1,1\nb,2020,0,0"
    assert classes(ranked(table, rules)) == {"a": "B", "b": "A"}


def test_a_standard_that_is_met_can_be_an_incident_when_it_is_not():
    met = Rules().with_weight("met", 1).indicator("met").as_kind(Kind.INCIDENT)
    assert (met.bad, met.weight, met.veto) == (0, 1, Veto.BARS_A)


def test_rank_is_by_class_then_rising_score_then_id():
    assessment = ranking()
    keys = [
        ("CBA".index(assessment.classes[row]), assessment.scores[row], row)
        for row in assessment.order
    ]
    assert keys == sorted(keys)
    assert assessment.ranks[assessment.order].tolist() == list(range(1, 301))


def test_narrow_checks_name_what_is_likely_to_go_wrong():
    assessment = ranked("id,year,KPU,EVA,ISO14001\na,2020,1,0,1\nb,2020,0,1,0\nc,2020,0,0,1")
    assert assessment.checks.astype(int).tolist() == [[1, 0, 0], [0, 1, 1], [0, 0, 0]]


def test_a_clean_record_is_never_the_reason_for_class_c():
    assessment = ranked(
        "id,year,EVA,ISO9001\na,2020,0,0\nb,2020,0,1\nc,2020,0,1\nd,2020,1,1", LAST_KNOWN
    )
    chosen = main_drivers(Dossier.of(assessment, [0]))[0]
    drivers = assessment.forecast.explanation.drivers
    assert assessment.classes[0] == "C"
    assert [drivers[at].column for at in chosen if at != NO_DRIVER] == ["ISO9001"]


@pytest.mark.parametrize(
    ("name", "kind"),
    [("absent", RulesProblem.NO_SUCH_COLUMN), ("tonnes", RulesProblem.NOT_YES_NO)],
)
def test_a_weight_needs_a_yes_no_column(name, kind):
    panel = read([Source("t.csv", b"id,year,EVA,tonnes\na,2020,1,7.5\nb,2020,0,3")])
    with pytest.raises(Refusal) as refusal:
        rank(panel, Rules().with_weight(name, -1))
    assert refusal.value.problems[0].kind == kind


def test_a_weight_that_rewards_the_bad_value_is_pointed_out():
    assessment = ranked("id,year,EVA\na,2020,1\nb,2020,0", GENEROUS.with_weight("EVA", 1))
    assert RulesProblem.WEIGHT_REWARDS_BAD in [each.kind for each in warnings_of(assessment)]


def test_rules_survive_their_file(tmp_path):
    rules = replace(GENEROUS.with_weight("超标", -0.7), measures={"class C": "每月检查"})
    save_rules(rules, tmp_path / "rules.json")
    assert load_rules(tmp_path / "rules.json") == rules


def test_a_rules_file_may_leave_out_whatever_has_a_default(tmp_path):
    (tmp_path / "rules.json").write_text(
        """{"format": 1, "rules": {"forecast": {"factorisation": {"k": 2}}, "veto_years": 2,
        "indicators": [{"name": "EVA", "kind": "incident", "bad": 1, "weight": -1}]}}"""
    )
    assert load_rules(tmp_path / "rules.json") == Rules(
        (Indicator("EVA", Kind.INCIDENT, 1, -1),),
        ForecastSettings(factorisation=FactorisationSettings(k=2)),
        veto_years=2,
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"format": 3, "rules": {}}',
        '{"format": 1, "rules": {"shares": [1, 0]}}',
        '{"format": 0, "rules": {}}',
        '{"format": 1, "rules": []}',
        '{"format": 1, "rules": {"veto_year": 2}}',
        '{"format": 2, "rules": {"tuned": {"esg": {"trees": 5}}}}',
    ],
)
def test_an_unusable_rules_file_is_refused(tmp_path, text):
    (tmp_path / "rules.json").write_text(text)
    with pytest.raises(Refusal):
        load_rules(tmp_path / "rules.json")


def test_a_preset_keeps_the_users_own_indicators():
    rules = with_preset(Rules().with_weight("spill", -2).with_weight("EVA", -3), "published")
    assert (rules.indicator("spill").weight, rules.indicator("EVA").weight) == (-2, -0.5)
    assert not rules.vetoes


def test_thresholds_never_cross():
    assert by_shares(Rules(), 0, 0.9).shares == (0.9, 0.9)
    assert by_scores(replace(Rules(), cuts=(0.0, 1.0)), 1, -1.0).cuts == (-1.0, -1.0)


def test_a_dragged_threshold_lands_where_it_was_put():
    assessment = ranking(1000)
    score = float(np.quantile(assessment.scores, 0.2))
    moved = assess(assessment.forecast, dragged(assessment, 0, score))
    assert (moved.scores < moved.thresholds[0]).sum() == (assessment.scores < score).sum()


def test_a_veto_is_firm_and_a_score_at_a_threshold_is_not():
    assessment = ranking()
    fixed = assess(assessment.forecast, replace(Rules(), cuts=assessment.thresholds))
    firm = firmness(fixed)
    assert (firm[fixed.ceilings == 0] == 1).all()
    assert firm[fixed.scores == fixed.thresholds[1]].max() < 0.7


def test_classes_are_compared_by_id():
    small, large = ranking(10), ranking(12, seed=1)
    before = levels_in(small, large)
    assert before.tolist() == [*small.levels, ABSENT, ABSENT]
    assert class_moves(before, large.levels).sum() == 10


def test_peers_are_the_neighbours_in_the_same_group():
    assessment, groups = ranking(), np.arange(300) % 3
    peers = peers_of(assessment, 7, groups)
    assert peers.size == 100 and 7 in peers.nearest and set(groups[peers.nearest]) == {1}
    assert peers.position == (assessment.ranks[groups == 1] <= assessment.ranks[7]).sum()


def test_a_weighed_risk_joins_the_score_and_its_shap_values():
    plain = ranked("id,year,EVA\na,2020,0\nb,2020,0\nc,2020,0\nd,2020,0")
    ids = np.array(["a", "b", "c", "d"], dtype=object)
    risk = Risk("claims", ids, np.zeros(4), np.array([HIGH, LOW, LOW, UNKNOWN]))
    rules = plain.rules.with_risk_weight("greenwashing", -3)
    weighed = assess(plain.forecast, rules, [risk])
    assert weighed.scores - plain.scores == pytest.approx([-3, 0, 0, -1])
    totals = weighed.base_score + weighed.pulls(np.arange(4)).sum(axis=1)
    assert totals == pytest.approx(weighed.scores, abs=1e-6)
    assert weighed.drivers[main_drivers(Dossier.of(weighed, [0]))[0, 0]].column == "claims"
    assert RulesProblem.NO_SUCH_RISK in [w.kind for w in warnings_of(assess(plain.forecast, rules))]
    assert RulesProblem.NO_SUCH_RISK not in [w.kind for w in warnings_of(weighed)]
    with pytest.raises(Refusal):
        rules.with_risk_weight("innovation", 1)
