"""Financial ratios from whichever statement lines exist."""

import numpy as np

from engine.forecasting.ratios import RATIOS, STATEMENT_LINES, ratios
from engine.tables.cells.vocabulary import terms
from tests.panels import panel_of

nan = np.nan
TABLE = panel_of(
    {
        "id": ["A", "A", "A", "B"],
        "year": [2017, 2018, 2020, 2021],
        "total_assets": [100, 150, 200, 0],
        "total_liabilities": [40, 180, nan, 5],
        "net_profit": [6, -15, 10, 1],
    }
).table


def test_only_the_ratios_that_the_lines_allow_are_derived():
    assert list(ratios(TABLE)) == ["size", "leverage", "roa", "roe", "asset_growth"]
    assert ratios(TABLE[["id", "year"]]).shape == (4, 0)


def test_a_base_that_is_not_positive_gives_unknown():
    np.testing.assert_allclose(ratios(TABLE)["roa"], [0.06, -0.1, 0.05, nan])
    np.testing.assert_allclose(ratios(TABLE)["roe"], [0.1, nan, nan, nan])


def test_growth_is_against_the_same_enterprise_a_year_before():
    np.testing.assert_allclose(ratios(TABLE)["asset_growth"], [nan, 0.5, nan, nan])


def test_every_line_and_ratio_has_a_label():
    assert {*RATIOS, *STATEMENT_LINES} <= set(terms())
