"""The tabulated SHAP values are XGBoost's own, and its C interface gives its Python results."""

import numpy as np
import pytest
import xgboost

from engine.forecasting.boosting import boost
from engine.learning.native import Matrix, Output
from engine.learning.tree_shap import Trees

RNG = np.random.default_rng(0)
VALUES = RNG.normal(size=(600, 4)).round(1).astype(np.float32)
LABELS = (
    RNG.logistic(size=600) < VALUES[:, 0] ** 2 + VALUES[:, 1] * VALUES[:, 2] - 1
) * np.float32(1)
WEIGHTS = RNG.uniform(0.5, 2, 600).astype(np.float32)
BINARY = {"objective": "binary:logistic", "nthread": 1}


@pytest.mark.parametrize("least_weight", [1, 40, 1000])
@pytest.mark.parametrize("driver_of", [(0, 1, 2, 3), (1, 0, 1, 1)])
def test_tables_equal_pred_contribs(least_weight, driver_of):
    parameters = BINARY | {"max_depth": 3, "min_child_weight": least_weight}
    fields = {"label": LABELS, "weight": WEIGHTS, "base_margin": np.zeros(600, np.float32)}
    trees = Trees.of(boost(VALUES, parameters, 12, **fields).trees(), driver_of)
    ours = np.zeros((4, 600), np.float32)
    trees.add_contributions(VALUES.T, ours)

    matrix = xgboost.DMatrix(VALUES, **fields)
    theirs = xgboost.train(parameters, matrix, 12).predict(matrix, pred_contribs=True)
    np.testing.assert_allclose(ours.T, theirs[:, :4] @ np.eye(4)[list(driver_of)], atol=1e-5)
    assert trees.base == pytest.approx(theirs[0, 4], abs=1e-5)


def test_stock_settings_are_those_of_the_python_package():
    values = np.where(VALUES > 1.5, np.nan, VALUES)
    stock = xgboost.XGBClassifier(n_jobs=1).fit(values, LABELS).predict_proba(values)[:, 1]
    ours = boost(values, {}, 100, label=LABELS).predict(Matrix(values), Output.VALUES)
    np.testing.assert_allclose(ours, stock, atol=1e-6)
