"""The tabulated SHAP values are XGBoost's own."""

import numpy as np
import pytest
import xgboost
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.learning.tree_shap import DEPTH, ShapTables, to_outcome_unit
from engine.learning.trees import TreeSettings, fit_classifier


@pytest.mark.parametrize("least_weight", [1, 40, 1000])
@pytest.mark.parametrize("driver_of", [(0, 1, 2, 3), (1, 0, 1, 1)])
@settings(max_examples=3)
@given(seed=st.integers(0, 999))
def test_tables_equal_pred_contribs(least_weight, driver_of, seed):
    random = np.random.default_rng(seed)
    # Rounded, so that many values lie exactly on a threshold.
    values = random.normal(size=(600, 4)).round(1).astype(np.float32)
    labels = (random.logistic(size=600) < values[:, 0] ** 2 + values[:, 1] * values[:, 2] - 1) * 1.0
    weights, start = random.uniform(0.5, 2, 600), np.zeros(600)
    chosen = TreeSettings(12, 0.3, DEPTH, leaf=least_weight)
    booster = fit_classifier(values, labels, chosen, weights=weights, start=start)
    tables, ours = ShapTables.of(booster.trees(), driver_of), np.zeros((4, 600), np.float32)
    tables.add_contributions(values.T, ours)

    parameters = {"objective": "binary:logistic", "nthread": 1, "max_depth": DEPTH}
    matrix = xgboost.DMatrix(values, labels, weight=weights, base_margin=start)
    model = xgboost.train(parameters | {"min_child_weight": least_weight}, matrix, 12)
    theirs = model.predict(matrix, pred_contribs=True)
    np.testing.assert_allclose(ours.T, theirs[:, :4] @ np.eye(4)[list(driver_of)], atol=1e-5)
    assert tables.base == pytest.approx(theirs[0, 4], abs=1e-5)


def test_a_row_at_the_base_is_rescaled_by_the_slope_there():
    factors = to_outcome_unit(np.array([0.3, -0.1, 0]), np.array([2, -0.5, 0]), 0.25)
    assert factors == pytest.approx([0.15, 0.2, 0.25])
