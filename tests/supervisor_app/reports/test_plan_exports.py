"""The plan's workbook, public file, lists and briefs, and Results sheets that come back."""

import zipfile
from dataclasses import replace
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pypdf
import pytest

from engine.jobs.results import holds_results, load_results
from engine.planning.audit.replay_data import read_replay_data
from engine.planning.drawing.amend import with_edit
from engine.planning.drawing.draw import draw_plan
from engine.planning.fieldwork import Outcome
from engine.planning.problems import PlanningProblem
from engine.planning.results.reports import conflicts, with_reports
from engine.planning.settings import Action, HandEdit
from engine.project.project import Project
from engine.session.plans import workbook_verified
from engine.session.session import Session
from engine.tables.panel import Panel
from engine.tables.sources import Source, load_sources
from supervisor_app.language import set_language
from supervisor_app.reports.briefs import write_briefs
from supervisor_app.reports.csv_table import csv_text
from supervisor_app.reports.plan import PlanExport, plan_sheets, plan_table
from supervisor_app.reports.public import list_sheets, public_sheets
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.wording.plans_visits import explained_visits
from tests.bureau import asking, drawn, ranking, reported, staff

AWKWARD = ["=1+1", "<b>x</b>", "삼성전자 臺灣化學", "Long " * 200]
RANKING = ranking(30, names=dict(enumerate(AWKWARD)))
SEED = "123456789012345678901234"
FIELDWORK, PLAN = drawn(RANKING, seed=SEED, visits=30, inspectors=staff(4))
IDS = [visit.id for visit in PLAN.visits]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "plan.xlsx"


def written(path, sheets):
    write_workbook(sheets, path)
    return openpyxl.load_workbook(path)


def workbook(path, fieldwork=FIELDWORK):
    return written(path, plan_sheets(PlanExport(PLAN, fieldwork)))


def table(sheet, first):
    """The rows below the header that starts with `first`, as cells by header."""
    rows = list(sheet.iter_rows())
    top = next(at for at, row in enumerate(rows) if row[0].value == first)
    return [dict(zip([c.value for c in rows[top]], row, strict=True)) for row in rows[top + 1 :]]


def everything(path):
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


def returned(path, *rows):
    """A copy of the workbook, with its first visits filled in."""
    book = workbook(path)
    for cells, values in zip(table(book["Results"], "ID"), rows, strict=False):
        for header, value in values.items():
            cells[header].value = value
    book.save(path)
    return load_sources([path])


def test_the_workbook_has_its_seven_sheets_and_prints_on_a4(path):
    book = workbook(path)
    names = ["Summary", "Tasks", "Schedule", "Rule checks", "Draw record", "Results", "Method"]
    assert book.sheetnames == names
    assert all(sheet.page_setup.paperSize == 9 and sheet.print_title_rows for sheet in book)
    assert len(book["Results"].data_validations.dataValidation) == 3
    assert [row["ID"].value for row in table(book["Schedule"], "ID")] == IDS


def test_the_chinese_tasks_are_headed_as_bureaus_file_them(path):
    set_language("zh")
    headers = set(table(workbook(path)["抽查任务"], "序号")[0])
    assert headers >= {"任务名称", "抽查对象", "抽查事项", "检查方式", "抽查比例", "实施时间"}


def test_names_ids_and_the_seed_stay_text(path):
    book = workbook(path)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert {row["Enterprise"].value for row in table(book["Schedule"], "ID")} > set(AWKWARD[:3])
    record = {
        row["Topic"].value: row["Detail"].value for row in table(book["Draw record"], "Topic")
    }
    assert record["Seed"] == SEED
    assert "000001,'=1+1," in csv_text(plan_table(PLAN))


def test_each_breakdown_of_the_summary_adds_up(path):
    rows = table(workbook(path)["Summary"], "Breakdown")
    frame = pd.DataFrame([(r["Breakdown"].value, r["Visits"].value) for r in rows]).ffill()
    totals = frame.groupby(0)[1].sum()
    assert set(totals.index) >= {"By class", "By month", "By region", "By industry"}
    assert set(totals) == {30}


def test_a_risk_flag_adds_a_column_and_a_check(path):
    plan = draw_plan(RANKING, None, FIELDWORK, SEED, {"000005": ("greenwashing",)})
    rows = table(written(path, plan_sheets(PlanExport(plan, FIELDWORK)))["Schedule"], "ID")
    assert [row["ID"].value for row in rows if row["Risk flags"].value] == ["000005"]
    assert "environmental claims" in plan_table(plan).set_index("id").loc["000005", "checks"]


def test_the_public_file_names_only_those_already_inspected(path):
    written(path, public_sheets(PLAN, FIELDWORK))
    secrets = [*IDS, "Works ", "Inspector 0", SEED, PLAN.record.fingerprint, "chance", "Expected"]
    assert not [text for text in secrets if text in everything(path).replace("FF000000", "")]
    outcomes = {IDS[0]: (Outcome.PROBLEM, ("EVA",)), IDS[1]: Outcome.REFUSED}
    book = written(path, public_sheets(PLAN, reported(FIELDWORK, PLAN, outcomes)))
    assert [row["ID"].value for row in table(book["Inspections made"], "ID")] == IDS[:1]
    assert "Inspector 0" not in everything(path)


def test_the_lists_hold_no_forecast(path):
    book = written(path, list_sheets(RANKING, None))
    named = table(book["Negative list"], "ID")
    violators = RANKING.enterprises["id"][RANKING.forecast.last_value[:, 2] == 1]
    assert [row["ID"].value for row in named] == list(violators)
    assert named[0]["Recorded incidents"].value.endswith("in 2024")
    assert {type(c.value) for sheet in book for row in sheet for c in row} == {str, type(None)}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_brief_is_one_page_with_the_name_as_written(tmp_path, language):
    set_language(language)
    history = RANKING.enterprises.assign(year=2024, KPU=0.0, PES=np.nan, EVA=1.0)
    write_briefs(
        PLAN, explained_visits(PLAN), Panel(history, np.ones(30, bool)), tmp_path / "briefs.pdf"
    )
    pages = [page.extract_text() for page in pypdf.PdfReader(tmp_path / "briefs.pdf").pages]
    assert [id_ in page for id_, page in zip(IDS, pages, strict=True)] == [True] * 30
    for number, name in enumerate(AWKWARD[:3], 1):
        assert name in pages[IDS.index(f"{number:06}")]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_workbook_verifies_until_its_schedule_is_altered(path, language):
    set_language(language)
    book, project = workbook(path), Project(fieldwork=FIELDWORK)
    assert Session(project).get(workbook_verified(*read_replay_data(load_sources([path])[0]))).holds
    book.worksheets[2].delete_rows(book.worksheets[2].max_row)
    book.save(path)
    assert Session(project).get(
        workbook_verified(*read_replay_data(load_sources([path])[0]))
    ).differing == (IDS[-1],)


def test_a_filled_sheet_loads_once_whatever_excel_did_to_it(path):
    sources = returned(
        path,
        {"Outcome": "Problem found", "Problem": "2. Envir", "Date of visit": datetime(2025, 3, 4)},
        {"Outcome": "未发现问题", "ID": int(IDS[1]), "Date of visit": "2025年3月5日"},
        {"Problem": "Other", "Notes": "=cmd"},
    )
    loaded = load_results(sources, FIELDWORK)
    assert holds_results(sources[0])
    assert not loaded.problems
    assert [(each.id, each.outcome, each.found, each.day) for each in loaded.reports] == [
        (IDS[0], Outcome.PROBLEM, ("EVA",), date(2025, 3, 4)),
        (IDS[1], Outcome.NO_PROBLEM, (), date(2025, 3, 5)),
        (IDS[2], Outcome.PROBLEM, (), None),
    ]
    once = with_reports(FIELDWORK, loaded.reports)
    assert with_reports(once, load_results(sources, once).reports) == once


@pytest.mark.parametrize("language", ["en", "zh"])
def test_exported_results_load_back_as_nothing_new(path, language):
    outcomes = dict(zip(IDS, Outcome, strict=False))
    outcomes[IDS[9]] = (Outcome.PROBLEM, ("EVA", "PES"), date(2025, 1, 9), "Two faults")
    fieldwork = reported(FIELDWORK, PLAN, outcomes)
    set_language(language)
    workbook(path, fieldwork)
    loaded = load_results(load_sources([path]), fieldwork)
    assert (len(loaded.reports), loaded.problems) == (6, ())
    assert with_reports(fieldwork, loaded.reports) == fieldwork


def test_copies_that_disagree_are_a_conflict(tmp_path):
    first = returned(tmp_path / "a.xlsx", {"Outcome": "No problem"}, {"Outcome": "Shut down"})
    second = returned(tmp_path / "b.xlsx", {"Outcome": "No problem"}, {"Outcome": "Not found"})
    fieldwork = with_reports(FIELDWORK, load_results(first + second, FIELDWORK).reports)
    (accounts,) = conflicts(fieldwork).values()
    assert [(each.id, each.source) for each in accounts] == [(IDS[1], "a.xlsx"), (IDS[1], "b.xlsx")]


def test_each_row_that_cannot_be_used_is_named(path):
    sources = returned(
        path,
        {"Outcome": "Fine, I think"},
        {"Outcome": "No problem", "Problem": "1."},
        {"Outcome": "No problem", "ID": "999999"},
        {"Outcome": "No problem", "Date of visit": "2052-01-01"},
        {"Outcome": "No problem", "Plan": "P2025-000000"},
    )
    loaded = load_results([*sources, Source("other.csv", b"id,year\n1,2020\n")], FIELDWORK)
    assert [each.id for each in loaded.reports] == [IDS[3]]
    assert {(each.kind, each.place.cell) for each in loaded.problems} == {
        (PlanningProblem.BAD_OUTCOME, "E4"),
        (PlanningProblem.CONTRADICTION, "E5"),
        (PlanningProblem.UNKNOWN_VISIT, "A6"),
        (PlanningProblem.BAD_DATE, "H7"),
        (PlanningProblem.UNKNOWN_PLAN, ""),
        (PlanningProblem.NO_RESULTS_SHEET, ""),
    }


def test_the_record_lists_superseded_draws_and_the_tasks_the_legal_basis(path):
    fieldwork, again = drawn(RANKING, FIELDWORK, seed="2")
    filing = PlanExport(again, asking(fieldwork, legal_basis="Article 24"))
    book = written(path, plan_sheets(replace(filing, caveat="The ranking has changed.")))
    assert SEED in str(list(book["Draw record"].values))
    assert table(book["Tasks"], "No.")[0]["Legal basis"].value == "Article 24"
    assert "The ranking has changed." in str(list(book["Schedule"].values))


def test_a_plan_emptied_by_hand_still_exports(path):
    fieldwork, plan = drawn(RANKING, visits=1)
    edit = HandEdit(plan.period, plan.visits[0].id, Action.REMOVE, "Moved away")
    fieldwork = with_edit(fieldwork, edit, RANKING, None)
    book = written(path, plan_sheets(PlanExport(fieldwork.plans[0], fieldwork)))
    assert "Moved away" in str(list(book["Draw record"].values))
