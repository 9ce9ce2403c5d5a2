"""The Patterns tab follows the workspace, and never shows a result that is out of date."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.factorisation.settings import DEFAULTS, FactorisationSettings
from engine.indicators import built_in
from engine.jobs.sample import sample_sources
from engine.project.project import Project
from engine.session.evidence import EXPERIMENTS, PATTERNS
from engine.supervision.rules import Rules
from engine.tables.sources import Source
from supervisor_app.window.pages.patterns.tab import PatternsTab
from supervisor_app.window.tasks import runner
from supervisor_app.window.workspace import Workspace
from tests.window import click, named, settle, shown_text

PROJECT = Project(sample_sources(enterprises=200, years=1)[:1], rules=Rules(built_in()[-4:]))


@pytest.fixture
def tab(qapp):
    tab = PatternsTab(Workspace())
    tab.resize(1100, 640)
    tab.show()
    tab.workspace.open(PROJECT)
    settle()
    yield tab
    tab.deleteLater()
    settle()


def test_it_lists_every_enterprise_in_a_group_and_draws_both_charts(tab):
    sizes = [int(tab.groups.table.array.fields[1].text(row)) for row in tab.groups.table.rows]
    assert sum(sizes) == len(tab.workspace.assessment.enterprises)
    assert "commoner answer" in tab.verdict.text()
    for chart in (tab.comparison, tab.sensitivity):
        chart.grab()
        settle()
        assert chart.rendering is not None


def test_a_click_asks_for_that_groups_enterprises_even_after_sorting(tab, qtbot):
    table = tab.groups.table
    table.sort_by(1)
    smallest = table.rows[0]
    with qtbot.waitSignal(tab.workspace.rows_wanted) as wanted:
        place = table.visualRect(table.array.index(0, 0)).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    title, chosen = wanted.args
    assert title == table.array.fields[0].text(smallest)
    assert chosen.sum() == min(each.size for each in tab.workspace.session.known(PATTERNS).groups)


def test_applied_settings_reach_the_rules_outdate_the_results_and_can_be_undone(tab):
    assert not tab.form.apply.isEnabled()
    named(tab, "Number of patterns (k)").setValue(2)
    named(tab, "Overlap to join (t)").setValue(0)
    named(tab, "Polish").setChecked(False)
    tab.form.apply.click()
    wanted = FactorisationSettings(k=2, threshold=0, polish=False)
    assert tab.workspace.project.rules.forecast.factorisation == wanted
    known = tab.workspace.session.known
    assert (known(PATTERNS), known(EXPERIMENTS), len(tab.groups.table.rows)) == (None, None, 0)
    assert not tab.comparison.isVisible()
    settle()
    assert tab.workspace.session.known(EXPERIMENTS).settings == wanted
    assert "k = 2" in shown_text(tab)
    tab.workspace.undo()
    settle()
    assert tab.form.settings == tab.workspace.session.known(EXPERIMENTS).settings == DEFAULTS


def test_moving_a_weight_repeats_no_work_and_keeps_what_was_typed(tab):
    before, workspace = tab.workspace.session.known(EXPERIMENTS), tab.workspace
    named(tab, "Number of patterns (k)").setValue(3)
    workspace.edit("Changed a weight", rules=workspace.project.rules.with_weight("EVA", -2))
    assert tab.workspace.session.known(EXPERIMENTS) is before
    assert tab.form.settings.k == 3
    click(tab.form.restore)
    assert tab.form.settings == DEFAULTS


def test_a_cancelled_test_can_be_resumed(tab):
    tab.hide()
    tab.workspace.open(PROJECT)
    settle()
    assert tab.workspace.session.known(EXPERIMENTS) is None
    tab.show()
    runner().stop(*runner().titled())
    settle()
    assert tab.workspace.session.known(EXPERIMENTS) is None
    click(tab.resume)
    assert tab.workspace.session.known(EXPERIMENTS).trials


def test_one_indicator_gives_groups_and_says_why_there_is_no_test(tab):
    source = Source("log.csv", b"id,year,EVA\na,2024,1\nb,2024,0\nc,2024,0\n")
    tab.workspace.open(replace(PROJECT, sources=(source,)))
    settle()
    assert [each.size for each in tab.workspace.session.known(PATTERNS).groups] == [2, 1]
    assert "at least two" in tab.verdict.text()
    assert not tab.comparison.isVisible()
