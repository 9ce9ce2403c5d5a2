"""Matching and ordering arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.arrays import ABSENT, positions_in, run_starts, stable_order

TEXTS = st.lists(st.text("abc", max_size=2))


@pytest.fixture(autouse=True, scope="module")
def tiny_pieces():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("engine.arrays._TEXTS_AT_ONCE", 3)
        yield


@given(TEXTS, TEXTS)
def test_ids_are_matched_by_position(known, others):
    ids = sorted(set(known))
    for wanted in (others, ids, ids + others):
        found = positions_in(np.array(ids, dtype=object), np.array(wanted, dtype=object))
        assert found.tolist() == [ids.index(each) if each in ids else ABSENT for each in wanted]


@given(TEXTS)
def test_a_run_starts_where_the_text_changes(texts):
    expected = [at == 0 or text != texts[at - 1] for at, text in enumerate(texts)]
    assert run_starts(np.array(texts, dtype=object)).tolist() == expected


@given(st.lists(st.sampled_from([-1.5, -0.0, 0.0, 2.0, np.nan]), max_size=300))
def test_equal_keys_keep_their_order_and_unknown_comes_last(keys):
    assert stable_order(np.array(keys)).tolist() == np.argsort(keys, kind="stable").tolist()
