"""What `combined` learns, and how it holds back when there is little to learn from."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from engine.forecasting import combined, examples, fitted
from engine.forecasting.arranging import arrange
from engine.forecasting.methods import ForecastSettings, Method
from engine.forecasting.model import fit
from engine.forecasting.problems import ForecastNote
from engine.forecasting.training_data import TrainingData
from engine.learning.booster import Matrix
from engine.learning.metrics import chance_metrics
from engine.learning.trees import fit_classifier
from engine.progress import unwatched
from tests.panels import FINED, INDICATORS, altered, invented, panel_of

PANEL = invented(3000, blank=0)
PAST, NEXT = PANEL.until(2019), PANEL.table[PANEL.table["year"] == 2020]


def forecast_of(panel, method=Method.COMBINED):
    return fit(panel, INDICATORS, ForecastSettings(method)).forecast


@pytest.fixture(scope="module")
def forecast():
    return forecast_of(PAST)


def test_it_beats_the_last_known_value_on_a_later_year(forecast):
    simple = forecast_of(PAST, Method.LAST_KNOWN)
    for line, each in enumerate(INDICATORS):
        happened = NEXT[each.name].to_numpy()
        ours, theirs = (chance_metrics(f.chances[:, line], happened) for f in (forecast, simple))
        assert ours.brier < theirs.brier
        assert ours.auc > theirs.auc + (0.1 if each.kind == "incident" else -0.01)


def test_the_finding_chance_comes_true(forecast):
    found = ((NEXT["fined"] == 1) | (NEXT["met"] == 0)).to_numpy()
    for fifth in np.array_split(np.argsort(forecast.finding_chance), 5):
        assert forecast.finding_chance[fifth].mean() == pytest.approx(found[fifth].mean(), abs=0.05)


def test_sampling_the_examples_keeps_the_level(forecast, monkeypatch):
    monkeypatch.setattr(examples, "_RARER_PER_YEAR", 300)
    monkeypatch.setattr(examples, "_LEAST_PER_YEAR", 200)
    sampled = forecast_of(PAST).chances
    assert not np.array_equal(sampled, forecast.chances)
    np.testing.assert_allclose(sampled.mean(axis=0), forecast.chances.mean(axis=0), atol=0.02)


def test_neither_cores_nor_chunks_change_a_bit(forecast, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    monkeypatch.setattr(fitted, "_CHUNK_CELLS", 200_000)
    other = forecast_of(PAST)
    np.testing.assert_array_equal(other.chances, forecast.chances)
    np.testing.assert_array_equal(
        other.explanation.contributions, forecast.explanation.contributions
    )


def test_very_few_incidents_stay_near_the_base_rate():
    rare = np.zeros(len(PAST.table))
    rare[[2, 503, 1001]] = 1
    forecast = forecast_of(altered(PAST, fined=rare))
    assert forecast.chances[:, 0].max() < 0.01
    [note] = forecast.notes
    assert (note.kind, note.details) == (ForecastNote.FEW_CASES, {"column": "fined", "count": 3})


def test_a_certificate_is_expected_to_last_even_in_a_small_panel():
    forecast = forecast_of(invented(30, range(2019, 2021), blank=0))
    assert np.abs(forecast.chances[:, 2] - forecast.last_value[:, 2]).mean() < 0.2


@pytest.mark.parametrize("last_year", [2016, 2019])
def test_sites_with_no_history_are_ranked_on_their_peers(last_year):
    rows = [(f"Z{each}", "", f"Industry {each}", "") for each in (0, 2, 5)]
    panel = replace(
        PANEL.until(last_year), sites=pd.DataFrame(rows, columns=PANEL.register.columns)
    )
    low, middle, high = forecast_of(panel).finding_chance
    assert 0 < low < middle < high < 1


def test_with_one_year_recorded_values_stand_and_blanks_are_estimated():
    forecast = forecast_of(invented(years=[2020], blank=0.2))
    known = ~np.isnan(forecast.last_value)
    np.testing.assert_array_equal(forecast.chances[known], forecast.last_value[known])
    partly = ~known & known.any(axis=1, keepdims=True)
    np.testing.assert_allclose(forecast.chances[partly], forecast.factorised[partly])


def test_an_indicator_of_the_last_year_alone_stands_while_the_others_are_learnt():
    table = PAST.table
    forecast = forecast_of(altered(PAST, certified=table["certified"].where(table["year"] == 2019)))
    np.testing.assert_array_equal(forecast.chances[:, 2], forecast.last_value[:, 2])
    assert [each.kind for each in forecast.notes] == [ForecastNote.ONE_YEAR_OF]
    assert forecast.chances[:, 0].max() < 1


def test_an_unfinished_year_gives_no_labels():
    quiet = NEXT.assign(fined=0.0, met=1.0, certified=np.nan)
    forecast = forecast_of(panel_of(pd.concat([PAST.table, quiet]), unfinished_year=2020))
    np.testing.assert_array_equal(forecast.chances, forecast_of(PAST).chances)


def test_the_telling_column_is_found_among_many():
    noise = np.random.default_rng(0).random((len(PAST.table), 60))
    wide = PAST.table.join(pd.DataFrame(noise).add_prefix("noise"))
    forecast = forecast_of(panel_of(wide))
    assert "output" in [each.column for each in forecast.explanation.drivers]
    assert forecast.notes[-1].details == {"kept": 24, "count": 38}


def test_an_unfinished_year_does_not_choose_the_columns():
    table, random = invented(200, blank=0).table, np.random.default_rng(0)
    table = table.join(pd.DataFrame(random.random((len(table), 60))).add_prefix("noise"))
    chosen = set()
    for name in ("noise1", "noise2"):
        fined = table["fined"].mask(table["year"] == 2020, (table[name].shift() > 0.5) * 1.0)
        panel = panel_of(table.assign(fined=fined), unfinished_year=2020)
        chosen.add(arrange(panel, INDICATORS).yearly.columns.names)
    assert len(chosen) == 1


def test_the_chance_is_that_of_the_regression_and_xgboosts_own_prediction(monkeypatch):
    """The forecast is summed from SHAP values, so that they total it would prove nothing."""
    fits = []

    def spy(features, labels, settings, bins, weights, start):
        booster = fit_classifier(features, labels, settings, bins, weights, start)
        fits.append((features, booster.predict(Matrix(features, base_margin=start))))
        return booster

    monkeypatch.setattr(combined, "fit_classifier", spy)
    training_data = TrainingData.of(PAST, [FINED], ForecastSettings(), unwatched)
    model = training_data.fit(Method.COMBINED).forecaster.learnt[0]
    ((features, margins),) = fits
    contributions = np.zeros((max(model.drivers) + 1, len(features)), np.float32)
    np.testing.assert_allclose(model.explain(features.T, contributions), expit(margins), atol=2e-6)


def test_a_fit_loads_no_heavy_library():
    script = (
        "import sys; from tests.panels import *; from engine.forecasting.model import *;"
        "fit(invented(), INDICATORS, ForecastSettings());"
        "sys.exit(bool({'sklearn', 'scipy', 'xgboost', 'shap'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
