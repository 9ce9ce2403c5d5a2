"""The Plan and Results pages, through the real window."""

import threading

import openpyxl
import pypdf
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QMessageBox, QPushButton

from engine.jobs.risks import risks_from
from engine.jobs.sample import sample_sources
from engine.planning.fieldwork import Outcome
from engine.planning.plan import Basis
from engine.planning.results.reports import conflicts, results
from engine.planning.settings import Inspector
from engine.project.project import Project
from engine.session.studies import RISKS
from tests.window import click, load, named, settle, shown_text, visit


@pytest.fixture
def workspace(window):
    """Without the ratings, whose studies would be run again after every result."""
    return load(window, Project(sample_sources(enterprises=300)[:1]))


@pytest.fixture
def page(window, workspace):
    return visit(window, "plan")


@pytest.fixture
def drawn(page):
    press(page, "Draw the plan")
    return page.in_force


def press(parent, text):
    click(named(parent, text, QPushButton))


def enter(parent, name, value):
    named(parent, name, QDoubleSpinBox).setValue(value)
    settle()


def choose(parent, name, text):
    box = named(parent, name, QComboBox)
    box.setCurrentIndex(box.findText(text))
    assert box.currentText() == text
    settle()


def pick(parent, menu, text):
    actions = named(parent, menu, QPushButton).menu().actions()
    next(action for action in actions if action.text() == text).trigger()
    settle()


def filled(path, name, *outcomes):
    book = openpyxl.load_workbook(path)
    for row, outcome in enumerate(outcomes, 4):
        book["Results"].cell(row, 5, outcome)
        book["Results"].cell(row, 6, "3." if outcome == "Problem found" else None)
    book.save(path.with_name(name))
    return path.with_name(name)


def test_three_clicks_lead_from_the_ranking_to_a_saved_plan(page, saved):
    assert "Expected findings from" in shown_text(page)
    assert not named(page, "Export workbook").isEnabled()
    visits = named(page, "Visits", QDoubleSpinBox).value()
    press(page, "Draw the plan")
    press(page, "Export workbook")
    assert len(page.schedule.table.rows) == visits > 20
    assert openpyxl.load_workbook(saved[0])["Schedule"].max_row == visits + 3


def test_an_outdated_plan_is_not_exported_until_it_is_kept(page, drawn, workspace, saved):
    workspace.edit("Added files", rules=workspace.project.rules.with_weight("KPU", -0.1))
    assert page.exports.exportable is None
    settle()
    assert "Changed since this plan was drawn: the ranking" in shown_text(page)
    assert not named(page, "Export workbook").isEnabled()
    press(page, "Keep this plan")
    press(page, "Export workbook")
    assert "Changed since" in str(list(openpyxl.load_workbook(saved[0])["Summary"].values))


def test_drawing_again_cannot_be_undone_off_the_record(page, drawn, workspace):
    press(page, "Draw again")
    workspace.undo()
    workspace.undo()
    settle()
    assert len(workspace.project.fieldwork.plans) == 2
    page.tabs.setCurrentWidget(page.record)
    page.record.draws.select(0)
    press(page, "Verify the draw")
    assert f"Plan {drawn.code} is verified" in shown_text(page)


def test_typed_inspectors_limit_the_draw_and_say_so(page, workspace):
    page.tabs.setCurrentWidget(page.inspectors)
    QTest.keyClicks(page.inspectors.boxes[2], "10")
    for name in ("Aa", "Bb"):
        QTest.keyClicks(page.inspectors.boxes[0], name)
        press(page, "Add")
    assert workspace.project.fieldwork.inspectors == (
        Inspector("Aa", (), 10),
        Inspector("Bb", (), 10),
    )
    enter(page, "Visits", 11)
    assert "Plan at most 10 visits" in shown_text(page)
    assert not named(page, "Draw the plan").isEnabled()
    enter(page, "Visits", 10)
    press(page, "Draw the plan")
    assert {each.team for each in page.in_force.visits} == {("Aa", "Bb")}


def test_settings_reach_the_draw(page, workspace):
    page.tabs.setCurrentWidget(page.settings)
    enter(page, "Share of class C, close supervision", 60)
    enter(page, "Random share", 0)
    choose(page, "Group", "Key polluters")
    press(page, "Add the quota")
    assert workspace.project.fieldwork.settings.class_shares == (0.6, 0.4, 0)
    press(page, "Draw the plan")
    assert {each.basis for each in page.in_force.visits} == {Basis.QUOTA, Basis.CLASS}


def test_a_change_by_hand_needs_a_reason_and_can_be_undone(page, drawn, workspace):
    page.schedule.table.select(0)
    dialog = page.schedule.remove()
    settle()
    click(dialog.confirm)
    assert "needs a reason" in shown_text(dialog)
    dialog.reason.setText("Moved away")
    click(dialog.confirm)
    assert page.in_force.visits == drawn.visits[1:]
    assert "Moved away" in workspace.project.log[-1].subject
    workspace.undo()
    settle()
    assert page.in_force.visits == drawn.visits


def test_an_export_of_what_is_shown_follows_the_filter(page, drawn, saved):
    choose(page, "Selected by", "Random")
    pick(page, "Export what is shown", "Schedule…")
    pick(page, "Export what is shown", "Briefs (PDF)…")
    random = [each.id for each in drawn.visits if each.basis is Basis.RANDOM]
    firsts = [row[0] for row in openpyxl.load_workbook(saved[0]).active.values]
    assert firsts[4:] == random
    assert firsts[2] == f"{len(random)} of {len(drawn.visits)} visits; Random"
    assert len(pypdf.PdfReader(saved[1]).pages) == len(random)


def test_the_results_page_asks_for_a_plan_first(window, workspace):
    press(visit(window, "results"), "Go to Plan")
    assert window.current == "plan"


def test_results_inform_the_ranking_without_finishing_the_year(
    window, page, drawn, workspace, saved
):
    before = workspace.assessment
    press(page, "Export workbook")
    sheet = filled(saved[0], "a.xlsx", "Problem found", "No problem", "Shut down")
    field = visit(window, "results")
    field.load([sheet])
    settle()
    after, (found, clean, shut) = workspace.assessment, (each.id for each in drawn.visits[:3])
    assert after.enterprises.equals(before.enterprises)
    assert after.forecast.year == before.forecast.year == workspace.panel.unfinished_year
    assert after.forecast.last_year[after.row_of(found)].max() == drawn.period.year
    assert after.forecast.last_year[after.row_of(clean)].max() < drawn.period.year
    assert after.classes[after.row_of(found)] == "C"
    assert "1 of 2" in shown_text(field)

    project = workspace.project
    field.load([sheet])
    settle()
    assert workspace.project is project

    visit(window, "plan")
    assert named(page, "Export workbook").isEnabled()
    press(page, "Draw again")
    press(page.findChild(QMessageBox), "Draw again")
    assert page.in_force.by_id[found].basis is Basis.FOLLOW_UP
    assert shut not in page.in_force.by_id


def test_a_conflict_is_shown_and_settled(window, page, drawn, workspace, saved):
    press(page, "Export workbook")
    field = visit(window, "results")
    field.load([filled(saved[0], "a.xlsx", "No problem"), filled(saved[0], "b.xlsx", "Not found")])
    settle()
    assert field.tabs.currentWidget() is field.conflicts
    field.conflicts.table.select(1)
    press(field, "Keep the chosen account")
    assert not conflicts(workspace.project.fieldwork)
    assert results(workspace.project.fieldwork)[0].report.source == "b.xlsx"


def test_a_result_is_recorded_and_corrected_in_place(window, drawn, workspace):
    field = visit(window, "results")
    field.visits.table.select(2)
    for outcome, left in (
        ("Entry refused", [Outcome.REFUSED]),
        ("Shut down", [Outcome.SHUT_DOWN]),
        ("No result yet", []),
    ):
        choose(field, "Outcome", outcome)
        press(field, "Save the result")
        assert [each.report.outcome for each in results(workspace.project.fieldwork)] == left


def test_a_draw_waits_for_the_risks_and_does_not_work_them_out_again(page, workspace, monkeypatch):
    release, calls = threading.Event(), []

    def held(*arguments):
        calls.append(release.wait(60))
        return risks_from(*arguments)

    monkeypatch.setattr("engine.jobs.risks.risks_from", held)
    workspace.session.forget(RISKS)
    workspace.update()
    page.draw()
    QTest.qWait(60)
    assert page.in_force is None
    release.set()
    settle()
    assert calls == [True] and any(each.flags for each in page.in_force.visits)


def test_a_draw_is_dropped_if_its_settings_change_meanwhile(page, workspace):
    page.draw()
    workspace.edit("Changed", fieldwork=workspace.project.fieldwork.with_settings(visits=7))
    settle()
    assert workspace.project.fieldwork.plans == ()
    assert "“Drawing the plan” was stopped" in page.window().status.message.text()
