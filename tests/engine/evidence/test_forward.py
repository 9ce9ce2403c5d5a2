"""The forward test, its verdict, and what the default draw would have found."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score
from xgboost import XGBClassifier

from engine.evidence.verdict import Conclusion
from engine.forecasting.methods import ForecastSettings, Method
from engine.jobs.evidence import evidence, summarise
from engine.jobs.rank import rank
from engine.learning.metrics import chance_metrics
from engine.supervision.rules import Rules
from tests.bureau import default_draw
from tests.panels import CERTIFIED, INDICATORS, altered, invented, panel_of

pytestmark = pytest.mark.filterwarnings("error")
RULES = Rules(INDICATORS)
PANEL = invented(600, range(2017, 2021), blank=0)
YEAR = PANEL.table["year"]
LAST = PANEL.table[YEAR == 2020]
FOUND = ((LAST["fined"] == 1) | (LAST["met"] == 0)).to_numpy()


@pytest.fixture(scope="module")
def tested():
    return evidence(PANEL, RULES)


def appraised(panel, rules=RULES):
    return summarise(evidence(panel, rules), rules, 60)


@pytest.mark.parametrize("method", Method)
def test_the_figures_are_those_of_ranking_the_cut_panel(tested, method):
    figures = tested.figures.set_index(["indicator", "method", "year"])
    for year in tested.years:
        cut = panel_of(PANEL.table[year > YEAR])
        risks = rank(cut, replace(RULES, forecast=ForecastSettings(method))).risks
        for line, each in enumerate(INDICATORS):
            happened = (PANEL.table.loc[year == YEAR, each.name] == each.bad).to_numpy(float)
            expected = chance_metrics(risks[:, line], happened)
            row = figures.loc[each.name, method, year]
            assert (row.auc, row.top_tenth, row.brier) == tuple(vars(expected).values())


def test_altering_a_later_year_moves_no_earlier_figure(tested):
    other = altered(
        PANEL,
        fined=PANEL.table["fined"].mask(YEAR == 2020, 1 - PANEL.table["fined"]),
        output=PANEL.table["output"].mask(YEAR >= 2019, 1.0),
    )
    before, after = tested.figures, evidence(other, RULES).figures
    assert set(before["method"]) == {*Method, "xgboost", "random"}
    pd.testing.assert_frame_equal(before[before["year"] < 2020], after[after["year"] < 2020])
    assert not before.equals(after)


def test_sizes_are_those_known_before_the_year(tested):
    output = PANEL.table["output"]
    other = evidence(altered(PANEL, output=output.mask(YEAR == 2020, 1 / output)), RULES, last=1)
    assert set(tested.recent[-1].sizes) == {1, 2, 3}
    np.testing.assert_array_equal(other.recent[-1].sizes, tested.recent[-1].sizes)


def test_the_xgboost_baseline_is_the_stock_classifier_on_the_year_befores_row(tested):
    table = PANEL.table
    codes = {name: pd.factorize(table[name], sort=True)[0] for name in ("industry", "region")}
    features = pd.DataFrame(codes).join(table[["fined", "met", "certified", "audited", "output"]])
    model = XGBClassifier(n_jobs=1).fit(
        features[YEAR < 2019], table["fined"].shift(-1)[YEAR < 2019]
    )
    chances = model.predict_proba(features[YEAR == 2019])[:, 1]
    row = tested.figures.set_index(["indicator", "method", "year"]).loc["fined", "xgboost", 2020]
    assert row.auc == pytest.approx(roc_auc_score(LAST["fined"], chances))
    assert row.brier == pytest.approx(brier_score_loss(LAST["fined"], chances))


def test_an_unfinished_year_is_not_tested():
    assert evidence(replace(PANEL, unfinished_year=2020), RULES).years == (2018, 2019)


def test_the_payoff_is_the_mean_of_real_draws_and_its_interval_holds_most(tested):
    payoff, assessment = summarise(tested, RULES, 60).payoff, rank(PANEL.until(2019), RULES)
    draws = np.array([FOUND[default_draw(assessment, 60, str(seed))].sum() for seed in range(150)])
    assert payoff.years == (2020,) and not payoff.only_visited
    assert payoff.planned == pytest.approx(draws.mean(), abs=1)
    assert ((draws >= payoff.low) & (draws <= payoff.high)).mean() > 0.9
    assert payoff.at_random == pytest.approx(60 * FOUND.mean())
    assert payoff.top == pytest.approx(FOUND[assessment.order[:60]].sum())
    for _grouping, rows in payoff.burden.groupby("grouping"):
        assert rows["selected"] @ rows["enterprises"] == pytest.approx(60, abs=0.01)


def test_more_visits_than_enterprises_find_everything(tested):
    payoff = summarise(tested, RULES, 10_000).payoff
    assert payoff.visits == 600
    assert [payoff.low, payoff.planned, payoff.high] == pytest.approx([FOUND.sum()] * 3, abs=0.5)


def test_the_short_test_gives_the_same_payoff(tested):
    short = evidence(PANEL, RULES, last=1)
    assert short.years == (2020,)
    assert summarise(short, RULES, 60).payoff.planned == summarise(tested, RULES, 60).payoff.planned


def test_outcomes_for_the_visited_alone_are_pooled_and_flagged():
    payoff = appraised(invented(600, blank=0.85)).payoff
    assert payoff.only_visited and len(payoff.years) > 1


def test_the_verdict_follows_the_data(tested):
    assert summarise(tested, RULES, 60).verdict.standing is Conclusion.BETTER
    assert appraised(invented(600, signal=0)).verdict.standing is Conclusion.NO_BETTER
    assert appraised(invented(12)).verdict.standing is Conclusion.TOO_LITTLE
    assert appraised(altered(PANEL, fined=0.0, met=1.0)).verdict.standing is Conclusion.TOO_LITTLE
    assert appraised(PANEL.until(2017)).verdict.standing is Conclusion.NO_YEARS


def test_a_weak_method_is_told_of_a_stronger_one():
    verdict = appraised(PANEL, replace(RULES, forecast=ForecastSettings(Method.MEBF))).verdict
    assert (verdict.standing, verdict.stronger) == (Conclusion.NO_BETTER, Method.COMBINED)


def test_without_incidents_there_are_figures_but_no_findings():
    appraisal = appraised(PANEL, Rules((CERTIFIED,)))
    assert appraisal.payoff is None and appraisal.verdict.indicator == "certified"
