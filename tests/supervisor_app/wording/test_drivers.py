"""Drivers as clauses that are true of the record, in both languages."""

import re

import numpy as np
import pytest

from engine.forecasting.methods import ForecastSettings
from engine.forecasting.model import fit
from engine.forecasting.problems import ForecastNote
from engine.indicators import built_in, from_weight
from engine.problems import Problem
from supervisor_app.language import set_language
from supervisor_app.wording.drivers import driver_label, driver_sentences
from supervisor_app.wording.problems import message
from tests.panels import INDICATORS, invented, panel_of


def driver_sentence(driver, row, *terms):
    return driver_sentences(driver, *terms)[driver.fact_of[row]]


nan = np.nan
KNOWN = {each.name: each for each in built_in()} | {"permit": from_weight("permit", 1)}


@pytest.mark.parametrize(
    ("name", "record", "clause", "leaning"),
    [
        ("penalised", [0, 1, 0, 1], "Penalised in 2 of the last 3 years", -1),
        ("penalised", [0, 1, 1, 1], "Penalised in each of the last 3 years", -1),
        ("penalised", [1, 0, 0, 0], "Penalised in 2017, but not since", -1),
        ("penalised", [0, 0, 1, nan], "Penalised in 2019", -1),
        ("penalised", [0, 0, 0, 0], "Penalised: none in the last 3 years", 1),
        ("penalised", [0, nan, nan, nan], "Penalised: none in 2017, its latest record", 1),
        ("penalised", [nan] * 4, "Penalised not known for any year", 0),
        ("PES", [1, 1, 1, 0], "Exceeded emission standards in 2020", -1),
        ("PES", [1, 1, 1, 1], "Met emission standards in the last 3 years", 1),
        ("ISO14001", [1, 1, 1, 0], "No ISO 14001 certificate in 2020", -1),
        ("ISO14001", [0, 0, 0, 1], "Held an ISO 14001 certificate in 2020", 1),
        ("KPU", [0, 1, 1, 1], "Listed as a key polluter throughout the last 3 years", -1),
        ("permit", [1, 1, 0, nan], "Permit was “no” in 2019", -1),
    ],
)
def test_a_record_is_told_as_it_was(name, record, clause, leaning):
    indicators = [KNOWN.get(name) or from_weight(name, -1)]
    rows = {"id": [*"AAAABBBB"], "year": [*range(2017, 2021)] * 2, name: [*record, 0, 1, 0, 1]}
    driver = fit(panel_of(rows), indicators, ForecastSettings()).forecast.explanation.drivers[0]
    assert driver_sentence(driver, 0, indicators) == clause
    assert driver.leaning[driver.fact_of[0]] == leaning


@pytest.fixture(scope="module")
def explained():
    panel = invented()
    drivers = fit(panel, INDICATORS, ForecastSettings()).forecast.explanation.drivers
    return panel.table[panel.table["year"] == 2020], drivers


def test_amounts_and_peers_are_placed_against_the_register(explained):
    last, drivers = explained
    by_label = {driver_label(each, {"output": "Tonnes"}): each for each in drivers}
    largest = int(np.argmax(last["output"]))
    assert driver_sentence(by_label["Tonnes"], largest, INDICATORS, {"output": "Tonnes"}) == (
        "Tonnes among the highest tenth"
    )
    industry = by_label["Its industry"]
    for name, word, leaning in (("Industry 5", "above", -1), ("Industry 0", "below", 1)):
        row = int(np.argmax(last["industry"] == name))
        assert word in driver_sentence(industry, row, INDICATORS)
        assert industry.leaning[industry.fact_of[row]] == leaning


def test_in_chinese_no_english_is_left(explained):
    set_language("zh")
    labels = {each.column: "某项" for each in explained[1]}
    for driver in explained[1]:
        texts = [driver_label(driver, labels), *driver_sentences(driver, INDICATORS, labels)]
        assert not re.search("[a-z{]", "".join(texts))


@pytest.mark.parametrize("kind", ForecastNote)
def test_every_note_is_worded(kind):
    text = message(Problem.of(kind, column="big_fine", year=2020, count=3, kept=24))
    assert re.search("Big fine|2020|24", text)
