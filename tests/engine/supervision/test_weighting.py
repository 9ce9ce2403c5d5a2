"""Weights by the paper's scheme, AHP, entropy and CRITIC."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from engine.supervision.weighting import (
    CONSISTENT,
    Scheme,
    ahp,
    critic_sizes,
    entropy_sizes,
    key_indicators,
    weighed,
)
from tests.bureau import ranking

FLAGS = (np.random.default_rng(0).random((200, 4)) < [0.05, 0.2, 0.5, 0.7]).astype(float)


@given(st.lists(st.floats(1, 9), min_size=2, max_size=7))
def test_ahp_recovers_the_sizes_behind_consistent_judgements(sizes):
    names = [str(at) for at in range(len(sizes))]
    judged = [(a, b, sizes[int(a)] / sizes[int(b)]) for a, b in combinations(names, 2)]
    result = ahp(names, judged)
    assert result.sizes == pytest.approx(np.array(sizes) / sum(sizes))
    assert result.consistency_ratio == pytest.approx(0, abs=1e-9)


def test_ahp_notices_judgements_that_go_in_a_circle():
    ratio = ahp("abc", [("a", "b", 3), ("b", "c", 3), ("c", "a", 3)]).consistency_ratio
    # The matrix is circulant, so its largest eigenvalue is a row's sum.
    assert ratio == pytest.approx((1 + 3 + 1 / 3 - 3) / 2 / 0.58)
    assert ratio > CONSISTENT


def test_entropy_and_critic_follow_their_definitions():
    assert entropy_sizes(FLAGS) == pytest.approx(1 - entropy(FLAGS) / np.log(len(FLAGS)))
    conflict = (1 - np.corrcoef(FLAGS.T)).sum(axis=1)
    assert critic_sizes(FLAGS) == pytest.approx(FLAGS.std(axis=0) * conflict)


@pytest.mark.parametrize("sizes", [entropy_sizes, critic_sizes])
def test_unknown_cells_and_constant_columns_count_for_nothing(sizes):
    blank_rows = np.vstack([FLAGS, np.full((50, 4), np.nan)])
    padded = np.column_stack([blank_rows, np.zeros(250), np.full(250, np.nan)])
    assert sizes(padded) == pytest.approx([*sizes(FLAGS), 0, 0])


@pytest.mark.parametrize("scheme", Scheme)
def test_no_scheme_turns_a_weight_round(scheme):
    for each in weighed(ranking(), scheme).indicators:
        assert each.weight <= 0 if each.bad else each.weight >= 0


def test_the_papers_scheme_gives_the_papers_weights():
    assessment = ranking()
    assert weighed(assessment, Scheme.PAPER, key_indicators(assessment)) == assessment.rules
