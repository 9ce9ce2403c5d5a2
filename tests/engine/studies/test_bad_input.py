"""Bad input gives a sensible result or a plain reason, in every set-up and every chart."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.jobs.study import study, tune_study
from engine.problems import Refusal
from engine.studies.descriptions import of_column
from engine.studies.preparation import FeatureOutcome
from engine.studies.problems import StudyProblem
from engine.studies.published import compare, fates
from engine.studies.study import StudyVerdict
from engine.studies.tuning import Budget
from supervisor_app.wording.problems import describe_all
from tests.panels import panel_of
from tests.planted import DRIVERS, TARGETS, planted

TABLE = planted(60, range(2017, 2021)).table
LATEST = TABLE["year"] == 2020
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
every_study = pytest.mark.parametrize("code", DRIVERS)


def reason(table, subject):
    with pytest.raises(Refusal) as refusal:
        study(panel_of(table), subject)
    assert "{" not in describe_all(refusal.value.problems)
    return refusal.value.problems[0].kind


def assert_sensible(result):
    figures = [result.current, result.forecast, result.low, result.high, result.base]
    assert not any(np.isinf(each).any() for each in figures) and np.isfinite(result.pulls).all()
    assert not (result.low > result.forecast).any() and not (result.high < result.forecast).any()
    assert np.isfinite(result.forecast[~np.isnan(result.current)]).all()


@every_study
def test_what_cannot_be_studied_is_refused_with_its_reason(code):
    assert reason(TABLE.drop(columns=TARGETS), code) is StudyProblem.NEEDS_COLUMNS
    blank, constant = (TABLE.assign(**dict.fromkeys(TARGETS, each)) for each in (np.nan, 1))
    assert reason(blank, code) is StudyProblem.NEEDS_COLUMNS
    assert reason(constant, code) is StudyProblem.CONSTANT
    assert reason(TABLE[TABLE["id"] < "E0003"], code) is StudyProblem.TOO_FEW_FIRMS


def test_a_target_of_the_wrong_kind_is_refused():
    assert reason(TABLE, of_column("industry")) is StudyProblem.NOT_NUMBERS
    counts = TABLE.assign(discloses_carbon=TABLE["green_patents"])
    assert reason(counts, "disclosure") is StudyProblem.NOT_YES_NO
    twins = TABLE.assign(esg_disclosure=2 * TABLE["esg_score"])
    assert reason(twins, "greenwashing") is StudyProblem.CONSTANT


@every_study
@pytest.mark.parametrize("rows", [LATEST, TABLE["id"] < "E0010"], ids=["one year", "ten firms"])
def test_too_little_follows_the_record_and_claims_no_certainty(code, rows):
    inquiry = study(panel_of(TABLE[rows]), code)
    result = inquiry.study
    assert result.verdict is StudyVerdict.TOO_LITTLE and np.isnan(result.low).all()
    if code == "disclosure":
        assert ((result.forecast > 0) & (result.forecast < 1)).all()
    else:
        assert np.array_equal(result.forecast, result.current)
    with pytest.raises(Refusal):
        tune_study(inquiry, Budget())


def test_two_years_give_a_forecast_that_says_it_is_untested():
    result = study(planted(300, range(2019, 2021)), "esg").study
    assert result.verdict is StudyVerdict.UNTESTED and result.scores == ()


@every_study
def test_blank_constant_and_wild_features_do_no_harm(code):
    wild = np.resize([0, 1e300, -1e300, 1e-300, 7, np.inf], len(TABLE))
    table = TABLE.assign(cash=np.nan, inflation=2, total_assets=0, net_profit=1, revenue=wild)
    inquiry = study(panel_of(table.assign(total_liabilities=0, top_three_pay=wild)), code)
    assert_sensible(inquiry.study)
    found = fates(inquiry, inquiry.trial)
    assert found["size"] is found["leverage"] is FeatureOutcome.SPARSE
    assert found["inflation"] is FeatureOutcome.CONSTANT


@pytest.mark.parametrize("wild", [9999, -1e16, 1e300, np.inf])
def test_one_wild_target_gives_no_infinity(wild):
    scores = TABLE["esg_score"].mask(TABLE.index == 2, wild)
    for code in ("esg", "greenwashing"):
        assert_sensible(study(panel_of(TABLE.assign(esg_score=scores)), code).study)


def test_a_firm_alone_in_its_industry_is_set_against_its_year():
    table = TABLE.assign(industry=TABLE["industry"].mask(TABLE["id"] == "E0000", "Alone"))
    scores = table.loc[LATEST, ["esg_disclosure", "esg_score"]]
    claims, does = ((scores - scores.mean()) / scores.std()).iloc[0]
    assert study(panel_of(table), "greenwashing").study.current[0] == pytest.approx(claims - does)


@pytest.mark.parametrize("single", [LATEST, ~LATEST], ids=["tested", "learnt"])
def test_a_single_class_on_one_side_earns_no_trust(single):
    table = TABLE.assign(discloses_carbon=TABLE["discloses_carbon"].mask(single, 0))
    inquiry = study(panel_of(table), "disclosure")
    result = inquiry.study
    assert result.verdict in (StudyVerdict.TOO_LITTLE, StudyVerdict.NO_SKILL)
    assert ((result.forecast > 0) & (result.forecast < 1)).all()
    assert not any(np.isinf(list(each.metrics.values())).any() for each in compare(inquiry).own)


def test_negative_patents_are_unknown_and_said_to_be():
    table = TABLE.assign(green_patents=TABLE["green_patents"].mask(TABLE["id"] == "E0000", -9))
    result = study(panel_of(table), "innovation").study
    assert np.isnan(result.current[0]) and result.notes[0].kind is StudyProblem.NEGATIVE_COUNTS


@every_study
def test_the_papers_set_up_says_when_it_has_no_features(code):
    comparison = compare(study(panel_of(TABLE[["id", "year", *TARGETS]]), code))
    assert [each.kind for each in comparison.notes] == [StudyProblem.NO_FEATURES]


@given(
    st.sampled_from(list(DRIVERS)),
    st.integers(0, 99),
    st.sampled_from([0.05, 0.3, 0.6, 1]),
    st.sampled_from([0, 0.3, 0.7, 0.95]),
)
def test_any_patchy_table_is_studied_or_refused(code, seed, kept, blank):
    table = TABLE.sample(frac=kept, random_state=seed)
    numbers = table.select_dtypes(float)
    holes = np.random.default_rng(seed).random(numbers.shape) < blank
    with suppress(Refusal):
        inquiry = study(panel_of(table.assign(**numbers.mask(holes))), code)
        assert_sensible(inquiry.study)
        if code in ("innovation", "disclosure"):
            scores = compare(inquiry).forward
            assert not any(np.isinf(list(each.metrics.values())).any() for each in scores)
