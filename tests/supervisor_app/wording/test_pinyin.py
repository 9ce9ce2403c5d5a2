"""Sorting by pinyin, and searching."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from supervisor_app.wording.pinyin import Finder, text_order

NAMES = ["浙江印染厂", "重庆钢铁", "安徽水泥", "长沙化工", "Baltic Paper", "厦门电镀", "臺灣電力"]


def test_names_sort_by_pinyin_with_place_names_read_as_words():
    ordered = [NAMES[at] for at in text_order(NAMES).argsort()]
    assert [name[:2] for name in ordered] == ["安徽", "Ba", "长沙", "重庆", "臺灣", "厦门", "浙江"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("cqgt", ["重庆钢铁"]),
        ("ZJ yrc", ["浙江印染厂"]),
        ("钢t", ["重庆钢铁"]),
        ("ｐａｐｅｒ", ["Baltic Paper"]),
        ("twdl", ["臺灣電力"]),
        ("铁安", []),
        (".*", []),
        ("", NAMES),
    ],
)
def test_search_takes_any_part_or_the_initials(query, found):
    assert [
        name for name, hit in zip(NAMES, Finder(NAMES).matches(query), strict=True) if hit
    ] == found


@given(st.lists(st.text("ab1𠀀", max_size=6), min_size=1), st.text("ab1𠀀", min_size=1, max_size=3))
def test_search_agrees_with_plain_containment(entries, word):
    assert Finder(entries).matches(word).tolist() == [word in entry for entry in entries]
