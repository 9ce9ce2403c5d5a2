"""The paper's measures, on cells that no contender has seen."""

import numpy as np
import pytest
from sklearn import metrics

from engine.factorisation import trials
from engine.factorisation.settings import DEFAULTS, FactorisationSettings
from engine.factorisation.trials import Contender, FillInScores, cross_validate, score
from tests.engine.factorisation.tables import planted


def test_the_measures_follow_the_papers_equations():
    scores = score(np.array([1, 1, 1, 0, 0]), np.array([1, 0.75, 0.25, 1, 0]))
    assert scores == FillInScores(mae=0.4, acc=0.6, cr=0.4, f1=pytest.approx(2 / 3))


@pytest.mark.parametrize("seed", range(3))
def test_the_measures_agree_with_scikit_learn(seed):
    chances, predicted = np.random.default_rng(seed).random((2, 60)).round(1)
    truth, said = (chances > 0.6) * 1.0, predicted > 0.5
    scores = score(truth, predicted)
    assert scores.mae == pytest.approx(metrics.mean_absolute_error(truth, predicted))
    assert scores.acc == pytest.approx(metrics.accuracy_score(truth, said))
    assert scores.f1 == pytest.approx(metrics.f1_score(truth, said))


def test_no_contender_can_guess_coin_tosses():
    tosses = np.random.default_rng(0).integers(0, 2, (1500, 4)).astype(float)
    trial = cross_validate(tosses, DEFAULTS)
    assert all(0.46 < each.acc < 0.54 for by_k in trial.by_k.values() for each in by_k)


def test_real_patterns_beat_the_commoner_answer_at_their_own_k():
    trial = cross_validate(planted(120, 30, 3, density=0.4)[0], FactorisationSettings(k=3))
    by_k = trial.by_k[Contender.POLISHED_PLUS]
    assert trial.compared[Contender.POLISHED_PLUS] == by_k[2]
    assert by_k[2].acc > 0.95 > by_k[0].acc
    assert trial.compared[Contender.COMMONER].acc < 0.75


def test_row_order_changes_no_score():
    table = planted(60, 4, 2, noise=0.1)[0]
    assert cross_validate(table, DEFAULTS) == cross_validate(table[::-1], DEFAULTS)


def test_a_large_table_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(trials, "MAX_CELLS", 90)
    trial = cross_validate(planted(100, 3, 2)[0], DEFAULTS)
    assert (trial.rows, trial.tested_rows, trial.k) == (100, 30, 3)


def test_too_few_known_cells_give_no_trial():
    assert cross_validate(np.array([[1, 0], [np.nan, 1], [np.nan, 0]]), DEFAULTS) is None
