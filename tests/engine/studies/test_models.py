"""One battery over every family of model that a study fits, on features with blanks."""

from dataclasses import replace

import numpy as np
import pytest

from engine.learning.trees import TreeSettings
from engine.studies.descriptions import Family
from engine.studies.models import fit
from tests.planted import inquiry_of

SOME_TREES, NO_TREES = TreeSettings(8, 0.3, 4), TreeSettings(0, 1, 1)
FAMILIES = [each for each in Family if each is not Family.LAST_YEAR]


@pytest.fixture(scope="module", params=["esg", "disclosure"])
def trial(request):
    return inquiry_of(request.param).trial


@pytest.fixture(scope="module", params=FAMILIES)
def fitted(request, trial):
    """A model, and features of which a tenth are blank, most often where the target is high."""
    train = trial.train
    share = np.where(train.truth > train.truth.mean(), 0.15, 0.05)[:, None]
    is_blank = np.random.default_rng(0).random(train.features.shape) < share
    features = np.where(is_blank, np.nan, train.features)
    trees = NO_TREES if request.param is Family.LINEAR else SOME_TREES
    recipe = replace(trial.recipe, family=request.param, shape=trees)
    return fit(replace(train, features=features), recipe), features


def test_shap_values_total_the_margin(fitted):
    model, features = fitted
    base, values = model.explain(features, at_once=400)
    np.testing.assert_allclose(base + values.sum(axis=1), model.margins(features), atol=1e-4)


def test_a_prediction_does_not_depend_on_the_rows_beside_it(fitted):
    model, features = fitted
    np.testing.assert_allclose(model.predict(features[:3]), model.predict(features)[:3])


@pytest.mark.parametrize("family", [Family.LINEAR, Family.COMBINED])
def test_a_blank_counts_as_the_training_median_and_not_as_zero(trial, family):
    model = fit(trial.train, replace(trial.recipe, family=family, shape=NO_TREES))
    columns = [trial.train.names.index(name) for name in ("patents", "stock_return")]
    medians = np.median(trial.train.features[:, columns], axis=0)
    rows = np.tile(trial.test.features[0], (3, 1))
    rows[:, columns] = [[np.nan, np.nan], medians, [0, 0]]
    blank, middle, zero = model.margins(rows)
    assert abs(blank - middle) < 0.02 * abs(zero - middle)
