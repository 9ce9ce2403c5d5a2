"""A blank is never read as a clean record, a zero or a group of its own."""

import numpy as np
import pytest

from engine.forecasting.history import History
from engine.forecasting.methods import ForecastSettings, Method
from engine.forecasting.model import fit
from engine.forecasting.training_data import TrainingData
from engine.progress import unwatched
from tests.panels import INDICATORS, altered, invented

PANEL = invented(600, blank=0)
TABLE = PANEL.table
FIRST_HALF = TABLE["id"] < "E000300"


@pytest.mark.parametrize("method", [Method.COMBINED, Method.LAST_KNOWN])
def test_enterprises_that_were_never_looked_at_get_the_rate_of_the_others(method):
    panel = altered(PANEL, fined=TABLE["fined"].mask(FIRST_HALF))
    chances = fit(panel, INDICATORS, ForecastSettings(method)).forecast.chances[:, 0]
    assert chances[:300].mean() == pytest.approx(panel.table["fined"].mean(), abs=0.05)


def test_a_blank_outcome_is_no_example():
    panel = invented(blank=0.5)
    examples = TrainingData.of(panel, INDICATORS, ForecastSettings(), unwatched).examples
    later = panel.table.loc[panel.table["year"] > 2016, "fined"].dropna()
    labels = np.concatenate([each.samples[0].labels for each in examples.years])
    assert (len(labels), labels.sum()) == (len(later), later.sum())


def test_a_blank_year_does_not_dilute_a_bad_record():
    history = History.blank(1, 2)
    for year, values in enumerate(([1, 1], [np.nan, 0], [1, 1]), 2018):
        history.record(year, np.array([values], np.float32), 1, finished=True)
    for rates in (history.recent / history.recent_years, history.lasting / history.lasting_years):
        assert rates[0, 0] == 1 > rates[0, 1]


def test_enterprises_of_unknown_industry_are_not_each_others_peers():
    panel = altered(
        PANEL,
        industry=TABLE["industry"].mask(FIRST_HALF, ""),
        fined=TABLE["fined"].mask(FIRST_HALF, 1),
    )
    data = TrainingData.of(panel, INDICATORS, ForecastSettings(), unwatched)
    by_industry, _by_region = data.peers.shifts(0, data.register)
    assert not by_industry[:300].any() and by_industry[300:].all()
