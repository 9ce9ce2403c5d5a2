"""The Ranking and Enterprise pages, through the real window."""

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from engine.jobs.rank import rank
from engine.jobs.sample import sample_sources
from engine.project.project import Project
from engine.tables.sources import Source
from tests.window import click, load, named, settle, shown_text, visit


@pytest.fixture
def page(window, workspace):
    return visit(window, "ranking")


def cells(table, header):
    field = next(each for each in table.array.fields if each.header == header)
    return [field.text(row) for row in table.rows]


def click_header(table, title):
    header = table.horizontalHeader()
    at = [each.header for each in table.array.fields].index(title)
    spot = QPoint(header.sectionViewportPosition(at) + 20, 10)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def open_tab(page, title):
    tabs = page.enterprise.tabs
    tabs.setCurrentIndex([tabs.tabText(at) for at in range(tabs.count())].index(title))
    settle()
    return tabs.currentWidget()


def test_the_sample_is_ranked_in_one_click(window):
    click(named(window, "Try with sample data"))
    assert window.current == "ranking"
    assert len(window.page("ranking").table.rows) > 3500
    assert "invented" in window.windowTitle()


def test_a_tile_and_a_region_filter_together(page, workspace):
    click(page.tiles.tiles[0])
    page.filters.region.setCurrentIndex(1)
    assessment = workspace.assessment
    wanted = (assessment.classes == "C") & (
        assessment.enterprises["region"] == page.filters.region.currentText()
    )
    assert 0 < wanted.sum() < page.tiles.tiles[0].count
    assert sorted(page.table.rows) == np.flatnonzero(wanted).tolist()


def test_search_takes_an_input_method_and_pinyin_initials(window):
    load(window, Project(sample_sources("zh", enterprises=200)))
    page = visit(window, "ranking")
    event = QInputMethodEvent()
    event.setCommitString("化工")
    QApplication.sendEvent(named(page, "Search", QLineEdit), event)
    found = cells(page.table, "Enterprise")
    assert found and all("化工" in name for name in found)
    page.filters.search.clear()
    QTest.keyClicks(page.filters.search, "hg")
    assert set(found) <= set(cells(page.table, "Enterprise")) and len(page.table.rows) < 150


def test_a_header_sorts_and_the_chosen_enterprise_stays(page):
    chosen = int(page.table.rows[5])
    page.table.select(chosen)
    click_header(page.table, "Enterprise")
    names = cells(page.table, "Enterprise")
    assert names == sorted(names, key=str.casefold) and page.table.current == chosen
    click_header(page.table, "Enterprise")
    assert cells(page.table, "Enterprise") == names[::-1]


def test_the_export_equals_the_screen_and_says_so(page, saved):
    click(page.tiles.tiles[1])
    click_header(page.table, "Enterprise")
    page.with_shap.setChecked(True)
    click(named(page, "Export"))
    book = openpyxl.load_workbook(saved[0])
    _title, _count, selection, header, *rows = book["Ranking"].values
    assert [row[2] for row in rows] == cells(page.table, "Enterprise")
    assert [row[header.index("Change")] or "" for row in rows] == cells(page.table, "Change")
    assert "B, targeted checks" in selection[0] and "Sorted by Enterprise" in selection[0]
    for row in list(book["SHAP values"].values)[3:]:
        assert sum(row[4:]) == pytest.approx(row[3], abs=1e-5)


def test_change_is_against_the_ranking_of_a_year_ago(page, workspace):
    earlier = rank(workspace.panel.until(2024), workspace.project.rules)
    before = dict(zip(earlier.enterprises["id"], earlier.classes, strict=True))
    now = workspace.assessment
    for row, text in zip(page.table.rows, cells(page.table, "Change"), strict=True):
        was = before.get(now.enterprises["id"][row])
        assert text[-1:] == ("w" if was is None else "" if was == now.classes[row] else was)


def test_a_selection_copies_into_excel_with_its_ids_whole(window):
    load(
        window,
        Project((Source("t.csv", b"id,name,year,EVA\n000002,=1+1,2020,1\n000003,b,2020,0"),)),
    )
    table = visit(window, "ranking").table
    table.show_column(1, True)
    table.selectAll()
    QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    settle()
    header, first, _second = (
        line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()
    )
    assert header[:3] == ["Rank", "ID", "Enterprise"]
    assert first[:3] == ["1", '"=""000002"""', "'=1+1"]


def test_an_enterprise_is_explained_beside_the_list(page, workspace):
    QTest.mouseClick(page.table.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(120, 10))
    settle()
    first = workspace.assessment.order[0]
    assert page.enterprise.name.text() == workspace.assessment.enterprises["name"][first]
    assert cells(page.table, "Main reason")[0] in shown_text(page.enterprise)
    assert open_tab(page, "Why").chart.rendering is not None
    assert "More visits" in shown_text(open_tab(page, "Checks"))
    assert len(cells(open_tab(page, "Forecast").table, "MEBF++")) == 7
    assert "Total assets" in cells(open_tab(page, "History").table, "Column")
    assert first in open_tab(page, "Peers").table.rows


def test_a_what_if_moves_the_class_and_leaves_the_data(page, workspace):
    assessment = workspace.assessment
    page.table.select(int(assessment.order[-1]))
    tab = open_tab(page, "What if")
    tab.column.setCurrentText("Environmental violation")
    tab.answer.setCurrentText("Yes")
    now, then = cells(tab.table, "Now"), cells(tab.table, "What if")
    assert (now[0], then[0]) == ("A", "C") and float(then[1]) < float(now[1])
    assert workspace.assessment is assessment


def test_an_outdated_ranking_is_neither_shown_nor_exported(page, workspace, saved):
    workspace.edit("Added files", sources=workspace.project.sources[:1])
    assert not page.table.isVisible()
    page.export()
    assert saved == []
    settle()
    assert page.table.isVisible()
