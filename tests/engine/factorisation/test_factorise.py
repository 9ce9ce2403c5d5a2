"""MEBF, MEBF+ and MEBF++ against exhaustive search, planted patterns and their own definitions."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.factorisation.distinct import distinct_rows, signs_of
from engine.factorisation.factorise import MAX_FITTED_ROWS, factorise
from engine.factorisation.factors import Factors, GainTable
from engine.factorisation.growth import grow, thresholds
from engine.factorisation.repair import repair
from engine.factorisation.settings import FactorisationSettings as Settings
from engine.factorisation.settings import Variant
from engine.problems import Refusal
from engine.progress import Cancelled
from tests.engine.factorisation.tables import fewest_wrong_cells, planted, tables, wrong_cells

MEBF, PLUS, PLUS_PLUS = Variant
NAN = np.nan
variants = pytest.mark.parametrize("variant", Variant)


def table_of(matrix):
    return GainTable(distinct_rows(signs_of(np.array(matrix, dtype=float))))


@given(tables(columns=70))
def test_distinct_rows_rebuild_the_table_at_any_width(table):
    signs = signs_of(np.vstack([table, table[::2]]))
    rows = distinct_rows(signs)
    assert (rows.signs[rows.row_of] == signs).all()
    assert len(rows.signs) == len(np.unique(signs, axis=0))


def gaps_from_the_optimum(rows, columns, k, noise):
    gaps = []
    for seed in range(30):
        table = planted(rows, columns, k, density=0.45, noise=noise, seed=seed)[0]
        table[np.random.default_rng(seed + 99).random(table.shape) < 0.1] = NAN
        fit = factorise(table, PLUS, Settings(k=k))
        gaps.append(wrong_cells(table, fit.product) - fewest_wrong_cells(table, k))
    return np.array(gaps)


@pytest.mark.parametrize("size", [(8, 4, 2), (40, 6, 2), (30, 4, 3)])
def test_polish_is_within_one_cell_of_exhaustive_search_over_thirty_patterned_tables(size):
    assert np.abs(gaps_from_the_optimum(*size, noise=0.05)).sum() <= 1


@pytest.mark.parametrize("size", [(12, 5, 2), (30, 4, 3)])
def test_polish_stays_near_exhaustive_search_on_pure_noise(size):
    gaps = gaps_from_the_optimum(*size, noise=0.5)
    assert np.median(gaps) == gaps.min() == 0
    assert gaps.max() <= 0.04 * size[0] * size[1]


@given(tables(columns=6))
def test_one_polished_pattern_is_the_best_possible(table):
    fit = factorise(table, PLUS, Settings(k=1))
    assert wrong_cells(table, fit.product) == fewest_wrong_cells(table, 1)


@pytest.mark.parametrize("density", [0.1, 0.3, 0.5])
def test_planted_patterns_are_recovered_to_the_noise_floor(density):
    table, _clean = planted(1000, 1000, 5, density)
    assert wrong_cells(table, factorise(table, PLUS, Settings(k=5)).product) <= 0.031 * table.size


@pytest.mark.parametrize("k", [2, 3, 5])
def test_the_planted_number_of_patterns_is_chosen(k):
    assert factorise(planted(400, 120, k)[0], PLUS).k == k


def test_more_patterns_than_one_search_covers_are_recovered():
    table, clean = planted(400, 300, 12, density=0.15)
    assert (factorise(table, PLUS, Settings(k=12)).product != clean).mean() < 0.002


def test_hidden_cells_are_filled_from_the_patterns():
    table, clean = planted(300, 80, 3)
    hidden = np.random.default_rng(1).random(table.shape) < 0.3
    fit = factorise(np.where(hidden, NAN, table), PLUS)
    assert (fit.product == clean)[hidden].mean() > 0.99


def test_a_table_of_many_distinct_rows_is_fitted_on_a_sample_and_scored_in_full():
    table, clean = planted(3 * MAX_FITTED_ROWS, 80, 3, noise=0.05)
    fit = factorise(table, PLUS)
    assert len(fit.distinct_scores) > MAX_FITTED_ROWS
    assert (fit.product != clean).mean() < 0.002


@variants
@given(table=tables(columns=14), seed=st.integers(0, 9), polish=st.booleans())
def test_row_order_changes_nothing(variant, table, seed, polish):
    order = np.random.default_rng(seed).permutation(len(table))
    one, other = (
        factorise(each, variant, Settings(polish=polish)) for each in (table, table[order])
    )
    assert (one.scores[order] == other.scores).all()


@variants
@given(table=tables(), k=st.integers(1, 10))
def test_scores_are_the_product_of_at_most_k_patterns_and_beat_all_zeros(variant, table, k):
    fit = factorise(table, variant, Settings(k=k))
    assert fit.k <= k
    assert (fit.product == fit.members @ fit.patterns).all()
    assert ((fit.product <= fit.scores) & (fit.scores <= 1)).all()
    assert variant is PLUS_PLUS or (fit.scores == fit.product).all()
    assert wrong_cells(table, fit.product) <= (table == 1).sum()


@given(tables(columns=14), st.integers(1, 5))
def test_repair_and_polish_never_raise_the_error(table, k):
    steps = Settings(k=k, epochs=0, polish=False), Settings(k=k, polish=False), Settings(k=k)
    errors = [wrong_cells(table, factorise(table, PLUS, each).product) for each in steps]
    assert errors == sorted(errors, reverse=True)


@given(tables())
def test_scoring_the_fitted_rows_again_gives_their_scores(table):
    fit = factorise(table, PLUS_PLUS)
    assert (fit.score_rows(table) == fit.scores).all()


def test_a_new_row_takes_the_pattern_that_its_known_cells_suggest():
    fit = factorise(np.array([[1.0, 1, 0, 0], [0, 0, 1, 1]] * 5), PLUS, Settings(k=2))
    assert fit.score_rows(np.array([[1, NAN, 0, NAN]])).tolist() == [[1, 1, 0, 0]]


def test_the_biases_are_the_missed_ones_over_the_known_cells():
    table = np.array([[1, 1, 0, 0]] * 8 + [[1, 1, 1, NAN], [0, 0, NAN, 0]])
    scores = factorise(table, PLUS_PLUS, Settings(k=1)).scores
    assert scores[8] == pytest.approx([1, 1, 1 / 3 + 1 / 9, 1 / 3])
    assert scores[9] == pytest.approx([0, 0, 1 / 9, 0])


@variants
def test_an_unknown_cell_follows_its_column_and_is_not_read_as_zero(variant):
    table = np.array([[1, 0]] * 9 + [[NAN, 0], [NAN, NAN]])
    assert factorise(table, variant).scores.tolist() == [[1, 0]] * 11


@variants
@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (5, 5), (0, 3), (0, 30), (3, 0)])
@pytest.mark.parametrize("value", [0, 1, NAN])
def test_uniform_tables_of_any_shape_come_back_as_they_are(variant, shape, value):
    table = np.full(shape, value, dtype=float)
    fit = factorise(table, variant)
    assert np.array_equal(fit.scores, np.nan_to_num(table))
    assert fit.score_rows(table).shape == shape


def test_the_dynamic_threshold_follows_the_papers_text():
    assert list(islice(thresholds(1, dynamic=True), 3)) == pytest.approx([1, 0.9, 0.855])
    assert list(islice(thresholds(0.7, dynamic=False), 3)) == [0.7] * 3


def test_growth_stops_when_delta_of_the_ones_is_left():
    table = table_of([[1, 1, 0]] * 20 + [[0, 0, 1]])
    assert [grow(table, 3, MEBF, Settings(delta=each)).k for each in (0.05, 0.01)] == [1, 2]


def test_a_lower_threshold_lets_more_lines_join():
    table = np.array([[1.0, 1, 1]] * 4 + [[1, 1, 0]] * 3 + [[0, 0, 0]])
    covered = [factorise(table, MEBF, Settings(1, each)).product.sum() for each in (0.9, 0.3)]
    assert covered == [14, 21]


def test_beta_drops_a_membership_that_does_nothing_only_from_a_dense_row():
    table = table_of([[1, 1]])
    twice = Factors(np.array([[True, True]]), np.array([[True, True], [True, True]]))
    held = [repair(table, twice, Settings(beta=beta, gamma=1)).members.sum() for beta in (1, 0.3)]
    assert held == [2, 1]


@pytest.mark.parametrize("setting", [{"k": 0}, {"k": 99}, {"beta": NAN}, {"threshold": 1.5}])
def test_an_impossible_setting_is_refused_by_name(setting):
    with pytest.raises(Refusal) as refused:
        Settings(**setting)
    assert refused.value.problems[0].details["setting"] in setting


def test_the_work_can_be_cancelled():
    def cancel(done):
        raise Cancelled

    with pytest.raises(Cancelled):
        factorise(planted(50, 20, 2)[0], PLUS, progress=cancel)
