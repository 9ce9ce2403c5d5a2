"""The invented sample: plainly fictional, believable, repeatable and readable."""

import io

import numpy as np
import pandas as pd
import pytest

from engine.indicators import built_in
from engine.jobs.read import read
from engine.jobs.sample import sample_inspectors, sample_sources
from engine.sample.csv_rows import csv_header, csv_rows
from engine.sample.population import cohorts
from engine.tables.panel import KEYS


def frame(source):
    return pd.read_csv(io.BytesIO(source.data))


@pytest.fixture(scope="module")
def panel():
    return read(sample_sources())


@pytest.fixture(scope="module")
def pairs(panel):
    """Each row beside the same enterprise's next year."""
    table = panel.table
    return table.merge(table.assign(year=table.year - 1), on=["id", "year"], suffixes=("", "_next"))


def test_it_reads_without_a_problem_and_loses_no_column(panel):
    assert panel.problems == ()
    assert panel.years == (2021, 2022, 2023, 2024, 2025)
    assert panel.table["id"].nunique() == 3700
    assert set(panel.table) == {name for each in sample_sources() for name in frame(each)}
    assert {each.name for each in built_in()} <= set(panel.flags)


def test_it_is_the_same_every_time():
    assert sample_sources(enterprises=200) == sample_sources(enterprises=200)


def test_both_languages_hold_the_same_figures():
    english, chinese = (read(sample_sources(each, 200)).table for each in ("en", "zh"))
    words = [key for key in KEYS if key not in ("id", "year")]
    pd.testing.assert_frame_equal(english.drop(columns=words), chinese.drop(columns=words))


@pytest.mark.parametrize(("language", "mark"), [("en", "sample"), ("zh", "示例")])
def test_files_and_names_say_that_they_are_invented_and_stay_unique(language, mark):
    sources = sample_sources(language, enterprises=12_000, years=1)
    assert all(mark in each.name for each in (*sources, sample_inspectors(language)))
    table = frame(sources[0])
    assert table["name"].str.lower().str.startswith(mark).all()
    assert table["id"].str.startswith("DEMO-").all()
    assert table["name"].nunique() == table["id"].nunique() == len(table) == 12_000


def test_incidents_are_rare_and_blanks_are_few(panel):
    table = panel.table
    rates = table[["SEA", "EVA", "EPC"]].assign(PES=1 - table.PES).mean()
    assert rates.between(0.005, 0.1).all()
    assert 0.005 < table.EVA.isna().mean() < 0.03


def test_violations_persist_without_being_certain(pairs):
    again = pairs.groupby("EVA").EVA_next.mean()
    assert 3 * again[0] < again[1] < 0.5


def test_industry_and_region_matter(panel):
    for key in ("industry", "region"):
        rates = panel.table.groupby(key).EVA.mean()
        assert rates.max() > 1.5 * rates.min()


def test_enterprises_open_and_close(panel):
    years = panel.table.groupby("id").year
    assert 100 < (years.min() > 2021).sum() < 600
    assert 30 < (years.max() < 2025).sum() < 300


def test_the_balance_sheets_add_up(panel):
    table = panel.table
    assert (table.total_assets == table.total_liabilities + table.total_equity).all()
    assert not (table.current_assets + table.fixed_assets > table.total_assets).any()
    assert not (table.cash + table.receivables + table.inventory > table.current_assets).any()


def test_each_study_has_a_driver_to_find(pairs):
    gap = pairs.esg_disclosure_next - pairs.esg_score_next
    assert pairs.esg_score_next.corr(pairs.digital_transformation) > 0.1
    assert gap.corr(pairs.institutional_holding) < -0.1
    assert pairs.green_patents_next.corr(pairs.rd_expense / pairs.revenue) > 0.1
    assert pairs.discloses_carbon.corr(pairs.environmental_score) > 0.3


def test_every_region_can_staff_its_share_of_600_visits_in_pairs(panel):
    capacity = frame(sample_inspectors()).groupby("region").capacity.sum()
    needed = 2 * 600 * panel.register.region.value_counts(normalize=True)
    assert (capacity[needed.index] > 2 * needed).all()


def test_numbers_are_written_as_they_are():
    cohort = next(cohorts("en", 8, 1))
    numbers = np.array([0, -0.05, 7, np.nan, 1200.125, -30, 5e11, 0.001])
    data = csv_header(["year", "x"]) + csv_rows(cohort, ["year"], {"x": numbers[:, None]})
    np.testing.assert_array_equal(pd.read_csv(io.BytesIO(data)).x, numbers)
