"""A model fitted on some rows and tested on others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Floats
from engine.progress import Progress, unwatched
from engine.studies.descriptions import Family
from engine.studies.examples import Examples
from engine.studies.models import ModelSpec, StudyModel, fit, fit_without_trees
from engine.studies.scores import Score, SetUp, Split, score
from engine.studies.tuning_objective import Fold

FEWEST_TRAINING = 30
FEWEST_TESTED = 20
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Trial:
    """A model with the examples that it was fitted on, and those on which it is tested."""

    set_up: SetUp
    split: Split
    recipe: ModelSpec
    train: Examples
    test: Examples
    model: StudyModel

    @cached_property
    def predicted(self) -> Floats:
        return self.model.predict(self.test.features)

    @property
    def names(self) -> tuple[str, ...]:
        """The features that the model uses."""
        return tuple(self.train.names[at] for at in self.model.preparation.kept)

    def score(self, truth: Floats | None = None, predicted: Floats | None = None) -> Score:
        """Score the test rows or, if they are given, other true values and predictions."""
        found = score(
            (self.set_up, self.recipe.family, self.split),
            self.test.truth if truth is None else truth,
            self.predicted if predicted is None else predicted,
            self.recipe.loss.logistic,
            len(self.names),
        )
        return replace(found, tuned_by=self.recipe.tuned_by)


def run_trial(
    set_up: SetUp,
    split: Split,
    recipe: ModelSpec,
    parts: tuple[Examples, Examples],
    progress: Progress = unwatched,
) -> Trial:
    """Fit on the first of `parts`, and keep the second for testing."""
    return Trial(set_up, split, recipe, *parts, fit(parts[0], recipe, progress))


def has_enough_rows(train: Examples, test: Examples) -> bool:
    return len(train) >= FEWEST_TRAINING and len(test) >= FEWEST_TESTED


def folds(examples: Examples, by_firm: bool = True) -> Iterator[tuple[Examples, Examples]]:
    """Five pairs of examples to fit on and examples held out.

    With `by_firm`, and ten firms or more, no firm is on both sides of a pair.
    """
    firms, place = np.unique(examples.firms, return_inverse=True)
    if not by_firm or len(firms) < 2 * FOLDS:
        place = np.arange(len(examples))
    fold = np.random.default_rng(0).permutation(place.max() + 1)[place] % FOLDS
    for number in range(FOLDS):
        yield examples.where(fold != number), examples.where(fold == number)


def tree_folds(train: Examples, recipe: ModelSpec, progress: Progress) -> list[Fold]:
    """The folds on which tree settings are chosen.

    Each fold's preparation and linear model are learnt without its held-out rows.
    """
    prepared = []
    for at, (fitted_on, held) in enumerate(folds(train, recipe.family is Family.COMBINED)):
        progress(at / FOLDS)
        (linear,) = fit_without_trees(fitted_on, recipe, recipe.penalty)
        if len(linear.preparation.kept):
            prepared.append((linear.rows(fitted_on), linear.rows(held)))
    return prepared
