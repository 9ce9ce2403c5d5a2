"""The metrics, against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as theirs

from engine.learning import metrics

chances_and_outcomes = st.lists(
    st.tuples(st.sampled_from([0, 0.2, 0.5, 1]), st.booleans()), min_size=1
).map(lambda pairs: np.array(pairs, dtype=float).T)


@given(chances_and_outcomes)
def test_auc_and_brier_agree_with_scikit_learn(pairs):
    chances, outcomes = pairs
    ours = metrics.chance_metrics(chances, outcomes)
    auc = theirs.roc_auc_score(outcomes, chances) if np.ptp(outcomes) else np.nan
    assert ours.auc == pytest.approx(auc, nan_ok=True)
    assert ours.brier == pytest.approx(theirs.brier_score_loss(outcomes, chances, pos_label=1))


@given(chances_and_outcomes)
def test_precision_recall_and_f1_agree_with_scikit_learn(pairs):
    said, actual = pairs[0] > 0.3, pairs[1] == 1
    expected = theirs.precision_recall_fscore_support(
        actual, said, average="binary", zero_division=0
    )
    assert metrics.precision_recall_f1(said, actual) == pytest.approx(expected[:3])


@given(st.integers(0, 999), st.integers(2, 50))
def test_the_errors_of_numbers_agree_with_scikit_learn(seed, rows):
    predicted, truth = np.random.default_rng(seed).uniform(0.1, 9, (2, rows))
    for ours, reference in (
        (metrics.mean_squared_error, theirs.mean_squared_error),
        (metrics.mean_absolute_error, theirs.mean_absolute_error),
        (metrics.mean_relative_error, theirs.mean_absolute_percentage_error),
        (metrics.r_squared, theirs.r2_score),
    ):
        assert ours(predicted, truth) == pytest.approx(reference(truth, predicted))


def test_an_undefined_metric_is_unknown():
    rising = np.arange(3.0)
    assert np.isnan(metrics.r_squared(rising, np.full(3, 0.1)))
    assert np.isnan(metrics.r_squared(rising, rising, features=2))
    assert np.isnan(metrics.mean_relative_error(rising + 1, rising))


def test_ties_in_the_top_tenth_count_at_their_expected_value():
    chances, outcomes = np.zeros(20), np.zeros(20)
    chances[:5], outcomes[[0, 3]] = [0.9, 0.5, 0.5, 0.5, 0.5], 1
    assert metrics.chance_metrics(chances, outcomes).top_tenth == pytest.approx((1 + 1 / 4) / 2)


def test_the_standard_error_of_auc_is_its_spread_over_samples():
    random, outcomes = np.random.default_rng(0), (np.arange(200) < 40) * 1.0
    draws = random.exponential(1 + 2 * outcomes, (400, 200))
    aucs = [metrics.chance_metrics(each, outcomes).auc for each in draws]
    assert metrics.auc_error(np.mean(aucs), 40, 160) == pytest.approx(np.std(aucs), rel=0.1)


def test_correlations_are_pearsons_and_zero_for_a_constant():
    columns = np.random.default_rng(0).normal(size=(30, 3)).cumsum(axis=1)
    found = metrics.correlate(np.column_stack([columns, np.full(30, 0.1)]))
    assert found[:3, :3] == pytest.approx(np.corrcoef(columns.T))
    assert not found[3].any()
