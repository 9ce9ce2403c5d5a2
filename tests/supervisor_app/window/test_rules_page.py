"""The Rules page, through the real window."""

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine.forecasting.methods import Method
from engine.indicators import Veto
from engine.session.forecast import MODEL
from supervisor_app.cli.main import main
from tests.window import click, named, settle, shown_text, visit


@pytest.fixture
def page(window, workspace):
    return visit(window, "rules")


def turn_to(page, tab):
    page.tabs.setCurrentWidget(tab)
    settle()
    return tab


def test_a_weight_moves_the_ranking_at_once_without_a_fit(window, page, workspace):
    before, model = workspace.assessment, workspace.session.known(MODEL)
    for step in (10, 5, 0):
        page.weights.sliders["ISO9001"].setValue(step)
    moved = int((workspace.assessment.levels != before.levels).sum())
    assert moved > 1 and workspace.session.known(MODEL) is model
    assert f"{moved} enterprises changed class" in shown_text(page)
    assert page.weights.numbers["ISO9001"].value() == 0
    click(page.effect.show_them)
    assert len(window.page("ranking").table.rows) == moved
    workspace.undo()
    assert workspace.project.rules == before.rules


def test_a_method_is_fitted_and_named(window, page, workspace):
    page.weights.method.setCurrentText("MEBF++")
    settle()
    assert workspace.assessment.forecast.method is Method.MEBF_PLUS_PLUS
    assert "Method: MEBF++." in shown_text(visit(window, "ranking"))


def test_a_threshold_is_dragged_on_the_distribution(page, workspace):
    chart, (low, high) = page.effect.chart, workspace.assessment.thresholds
    start, end = (QPoint(round(chart.x_of(score)), 40) for score in (low, low - 0.6))
    QTest.mousePress(chart, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(chart, end)
    QTest.mouseRelease(chart, Qt.MouseButton.LeftButton, pos=end)
    assert workspace.assessment.thresholds == pytest.approx((low - 0.6, high), abs=0.1)


def test_fixed_scores_start_where_the_shares_were(page, workspace):
    before, tab = workspace.assessment, turn_to(page, page.classes)
    tab.fixed.setCurrentIndex(1)
    assert (workspace.assessment.levels == before.levels).all()
    tab.high.setValue(99)
    assert "A" not in workspace.assessment.classes


def test_a_veto_and_a_measure_can_be_edited(window, page, workspace):
    turn_to(page, page.classes).choices["KPU"][2].setCurrentText("Means class C")
    assert workspace.project.rules.indicator("KPU").veto is Veto.MEANS_C
    assert set(workspace.assessment.classes[workspace.assessment.recent[:, 0]]) == {"C"}
    field = turn_to(page, page.measures).fields["class C"]
    field.selectAll()
    QTest.keyClicks(field, "Visit monthly")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert workspace.project.rules.measures == {"class C": "Visit monthly"}


def test_judged_pairs_become_weights_and_the_preview_was_right(page, workspace):
    tab = turn_to(page, page.schemes)
    tab.scheme.setCurrentText("AHP")
    tab.pairs["KPU", "PES"].setCurrentIndex(0)
    settle()
    before = workspace.assessment
    promised = next(each for each in tab.table.array.fields if each.header == "AHP").text(7)
    assert tab.consistency.text().startswith("Consistency ratio 0.")
    click(tab.use)
    weights = dict(zip(before.forecast.names, workspace.assessment.weights, strict=True))
    assert -weights["KPU"] > weights["ISO9001"] > weights["PES"] > 0
    assert int(promised) == (workspace.assessment.levels != before.levels).sum()


def test_saved_rules_give_the_same_ranking_on_the_command_line(page, workspace, saved, tmp_path):
    page.weights.numbers["EVA"].setValue(-1.75)
    click(named(page, "Save rules…"))
    for source in workspace.project.sources:
        (tmp_path / source.name).write_bytes(source.data)
    files = [str(tmp_path / source.name) for source in workspace.project.sources]
    assert main(["rank", *files, "--preset", str(saved[0]), "--out", str(tmp_path / "r.csv")]) == 0
    assessment = workspace.assessment
    assert pd.read_csv(tmp_path / "r.csv")["score"].tolist() == pytest.approx(
        assessment.scores[assessment.order]
    )
    page.use_preset("published")
    page.load(saved[0])
    assert workspace.project.rules == assessment.rules


def test_a_risk_changes_classes_only_once_it_has_a_weight(window, page, workspace, tmp_path):
    before, (risk, _esg) = workspace.assessment, workspace.risks
    assert before.risk_terms.drivers == ()
    page.weights.risks["greenwashing"][1].setValue(-2)
    after, high = workspace.assessment, risk.high == 1
    assert after.scores[high] == pytest.approx(before.scores[high] - 2)
    assert after.scores[risk.high == 0] == pytest.approx(before.scores[risk.high == 0])
    assert (after.levels[high] < before.levels[high]).any()

    for source in workspace.project.sources:
        (tmp_path / source.name).write_bytes(source.data)
    files, out = [str(each) for each in tmp_path.iterdir()], tmp_path / "r.csv"
    assert main(["rank", *files, "--risk-weight", "greenwashing=-2", "--out", str(out)]) == 0
    table = pd.read_csv(out)
    assert table["score"].tolist() == pytest.approx(after.scores[after.order])
    assert table["reasons"].str.contains("Greenwashing: high").any()

    workspace.open(workspace.project)
    settle()
    assert workspace.assessment.scores.tolist() == after.scores.tolist()
