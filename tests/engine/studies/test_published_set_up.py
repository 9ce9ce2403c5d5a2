"""The papers' set-ups, their metrics, and the analyst's tools."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from engine.jobs.study import study, tune_study
from engine.learning.loss import Loss
from engine.problems import Refusal
from engine.studies import analysis
from engine.studies.descriptions import Family, descriptions
from engine.studies.examples import HISTORY
from engine.studies.features import gather
from engine.studies.firms import Firms
from engine.studies.models import fit
from engine.studies.preparation import FeatureOutcome
from engine.studies.published import compare, fates, to_tune
from engine.studies.scenarios import MANUFACTURING, subgroups, what_if
from engine.studies.scores import Metric, SetUp, Split, score
from engine.studies.tuning import Budget
from engine.tuning.optimisers import Optimiser
from engine.tuning.search import Effort
from tests.panels import altered, panel_of
from tests.planted import DRIVERS, PANEL, TARGETS, comparison_of, direction, inquiry_of, planted

TABLE = PANEL.table
LABEL = (SetUp.DEFAULT, Family.LINEAR, Split.RANDOM)
every_study = pytest.mark.parametrize("code", DRIVERS)


def trial_of(code):
    return comparison_of(code).trials[SetUp.PUBLISHED]


@every_study
def test_the_papers_model_finds_the_drivers_without_history(code):
    trial = trial_of(code)
    shap = analysis.shap(trial)
    assert not set(trial.train.names) & {*HISTORY, *TARGETS}
    # Less its firm's mean, a count keeps little of a driver that drifts slowly.
    assert set(DRIVERS[code]) <= set(shap.drivers[: 4 if code == "innovation" else 3])
    for name, sign in DRIVERS[code].items():
        assert sign * direction(shap, name) > 0.3


@every_study
def test_every_model_stands_beside_last_year_on_the_same_firms(code):
    forward, published = comparison_of(code).forward, descriptions()[code].published
    families = [Family.COMBINED, Family.LAST_YEAR, *(each.family for each in published.models)]
    assert [each.family for each in forward] == families
    assert {(each.rows, each.split) for each in forward} == {
        (240 if "financial" in published.without else 300, Split.LATEST_YEAR)
    }


@every_study
def test_the_lag_and_the_split_are_the_papers(code):
    trial = trial_of(code)
    assert set(trial.train.rows - trial.train.feature_rows) == {
        int(code in ("greenwashing", "esg"))
    }
    share = len(trial.test) / (len(trial.test) + len(trial.train))
    assert share == pytest.approx(0.25 if code == "disclosure" else 0.2, abs=0.005)


def test_the_papers_model_shows_no_skill_on_a_shuffled_target():
    shuffled = TABLE[TARGETS].sample(frac=1, random_state=0).reset_index(drop=True)
    own = compare(study(altered(PANEL, **shuffled), "innovation")).own
    assert len(own) == 4 and all(each.metrics[Metric.R2] < 0.03 for each in own)


def test_st_firms_go_and_features_are_screened():
    names = TABLE["name"].mask(TABLE["id"] < "E0100", "*ST某某")
    panel = altered(PANEL, name=names, institutional_holding=TABLE["regulation"] * 2, roe=1.0)
    inquiry = study(panel, "greenwashing")
    train, recipe = to_tune(inquiry)
    assert train.firms.min() == 100 and train.years.max() == 2019
    model = fit(train, recipe.with_trees(trees=0))
    found = fates(inquiry, replace(trial_of("greenwashing"), train=train, model=model))
    assert {found["regulation"], found["institutional_holding"]} == {
        FeatureOutcome.USED,
        FeatureOutcome.ALIKE,
    }
    assert (found["roe"], found["z_score"]) == (FeatureOutcome.CONSTANT, FeatureOutcome.LACKING)


def test_esg_drops_sparse_features_fills_blanks_unfavourably_and_models_the_rank():
    trial = trial_of("esg")
    assert {trial.recipe.shape.trees, trial.recipe.shape.depth} <= {5, 10, 15, 20}
    assert comparison_of("esg").trials[SetUp.PUBLISHED_RANK].train.truth.max() <= 300
    features, place = trial.train.features.copy(), trial.train.names.index
    features[::10, [place("patents"), place("emits_pollutants")]] = np.nan
    features[::3, place("cash")] = np.nan
    preparation = fit(replace(trial.train, features=features), trial.recipe).preparation
    assert preparation.fates[place("cash")] is FeatureOutcome.SPARSE
    filled = dict(zip(preparation.kept, preparation.filled(features)[0], strict=True))
    assert filled[place("patents")] == np.nanmin(features[:, place("patents")])
    assert filled[place("emits_pollutants")] == np.nanmax(features[:, place("emits_pollutants")])


def test_innovation_takes_out_firm_means_and_minds_underestimates_more():
    trial = trial_of("innovation")
    assert np.bincount(trial.train.firms, trial.train.truth) == pytest.approx(0, abs=1e-9)
    linear = replace(trial.recipe.with_trees(trees=0), family=Family.LINEAR)
    errors = fit(trial.train, linear).predict(trial.train.features) - trial.train.truth
    assert errors[errors > 0].sum() / -errors[errors < 0].sum() == pytest.approx(4, rel=0.05)


def test_the_z_score_is_the_papers():
    lines = {"total_assets": 100, "current_assets": 50, "current_liabilities": 30}
    lines |= {"net_profit": 5, "ebit": 8, "total_liabilities": 40}
    firms = Firms(panel_of([{"id": "a", "year": 2020} | lines]))
    expected = 3.25 + 6.56 * 0.2 + 3.26 * 0.05 + 6.72 * 0.08 + 1.05 * 1.5
    assert gather(firms, ["z_score"], np.array([0]), False)[0, 0] == pytest.approx(expected)


def test_a_gap_is_filled_from_earlier_years_only():
    table = {"id": list("aaabb"), "year": [1, 2, 3, 1, 2], "x": [1, np.nan, 9, np.nan, 4]}
    carried = gather(Firms(panel_of(table)), ["x"], np.arange(5), carry=True)
    np.testing.assert_array_equal(carried[:, 0], [1, 1, 9, np.nan, 4])


def test_the_metrics_equal_scikit_learns():
    truth, predicted = np.random.default_rng(0).uniform(0.1, 1, (2, 200)).round(1)
    found = score(LABEL, truth, predicted, False, features=9).metrics
    r2 = metrics.r2_score(truth, predicted)
    assert [found[each] for each in (Metric.R2, Metric.ADJUSTED_R2, Metric.MAPE)] == pytest.approx(
        [r2, 1 - (1 - r2) * 199 / 190, metrics.mean_absolute_percentage_error(truth, predicted)]
    )
    actual = (truth > 0.6).astype(int)
    result = score(LABEL, actual, predicted, True)
    assert result.metrics[Metric.AUC] == pytest.approx(metrics.roc_auc_score(actual, predicted))
    report = metrics.classification_report(actual, predicted >= 0.5, output_dict=True)
    for ours, name in zip(result.classes, ("0", "1", "macro avg", "weighted avg"), strict=True):
        theirs = list(report[name].values())
        assert [ours.precision, ours.recall, ours.f1, ours.rows] == pytest.approx(theirs)


def test_the_importances_and_partial_dependence_agree_on_the_drivers():
    trial, drivers = trial_of("disclosure"), DRIVERS["disclosure"]
    for sizes in (analysis.permutation(trial), analysis.impurity(trial)):
        assert {trial.names[at] for at in np.argsort(-sizes)[:3]} == set(drivers)
    for name, sign in drivers.items():
        _grid, means = analysis.partial_dependence(trial, name)
        assert sign * (means[-1] - means[0]) > 0.2
    shares = analysis.grouped(analysis.shap(trial), descriptions()["disclosure"].features)
    assert sum(shares.values()) == pytest.approx(1) and max(shares, key=shares.get) == "market"


def test_a_planted_interaction_is_found():
    trial = trial_of("disclosure")
    first, second = map(trial.names.index, ("stock_return", "inflation"))
    values = trial.model.preparation.filled(trial.train.features) - 5
    train = replace(trial.train, truth=values[:, first] * values[:, second])
    trial = replace(trial, train=train, model=fit(train, replace(trial.recipe, loss=Loss())))
    sizes = analysis.interactions(trial)
    assert set(np.unravel_index(sizes.argmax(), sizes.shape)) == {first, second}
    assert analysis.shap(trial).partner(first) == second


def test_deeper_trees_fit_the_training_rows_better_than_the_test():
    by_trees, by_depth = analysis.complexity(trial_of("disclosure"))
    assert by_trees.train[-1] < by_trees.train[0]
    assert by_depth.train[-1] < by_depth.train[0] and by_depth.test[-1] > by_depth.train[-1]


@pytest.mark.parametrize(
    ("column", "sizes"),
    [(MANUFACTURING, [120, 180]), ("industry", [60] * 5), ("cash", [100] * 3)],
)
def test_subgroups_are_fitted_apart(column, sizes):
    inquiry = inquiry_of("esg")
    groups = subgroups(inquiry.firms, inquiry.trial, column)
    assert [each.score.rows for each in groups] == pytest.approx(sizes, abs=15 * (column == "cash"))
    assert all(len(set(each.drivers) & set(DRIVERS["esg"])) >= 2 for each in groups)


def test_a_what_if_moves_the_forecast_by_the_planted_effect():
    inquiry = inquiry_of("esg")
    effect = what_if(inquiry, inquiry.trial, ["emits_pollutants"], 0.2)
    assert effect.before == pytest.approx(inquiry.study.forecast.mean(), abs=1e-3)
    assert effect.after - effect.before == pytest.approx(-5, abs=1)
    assert effect.rising == 0 and effect.falling > 0.99
    with pytest.raises(Refusal):
        what_if(inquiry, inquiry.trial, ["leverage"], 0.2)


def test_each_optimisers_best_joins_the_papers_comparison():
    inquiry = study(planted(80), "disclosure")
    budget = Budget((Optimiser.IHPO, Optimiser.HPO), Effort(2, 0))
    tuning = tune_study(inquiry, budget, set_up=SetUp.PUBLISHED)
    comparison = compare(inquiry, tuning=tuning)
    for scores in (comparison.own, comparison.forward):
        assert tuple(each.tuned_by for each in scores[-2:]) == budget.optimisers
    explained = comparison.trials[SetUp.PUBLISHED].recipe.shape
    assert explained == (tuning.winner.shape if tuning.winner else tuning.start)
    with pytest.raises(Refusal):
        tune_study(inquiry_of("esg"), budget, set_up=SetUp.PUBLISHED)
