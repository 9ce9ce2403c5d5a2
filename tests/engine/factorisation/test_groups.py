"""Whatever a group's description says is true of its members' own records."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.factorisation.groups import MAX_GROUPS, Incidents, find_groups
from engine.factorisation.settings import DEFAULTS, FactorisationSettings
from engine.indicators import Kind, built_in
from tests.engine.factorisation.tables import CELLS

SEVEN = built_in()
NAMES = np.array([each.name for each in SEVEN])
INCIDENT = np.array([each.kind is Kind.INCIDENT for each in SEVEN])
TRAIT_VALUES = [1, 0, 1, 1, 1, 1, 1]
CERTIFIED = [0, 1, 0, 0, 0, 1, 1]
records = arrays(float, st.tuples(st.integers(0, 40), st.just(7)), elements=CELLS)


@given(records, st.sampled_from([None, 1, 3]))
def test_a_profile_is_true_of_every_member(values, k):
    found = find_groups(values, SEVEN, FactorisationSettings(k=k))
    assert sum(each.size for each in found.groups) == len(values)
    assert len(found.groups) <= MAX_GROUPS
    for number, group in enumerate(found.groups):
        members = values[found.group_of == number]
        traits = members == TRAIT_VALUES
        assert (group.size, group.shares) == (len(members), tuple(traits.mean(axis=0)))
        if profile := group.profile:
            assert profile.always == tuple(NAMES[traits.all(axis=0)])
            assert (traits[:, np.isin(NAMES, profile.mostly)].mean(axis=0) > 0.5).all()
            assert profile.uncertified == (not traits[:, 5:].any())
            has_incident, blank = traits[:, INCIDENT].any(axis=1), np.isnan(members[:, INCIDENT])
            assert (has_incident == (profile.incidents is Incidents.SOME)).all()
            assert (blank.all(axis=1) == (profile.incidents is Incidents.UNKNOWN)).all()


@given(records)
def test_row_order_changes_no_group(values):
    one, other = (find_groups(each, SEVEN, DEFAULTS) for each in (values, values[::-1]))
    assert one.groups == other.groups
    assert (one.group_of == other.group_of[::-1]).all()


def test_one_accident_is_not_lost_among_a_thousand_clean_records():
    values = np.array([CERTIFIED] * 1000 + [[0, 1, 1, 0, 0, 1, 1]], dtype=float)
    found = find_groups(values, SEVEN, DEFAULTS)
    assert found.found == (("ISO14001", "ISO9001"),)
    assert [each.size for each in found.groups] == [1000, 1]
    assert "SEA" in found.groups[1].profile.always


def test_the_smallest_groups_are_gathered_last():
    values = np.random.default_rng(0).integers(0, 2, (2000, 7)).astype(float)
    *listed, rest = find_groups(values, SEVEN, DEFAULTS).groups
    sizes = [each.size for each in listed]
    assert sizes == sorted(sizes, reverse=True)
    assert (len(listed), rest.profile) == (MAX_GROUPS - 1, None)
