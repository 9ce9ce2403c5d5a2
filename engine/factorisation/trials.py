"""The paper's experiment on one table: each variant scored on five folds of held-out cells."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from enum import StrEnum

import numpy as np

from engine.arrays import Floats, Ints
from engine.factorisation.choice import LARGEST_K, choose_k
from engine.factorisation.distinct import distinct_rows, signs_of
from engine.factorisation.factorise import factorise
from engine.factorisation.settings import FactorisationSettings, Variant
from engine.progress import Progress, unwatched

FOLDS = 5
MAX_CELLS = 300_000


class Contender(StrEnum):
    COMMONER = "commoner"
    MEBF = "mebf"
    MEBF_PLUS = "mebf+"
    MEBF_PLUS_PLUS = "mebf++"
    POLISHED_PLUS = "mebf+ polished"
    POLISHED_PLUS_PLUS = "mebf++ polished"


@dataclass(frozen=True)
class Scores:
    """The paper's Equations 5 to 8. `cr` is true positives over all cells, not recall."""

    mae: float
    acc: float
    cr: float
    f1: float


@dataclass(frozen=True)
class Trial:
    """Mean scores over the folds of one table.

    rows, tested_rows: the table's rows, and those used, which are fewer past `MAX_CELLS`.
    chosen_k: the k of each fold in `compared`: the setting, or the choice of its training cells.
    by_k: each contender's scores with k = 1, 2 and so on.
    """

    rows: int
    tested_rows: int
    chosen_k: tuple[int, ...]
    compared: dict[Contender, Scores]
    by_k: dict[Contender, tuple[Scores, ...]]


def score(truth: Floats, predicted: Floats) -> Scores:
    """A prediction over a half counts as yes. With no yes on either side, F1 is 1."""
    yes, said_yes = truth == 1, predicted > 0.5
    hits, wrong = int((yes & said_yes).sum()), int((yes != said_yes).sum())
    return Scores(
        mae=float(np.abs(truth - predicted).mean()),
        acc=1 - wrong / len(truth),
        cr=hits / len(truth),
        f1=2 * hits / (2 * hits + wrong) if hits + wrong else 1.0,
    )


def cross_validate(
    matrix: Floats, settings: FactorisationSettings, progress: Progress = unwatched
) -> Trial | None:
    """None if the table has too few known cells to fill the folds."""
    signs = distinct_rows(signs_of(matrix)).sample(MAX_CELLS // matrix.shape[1])
    table = np.where(signs == 0, np.nan, signs > 0)
    cells = np.random.default_rng(0).permutation(np.flatnonzero(signs))
    if len(cells) < FOLDS:
        return None
    sizes = range(1, min(LARGEST_K, matrix.shape[1]) + 1)
    chosen: list[int] = []
    compared: dict[Contender, list[Scores]] = defaultdict(list)
    by_k: dict[tuple[Contender, int], list[Scores]] = defaultdict(list)
    for fold, hidden in enumerate(np.array_split(cells, FOLDS)):
        training = table.copy()
        training.put(hidden, np.nan)
        chosen.append(settings.k or choose_k(distinct_rows(signs_of(training))).guessing)
        for k in sorted({*sizes, chosen[-1]}):
            progress((fold + min(k / len(sizes), 1)) / FOLDS)
            for contender, predicted in _predictions(training, hidden, replace(settings, k=k)):
                scores = score(table.take(hidden), predicted)
                by_k[contender, k].append(scores)
                if k == chosen[-1]:
                    compared[contender].append(scores)
    return Trial(
        rows=len(matrix),
        tested_rows=len(table),
        chosen_k=tuple(chosen),
        compared={each: _mean(folds) for each, folds in compared.items()},
        by_k={each: tuple(_mean(by_k[each, k]) for k in sizes) for each in compared},
    )


def _predictions(
    training: Floats, hidden: Ints, settings: FactorisationSettings
) -> Iterator[tuple[Contender, Floats]]:
    commoner = (training == 1).sum(axis=0) > (training == 0).sum(axis=0)
    yield Contender.COMMONER, commoner[hidden % len(commoner)].astype(float)
    yield Contender.MEBF, factorise(training, Variant.MEBF, settings).scores.take(hidden)
    for polish, plus, plus_plus in (
        (False, Contender.MEBF_PLUS, Contender.MEBF_PLUS_PLUS),
        (True, Contender.POLISHED_PLUS, Contender.POLISHED_PLUS_PLUS),
    ):
        fit = factorise(training, Variant.MEBF_PLUS_PLUS, replace(settings, polish=polish))
        yield plus, fit.product.take(hidden).astype(float)
        yield plus_plus, fit.scores.take(hidden)


def _mean(folds: list[Scores]) -> Scores:
    return Scores(*np.mean([astuple(each) for each in folds], axis=0).tolist())
