"""Records that tell only part of a year, or only its bad side, never become certainty."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from engine.forecasting.methods import ForecastSettings, Method
from engine.forecasting.problems import ForecastNote
from engine.jobs.rank import rank
from engine.planning.fieldwork import Outcome
from engine.project.project import Project
from engine.session.forecast import PANEL
from engine.session.session import Session
from engine.supervision.rules import Rules
from engine.tables.sources import Source
from tests.bureau import drawn, reported

SITES, NOW = 300, date.today().year


def yearly():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"id": [f"E{n:03}" for n in range(SITES)] * 4})
    table["year"] = np.repeat(range(NOW - 4, NOW), SITES)
    return table.assign(**{name: (random.random(len(table)) < 0.1) * 1 for name in ("EVA", "EPC")})


def project_of(*tables, method=Method.COMBINED):
    sources = (Source(f"{n}.csv", t.to_csv(index=False).encode()) for n, t in enumerate(tables))
    return Project(tuple(sources), rules=Rules(forecast=ForecastSettings(method)))


def ranked(project):
    return rank(Session(project).get(PANEL), project.rules)


def risk_of(assessment, name):
    return assessment.risks[:, assessment.forecast.names.index(name)]


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("name", ["PES", "SEA", "ISO9001"])
def test_a_blank_indicator_adds_no_chance_and_no_check(method, name):
    plain = ranked(project_of(yearly(), method=method))
    blank = ranked(project_of(yearly().assign(**{name: np.nan}), method=method))
    assert blank.forecast.finding_chance == pytest.approx(plain.forecast.finding_chance, abs=0.05)
    assert not blank.checks[:, blank.forecast.names.index(name)].any()


@pytest.mark.parametrize("method", Method)
def test_a_bare_list_of_incidents_condemns_nobody_else(method):
    table = yearly()
    events = table.loc[table["EVA"] == 1, ["id", "year", "EVA"]]
    assessment = ranked(project_of(table.drop(columns="EVA"), events, method=method))
    absent = ~assessment.enterprises["id"].isin(events["id"])
    assert risk_of(assessment, "EVA")[absent] == pytest.approx(0.1, abs=0.03)
    assert ForecastNote.ONLY_BAD in [each.kind for each in assessment.forecast.notes]


def test_a_year_with_only_its_incidents_teaches_nothing():
    table = yearly()
    table.loc[(table["year"] == NOW - 1) & (table["EVA"] == 0), "EVA"] = np.nan
    assert risk_of(ranked(project_of(table)), "EVA").mean() == pytest.approx(0.1, abs=0.04)


def test_the_first_rows_of_an_unfinished_year_only_add_to_the_register():
    first = pd.DataFrame({"id": ["E001", "NEW"], "year": NOW, "EVA": [1, 0], "EPC": 0})
    assessment = ranked(project_of(pd.concat([yearly(), first])))
    assert len(assessment.scores) == SITES + 1
    assert assessment.classes[assessment.row_of("E001")] == "C"


def test_field_results_add_no_indicator_that_the_files_lack():
    project = project_of(yearly())
    before = ranked(project)
    fieldwork, plan = drawn(before, visits=10)
    results = reported(fieldwork, plan, {plan.visits[0].id: Outcome.NO_PROBLEM})
    after = ranked(replace(project, fieldwork=results))
    assert after.forecast.names == before.forecast.names
    assert after.forecast.finding_chance == pytest.approx(before.forecast.finding_chance, abs=0.02)
