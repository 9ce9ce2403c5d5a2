"""What each edit outdates, and that a Session, a command and a script give the same results."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.forecasting.methods import ForecastSettings, Method
from engine.indicators import Veto
from engine.jobs.plan import plan, with_plan
from engine.jobs.rank import rank
from engine.jobs.read import read
from engine.jobs.sample import sample_sources
from engine.learning.trees import TreeSettings
from engine.planning.fieldwork import Fieldwork, Outcome
from engine.planning.settings import PlanSettings
from engine.problems import Refusal
from engine.project.file import ProjectFile
from engine.project.project import Project
from engine.session.evidence import EVIDENCE, EVIDENCE_SUMMARY
from engine.session.forecast import FORECAST, PANEL
from engine.session.plans import PREVIEW, new_plan
from engine.session.ranking import ASSESSMENT
from engine.session.session import Session
from engine.session.studies import RISKS, StudyChoice, study_result
from engine.supervision.problems import RulesProblem
from engine.supervision.rules import Rules
from engine.tables.options import ReadOptions
from engine.tables.sources import Source
from supervisor_app.cli.main import main
from supervisor_app.reports.csv_table import csv_text
from supervisor_app.reports.plan import plan_table
from tests.bureau import reported

RULES, TREES = Rules().with_risk_weight("esg", -0.5), TreeSettings(40, 0.5, 4)
PROJECT = Project(
    sample_sources(enterprises=120, years=4), rules=RULES, fieldwork=Fieldwork(PlanSettings(20))
)
EVA = RULES.indicator("EVA")
VALUES = {
    "panel": PANEL,
    "forecast": FORECAST,
    "evidence": EVIDENCE,
    "esg": study_result(StudyChoice("esg")),
    "greenwashing": study_result(StudyChoice("greenwashing")),
    "risks": RISKS,
    "ranking": ASSESSMENT,
    "summary": EVIDENCE_SUMMARY,
    "preview": PREVIEW,
}
BY_RULES = {"ranking", "summary", "preview"}


@pytest.fixture(scope="module")
def results():
    session = Session(PROJECT)
    return {value: session.get(value) for value in (*VALUES.values(), new_plan("1"))}


def outdated_by(results, **fields):
    session = Session(PROJECT)
    for value in VALUES.values():
        session.keep(value, results[value])
    assert session.edit("Changed", **fields)
    return {name for name, value in VALUES.items() if session.known(value) is None}


@pytest.mark.parametrize(
    ("rules", "outdated"),
    [
        (RULES.with_weight("KPU", -2), BY_RULES),
        (RULES.with_indicator(replace(EVA, veto=Veto.NONE)), BY_RULES),
        (replace(RULES, labels={"EVA": "Breach"}, cuts=(0, 1)), BY_RULES),
        (RULES.with_tuned("esg", TREES), BY_RULES | {"esg", "risks"}),
        (
            replace(RULES, forecast=ForecastSettings(Method.MEBF)),
            BY_RULES | {"forecast", "evidence", "risks"},
        ),
        (RULES.with_indicator(EVA.with_bad(0)), set(VALUES)),
        (RULES.without_indicator("EVA"), set(VALUES)),
    ],
)
def test_a_rule_outdates_only_what_rests_on_it(results, rules, outdated):
    assert outdated_by(results, rules=rules) == outdated


def test_files_and_field_results_outdate_everything_and_a_draw_only_the_preview(results):
    drawn = results[new_plan("1")]
    fieldwork = with_plan(PROJECT.fieldwork, drawn)
    assert outdated_by(results, fieldwork=fieldwork) == {"preview"}
    more_visits = fieldwork.with_settings(visits=30)
    assert outdated_by(results, fieldwork=more_visits) == {"preview", "summary"}
    visited = reported(fieldwork, drawn, {drawn.visits[0].id: Outcome.NO_PROBLEM})
    assert outdated_by(results, fieldwork=visited) == set(VALUES)
    assert outdated_by(results, sources=PROJECT.sources[:1]) == set(VALUES)
    assert outdated_by(results, options=ReadOptions(decimal_mark=".")) == set(VALUES)


def test_a_session_a_script_and_a_command_draw_the_same_plan(tmp_path):
    project = replace(PROJECT, rules=RULES.with_tuned("esg", TREES))
    panel, session = read(project.sources), Session(project)
    ranking = rank(panel, project.rules)
    assert np.array_equal(ranking.scores, session.get(ASSESSMENT).scores)
    assert not np.array_equal(ranking.scores, rank(panel, RULES).scores)
    scripted = plan(ranking, panel, project.fieldwork, "1")
    assert scripted.visits == session.get(new_plan("1")).visits
    assert any(visit.flags for visit in scripted.visits)
    path, out = tmp_path / "p.supervision", tmp_path / "plan.csv"
    ProjectFile.create(path, project).close()
    assert main(["plan", str(path), "--visits", "20", "--seed", "1", "--out", str(out)]) == 0
    assert out.read_text(encoding="utf-8-sig") == csv_text(plan_table(scripted))


def test_a_command_reads_a_project_as_the_window_did_but_not_its_own_arguments(tmp_path):
    cut, path, out = tmp_path / "cut.xlsx", tmp_path / "p.supervision", tmp_path / "out.csv"
    cut.write_bytes(b"PK\x03\x04 cut short")
    sources = (
        Source("a.csv", b"id,year,EVA\nA,2020,1\nB,2020,0"),
        Source("b.xlsx", cut.read_bytes()),
    )
    ProjectFile.create(path, Project(sources)).close()
    assert main(["rank", str(path), "--out", str(out)]) == 0
    assert pd.read_csv(out)["id"].tolist() == ["A", "B"]
    assert main(["rank", str(path), str(cut), "--out", str(out)]) == 2


def test_a_weight_for_a_missing_column_is_refused_even_with_a_forecast_at_hand():
    session = Session(Project((Source("a.csv", b"id,year,EVA\nA,2020,1\nB,2020,0"),)))
    session.get(ASSESSMENT)
    session.edit("Changed", rules=Rules().with_weight("ISO9001", 3))
    with pytest.raises(Refusal) as refusal:
        session.get(ASSESSMENT)
    assert refusal.value.problems[0].kind == RulesProblem.NO_SUCH_COLUMN


def test_a_dragged_slider_is_one_step_and_undo_keeps_the_draws(results):
    session = Session(PROJECT)
    for name, weight in (("EVA", -2), ("EVA", -3), ("KPU", -4)):
        rules = session.project.rules.with_weight(name, weight)
        session.edit("Changed a weight", f"{name}: {weight}", merge=True, rules=rules)
    session.edit("Drew", fieldwork=with_plan(PROJECT.fieldwork, results[new_plan("1")]))
    assert [each.subject for each in session.project.log] == ["EVA: -3", "KPU: -4", ""]
    for _step in range(3):
        session.undo("Undid")
    assert session.project.rules == RULES and not session.can_undo
    session.redo("Redid")
    assert (len(session.project.fieldwork.plans), len(session.project.log)) == (1, 7)
