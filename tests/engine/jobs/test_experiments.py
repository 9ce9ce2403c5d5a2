"""Which tables the experiments run on, and how their years are put together."""

from dataclasses import replace

import pytest

from engine.factorisation.settings import DEFAULTS
from engine.factorisation.trials import Contender
from engine.indicators import built_in
from engine.jobs.experiments import experiments, patterns
from engine.jobs.rank import fit_model
from engine.jobs.read import read
from engine.jobs.sample import sample_sources
from engine.supervision.rules import Rules

CERTIFICATES = built_in()[-2:]


@pytest.fixture(scope="module")
def panel():
    return read(sample_sources(enterprises=150, years=7)[:1])


def test_the_last_five_finished_years_are_tested(panel):
    assert list(experiments(panel, CERTIFICATES, DEFAULTS).trials) == list(range(2021, 2026))
    unfinished = replace(panel, unfinished_year=2025)
    assert list(experiments(unfinished, CERTIFICATES, DEFAULTS).trials) == list(range(2020, 2025))


def test_the_summary_is_the_mean_of_the_years_and_progress_only_rises(panel):
    shares = []
    found = experiments(panel.until(2020), CERTIFICATES, DEFAULTS, shares.append)
    first, second = (each.compared[Contender.MEBF].acc for each in found.trials.values())
    assert found.compared(Contender.MEBF).acc == pytest.approx((first + second) / 2)
    assert len(shares) > 10
    assert shares == sorted(shares)


def test_one_indicator_gives_no_trial_and_absent_ones_are_passed_over(panel):
    narrow = replace(panel, table=panel.table[["id", "name", "year", "industry", "region", "EVA"]])
    found = experiments(narrow, built_in(), DEFAULTS)
    assert (found.names, found.trials) == (("EVA",), {})


def test_every_enterprise_of_the_forecast_has_a_group_whatever_the_order_of_indicators(panel):
    forecast = fit_model(panel, Rules()).forecast
    found = patterns(forecast, built_in()[::-1], DEFAULTS)
    assert tuple(each.name for each in found.indicators) == forecast.names
    assert len(found.group_of) == len(forecast.enterprises)
