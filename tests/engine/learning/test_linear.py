"""The one linear solver, against scikit-learn and a general-purpose minimiser."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge

from engine.learning.linear import RidgeSolver
from engine.learning.loss import Loss, chance_of, log_odds

ROWS, FEATURES = 150, 4
seeds = st.integers(0, 999)
quick = settings(max_examples=15)


def examples(seed, weighted=True):
    """Features that are not centred, a number that follows them, weights and penalties."""
    random = np.random.default_rng(seed)
    values = random.normal(2, 1, (FEATURES, ROWS))
    number = random.normal(size=FEATURES) @ (values - 2) + random.logistic(size=ROWS)
    weights = random.uniform(0.2, 3, ROWS) if weighted else None
    return values, number, weights, 10 ** random.uniform(-1, 2, FEATURES)


def solved(values, truth, loss, weights, penalties, prior=(0,) * FEATURES, start=None):
    solver = RidgeSolver(values, truth, loss, weights)
    return solver.fit(np.r_[0, penalties], np.r_[0.0, prior], 1e-9, start)


@quick
@given(seeds, st.booleans())
def test_least_squares_is_scikit_learns_ridge(seed, weighted):
    values, truth, weights, penalties = examples(seed, weighted)
    prior = np.linspace(-1, 1, FEATURES)
    model, margins = solved(values, truth, Loss(), weights, penalties, prior)
    # scikit-learn has one penalty and no prior, so they go into the features and the target.
    scaled = values.T / np.sqrt(penalties)
    theirs = Ridge(alpha=1).fit(scaled, truth - prior @ values, weights)
    assert model.coefficients == pytest.approx(prior + theirs.coef_ / np.sqrt(penalties))
    assert margins == pytest.approx(prior @ values + theirs.predict(scaled))


@quick
@given(seeds, st.booleans(), st.sampled_from([np.float32, np.float64]))
def test_log_loss_is_scikit_learns_logistic_regression(seed, weighted, precision):
    values, number, weights, penalties = examples(seed, weighted)
    truth, scaled = (number > 0.5) * 1.0, values.T / np.sqrt(penalties)
    model, margins = solved(
        values.astype(precision), truth, Loss(logistic=True), weights, penalties
    )
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(scaled, truth, weights)
    assert model.coefficients == pytest.approx(theirs.coef_[0] / np.sqrt(penalties), abs=1e-3)
    assert chance_of(margins) == pytest.approx(theirs.predict_proba(scaled)[:, 1], abs=1e-3)
    terms = model.coefficients @ (values - model.means[:, None])
    assert model.base + terms == pytest.approx(margins, abs=1e-4)
    assert np.average(terms, weights=weights) == pytest.approx(0, abs=1e-4)


@quick
@given(seeds, st.sampled_from([0.2, 0.9]))
def test_the_asymmetric_loss_reaches_its_minimum(seed, over):
    values, truth, weights, penalties = examples(seed)

    def objective(point):
        errors = point[0] + point[1:] @ values - truth
        sides = np.where(errors > 0, over, 1 - over)
        return weights @ (sides * errors**2) + penalties @ point[1:] ** 2 / 2

    model, _ = solved(values, truth, Loss(over=over), weights, penalties)
    theirs = minimize(objective, np.zeros(1 + FEATURES)).x
    assert model.coefficients == pytest.approx(theirs[1:], abs=1e-4)


def test_a_far_start_reaches_the_same_logistic_model():
    values, number, weights, penalties = examples(0)
    problem = values, (number > 0) * 1.0, Loss(logistic=True), weights, penalties
    near, far = (solved(*problem, start=np.full(1 + FEATURES, each))[0] for each in (0.0, 5.0))
    assert far.coefficients == pytest.approx(near.coefficients, abs=1e-5)


def test_chances_are_the_logistic_function_and_never_certain():
    margins = np.linspace(-10, 10, 21)
    assert chance_of(margins) == pytest.approx(expit(margins))
    assert log_odds(chance_of(margins)) == pytest.approx(margins)
    low, high = chance_of(np.array([-1e30, 1e30], np.float32))
    assert 0 < low < high < 1
