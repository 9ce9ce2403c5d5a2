"""Subgroups and what-ifs: a model fitted to part of the firms, or given changed features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Bools, Ints
from engine.learning.sampling import sample_positions
from engine.problems import Refusal
from engine.progress import Progress, part, unwatched
from engine.studies.analysis import group_of, shap
from engine.studies.firms import Firms
from engine.studies.forecasting import Inquiry
from engine.studies.problems import StudyProblem
from engine.studies.scores import Score, SetUp
from engine.studies.trials import Trial, has_enough_rows, run_trial

MANUFACTURING = "manufacturing"
_MOST_GROUPS = 8
_DRIVERS = 3
_MOST_ROWS = 20_000


@dataclass(frozen=True)
class Subgroup:
    """One group's test score and leading drivers.

    value: a text, "yes" or "no", or for a number its "low", "middle" or "high" third.
    """

    value: str
    score: Score
    drivers: tuple[str, ...]


@dataclass(frozen=True)
class Effect:
    """The mean prediction before and after a change, and the shares of firms that it moves."""

    names: tuple[str, ...]
    change: float
    set_up: SetUp
    before: float
    after: float
    rising: float
    falling: float
    firms: int


def subgroups(
    firms: Firms, trial: Trial, column: str, progress: Progress = unwatched
) -> tuple[Subgroup, ...]:
    """The same model, fitted and tested afresh within each of the largest groups."""
    if column != MANUFACTURING and column not in firms.table:
        raise Refusal.of(StudyProblem.NEEDS_COLUMNS, column=column)
    found = []
    groups = _groups(firms, column, trial.train.feature_rows, trial.test.feature_rows)
    for at, (value, (fitted_on, held)) in enumerate(groups.items()):
        parts = trial.train.where(fitted_on), trial.test.where(held)
        step = part(progress, at / len(groups), (at + 1) / len(groups))
        if has_enough_rows(*parts) and np.ptp(parts[0].truth):
            own = run_trial(trial.set_up, trial.split, trial.recipe, parts, part(step, 0, 0.6))
            drivers = shap(own, part(step, 0.6, 1)).drivers
            found.append(Subgroup(value, own.score(), tuple(drivers[:_DRIVERS])))
    if len(found) < 2:
        raise Refusal.of(StudyProblem.NO_SUBGROUPS, column=column)
    return tuple(found)


def _groups(firms: Firms, column: str, train: Ints, test: Ints) -> dict[str, tuple[Bools, Bools]]:
    """For each group's value, which of the training rows and which of the test rows are in it."""
    rows = np.r_[train, test]
    if column == MANUFACTURING and column not in firms.table:
        values = pd.Series(np.where(firms.industries >= 0, firms.are(column), np.nan)[rows])
    else:
        values = firms.table[column].iloc[rows]
    if values.dtype.kind != "f":
        sizes = (
            values[values != ""]
            .value_counts()
            .sort_index()
            .sort_values(ascending=False, kind="stable")
        )
        masks = {str(text): values == text for text in sizes.index[:_MOST_GROUPS]}
    elif values.dropna().isin([0, 1]).all():
        masks = {"yes": values == 1, "no": values == 0}
    else:
        lower, upper = values.iloc[: len(train)].quantile([1 / 3, 2 / 3])
        middle = (values > lower) & (values <= upper)
        masks = {"low": values <= lower, "middle": middle, "high": values > upper}
    arrays = {value: mask.to_numpy(bool) for value, mask in masks.items()}
    return {value: (mask[: len(train)], mask[len(train) :]) for value, mask in arrays.items()}


def adjustable_features(trial: Trial) -> list[str]:
    """The features that a policy could move."""
    return [name for name in trial.names if group_of(name, {}) not in ("history", "industry")]


def what_if(inquiry: Inquiry, trial: Trial, names: Sequence[str], change: float) -> Effect:
    """Move features by a share of their size. A yes/no one becomes yes for a rise, no for a fall.

    The effect is measured on the firms forecast in the default set-up, and on the test rows in a
    paper's.
    """
    if unused := [name for name in names if name not in adjustable_features(trial)]:
        raise Refusal.of(StudyProblem.NOT_A_LEVER, column="\n".join(unused))
    model, features = trial.model, trial.test.features
    is_default = trial.set_up is SetUp.DEFAULT
    if is_default and inquiry.model is not None and inquiry.features is not None:
        model, features = inquiry.model, inquiry.features
    features = features[sample_positions(len(features), _MOST_ROWS)]
    moved = features.copy()
    for column in map(trial.train.names.index, names):
        values, known = moved[:, column], ~np.isnan(moved[:, column])
        if not np.isin(values[known], (0, 1)).all():
            is_log = trial.train.names[column] == "size"
            values += np.log1p(max(change, -0.99)) if is_log else change * np.abs(values)
        elif change:
            values[known] = change > 0
    before, after = model.predict(features), model.predict(moved)
    if is_default:
        before, after = map(inquiry.study.target.own, (before, after))
    figures = np.mean([before, after, after > before + 1e-9, after < before - 1e-9], axis=1)
    mean_before, mean_after, rising, falling = figures.tolist()
    asked = tuple(names), change, trial.set_up
    return Effect(*asked, mean_before, mean_after, rising, falling, len(features))
