"""The ESG risk page, through the real window."""

import time

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from PySide6.QtWidgets import QLabel

from engine.jobs.rank import rank
from engine.learning.trees import TreeSettings
from engine.project.project import Project
from engine.session.studies import StudyChoice
from engine.studies.risk import HIGH
from engine.studies.scores import SetUp
from engine.studies.tuning import SearchOutcome, Tuning
from engine.tables.sources import Source
from engine.tuning.optimisers import Optimiser
from supervisor_app.cli.main import main
from supervisor_app.window.widgets.table import TableView
from tests.planted import TARGETS, planted
from tests.window import click, load, pause, settle, shown_text, visit

_PLANTED = planted(100).table
TABLE = _PLANTED.assign(EVA=_PLANTED["cash"] > 6, ISO14001=_PLANTED["roa"] > 5)


def project(table):
    return Project((Source("firms.csv", table.to_csv(index=False).encode()),))


def opened(window, table=TABLE):
    load(window, project(table))
    return visit(window, "esg")


def tab(page, place):
    page.tabs.setCurrentIndex(place)
    settle()
    return page.tabs.currentWidget()


def cells(table, header):
    field = next(each for each in table.shown_fields() if each.header == header)
    return [field.text(row) for row in table.rows.tolist()]


def test_each_study_is_one_click_with_reasons_and_a_waterfall(window):
    page = opened(window)
    for code, tile in page.tiles.items():
        click(tile)
        study, firms = page.open_study.listed.study, page.firms
        assert study.code == code and firms.table.rows.tolist() == study.order.tolist()
        assert "the forecast" in firms.reasons.text() and firms.waterfall.rendering
        assert ("Rank now" in [each.header for each in firms.table.shown_fields()]) == (
            code == "esg"
        )
        for words in tile.findChildren(QLabel):
            assert words.height() >= words.fontMetrics().height()
    page.other.show_value(StudyChoice(column="roa"))
    page.other.currentIndexChanged.emit(page.other.currentIndex())
    settle()
    assert page.open_study.listed.study.target.name == "roa"


def test_without_ratings_the_indications_stand_in_and_the_rest_say_what_they_need(window):
    page = opened(window, TABLE.drop(columns=TARGETS))
    assert "not the paper's greenwashing index" in page.firms.banner.text()
    click(page.tiles["esg"])
    assert "not an ESG rating" in shown_text(page) and "Formula: 50 ×" in shown_text(page)
    assert "Needs: Green patents" in shown_text(page.tiles["innovation"])
    click(page.tiles["innovation"])
    assert "This study needs “Green patents”" in shown_text(page.absence)


def test_grades_are_letters_and_new_data_replaces_the_old(window):
    page = opened(window)
    click(page.tiles["esg"])
    letters = (TABLE["esg_score"] > 60).map({True: "AA", False: "BB"})
    window.project_actions.workspace.open(project(TABLE.assign(esg_score=letters)))
    assert page.open_study.listed is None
    settle()
    visit(window, "esg")
    assert set(cells(page.firms.table, "Last known")) == {"AA", "BB"}
    assert set(cells(page.firms.table, "Forecast 2021")) <= {"B", "BB", "BBB", "A", "AA", "AAA"}


def test_the_export_equals_the_filtered_list_and_a_firm_opens(window, saved):
    page = opened(window)
    firms = page.firms
    firms.band.setCurrentIndex(1)
    firms.table.sort_by(1)
    assert (page.open_study.listed.study.levels[firms.table.rows] == HIGH).all()
    page.export(False)
    settle()
    rows = list(load_workbook(saved[0])["Ranked list"].values)
    assert [row[2] for row in rows[-10:]] == cells(firms.table, "Enterprise")
    assert any(str(row[0]).startswith("As on screen: Risk: High") for row in rows)
    firms.table.select(int(firms.table.rows[3]))
    firms.table.row_activated.emit(firms.table.current)
    settle()
    assert rows[-7][2] in shown_text(window.page("ranking"))


def test_the_analysts_tabs_show_both_set_ups_and_a_chart_saves(window, saved):
    page = opened(window)
    click(page.tiles["disclosure"])
    drivers = tab(page, 1)
    drivers.set_up.setCurrentIndex(1)
    drivers.chart_list.setCurrentRow(3)
    settle()
    assert drivers.set_up.value is SetUp.PUBLISHED and drivers.feature.isVisible()
    for kind, opening in (("png", b"\x89PNG"), ("svg", b"<?xml")):
        drivers.chart.save(kind)
        settle()
        assert saved[-1].read_bytes().startswith(opening)
    forward = next(each for each in tab(page, 2).findChildren(TableView) if each.isVisible())
    assert cells(forward, "Model")[:2] == ["History and features", "Same as last year"]
    assert cells(forward, "Set-up")[2:] == ["As published"] * 3
    assert "of the 32 features" in shown_text(tab(page, 3))
    assert "The average prediction goes from" in shown_text(tab(page, 4))
    assert [each.name for each in page.scenarios.sheets()] == ["Subgroups", "What if"]


@pytest.mark.parametrize("set_up", [SetUp.DEFAULT, SetUp.PUBLISHED])
def test_a_cancelled_tuning_keeps_the_best_so_far(window, set_up):
    page = opened(window)
    click(page.tiles["disclosure"])
    tuning = tab(page, 5)
    tuning.set_up.show_value(set_up)
    tuning.budget.setCurrentIndex(tuning.budget.count() - 1)
    tuning.start.click()
    deadline = time.monotonic() + 60
    while tuning.chart.drawing is None:
        assert time.monotonic() < deadline
        pause(0.01)
    (tuning.stop if set_up is SetUp.DEFAULT else window.status.cancel).click()
    settle()
    kept, listed = page.open_study.tunings[set_up], page.open_study.listed
    assert not kept.courses[0].finished and tuning.start.isVisible()
    if set_up is SetUp.DEFAULT:
        assert listed.inquiry.tuned == (kept.winner and kept.winner.shape)
    else:
        assert (
            page.open_study.comparison.forward[-1].tuned_by == "ihpo" and not listed.inquiry.tuned
        )


def test_a_tuned_study_is_the_one_in_the_ranking_the_commands_and_a_script(window, tmp_path):
    page, workspace = opened(window), window.project_actions.workspace
    workspace.edit("Changed", rules=workspace.project.rules.with_risk_weight("esg", -1))
    click(page.tiles["esg"])
    untuned, trees = page.open_study.listed.study, TreeSettings(60, 0.5, 4)
    course = SearchOutcome(Optimiser.IHPO, trees, (0.5,), 1, 0.1, True)
    page.open_study.keep(StudyChoice("esg"), SetUp.DEFAULT, Tuning(trees, 1.0, (course,)))
    settle()
    shown, scores = page.open_study.listed.study, workspace.assessment.scores
    assert (shown.levels != untuned.levels).any()
    assert np.array_equal(workspace.risks[-1].levels, shown.levels)
    assert np.array_equal(rank(workspace.panel, workspace.project.rules).scores, scores)

    path, out = tmp_path / "tuned.supervision", tmp_path / "out.csv"
    window.project_actions.autosave.save_as(path)
    settle()
    click(tab(page, 5).untune)
    assert np.array_equal(page.open_study.listed.study.forecast, untuned.forecast)
    assert page.open_study.tunings == {}
    workspace.undo()
    settle()
    assert "This study is tuned to" in page.tuning.status.text()
    window.project_actions.start_afresh()
    assert main(["rank", str(path), "--out", str(out)]) == 0
    assert pd.read_csv(out).sort_values("id")["score"].tolist() == pytest.approx(scores)
    assert main(["study", "esg", str(path), "--out", str(out)]) == 0
    assert pd.read_csv(out)["forecast"].tolist() == pytest.approx(shown.forecast[shown.order])
    for command, sheet in ((["rank"], "Method"), (["study", "esg"], "Ranked list")):
        assert main([*command, str(path), "--out", str(book := tmp_path / "out.xlsx")]) == 0
        assert "tuned to 60 trees" in str(list(load_workbook(book)[sheet].values))


def test_a_cancelled_study_starts_again_from_its_tile(window):
    page = opened(window)
    page.tiles["innovation"].click()
    window.status.cancel.click()
    assert "The work was stopped" in shown_text(page)
    click(page.tiles["innovation"])
    assert page.open_study.listed.study.code == "innovation"


def test_with_one_year_every_tab_says_that_there_is_too_little(window):
    page = opened(window, TABLE[TABLE["year"] == 2020])
    for place in (0, 1, 2, 4):
        assert "too little to learn from" in shown_text(tab(page, place))
    click(tab(page, 5).start)
    assert "too little to learn from" in page.tuning.status.text()
