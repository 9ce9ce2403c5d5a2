"""The default set-up: what it finds, what it admits, and what it may not see."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.jobs.study import study
from engine.progress import Cancelled
from engine.studies import analysis
from engine.studies.descriptions import of_column
from engine.studies.risk import HIGH, LOW, MEDIUM, UNKNOWN, levels_of
from engine.studies.scores import Metric, Split
from engine.studies.study import StudyVerdict
from engine.studies.targets import TargetScale
from tests.panels import altered, panel_of
from tests.planted import DRIVERS, PANEL, TARGETS, direction, inquiry_of, planted

TABLE = PANEL.table
every_study = pytest.mark.parametrize("code", DRIVERS)


@every_study
def test_the_planted_drivers_lead_with_their_directions(code):
    inquiry = inquiry_of(code)
    shap = analysis.shap(inquiry.trial)
    assert inquiry.study.verdict is StudyVerdict.BETTER
    assert set(shap.drivers[:3]) == set(DRIVERS[code])
    for name, sign in DRIVERS[code].items():
        assert sign * direction(shap, name) > 0.8


@every_study
@pytest.mark.parametrize("seed", range(3))
def test_a_shuffled_target_shows_no_skill_and_gives_no_reasons(code, seed):
    shuffled = TABLE[TARGETS].sample(frac=1, random_state=seed).reset_index(drop=True)
    result = study(altered(PANEL, **shuffled), code).study
    assert result.verdict is StudyVerdict.NO_SKILL
    assert result.drivers == () and np.ptp(result.forecast) == 0


@every_study
def test_a_waterfall_ends_at_the_forecast(code):
    result = inquiry_of(code).study
    assert result.year == 2021 and len(result.firms) == 300
    assert result.base + result.pulls.sum(axis=1) == pytest.approx(result.forecast, abs=1e-3)


@every_study
def test_the_tested_year_teaches_the_tested_model_nothing(code):
    latest, changed = TABLE["year"] == 2020, TABLE.copy()
    numbers = list(PANEL.numbers)
    changed.loc[latest, numbers] = TABLE.loc[latest, numbers].to_numpy()[::-1]
    trial, other = inquiry_of(code).trial, study(replace(PANEL, table=changed), code).trial
    assert trial.split is Split.LATEST_YEAR and trial.train.years.max() == 2019
    assert (trial.test.truth != other.test.truth).any()
    assert np.array_equal(trial.predicted, other.predicted)


def test_features_later_than_the_target_are_not_used():
    later = TABLE["year"] == 2020
    unrated = study(altered(PANEL, esg_score=TABLE["esg_score"].mask(later)), "esg").study
    assert unrated.year == 2020
    assert np.array_equal(unrated.forecast, study(PANEL.until(2019), "esg").study.forecast)


def test_an_unfinished_year_is_neither_learnt_from_nor_tested_on():
    result = study(replace(PANEL, unfinished_year=2020), "innovation").study
    assert np.array_equal(result.forecast, study(PANEL.until(2019), "innovation").study.forecast)


@pytest.mark.parametrize(("code", "name"), [("esg", "esg_score"), ("innovation", "green_patents")])
def test_the_interval_holds_about_eight_in_ten_of_the_next_year(code, name):
    panel = planted(1000, seed=1)
    result = study(panel.until(2019), code).study
    truth = panel.table.query("year == 2020")[name].to_numpy()
    assert np.mean((result.low <= truth) & (truth <= result.high)) == pytest.approx(0.8, abs=0.05)
    assert np.mean((truth - result.forecast) ** 2) < np.mean((truth - result.current) ** 2)


def test_the_index_is_the_gap_within_industry_and_year():
    groups = TABLE.groupby(["industry", "year"])[["esg_disclosure", "esg_score"]]
    z = groups.transform(lambda values: (values - values.mean()) / values.std())
    gap = (z["esg_disclosure"] - z["esg_score"])[TABLE["year"] == 2020]
    result = inquiry_of("greenwashing").study
    assert result.current == pytest.approx(gap.to_numpy())
    assert np.bincount(result.levels).tolist() == [210, 60, 30]
    assert (result.forecast[result.levels > LOW] > 0).all()
    assert (np.diff(result.forecast[result.order]) <= 0).all()


def test_the_lowest_esg_forecasts_are_the_high_risks():
    result = inquiry_of("esg").study
    is_high = result.levels == HIGH
    assert result.forecast[is_high].max() < result.forecast[~is_high].min()
    assert result.ranks[result.forecast.argmax()] == 1


def test_equal_values_share_a_band_and_unknown_has_none():
    assert levels_of(np.r_[np.zeros(7), 1, 1, 2, np.nan]).tolist() == [
        *[LOW] * 7,
        *(MEDIUM, MEDIUM, HIGH, UNKNOWN),
    ]
    assert (levels_of(np.ones(20)) == LOW).all()


def test_same_as_last_year_is_scored_beside_the_model():
    wide = TABLE.pivot(index="id", columns="year", values="green_patents").map(np.log1p)
    _model, last = inquiry_of("innovation").study.scores
    assert last.metrics[Metric.MSE] == pytest.approx(((wide[2020] - wide[2019]) ** 2).mean())


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        (TABLE["cash"], TargetScale.NUMBER),
        (np.exp(2 * TABLE["cash"]), TargetScale.LOG),
        ((TABLE["cash"] > 5).astype(float), TargetScale.YES_NO),
    ],
)
def test_any_column_can_be_the_target(values, scale):
    inquiry = study(altered(PANEL, cash=values), of_column("cash"))
    result = inquiry.study
    assert result.target.scale is scale and "cash" not in inquiry.trial.train.names
    assert result.current == pytest.approx(values[TABLE["year"] == 2020].to_numpy())
    assert pd.Series(result.forecast).rank().corr(pd.Series(result.current).rank()) > 0.7


def test_a_firm_with_no_features_or_no_rating_is_still_forecast():
    table = TABLE.copy()
    table.loc[table["id"] == "E0000", [n for n in PANEL.numbers if n != "esg_score"]] = np.nan
    table.loc[table["id"] == "E0001", "esg_score"] = np.nan
    result = study(panel_of(table), "esg").study
    assert np.isfinite(result.forecast).all() and len(result.forecast) == 300
    assert np.isnan(result.current[1]) and result.levels[1] == UNKNOWN
    widths = result.high - result.low
    assert widths[1] > widths[2]


def test_progress_only_rises_and_can_cancel():
    shares = []
    study(PANEL, "esg", shares.append)
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] <= 1

    def cancel(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        study(PANEL, "esg", cancel)
