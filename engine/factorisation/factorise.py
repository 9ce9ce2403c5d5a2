"""MEBF, MEBF+ and MEBF++ on a yes/no table with unknown cells.

From "Precise Supervision of Enterprise Environmental Protection Behavior Based on Boolean Matrix
Factorization under Low Carbon Background". docs/factorisation.md lists the departures.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.factorisation.choice import choose_k
from engine.factorisation.distinct import DistinctRows, Signs, distinct_rows, signs_of
from engine.factorisation.factors import Factors, GainTable
from engine.factorisation.growth import grow
from engine.factorisation.members import assign, fill_unknown, usual_members
from engine.factorisation.polish import polish
from engine.factorisation.repair import repair
from engine.factorisation.settings import DEFAULTS, FactorisationSettings, Variant
from engine.progress import Progress, part, unwatched

MAX_FITTED_ROWS = 2500


@dataclass(frozen=True, eq=False)
class Factorisation:
    """A fitted table of m rows and n columns, held as its d distinct rows.

    patterns: (k, n) the paper's B, the most widely held pattern first.
    usual: (k,) whether each of a pattern's columns is mostly ones. A row whose known cells do not
        settle whether it holds the pattern is given it if so.
    column_bias: (n,) the paper's D; zero unless the variant is MEBF++.
    row_of: (m,) each row's position among the distinct ones.
    distinct_members, distinct_scores: (d, k) and (d, n), `members` and `scores` by distinct row.
    """

    variant: Variant
    patterns: Bools
    usual: Bools
    column_bias: Floats
    row_of: Ints
    distinct_members: Bools
    distinct_scores: Floats

    @property
    def k(self) -> int:
        return len(self.patterns)

    @property
    def members(self) -> Bools:
        """(m, k) the paper's A."""
        return self.distinct_members.take(self.row_of, axis=0)

    @property
    def product(self) -> Bools:
        """(m, n) the Boolean product of A and B."""
        return Factors(self.distinct_members, self.patterns).product().take(self.row_of, axis=0)

    @property
    def scores(self) -> Floats:
        """(m, n) in 0..1: the Boolean product, with the biases for MEBF++."""
        return self.distinct_scores.take(self.row_of, axis=0)

    def score_rows(self, matrix: Floats) -> Floats:
        """The scores of rows outside the fit, each given the patterns that suit it best."""
        rows = distinct_rows(signs_of(matrix))
        product = assign(rows.signs, self.patterns, self.usual).product()
        scores = _scores(rows.signs, product, self.variant, self.column_bias)
        return scores.take(rows.row_of, axis=0)


def factorise(
    matrix: Floats,
    variant: Variant,
    settings: FactorisationSettings = DEFAULTS,
    progress: Progress = unwatched,
) -> Factorisation:
    """Factorise an (m, n) table of 0, 1 and NaN. The order of the rows does not matter.

    Past `MAX_FITTED_ROWS` distinct rows, the patterns are found on an even sample of that many.
    """
    return factorise_rows(distinct_rows(signs_of(matrix)), variant, settings, progress)


def factorise_rows(
    rows: DistinctRows, variant: Variant, settings: FactorisationSettings, progress: Progress
) -> Factorisation:
    """`factorise` for a table already reduced to its distinct rows, to fit it many times."""
    sampled = len(rows.counts) > MAX_FITTED_ROWS
    table = GainTable(distinct_rows(rows.sample(MAX_FITTED_ROWS)) if sampled else rows)
    factors = Factors.empty(*table.signs.shape)
    polished = settings.polish and variant is not Variant.MEBF
    if table.ones:
        k = settings.k or choose_k(rows, part(progress, 0, 0.4))
        factors = grow(table, k, variant, settings)
        if variant is not Variant.MEBF:
            factors = repair(table, factors, settings)
        if polished:
            factors = polish(table, factors, k, part(progress, 0.4, 0.9))
    held = table.counts @ factors.members
    order = np.argsort(-held, kind="stable")[: np.count_nonzero(held)]
    factors = Factors(factors.members[:, order], factors.patterns[order])
    usual = usual_members(table, factors)
    if polished or sampled:
        factors = assign(rows.signs, factors.patterns, usual, None if sampled else factors.members)
    else:
        factors = fill_unknown(table, factors, usual)
    product = factors.product()
    bias = np.zeros(rows.signs.shape[1])
    if variant is Variant.MEBF_PLUS_PLUS:
        missed = np.einsum("i,ij->j", rows.counts, (rows.signs > 0) & ~product)
        bias = missed / np.maximum(np.einsum("i,ij->j", rows.counts, rows.signs != 0), 1)
    scores = _scores(rows.signs, product, variant, bias)
    return Factorisation(
        variant, factors.patterns, usual, bias, rows.row_of, factors.members, scores
    )


def _scores(signs: Signs, product: Bools, variant: Variant, column_bias: Floats) -> Floats:
    if variant is not Variant.MEBF_PLUS_PLUS:
        return product.astype(np.float64)
    missed = np.count_nonzero((signs > 0) & ~product, axis=1)
    row_bias = missed / np.maximum(np.count_nonzero(signs, axis=1), 1)
    scores: Floats = row_bias[:, None] + column_bias
    scores += product
    return np.minimum(scores, 1, out=scores)
