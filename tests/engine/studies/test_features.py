"""The features of a study: the user's own values first, then what the statements allow."""

import numpy as np
import pytest

from engine.forecasting.ratios import COMMON_RATIOS, STATEMENT_LINES
from engine.studies import firms
from engine.studies.descriptions import descriptions
from engine.studies.features import AMOUNT_LINES, gather, obtainable
from engine.studies.firms import Firms
from tests.panels import panel_of

_RANDOM = np.random.default_rng(0)
_INPUTS = (*AMOUNT_LINES, "market_value", "firm_age", "largest_holding", "second_holding")
TABLE = panel_of(
    {"id": np.repeat(list("abcd"), 3), "year": [2018, 2019, 2020] * 4, "industry": "Paper"}
    | {name: _RANDOM.uniform(1e6, 2e6, 12) for name in _INPUTS}
    | {"total_assets": _RANDOM.uniform(4e6, 8e6, 12)}
).table
_WANTED = {*COMMON_RATIOS, *(n for each in descriptions().values() for n in each.feature_names)}
DERIVED = obtainable(TABLE, sorted(_WANTED - {*TABLE, *STATEMENT_LINES}))


def gathered(table, name, carry=False):
    return gather(Firms(panel_of(table)), [name], np.arange(len(table)), carry)[:, 0]


@pytest.mark.parametrize("name", DERIVED)
def test_a_given_value_stands_and_a_blank_is_derived(name):
    derived = gathered(TABLE, name).astype(float)
    given = np.where(TABLE["id"] < "c", 1.1 * derived, np.nan)
    expected = np.where(TABLE["id"] < "c", given, derived)
    assert np.isfinite(expected).sum() >= 8
    np.testing.assert_allclose(gathered(TABLE.assign(**{name: given}), name), expected, 1e-6)


@pytest.mark.parametrize("name", ["roa", "z_score", "industry_leverage"])
def test_a_column_in_another_unit_keeps_its_blanks_in_every_block(name, monkeypatch):
    monkeypatch.setattr(firms, "_BLOCK", 3)
    given = np.where(TABLE["id"] < "c", 100 * gathered(TABLE, name), np.nan)
    np.testing.assert_allclose(gathered(TABLE.assign(**{name: given}), name), given, 1e-6)


def test_an_industrys_leverage_is_the_median_of_its_year():
    leverage = TABLE["total_liabilities"] / TABLE["total_assets"]
    expected = leverage.groupby(TABLE["year"]).transform("median")
    np.testing.assert_allclose(gathered(TABLE, "industry_leverage"), expected, 1e-6)
