"""What users saved with the first release opens whole.

The files in `format-1` were written by that release, from invented data. Never write them again.
Between them, the settings and the plans of `every-field.supervision` give every field a value
other than its default. `visits.csv` is what that release said of the visits of its plans in force.
"""

import hashlib
import shutil
from dataclasses import replace
from datetime import date, datetime, timedelta, timezone
from pathlib import Path

import pandas as pd
import pytest

from engine.factorisation.settings import FactorisationSettings
from engine.forecasting.methods import ForecastSettings, Method
from engine.indicators import Indicator, Kind, Veto
from engine.jobs.plan import verify
from engine.planning.fieldwork import Outcome, VisitReport
from engine.planning.period import Period
from engine.planning.plan import Amendment, Basis, Rule, RuleCheck, Visit
from engine.planning.settings import (
    Action,
    DrawRequest,
    HandEdit,
    Inspector,
    PlanSettings,
    Quota,
    QuotaUnit,
)
from engine.problems import Place, Problem
from engine.project.file import read_project_file
from engine.project.project import Decision
from engine.supervision.rules import Rules, load_rules
from engine.tables.options import LEFT_OUT, Correction, LastYear, ReadOptions
from supervisor_app.cli.main import main
from supervisor_app.reports.csv_table import csv_text
from supervisor_app.reports.plan import plan_table
from supervisor_app.wording.plans_visits import explained_visits
from supervisor_app.wording.waterfall import score_parts

FOLDER = Path(__file__).parent / "format-1"
SPRING, SUMMER, CODE = Period(2026, 2), Period(2026, 3), "P2026Q2-113347"
TIME = "2026-03-02 09:00:00+08:00"
FACTORISATION = FactorisationSettings(3, 0.6, 0.1, 0.4, 0.8, 50, polish=False)
SPRING_RULES = (
    Rules(
        forecast=ForecastSettings(Method.COMBINED, FACTORISATION),
        veto_years=2,
        shares=(0.25, 0.75),
        labels={"spill": "Spill (泄漏)"},
        measures={"spill": "Walk the bund", "class C": "Visit unannounced"},
        judgements=(("EVA", "KPU", 3.0),),
        risk_weights={"esg": -0.4},
    )
    .with_weight("EVA", -1.5)
    .with_indicator(Indicator("spill", Kind.INCIDENT, 1, -0.75, Veto.MEANS_C))
)
RULES = replace(
    SPRING_RULES,
    forecast=ForecastSettings(Method.MEBF_PLUS_PLUS, FACTORISATION),
    vetoes=False,
    cuts=(-0.5, 0.5),
)
QUOTA = Quota(1, QuotaUnit.VISITS, "C", "Harbour District", key_polluters=True)
SPRING_SETTINGS = PlanSettings(
    random_share=0.2,
    class_shares=(0.7, 0.2, 0.1),
    steepness=3,
    quotas=(QUOTA, Quota(0.05, letter="B")),
    cap=3,
    positive_list=False,
    intervals=(2, 3, 4),
    team_size=3,
    together=2,
    legal_basis="Article 1 (invented)",
)
INSPECTORS = (
    *(Inspector(f"Inspector {number}") for number in range(1, 6)),
    Inspector("Inspector 6", ("Harbour District", "Nowhere"), 40, ("DEMO-06",)),
)
EDITS = (
    HandEdit(SPRING, "DEMO-11", Action.ADD, "Asked for by the county", TIME),
    HandEdit(SPRING, "DEMO-02", Action.COMPLAINT, "Smell at night", TIME),
    HandEdit(SPRING, "DEMO-05", Action.REMOVE, "Under repair", TIME),
)


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(FOLDER / "every-field.supervision", tmp_path))


@pytest.fixture
def project(path):
    return read_project_file(path)[0]


def test_the_files_and_how_to_read_them(project):
    assert [each.name for each in project.sources[2:]] == [
        "Invented sample - ratings.csv",
        *("spills.csv", "fees.csv", "old.csv"),
    ]
    data = b"".join(each.data for each in project.sources)
    assert hashlib.sha256(data).hexdigest().startswith("042382eea4b62515")
    assert project.is_sample
    assert project.options == ReadOptions(
        mapped={"leak": "spill", "memo": LEFT_OUT},
        corrections={"912951b8e7edb660": Correction((1, 1), {"year": "year"})},
        years={"fees.csv": 2025},
        left_out=("old.csv",),
        absent_means_none=("spills.csv",),
        same_as={"An invented nickname": "DEMO-01"},
        last_year=LastYear.FINISHED,
        decimal_mark=".",
    )


def test_the_rules_in_a_project_and_in_a_file_of_their_own(project):
    assert project.rules == load_rules(FOLDER / "rules.json") == RULES


def test_the_log(project):
    def at(minute):
        return datetime(2026, 3, 2, 9, minute, tzinfo=timezone(timedelta(hours=8)))

    assert project.log == (
        Decision(at(0), "Changed a weight", "EVA: -1.5"),
        Decision(at(1), "Drew a plan", CODE),
        Decision(at(2), "Undid the last step"),
    )


def test_what_is_asked_of_the_next_plan(project):
    fieldwork = project.fieldwork
    assert fieldwork.settings == replace(
        SPRING_SETTINGS,
        visits=8,
        period=SUMMER,
        top_of_list=True,
        follow_ups=False,
        records_are_visits=False,
    )
    assert (fieldwork.inspectors, fieldwork.edits, fieldwork.kept) == (INSPECTORS, EDITS, (CODE,))


def test_the_field_results(project):
    found, day = ("EVA", "spill"), date(2026, 4, 9)
    assert project.fieldwork.reports == (
        VisitReport(
            CODE, "DEMO-02", Outcome.PROBLEM, found, day, "Outfall discoloured", "east.xlsx"
        ),
        VisitReport(CODE, "DEMO-02", Outcome.NO_PROBLEM, source="west.xlsx", overruled=True),
        VisitReport(CODE, "DEMO-08", Outcome.REFUSED),
        VisitReport(CODE, "DEMO-18", Outcome.NO_PROBLEM),
        VisitReport(CODE, "DEMO-46", Outcome.SHUT_DOWN),
        VisitReport(CODE, "DEMO-56", Outcome.SHUT_DOWN),
        VisitReport(CODE, "DEMO-63", Outcome.NOT_FOUND),
    )
    assert project.fieldwork.restored == ((CODE, "DEMO-46"),)


def test_the_plans(project):
    superseded, spring, summer = plans = project.fieldwork.plans
    assert [(each.number, each.code, len(each.visits)) for each in plans] == [
        (1, "P2026Q2-9C76B9", 14),
        (2, CODE, 14),
        (3, "P2026Q3-7EE7D3", 8),
    ]
    record = spring.record
    assert (superseded.record.seed, record.seed) == ("superseded", "in force")
    assert (record.version, record.time) == ("0.1.0", "2027-01-04 16:23:56+00:00")
    assert record.files == tuple(sorted(each.name for each in project.sources))
    assert record.terms == DrawRequest(14, SPRING, SPRING_SETTINGS, INSPECTORS, EDITS[:1])
    assert (record.rules, summer.record.rules) == (SPRING_RULES, RULES)
    who = "Sample Eastbridge Pharma", "Medicine manufacturing", "Harbour District", "small"
    team = "Inspector 1", "Inspector 3", "Inspector 6"
    visit = Visit("DEMO-56", *who, "C", 0.397061, Basis.CLASS, 4, team, ("esg",))
    assert spring.by_id["DEMO-56"] == visit
    assert len(spring.checks) == 20
    assert (
        RuleCheck(Rule.CLASS_SHARE, True, {"done": 2, "wanted": 1, "of": 8}, "B") in spring.checks
    )
    figures = {"done": 1, "wanted": 1, "of": 1}
    assert RuleCheck(Rule.QUOTA, True, figures, quota=QUOTA) in spring.checks
    assert spring.incidents == ("PES", "SEA", "EVA", "EPC", "spill")
    assert spring.register["letter"] == {"A": 15, "B": 30, "C": 23}
    assert (spring.mean_chance, spring.ranking[:12]) == (0.2208382352941176, "279286e8db74")
    added, removed = spring.amendments
    assert added == Amendment(EDITS[1], spring.by_id["DEMO-02"])
    assert (removed.edit, removed.visit.id) == (EDITS[2], "DEMO-05")
    place = Place("staff.xlsx", "Sheet1", "E1")
    assert summer.notes[-1] == Problem.of("planning.unread_columns", place, columns="Badge")


def test_every_draw_verifies(project):
    assert [verify(each).holds for each in project.fieldwork.plans] == [True] * 3


def test_an_exported_workbook_verifies(path):
    assert main(["verify", str(FOLDER / "plan.xlsx"), str(path)]) == 0


def test_each_visit_is_explained_as_it_was(project):
    def explained(plan):
        parts = [score_parts(each.dossier, each.row) for each in explained_visits(plan)]
        return plan_table(plan).assign(
            base_score=[round(base, 4) for *_values, base in parts],
            shap_values=[
                "; ".join(f"{n} {v:.3f}" for n, v in zip(*each[:2], strict=True) if abs(v) > 0.05)
                for each in parts
            ],
        )

    table = pd.concat(map(explained, project.fieldwork.in_force.values()))
    assert csv_text(table) == (FOLDER / "visits.csv").read_text(encoding="utf-8-sig")


def test_a_project_whose_rules_file_left_settings_out(tmp_path):
    """The first release left the same settings out of the project, its plans and their dossiers."""
    path = Path(shutil.copy(FOLDER / "partial-rules.supervision", tmp_path))
    project = read_project_file(path)[0]
    (plan,) = project.fieldwork.plans
    forecast = ForecastSettings(factorisation=FactorisationSettings(k=2))
    rules = Rules((Indicator("EVA", Kind.INCIDENT, 1, -1),), forecast)
    assert project.rules == plan.record.rules == explained_visits(plan)[0].dossier.rules == rules
    assert verify(plan).holds


def test_a_project_with_default_settings(tmp_path):
    project, _results = read_project_file(Path(shutil.copy(FOLDER / "plain.supervision", tmp_path)))
    (plan,) = project.fieldwork.plans
    assert project.rules == Rules().with_weight("EVA", -1.5)
    assert (len(project.sources), len(explained_visits(plan)), len(project.fieldwork.reports)) == (
        3,
        10,
        2,
    )
    assert verify(plan).holds
