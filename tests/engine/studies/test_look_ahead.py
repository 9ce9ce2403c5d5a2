"""Nothing that a model is tested on reaches its features, its preparation or its settings."""

from dataclasses import replace

import numpy as np
import pytest

from engine.jobs.study import study
from engine.progress import unwatched
from engine.studies import published
from engine.studies.examples import history
from engine.studies.firms import Firms
from engine.studies.scores import Split
from engine.studies.trials import folds, run_trial, tree_folds
from tests.panels import panel_of
from tests.planted import inquiry_of, planted


def test_a_targets_history_holds_the_firms_own_past_alone():
    table = {"id": list("aaaabb"), "year": [1, 2, 3, 4, 1, 2], "x": [2, 4, np.nan, 9, np.nan, 7]}
    firms = Firms(panel_of(table))
    found = history(firms, firms.table["x"].to_numpy(), np.array([2, 4]), np.array([4, 2]))
    assert found[0, :5] == pytest.approx([4, 2, (4 + 0.6 * 2) / 1.6, 2, 2])
    np.testing.assert_array_equal(found[1, :5], [np.nan] * 4 + [0])


def test_no_firm_is_on_both_sides_of_a_fold():
    train = inquiry_of("esg").trial.train
    splits = list(folds(train))
    assert sorted(np.concatenate([held.rows for _, held in splits])) == sorted(train.rows)
    assert not any(set(fitted_on.firms) & set(held.firms) for fitted_on, held in splits)


def test_a_tuning_fold_is_prepared_without_its_held_out_rows():
    trial = inquiry_of("esg").trial
    train = trial.train
    is_held = np.isin(train.rows, next(folds(train))[1].rows)
    changed = replace(train, truth=np.where(is_held, -train.truth, train.truth))
    before, after = (tree_folds(each, trial.recipe, unwatched)[0][1] for each in (train, changed))
    assert (before.truth != after.truth).all()
    np.testing.assert_array_equal(before.start, after.start)


def test_the_papers_grid_and_forward_test_learn_without_the_latest_year(monkeypatch):
    grids, forward = [], []

    def watched_folds(train, *others):
        grids.append(train.years.max())
        return tree_folds(train, *others)

    def watched_trial(set_up, split, recipe, parts, progress):
        if split is Split.LATEST_YEAR:
            forward.append((parts[0].years.max(), parts[1].years.min()))
        return run_trial(set_up, split, recipe, parts, progress)

    monkeypatch.setattr(published, "tree_folds", watched_folds)
    monkeypatch.setattr(published, "run_trial", watched_trial)
    published.compare(study(planted(30), "esg"))
    assert set(grids) == {2019} and set(forward) == {(2019, 2020)}
