"""A study's workbook and charts."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from openpyxl import load_workbook

from engine.jobs.study import study
from engine.problems import Refusal
from engine.progress import unwatched
from engine.studies.scores import SetUp
from supervisor_app.charts.study_drivers import DRIVER_CHARTS, DriverCharts
from supervisor_app.charts.style import picture
from supervisor_app.reports.study import StudyReport, study_sheets
from supervisor_app.reports.workbook import write_workbook
from tests.panels import altered, panel_of
from tests.planted import PANEL, comparison_of, inquiry_of, planted


def report_of(inquiry, **more):
    return StudyReport(inquiry.study, ["firms.csv"], inquiry.study.order, inquiry=inquiry, **more)


@pytest.fixture
def undrawn(monkeypatch):
    """Works each chart out, and leaves the slow drawing to the tests of that."""
    monkeypatch.setattr("supervisor_app.charts.style.picture", lambda drawing: b"")


def test_the_workbook_equals_the_study_and_text_stays_text(tmp_path):
    inquiry = study(altered(PANEL, name="=1+$x$"), "greenwashing")
    result = inquiry.study
    write_workbook(study_sheets(report_of(inquiry)), tmp_path / "study.xlsx")
    book = load_workbook(tmp_path / "study.xlsx")
    assert book.sheetnames == ["Ranked list", "SHAP", "Forward test", "Features", "Charts"]
    rows = list(book["Ranked list"].rows)[-300:]
    assert [row[1].value for row in rows] == result.firms["id"][result.order].tolist()
    assert (rows[0][2].value, rows[0][2].data_type, rows[0][3].value) == ("=1+$x$", "s", "High")
    forecasts = [row[6].value for row in rows]
    assert forecasts == pytest.approx(result.forecast[result.order], abs=1e-6)
    totals = [sum(row[2:]) for row in list(book["SHAP"].values)[-300:]]
    assert totals == pytest.approx(forecasts, abs=1e-4)
    assert len(book["Charts"]._images) == 4


def test_the_full_workbook_has_both_set_ups_and_every_chart(undrawn):
    report = report_of(inquiry_of("disclosure"), comparison=comparison_of("disclosure"), full=True)
    sheets = {each.name: each for each in study_sheets(report)}
    assert set(sheets["Forward test"].columns[0].values) == {
        *("Default set-up", "Baseline", "As published")
    }
    assert len(sheets["By answer"].columns[0].values) == 4 * (5 + 3)
    assert sheets["As published"].columns[0].values == [each.title for each in DRIVER_CHARTS]
    assert sheets["Charts"].columns[0].values[0] == "SHAP waterfall"


@pytest.mark.parametrize("kind", DRIVER_CHARTS, ids=lambda each: each.title)
def test_each_chart_draws(kind):
    drawer = DriverCharts(
        inquiry_of("disclosure"), comparison_of("disclosure").trials[SetUp.PUBLISHED]
    )
    svg = picture(kind.draw(drawer, "stock_return", unwatched), kind="svg")
    assert ElementTree.fromstring(svg).tag.endswith("svg") and not re.search(rb"\b(nan|inf)\b", svg)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.query("year == 2020"),
        lambda table: table[["id", "year", "green_patents"]],
        lambda table: table.assign(roa=table["roa"].where(table["year"] < 2017), industry=""),
        lambda table: table.assign(green_patents=np.resize([0, 0, 0, 0, 0, 0, 9], len(table))),
    ],
    ids=["one year", "no features", "a feature that ends", "mostly nought"],
)
def test_thin_data_still_exports_in_full(undrawn, change):
    inquiry = study(panel_of(change(planted(60).table)), "innovation")
    sheets = study_sheets(report_of(inquiry, full=True))
    assert len(sheets[0].columns[0].values) == 60 and "Features" in [each.name for each in sheets]


def test_a_model_without_trees_says_so():
    inquiry = study(panel_of(planted(60).table[["id", "year", "esg_score"]]), "esg")
    trial = replace(inquiry.trial, model=replace(inquiry.trial.model, booster=None))
    for chart in (DriverCharts.interactions, DriverCharts.impurity):
        with pytest.raises(Refusal):
            chart(DriverCharts(inquiry, trial), "", unwatched)
