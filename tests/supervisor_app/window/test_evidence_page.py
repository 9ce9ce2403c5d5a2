"""The Evidence page, through the real window."""

from dataclasses import replace

from openpyxl import load_workbook

from engine.forecasting.methods import ForecastSettings, Method
from engine.session.evidence import EVIDENCE, EVIDENCE_SUMMARY
from supervisor_app.language import N_
from supervisor_app.window.tasks import runner
from tests.window import click, load, named, settle, shown_text, visit


def edit_rules(workspace, rules):
    workspace.edit(N_("Changed a weight"), rules=rules)


def test_it_leads_with_the_visits_and_exports_what_it_shows(window, workspace, saved):
    page = visit(window, "evidence")
    page.visits.setValue(25)
    settle()
    lead = page.result.lead.text()
    assert lead.startswith("Had you used this for") and "25 planned visits" in lead
    assert workspace.project.fieldwork.settings.visits == 25
    click(named(page, "Export"))
    book = load_workbook(saved[0])
    assert lead in [cell.value for cell in book["Summary"]["B"]]
    assert {"Methods compared", "By year", "Who is drawn", "MEBF comparison"} <= set(
        book.sheetnames
    )


def test_the_figures_follow_the_choices(window, workspace):
    page = visit(window, "evidence")
    page.methods.indicator.setCurrentText("Environmental violation")
    page.methods.year.setCurrentIndex(1)
    figures = workspace.session.known(EVIDENCE).figures.set_index(["indicator", "method", "year"])
    auc = figures.loc["EVA", "combined", workspace.session.known(EVIDENCE).years[-1]]["auc"]
    assert page.methods.table.array.fields[1].text(0) == f"{auc:.3f}"
    page.burden.grouping.setCurrentIndex(2)
    assert (
        page.burden.table.array.fields[0].text(len(page.burden.table.rows) - 1) == "Largest third"
    )


def test_a_weight_keeps_the_test_and_a_method_outdates_it(window, workspace):
    page = visit(window, "evidence")
    tested, rules = (
        workspace.session.known(EVIDENCE),
        workspace.project.rules.with_weight("KPU", -3),
    )
    edit_rules(workspace, rules)
    assert workspace.session.known(EVIDENCE_SUMMARY) is None and not page.export.isEnabled()
    settle()
    assert (
        workspace.session.known(EVIDENCE) is tested
        and workspace.session.known(EVIDENCE_SUMMARY).rules == rules
    )
    edit_rules(workspace, replace(rules, forecast=ForecastSettings(Method.MEBF)))
    assert workspace.session.known(EVIDENCE) is None
    settle()
    assert "“MEBF” does not beat the simple methods" in shown_text(page)


def test_a_cancelled_test_can_be_resumed(window, workspace):
    window.rail.buttons["evidence"].click()
    assert "Testing on past years" in [run.title for run in runner().titled()]
    for run in runner().titled():
        runner().stop(run)
    settle()
    page = window.page("evidence")
    assert workspace.session.known(EVIDENCE_SUMMARY) is None
    click(named(page, "Resume"))
    assert "Had you used this" in shown_text(page)


def test_one_year_says_that_there_is_nothing_to_test(window, request):
    load(window, [request.config.rootpath / "tests/layouts/table-4.csv"])
    assert "There is no past year to test on yet." in shown_text(visit(window, "evidence"))


def test_a_test_that_outlives_a_weight_does_not_outlive_an_indicator(window, workspace):
    window.go("evidence")
    window.go("rules")
    rules = workspace.project.rules.with_weight("KPU", -2)
    workspace.edit("Changed a weight", rules=rules)
    workspace.edit("Changed a weight", rules=rules.without_indicator("ISO14001"))
    settle()
    assert workspace.session.known(EVIDENCE) is None
    visit(window, "evidence")
    assert "ISO14001" not in set(workspace.session.known(EVIDENCE).figures["indicator"])
