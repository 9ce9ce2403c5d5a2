"""One battery over every forecasting method."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.evidence.forward import forward_test
from engine.forecasting import combined
from engine.forecasting.driver_facts import MAX_DRIVERS
from engine.forecasting.methods import ForecastSettings, Method
from engine.forecasting.model import fit
from engine.forecasting.problems import ForecastNote
from engine.indicators import Veto, from_weight
from engine.jobs.read import read
from engine.learning.linear import RidgeSolver
from engine.progress import Cancelled
from engine.tables.options import ReadOptions
from engine.tables.sources import load_sources
from tests.panels import CERTIFIED, FINED, INDICATORS, altered, invented, panel_of

pytestmark = pytest.mark.filterwarnings("error")
PANEL = invented()
YEAR = PANEL.table["year"]


@pytest.fixture(params=Method, scope="module")
def chosen(request):
    return ForecastSettings(request.param)


def sound(panel, chosen, indicators=INDICATORS):
    """The forecast, once it has kept every promise that holds for any input."""
    forecast = fit(panel, indicators, chosen).forecast
    chances, explanation = forecast.chances, forecast.explanation
    assert chances.shape == (len(panel.register), len(indicators))
    assert ((chances >= 0) & (chances <= 1)).all()
    totals = explanation.base + explanation.contributions.sum(axis=2, dtype=float).T
    np.testing.assert_allclose(totals, chances, atol=1e-5)
    for line, each in enumerate(indicators):
        if each.kind == "incident":
            risks = chances[:, line] if each.bad else 1 - chances[:, line]
            assert (forecast.finding_chance >= risks - 1e-12).all()
            assert (forecast.finding_chance <= 1).all()
    for driver in explanation.drivers:
        assert len(driver.leaning) == len(driver.facts) > driver.fact_of.max()
    return forecast


def assert_same(one, other, rows=slice(None)):
    for name in ("chances", "finding_chance", "factorised", "last_value", "last_year"):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name)[rows])
    np.testing.assert_array_equal(one.little_history, other.little_history[rows])
    np.testing.assert_array_equal(
        one.explanation.contributions, other.explanation.contributions[:, rows]
    )
    for mine, theirs in zip(one.explanation.drivers, other.explanation.drivers, strict=True):
        np.testing.assert_array_equal(mine.facts[mine.fact_of], theirs.facts[theirs.fact_of][rows])


def kinds(forecast):
    return {each.kind for each in forecast.notes}


def test_pulls_total_the_score_less_the_base_score(chosen):
    forecast, weights = sound(PANEL, chosen), np.array([-1, 0.5, 1])
    pulls = forecast.explanation.pulls(weights, np.arange(400))
    expected = forecast.chances @ weights - forecast.explanation.base_score(weights)
    np.testing.assert_allclose(pulls.sum(axis=1), expected, atol=1e-5)
    assert (forecast.year, forecast.latest_year) == (2021, 2020)


def with_2019_reversed(panel):
    """Other outcomes in 2019. The last known values stay, as 2020 has no blank."""
    names = ["fined", "met", "certified", "audited"]
    return altered(panel, **panel.table[names].mask(YEAR == 2019, 1 - panel.table[names]))


def with_ids_exchanged_from_2019(panel):
    """Each enterprise gets another's rows from 2019, so every column keeps its distribution."""
    ids = panel.table["id"]
    return panel_of(panel.table.assign(id=ids.mask(YEAR >= 2019, ids.to_numpy()[::-1])))


@pytest.mark.parametrize("alter", [with_2019_reversed, with_ids_exchanged_from_2019])
def test_a_year_never_reaches_the_features_that_it_is_learnt_from(alter, monkeypatch):
    """Both Panels are fitted whole. Only `combined` learns, so this watches its solver's input."""
    given = []

    def solver(values, labels, *others):
        given.append((values, labels))
        return RidgeSolver(values, labels, *others)

    monkeypatch.setattr(combined, "RidgeSolver", solver)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    complete = invented(blank=0)
    for panel in (complete, alter(complete)):
        fit(panel, INDICATORS, ForecastSettings())
    # Three indicators and "any incident", each with 400 examples a year from 2017 to 2020.
    assert [len(labels) for _, labels in given] == [1600] * 8
    for (values, labels), (other_values, other_labels) in zip(given[:4], given[4:], strict=True):
        assert (labels[800:1200] != other_labels[800:1200]).any()
        np.testing.assert_array_equal(values[:, :1200], other_values[:, :1200])
        assert (values[:, 1200:] != other_values[:, 1200:]).any()


def test_later_years_move_no_earlier_forecast(chosen):
    table = PANEL.table.copy()
    table.loc[YEAR == 2020, ["fined", "met", "audited"]] = 1.0
    table.loc[YEAR == 2020, ["output", "industry"]] = [1e9, "Another"]
    (tested,) = forward_test(panel_of(table), INDICATORS, chosen, last=1).recent
    expected = sound(panel_of(PANEL.table[YEAR < 2020]), chosen)
    assert tested.year == 2020
    for name in ("chances", "finding_chance", "factorised", "last_value", "last_year"):
        np.testing.assert_array_equal(getattr(tested.forecast, name), getattr(expected, name))
    assert_same(sound(panel_of(table).until(2019), chosen), expected)


def test_financials_of_a_later_year_shift_nothing(chosen):
    later = PANEL.table[YEAR == 2020].assign(year=2021, output=7.0)
    later[["fined", "met", "certified", "audited"]] = np.nan
    longer = panel_of(pd.concat([PANEL.table, later]))
    forecast = sound(replace(longer, listed=(longer.table["year"] < 2021).to_numpy()), chosen)
    assert (forecast.year, forecast.latest_year) == (2021, 2020)
    assert_same(forecast, sound(PANEL, chosen))


def test_the_order_of_rows_and_columns_is_irrelevant(chosen, tmp_path):
    forecasts = []
    shuffled = PANEL.table.sample(frac=1, random_state=1).iloc[:, ::-1]
    for number, table in enumerate((PANEL.table, shuffled)):
        table.drop(columns="name").to_csv(tmp_path / f"{number}.csv", index=False)
        panel = read(load_sources([tmp_path / f"{number}.csv"]), ReadOptions(), INDICATORS)
        forecasts.append(sound(panel, chosen))
    assert_same(*forecasts)


def test_weights_and_vetoes_play_no_part(chosen):
    others = [replace(each, weight=9.0, veto=Veto.NONE) for each in INDICATORS]
    assert_same(sound(PANEL, chosen, others), sound(PANEL, chosen))


def test_one_year_says_that_it_describes_the_present(chosen):
    forecast = sound(PANEL.until(2016), chosen)
    assert ForecastNote.ONE_YEAR in kinds(forecast)
    assert (forecast.chances[forecast.last_value[:, 0] == 1, 0] == 1).all()


@pytest.mark.parametrize(
    ("value", "note"),
    [
        (0.0, ForecastNote.CONSTANT),
        (1.0, ForecastNote.CONSTANT),
        (np.nan, ForecastNote.NEVER_KNOWN),
    ],
)
def test_a_constant_or_blank_indicator_is_named(chosen, value, note):
    forecast = sound(altered(PANEL, fined=value), chosen)
    assert [each.details["column"] for each in forecast.notes if each.kind == note] == ["fined"]
    if chosen.method in (Method.COMBINED, Method.LAST_KNOWN):
        assert np.ptp(forecast.chances[:, 0]) == 0


def test_gaps_in_the_years_age_the_record(chosen):
    forecast = sound(panel_of(PANEL.table[YEAR.isin([2016, 2019])]), chosen)
    assert forecast.year == 2020
    assert set(np.unique(forecast.last_year)) == {0, 2016, 2019}


def test_without_an_incident_there_is_no_finding_chance(chosen):
    assert np.isnan(sound(PANEL, chosen, [CERTIFIED]).finding_chance).all()


def test_an_unfinished_year_adds_incidents_but_no_clean_records(chosen):
    forecast = sound(replace(PANEL, unfinished_year=2020), chosen)
    before = sound(PANEL.until(2019), chosen)
    fined = PANEL.table.loc[YEAR == 2020, "fined"].to_numpy() == 1
    assert (forecast.year, forecast.latest_year) == (2020, 2020)
    assert ForecastNote.UNFINISHED in kinds(forecast)
    assert (forecast.last_year[fined, 0] == 2020).all()
    np.testing.assert_array_equal(forecast.last_year[~fined, 0], before.last_year[~fined, 0])
    assert forecast.chances[fined, 0].mean() > before.chances[fined, 0].mean()


def test_what_if_nothing_changes_is_the_forecast(chosen):
    model = fit(replace(PANEL, unfinished_year=2020), INDICATORS, chosen)
    for row in (0, 7, 399):
        assert_same(model.what_if(row, {}), model.forecast, slice(row, row + 1))


def test_what_if_follows_a_changed_record(chosen):
    model = fit(PANEL, INDICATORS, chosen)
    clean, fined, unknown = (
        model.what_if(3, {("fined", year): value for year in PANEL.years})
        for value in (0, 1, np.nan)
    )
    assert fined.chances[0, 0] > clean.chances[0, 0] + 0.1
    assert (fined.last_year[0, 0], unknown.last_year[0, 0]) == (2020, 0)
    assert_same(model.what_if(3, {}), model.forecast, slice(3, 4))


def test_a_site_with_no_row_is_forecast_and_marked(chosen):
    new = pd.DataFrame([("Z", "New", "Industry 5", "Nowhere")], columns=PANEL.register.columns)
    panel = replace(PANEL, sites=pd.concat([PANEL.register, new], ignore_index=True))
    forecast = sound(panel, chosen)
    assert forecast.little_history[-1] and forecast.little_history.mean() < 0.05
    model = fit(panel, INDICATORS, chosen)
    assert_same(model.what_if(400, {}), forecast, slice(400, None))
    assert model.what_if(400, {("fined", 2020): 1}).chances[0, 0] > forecast.chances[-1, 0]


def test_any_number_of_columns_gives_few_drivers(chosen):
    rng, small = np.random.default_rng(0), invented(60, range(2018, 2021))
    flags = {f"flag{each}": (rng.random(180) < 0.3) * 1.0 for each in range(45)}
    amounts = {f"amount{each}": rng.random(180) for each in range(30)}
    wide = panel_of(pd.concat([small.table, pd.DataFrame(flags | amounts)], axis=1))
    forecast = sound(wide, chosen, [from_weight(name, -1) for name in flags])
    assert len(forecast.explanation.drivers) == MAX_DRIVERS


def test_cancelling_stops_the_fit(chosen):
    def cancel(done):
        if done > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        fit(PANEL, INDICATORS, chosen, cancel)


flag = st.sampled_from([0.0, 1.0, np.nan])
amount = st.sampled_from([0.0, -3.0, 1e-300, 2.5, 1e300, np.nan])
cells = st.tuples(flag, flag, flag, amount, amount, st.sampled_from(["", "Paper", "Steel"]))
keys = st.tuples(st.sampled_from("ABCD"), st.sampled_from([1950, 2015, 2016, 2017, 2020]))


@settings(max_examples=30)
@given(st.dictionaries(keys, cells, min_size=1), st.booleans())
def test_any_tiny_panel_gives_a_sound_forecast(chosen, rows, unfinished):
    names = ["id", "year", "fined", "met", "certified", "total_assets", "net_profit", "industry"]
    table = pd.DataFrame([(*key, *values) for key, values in rows.items()], columns=names)
    panel = panel_of(table, unfinished_year=int(table["year"].max()) if unfinished else None)
    forecast = sound(panel, chosen)
    assert_same(fit(panel, INDICATORS, chosen).what_if(0, {}), forecast, slice(1))
    sound(panel, chosen, [FINED])
