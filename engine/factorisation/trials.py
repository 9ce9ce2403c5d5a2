"""The paper's experiment on one table: each variant scored on five folds of held-out cells."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from enum import StrEnum

import numpy as np

from engine.arrays import Floats
from engine.factorisation.choice import LARGEST_K
from engine.factorisation.distinct import DistinctRows, distinct_rows, signs_of
from engine.factorisation.factorise import factorise_rows
from engine.factorisation.factors import Factors
from engine.factorisation.settings import FactorisationSettings, Variant
from engine.learning.metrics import mean_absolute_error, precision_recall_f1
from engine.progress import Progress, part, unwatched

FOLDS = 5
PAPER_K = 4
MAX_CELLS = 300_000


class Contender(StrEnum):
    """The methods compared. `COMMONER` predicts the commoner value of each column."""

    COMMONER = "commoner"
    MEBF = "mebf"
    MEBF_PLUS = "mebf+"
    MEBF_PLUS_PLUS = "mebf++"
    POLISHED_PLUS = "mebf+ polished"
    POLISHED_PLUS_PLUS = "mebf++ polished"


@dataclass(frozen=True)
class FillInScores:
    """The paper's Equations 5 to 8. `cr` is true positives over all cells, not recall."""

    mae: float
    acc: float
    cr: float
    f1: float


@dataclass(frozen=True)
class CrossValidation:
    """Mean scores over the folds of one table.

    rows, tested_rows: the table's rows, and those used, which are fewer past `MAX_CELLS`.
    k, compared: the number of patterns at which the contenders are compared, and their scores
        there. It is the paper's k unless the settings give one.
    by_k: each contender's scores with k = 1, 2 and so on.
    """

    rows: int
    tested_rows: int
    k: int
    compared: dict[Contender, FillInScores]
    by_k: dict[Contender, tuple[FillInScores, ...]]


def score(truth: Floats, predicted: Floats) -> FillInScores:
    """A prediction over a half counts as yes. With no yes on either side, F1 is 1."""
    yes, said_yes = truth == 1, predicted > 0.5
    hits, wrong = int((yes & said_yes).sum()), int((yes != said_yes).sum())
    return FillInScores(
        mae=mean_absolute_error(predicted, truth),
        acc=1 - wrong / len(truth),
        cr=hits / len(truth),
        f1=precision_recall_f1(said_yes, yes)[2] if hits + wrong else 1.0,
    )


def cross_validate(
    matrix: Floats, settings: FactorisationSettings, progress: Progress = unwatched
) -> CrossValidation | None:
    """None if the table has too few known cells to fill the folds."""
    signs = distinct_rows(signs_of(matrix)).sample(MAX_CELLS // matrix.shape[1])
    cells = np.random.default_rng(0).permutation(np.flatnonzero(signs))
    if len(cells) < FOLDS:
        return None
    k = settings.k or min(PAPER_K, matrix.shape[1])
    charted = range(1, min(LARGEST_K, matrix.shape[1]) + 1)
    sizes = sorted({*charted, k})
    folds: dict[tuple[Contender, int], list[FillInScores]] = defaultdict(list)
    for fold, hidden in enumerate(np.array_split(cells, FOLDS)):
        known, truth = signs.copy(), (signs.take(hidden) > 0).astype(float)
        known.put(hidden, 0)
        training = distinct_rows(known)
        rows, columns = np.divmod(hidden, signs.shape[1])
        asked = training.row_of[rows] * signs.shape[1] + columns
        for turn, size in enumerate(sizes):
            done = (fold + turn / len(sizes)) / FOLDS
            sized, watched = replace(settings, k=size), part(progress, done, done)
            watched(0)
            for contender, predicted in _predictions(training, sized, watched):
                folds[contender, size].append(score(truth, predicted.take(asked)))
    return CrossValidation(
        rows=len(matrix),
        tested_rows=len(signs),
        k=k,
        compared={each: mean_scores(folds[each, k]) for each in Contender},
        by_k={
            each: tuple(mean_scores(folds[each, size]) for size in charted) for each in Contender
        },
    )


def _predictions(
    training: DistinctRows, settings: FactorisationSettings, progress: Progress
) -> Iterator[tuple[Contender, Floats]]:
    """Each contender's scores for the distinct rows."""
    commoner = (training.counts @ training.signs > 0).astype(float)
    yield Contender.COMMONER, np.tile(commoner, (len(training.counts), 1))
    yield Contender.MEBF, factorise_rows(training, Variant.MEBF, settings, progress).distinct_scores
    for polish, plus, plus_plus in (
        (False, Contender.MEBF_PLUS, Contender.MEBF_PLUS_PLUS),
        (True, Contender.POLISHED_PLUS, Contender.POLISHED_PLUS_PLUS),
    ):
        chosen = replace(settings, polish=polish)
        fit = factorise_rows(training, Variant.MEBF_PLUS_PLUS, chosen, progress)
        yield plus, Factors(fit.distinct_members, fit.patterns).product().astype(float)
        yield plus_plus, fit.distinct_scores


def mean_scores(scores: Sequence[FillInScores]) -> FillInScores:
    return FillInScores(*np.mean([astuple(each) for each in scores], axis=0).tolist())
