"""Financial ratios from whichever statement lines exist, beside those that the user gave."""

import numpy as np
import pytest

from engine.forecasting.methods import ForecastSettings
from engine.forecasting.model import fit
from engine.forecasting.ratios import COMMON_RATIOS, STATEMENT_LINES, Numbers
from engine.tables.cells.vocabulary import terms
from tests.panels import INDICATORS, altered, invented, panel_of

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
    derived = set(Numbers(TABLE).common()) - set(TABLE)
    assert derived == {"size", "leverage", "roa", "roe", "asset_growth"}
    assert Numbers(TABLE[["id", "year"]]).common() == {}


def test_a_base_that_is_not_positive_gives_unknown():
    np.testing.assert_allclose(Numbers(TABLE)["roa"], [0.06, -0.1, 0.05, nan])
    np.testing.assert_allclose(Numbers(TABLE)["roe"], [0.1, nan, nan, nan])


def test_growth_is_against_the_same_enterprise_a_year_before():
    np.testing.assert_allclose(Numbers(TABLE)["asset_growth"], [nan, 0.5, nan, nan])


def test_every_line_and_ratio_has_a_label():
    assert {*COMMON_RATIOS, *STATEMENT_LINES} <= set(terms())


def test_a_given_ratio_stands_and_its_blanks_are_derived_where_the_lines_allow():
    numbers = Numbers(TABLE.assign(roa=[0.065, nan, nan, nan]))
    np.testing.assert_allclose(numbers["roa"], [0.065, -0.1, 0.05, nan])


def test_a_ratio_given_in_another_unit_keeps_its_blanks():
    percent = [6, nan, 5, nan]
    np.testing.assert_array_equal(Numbers(TABLE.assign(roa=percent))["roa"], percent)


def model_with_roa(unit, blank):
    """Return on assets predicts incidents here. The first hundred enterprises may lack it."""
    panel = invented(300)
    profit = np.log(panel.table["output"])
    roa = (unit * (profit / 100)).mask(blank & (panel.table["id"] < "E000100"))
    panel = altered(panel, total_assets=100.0, net_profit=profit, roa=roa)
    return fit(panel, INDICATORS, ForecastSettings())


def test_the_forecast_derives_a_blank_ratio():
    whole, patchy = (model_with_roa(1, blank).forecast for blank in (False, True))
    np.testing.assert_array_equal(patchy.chances, whole.chances)


@pytest.mark.parametrize("unit", [1, 100])
def test_what_if_treats_a_blank_ratio_as_the_forecast_did(unit):
    model = model_with_roa(unit, blank=True)
    np.testing.assert_array_equal(model.what_if(0, {}).chances, model.forecast.chances[:1])
