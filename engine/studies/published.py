"""A study as its paper sets it up, beside the default set-up and "same as last year"."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Bools, Floats
from engine.learning.loss import Loss
from engine.learning.sampling import sample_positions
from engine.learning.trees import TreeGrower
from engine.problems import Problem, Refusal
from engine.progress import Progress, part, unwatched
from engine.studies.descriptions import Family, PublishedSetUp
from engine.studies.examples import ONE_INDUSTRY, Examples, labelled_rows, one_hot
from engine.studies.features import gather, obtainable
from engine.studies.forecasting import Inquiry, last_known
from engine.studies.models import ModelSpec, fit
from engine.studies.preparation import FeatureOutcome
from engine.studies.problems import StudyProblem
from engine.studies.scores import Score, SetUp, Split, score
from engine.studies.targets import TargetScale
from engine.studies.trials import (
    FEWEST_TESTED,
    FEWEST_TRAINING,
    Trial,
    folds,
    has_enough_rows,
    run_trial,
    tree_folds,
)
from engine.studies.tuning import Tuning

MOST_EXAMPLES = 30_000


@dataclass(frozen=True, eq=False)
class Comparison:
    """The scores of the paper's models and ours.

    forward: every model on the same firms of the latest year, on the default set-up's scale.
    own: the paper's models on the paper's random split, in the paper's unit.
    trials: the paper's main model, by set-up.
    """

    forward: tuple[Score, ...]
    own: tuple[Score, ...]
    trials: Mapping[SetUp, Trial]
    notes: tuple[Problem, ...] = ()


def compare(
    inquiry: Inquiry, progress: Progress = unwatched, tuning: Tuning | None = None
) -> Comparison:
    """Fit and score the paper's models.

    `tuning` adds each optimiser's best model, and its winner becomes the main model.
    """
    published, is_yes_no = inquiry.description.published, inquiry.study.target.is_yes_no
    examples, notes = _examples(inquiry, part(progress, 0, 0.05))
    is_test = _held_out(published, examples)
    if not has_enough_rows(examples.where(~is_test), examples.where(is_test)):
        return Comparison(inquiry.study.scores, (), {}, (Problem.of(StudyProblem.NO_FEATURES),))
    recipes = _recipes(inquiry)
    loss, winner = recipes[0].loss, tuning.winner.optimiser if tuning and tuning.winner else None
    tuned = [
        replace(recipes[-1], shape=course.shape, tuned_by=course.optimiser)
        for course in (tuning.courses if tuning else ())
    ]
    targets = {SetUp.PUBLISHED: examples}
    if published.with_rank and not is_yes_no:
        by_year = pd.Series(inquiry.observed.values).groupby(inquiry.firms.years)
        ranks = by_year.rank(ascending=False).to_numpy()
        targets[SetUp.PUBLISHED_RANK] = replace(examples, truth=ranks[examples.rows])

    own: list[Score] = []
    trials, forward = {}, inquiry.study.scores
    for at, (set_up, each) in enumerate(targets.items()):
        share = part(
            progress, 0.05 + 0.95 * at / len(targets), 0.05 + 0.95 * (at + 1) / len(targets)
        )
        train, test, _ = _trimmed_and_demeaned(
            published, each.where(~is_test), each.where(is_test), loss
        )
        main = _best_on_grid(published, train, recipes[-1], part(share, 0, 0.5))
        chosen = [*recipes[:-1], main, *tuned]
        for recipe, step in _steps(chosen, part(share, 0.5, 0.65)):
            trial = run_trial(set_up, Split.RANDOM, recipe, (train, test), step)
            own.append(trial.score())
            if recipe.tuned_by in (None, winner):
                trials[set_up] = trial
        if published.folds:
            own.append(_cross_validated(trials[set_up], part(share, 0.65, 0.85)))
        if set_up is SetUp.PUBLISHED:
            forward = _forward(inquiry, each, chosen, part(share, 0.85, 1)) or forward
    if not trials[SetUp.PUBLISHED].names:
        return Comparison(inquiry.study.scores, (), {}, (Problem.of(StudyProblem.NO_FEATURES),))
    return Comparison(forward, tuple(own), trials, notes)


def to_tune(inquiry: Inquiry, progress: Progress = unwatched) -> tuple[Examples, ModelSpec]:
    """The paper's boosted model, and the rows on which it may be tuned."""
    published, recipe = inquiry.description.published, _recipes(inquiry)[-1]
    if not published.is_boosted:
        raise Refusal.of(StudyProblem.NOT_BOOSTED)
    examples, _ = _examples(inquiry, progress)
    is_test = _held_out(published, examples)
    parts = examples.where(~is_test), examples.where(is_test)
    if not has_enough_rows(*parts):
        raise Refusal.of(StudyProblem.NO_FEATURES)
    return _earlier(_trimmed_and_demeaned(published, *parts, recipe.loss)[0]), recipe


def fates(inquiry: Inquiry, trial: Trial | None) -> dict[str, FeatureOutcome | None]:
    """What became of each of the paper's features, and then of the trial's other features.

    None means that the data has the feature, but the trial was not given it.
    """
    table, wanted = inquiry.firms.table, inquiry.description.feature_names
    present = {
        *obtainable(table, wanted),
        *["industry"] * bool(inquiry.firms.industries.max() >= 0),
    }
    found: dict[str, FeatureOutcome | None] = {
        n: None if n in present else FeatureOutcome.LACKING for n in wanted
    }
    if trial:
        for name, fate in zip(trial.train.names, trial.model.preparation.fates, strict=True):
            name = "industry" if name.startswith(ONE_INDUSTRY) else name
            found[name] = (
                fate if found.get(name) is not FeatureOutcome.USED else FeatureOutcome.USED
            )
    return found


def _examples(inquiry: Inquiry, progress: Progress) -> tuple[Examples, tuple[Problem, ...]]:
    firms, description = inquiry.firms, inquiry.description
    published, values = description.published, inquiry.observed.values
    rows, feature_rows = labelled_rows(firms, values, published.same_year)
    kept = firms.years[rows] - firms.years[feature_rows] <= 1
    for kind in published.without:
        kept &= ~firms.are(kind)[feature_rows]
    total = int(kept.sum())
    chosen = np.flatnonzero(kept)[sample_positions(total, MOST_EXAMPLES)]
    rows, feature_rows = rows[chosen], feature_rows[chosen]
    names = obtainable(firms.table, description.feature_names)
    features = gather(firms, names, feature_rows, published.cleaning.carry, progress)
    is_described = ~np.isnan(features).all(axis=1)
    if "industry" in description.feature_names:
        industries, flags = one_hot(firms, feature_rows)
        names, features = names + industries, np.hstack([features, flags])
    examples = Examples(
        tuple(names),
        features,
        values[rows],
        rows,
        feature_rows,
        firms.numbers[rows],
        firms.years[rows],
    )
    note = Problem.of(StudyProblem.SAMPLED, count=MOST_EXAMPLES, total=total)
    return examples.where(is_described), (note,) * (total > MOST_EXAMPLES)


def _held_out(published: PublishedSetUp, examples: Examples) -> Bools:
    places = np.random.default_rng(0).permutation(len(examples))
    return places < published.test_share * len(examples)


def _earlier(train: Examples) -> Examples:
    """The rows before the latest year, if they are enough, so that no setting is chosen on it."""
    earlier = train.where(train.years < train.years.max())
    return earlier if len(earlier) >= FEWEST_TRAINING else train


def _recipes(inquiry: Inquiry) -> list[ModelSpec]:
    published, is_yes_no = inquiry.description.published, inquiry.study.target.is_yes_no
    loss = Loss(logistic=True) if is_yes_no else Loss(over=published.over)
    return [
        ModelSpec(each.family, each.shape, loss, published.cleaning) for each in published.models
    ]


def _trimmed_and_demeaned(
    published: PublishedSetUp, train: Examples, test: Examples, loss: Loss
) -> tuple[Examples, Examples, Floats]:
    """Trim the training rows and subtract each firm's training mean, if the paper does.

    Returns the training rows, the test rows, and the mean that was subtracted from each test row.
    """
    if published.trim and not loss.logistic:
        low, high = np.quantile(train.truth, [published.trim, 1 - published.trim])
        train = train.where((train.truth >= low) & (train.truth <= high))
    if loss.logistic or not published.firm_effects:
        return train, test, np.zeros(len(test))
    means = pd.Series(train.truth).groupby(train.firms).mean()
    fitted_on, held = (
        means.reindex(each.firms, fill_value=train.truth.mean()).to_numpy()
        for each in (train, test)
    )
    return (
        replace(train, truth=train.truth - fitted_on),
        replace(test, truth=test.truth - held),
        held,
    )


def _best_on_grid(
    published: PublishedSetUp, train: Examples, recipe: ModelSpec, progress: Progress
) -> ModelSpec:
    """The forest whose depth and number of trees do best over five folds."""
    grid = published.grid
    if not grid:
        return recipe
    errors = np.zeros((len(grid), len(grid)))
    splits = tree_folds(_earlier(train), recipe, part(progress, 0, 0.1))
    for (learnt, watched), step in _steps(splits, part(progress, 0.1, 1)):
        for at, depth in enumerate(grid):
            shape = replace(recipe.shape, depth=depth)
            grower = TreeGrower(learnt, shape, recipe.tree_loss, watched, bagged=True)
            for place, trees in enumerate(grid):
                grower.grow_to(trees, part(step, at / len(grid), at / len(grid)))
                errors[at, place] += grower.error(watched)
    best_depth, best_trees = divmod(int(errors.argmin()), len(grid))
    return recipe.with_trees(depth=grid[best_depth], trees=grid[best_trees])


def _cross_validated(trial: Trial, progress: Progress) -> Score:
    truth, predicted = [], []
    for (fitted_on, held), step in _steps(list(folds(trial.train, by_firm=False)), progress):
        truth.append(held.truth)
        predicted.append(fit(fitted_on, trial.recipe, step).predict(held.features))
    pooled = trial.score(np.concatenate(truth), np.concatenate(predicted))
    return replace(pooled, split=Split.FOLDS)


def _forward(
    inquiry: Inquiry, examples: Examples, recipes: list[ModelSpec], progress: Progress
) -> tuple[Score, ...]:
    """Score every model on the latest year, on the firms that all of them can forecast."""
    default, target = inquiry.trial, inquiry.study.target
    if default is None or default.split is not Split.LATEST_YEAR:
        return ()
    is_test = np.isin(examples.rows, default.test.rows) & ~np.isnan(last_known(inquiry, examples))
    train, test = examples.where(examples.years < default.test.years[0]), examples.where(is_test)
    if len(train) < FEWEST_TRAINING or len(test) < FEWEST_TESTED:
        return ()
    truth, loss = target.modelled(test.truth), recipes[0].loss
    label = (SetUp.DEFAULT, Family.LAST_YEAR, Split.LATEST_YEAR)
    scores = [
        default.score(truth, default.predicted[np.isin(default.test.rows, test.rows)]),
        score(label, truth, last_known(inquiry, test), loss.logistic),
    ]
    train, test, effects = _trimmed_and_demeaned(inquiry.description.published, train, test, loss)
    for recipe, step in _steps(recipes, progress):
        trial = run_trial(SetUp.PUBLISHED, Split.LATEST_YEAR, recipe, (train, test), step)
        predicted = trial.predicted + effects
        if target.scale is TargetScale.LOG:
            predicted = target.modelled(np.maximum(predicted, 0))
        scores.append(trial.score(truth, predicted))
    return tuple(scores)


def _steps[T](items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item, with an equal part of the progress."""
    for at, item in enumerate(items):
        yield item, part(progress, at / len(items), (at + 1) / len(items))
