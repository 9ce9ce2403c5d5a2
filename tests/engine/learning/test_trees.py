"""Trees grown through XGBoost's C interface are those that its Python package grows."""

import numpy as np
import pytest
import xgboost
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.learning.booster import Output
from engine.learning.loss import Loss
from engine.learning.trees import TreeData, TreeGrower, TreeSettings, fit_classifier

ROWS = 240
quick = settings(max_examples=10)
tree_settings = st.builds(
    TreeSettings,
    trees=st.integers(1, 12),
    rate=st.sampled_from([0.1, 0.3]),
    depth=st.integers(1, 4),
    leaf=st.sampled_from([1, 4]),
    penalty=st.sampled_from([1, 20]),
)


def examples(seed):
    """Features with blanks, a number that follows two of them, and margins to start from."""
    random = np.random.default_rng(seed)
    features = random.normal(size=(ROWS, 3))
    number = features[:, 0] * features[:, 1] + random.normal(size=ROWS)
    features[random.random(features.shape) < 0.1] = np.nan
    return features, number, random.normal(0, 0.3, ROWS)


def trained(chosen, data, logistic, bins):
    parameters = {
        "objective": "binary:logistic" if logistic else "reg:squarederror",
        "learning_rate": chosen.rate,
        "max_depth": chosen.depth,
        "min_child_weight": chosen.leaf,
        "reg_lambda": chosen.penalty,
        "max_bin": bins,
        "nthread": 1,
    }
    return xgboost.train(parameters, data, chosen.trees)


@quick
@given(st.integers(0, 999), tree_settings, st.booleans())
def test_the_grower_gives_the_python_packages_trees(seed, chosen, logistic):
    features, number, start = examples(seed)
    truth = (number > 0) * 1.0 if logistic else number
    train = TreeData(features, truth, start)
    grower = TreeGrower(train, chosen, Loss(logistic))
    grower.grow_to(chosen.trees)
    data = xgboost.DMatrix(features, truth, base_margin=start)
    theirs = trained(chosen, data, logistic, 64)

    assert grower.margins(train) == pytest.approx(
        theirs.predict(data, output_margin=True), abs=1e-4
    )
    assert grower.error(train) == pytest.approx(np.mean((theirs.predict(data) - truth) ** 2), 1e-4)
    ours = grower.booster.predict(features, Output.SHAP)
    assert ours[:, :3] == pytest.approx(theirs.predict(data, pred_contribs=True)[:, :3], abs=1e-4)
    ours = grower.booster.predict(features, Output.INTERACTIONS)
    pairs = theirs.predict(data, pred_interactions=True)
    np.testing.assert_allclose(ours[:, :3, :3], pairs[:, :3, :3], atol=1e-4)
    gains = theirs.get_score(importance_type="total_gain")
    expected = [gains.get(f"f{each}", 0) for each in range(3)]
    assert grower.booster.gains(3) == pytest.approx(expected, rel=1e-4)


@quick
@given(st.integers(0, 999), tree_settings)
def test_the_classifier_takes_weights_and_margins_as_the_python_package_does(seed, chosen):
    features, number, start = examples(seed)
    labels, weights = (number > 0) * 1.0, np.linspace(0.5, 2, ROWS)
    ours = fit_classifier(features, labels, chosen, 32, weights, start)
    data = xgboost.DMatrix(features, labels, weight=weights, base_margin=start)
    theirs = trained(chosen, data, True, 32).predict(xgboost.DMatrix(features), output_margin=True)
    np.testing.assert_array_equal(ours.predict(features), theirs)


def test_stock_settings_are_those_of_the_python_package():
    features, number = (np.concatenate([examples(s)[at] for s in range(3)]) for at in (0, 1))
    labels = (number > 0.5) * 1.0
    stock = xgboost.XGBClassifier(n_jobs=1).fit(features, labels).predict_proba(features)[:, 1]
    ours = fit_classifier(features, labels).predict(features, Output.VALUES)
    np.testing.assert_allclose(ours, stock, atol=1e-6)


def test_a_forest_averages_trees_that_each_saw_a_bootstrap_sample():
    features, truth = np.repeat([[0.0], [1.0]], 50, axis=0), np.arange(100.0)
    train = TreeData(features, truth, np.zeros(100))
    forest = TreeGrower(train, TreeSettings(200, 1, 1, penalty=0), Loss(), bagged=True)
    forest.grow_to(1)
    assert np.abs(forest.margins(train)[[0, -1]] - [24.5, 74.5]).max() > 0.5
    forest.grow_to(200)
    assert forest.margins(train)[[0, -1]] == pytest.approx([24.5, 74.5], abs=0.5)
