"""The Data page, through the real window."""

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListWidget, QSpinBox, QTableView

from engine.indicators import Kind, built_in
from engine.project.project import Project
from engine.tables.sources import Source
from supervisor_app.language import set_language
from supervisor_app.reports.template import template_sheets
from supervisor_app.reports.workbook import write_workbook
from tests.tabular import LAYOUTS, lines, panel_of, text_file
from tests.window import click, load, named, settle, shown_text, visit

YEARLY = (
    "id,name,year,EVA\nA,Acme Dyeing,2018,0\nB,Bolt,2018,1\nA,Acme Dyeing,2019,1\nB,Bolt,2019,0"
)


def opened(window, *sources):
    workspace = load(window, Project(sources))
    return workspace, visit(window, "data")


def choose(parent, name, text):
    box = named(parent, name, QComboBox)
    assert box.findText(text) >= 0
    box.setCurrentText(text)
    settle()


def tick(parent, name):
    box = named(parent, name, QCheckBox)
    QTest.keyClick(box, Qt.Key.Key_Space)
    settle()


def show_tab(page, title):
    (place,) = (at for at in range(page.tabs.count()) if page.tabs.tabText(at).startswith(title))
    assert page.tabs.isTabVisible(place)
    page.tabs.setCurrentIndex(place)
    settle()
    return page.tabs.currentWidget()


def cells(parent, name):
    model = named(parent, name, QTableView).model()
    columns = range(model.columnCount())
    return [[model.index(row, at).data() for at in columns] for row in range(model.rowCount())]


def test_without_indicators_the_user_lands_on_them_and_ticks_some(window, tmp_path):
    file = tmp_path / "own.csv"
    file.write_text("id,year,fined,licensed\nA,2018,0,1\nB,2018,1,0\nA,2019,1,1\nB,2019,0,0")
    workspace = load(window, [file])
    page = window.page("data")
    assert window.current == "data" and "One step is left" in shown_text(page)
    tick(page, "Fined")
    tick(page, "Licensed")
    choose(page, "Licensed: Kind of indicator", "Credential")
    label = named(page, "Fined: Shown as", QLineEdit)
    QTest.keyClicks(label, "Was fined")
    QTest.keyClick(label, Qt.Key.Key_Return)
    settle()
    shown = {
        (each.name, each.kind, each.bad, each.weight) for each in workspace.assessment.indicators
    }
    assert shown == {("fined", Kind.INCIDENT, 1, -1), ("licensed", Kind.CREDENTIAL, 0, 1)}
    assert workspace.project.rules.labels == {"fined": "Was fined"}
    assert named(page, "See the ranking").isEnabled()


def test_a_damaged_file_is_named_while_the_others_load_and_can_be_removed(window):
    workspace, page = opened(window, text_file(YEARLY), Source("cut.xlsx", b"PK\x03\x04"))
    assert workspace.assessment is not None
    assert "cut.xlsx could not be read" in shown_text(page) and "damaged" in shown_text(page)
    click(named(page, "Remove this file"))
    assert [source.name for source in workspace.project.sources] == ["table.csv"]
    assert named(page, "Files and sheets", QListWidget).count() == 1
    assert "could not be read" not in shown_text(page)


def test_columns_are_corrected_in_place_and_remembered_for_the_next_file(window, tmp_path):
    for year in (2018, 2019):
        (tmp_path / f"{year}.csv").write_text("厂号,坏事\nA,是\nB,否", "utf-8")
    workspace = load(window, [tmp_path / "2018.csv"])
    page = window.page("data")
    assert "No column holds the enterprises' id" in shown_text(page)
    assert cells(page, "Preview")[2:] == [["厂号", "坏事"], ["A", "是"], ["B", "否"]]
    choose(page, "Read “厂号” as", "ID")
    choose(page, "Read “坏事” as", "Environmental violation")
    assert lines(workspace.panel, "id,year,EVA") == ["A,2018,1", "B,2018,0"]
    window.project_actions.start_afresh()
    load(window, [tmp_path / "2019.csv"])
    assert lines(workspace.panel, "id,year,EVA") == ["A,2019,1", "B,2019,0"]


def test_the_header_and_the_year_are_corrected_in_place(window):
    workspace, page = opened(window, text_file("name,region,SEA\nid,note,EVA\nA,p,1\nB,q,0"))
    assert "No year was found" in shown_text(page)
    choose(page, "Year of this table", "2019")
    named(page, "First header row", QSpinBox).setValue(2)
    settle()
    assert lines(workspace.panel, "id,year,note,EVA") == ["A,2019,p,1", "B,2019,q,0"]
    click(named(page, "Forget my corrections"))
    assert workspace.panel.reading.tables[0].header[0] == 0


def test_a_list_of_penalties_offers_absent_means_none(window):
    workspace, page = opened(window, text_file(YEARLY), text_file("id,year,SEA\nA,2019,1", "z.csv"))
    tick(page, "The list is complete: absent means none")
    assert lines(workspace.panel, "id,SEA") == ["A,", "A,1", "B,", "B,0"]
    tick(page, "Use this table")
    assert "SEA" not in workspace.panel.table


def test_a_near_name_is_matched_when_the_user_confirms_it(window):
    named_only = text_file("name,year,revenue\nAcme Dyeing Ltd,2019,5", "z.csv")
    workspace, page = opened(window, text_file(YEARLY), named_only)
    tab = show_tab(page, "Names to confirm")
    assert cells(tab, "Names to confirm") == [["Acme Dyeing Ltd", "Acme Dyeing", "A"]]
    named(tab, "Names to confirm", QTableView).selectRow(0)
    click(named(tab, "The same enterprise"))
    assert lines(workspace.panel, "id,revenue") == ["A,", "A,5", "B,", "B,"]


def test_coverage_by_year_and_the_last_year(window):
    workspace, page = opened(
        window, text_file(YEARLY), text_file("id,year,revenue\nA,2019,5", "z.csv")
    )
    assert "1 matched across files" in shown_text(page)
    tab = show_tab(page, "Coverage")
    assert [row[:3] for row in cells(tab, "Coverage")] == [
        ["Enterprises with a row", "2", "2"],
        ["Environmental violation", "100%", "100%"],
        ["Revenue", "–", "50%"],
    ]
    choose(tab, "The last year is", "unfinished")
    assert workspace.panel.unfinished_year == 2019


def test_problems_export_as_they_are_shown(window, saved):
    load(window, [LAYOUTS / "untidy-cells" / "汇总.xlsx"])
    tab = show_tab(visit(window, "data"), "Problems")
    shown = cells(tab, "Problems")
    assert shown[0][:4] == ["To check", "汇总.xlsx", "Sheet1", "G5"]
    click(named(tab, "Export to Excel"))
    rows = openpyxl.load_workbook(saved[0]).active.iter_rows(min_row=4, values_only=True)
    assert [[cell or "" for cell in row] for row in rows] == shown


def test_the_template_is_saved_with_drop_down_lists(window, saved):
    click(named(visit(window, "data"), "Save a blank template"))
    lists = openpyxl.load_workbook(saved[0]).active.data_validations.dataValidation
    assert '"Yes,No"' in {each.formula1 for each in lists}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_template_that_is_filled_in_reads_back(language, tmp_path):
    set_language(language)
    sheets = template_sheets(built_in())
    write_workbook(sheets, file := tmp_path / "template.xlsx")
    book = openpyxl.load_workbook(file)
    yes, no = sheets[0].columns[-1].choices
    for place, value in enumerate(["007", "Acme", 2019, "Dyes", "North", yes, yes, *[no] * 5], 1):
        book.active.cell(4, place, value)
    assert book.active.column_dimensions["A"].number_format == "@"
    book.save(file)
    panel = panel_of(Source(file.name, file.read_bytes()))
    assert lines(panel, ",".join(panel.table)) == ["007,Acme,2019,Dyes,North,1,1,0,0,0,0,0"]
