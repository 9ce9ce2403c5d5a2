"""The `plan` and `verify` commands."""

import csv
import re
from dataclasses import replace

import openpyxl
import pytest

from engine.jobs.rank import rank
from engine.jobs.sample import sample_sources
from engine.planning.fieldwork import Outcome
from engine.planning.period import Period
from engine.project.file import ProjectFile
from engine.project.naming import SUFFIX
from engine.project.project import Project
from engine.session.forecast import PANEL
from engine.session.session import Session
from engine.tables.sources import load_sources
from supervisor_app.cli.main import main
from supervisor_app.reports.plan import PlanExport, plan_sheets
from supervisor_app.reports.workbook import write_workbook
from tests.bureau import drawn, reported


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(sample_sources(enterprises=200)[0].data)
    return path


def plan(*arguments):
    return main(["plan", *map(str, arguments)])


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_csv_keeps_its_contract(table, tmp_path):
    staff, out = tmp_path / "staff.csv", tmp_path / "plan.csv"
    staff.write_text("name,capacity\nAa,80\nBb,80\nCc,80\n")
    options = "--visits", 30, "--period", "2026Q3", "--inspectors", staff, "--language", "zh"
    assert plan(table, *options, "--out", out) == 0
    rows = rows_of(out)
    assert list(rows[0])[:7] == [
        "id",
        "name",
        "class",
        "selected_by",
        "inspectors",
        "month",
        "checks",
    ]
    assert len({row["id"] for row in rows}) == 30
    assert {row["selected_by"] for row in rows} == {"risk", "random"}
    assert {row["month"] for row in rows} == {"7", "8", "9"}
    assert {row["inspectors"] for row in rows} <= {"Aa; Bb", "Aa; Cc", "Bb; Cc"}


def test_the_printed_seed_replays_the_draw_on_shuffled_rows(table, tmp_path, capsys):
    first, again = tmp_path / "first.csv", tmp_path / "again.csv"
    plan(table, "--visits", 20, "--out", first)
    seed = re.search(r"seed (\d+)", capsys.readouterr().err)[1]
    header, *lines = table.read_bytes().splitlines(keepends=True)
    table.write_bytes(b"".join([header, *reversed(lines)]))
    plan(table, "--visits", 20, "--seed", seed, "--out", again)
    assert again.read_bytes() == first.read_bytes()
    plan(table, "--visits", 20, "--out", again)
    assert again.read_bytes() != first.read_bytes()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--visits", 0], "1 to 500,000 visits"),
        (["--visits", 5000], "plan at most"),
        (["--visits", 5, "--period", "2026Q5"], "2026Q3"),
        (["--visits", 5, "--eu-intervals"], "longest interval has run out"),
        (["--visits", 100, "--inspectors", "staff.csv"], "need 200 inspector-visits; you have 160"),
    ],
)
def test_an_impossible_request_is_explained(table, tmp_path, capsys, monkeypatch, options, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "staff.csv").write_text("name,capacity\nAa,80\nBb,80\n")
    assert plan(table, *options, "--out", "plan.xlsx") == 2
    assert said in capsys.readouterr().err
    assert not (tmp_path / "plan.xlsx").exists()


def test_a_workbook_verifies_against_its_files_and_no_others(table, tmp_path, capsys):
    out = tmp_path / "plan.xlsx"
    plan(table, "--visits", 20, "--weight", "KPU=-0.2", "--top", "--out", out)
    assert main(["verify", str(out), str(table)]) == 0
    assert "is verified" in capsys.readouterr().out
    table.write_bytes(sample_sources(enterprises=201)[0].data)
    with pytest.raises(SystemExit, match="1"):
        main(["verify", str(out), str(table)])
    assert main(["verify", str(table), str(table)]) == 2


def test_a_visit_has_the_reasons_and_checks_of_the_ranking(table, tmp_path):
    plan(table, "--visits", 60, "--out", tmp_path / "plan.csv")
    main(["rank", str(table), "--out", str(tmp_path / "rank.csv")])
    ranked = {row["id"]: row for row in rows_of(tmp_path / "rank.csv")}
    for row in rows_of(tmp_path / "plan.csv"):
        for column in ("name", "class", "reasons"):
            assert row[column] == ranked[row["id"]][column]
        assert row["checks"].startswith(ranked[row["id"]]["checks"])


def test_the_method_sheet_tests_the_last_year_from_those_before(tmp_path):
    table, out = tmp_path / "table.csv", tmp_path / "plan.xlsx"
    rows = [f"S{n},{year},{int(n % 5 == 0)}" for n in range(200) for year in (2020, 2021, 2022)]
    table.write_text("\n".join(["id,year,EVA", *rows]))
    plan(table, "--visits", 20, "--out", out)
    evidence = dict(openpyxl.load_workbook(out)["Method"].values)["Evidence"]
    found, random = re.search(r"2022, 20 .* about (\d+).*at random, (\d+)", evidence).groups()
    assert float(random) == 4 < 14 < int(found)


def test_a_project_lends_its_results_to_the_next_plan_and_verifies_an_old_one(table, tmp_path):
    project = Project(load_sources([table]))
    assessment = rank(Session(project).get(PANEL), project.rules)
    fieldwork, first = drawn(assessment, visits=10, period=Period(assessment.forecast.year, 1))
    found = first.visits[0].id
    fieldwork = reported(fieldwork, first, {found: (Outcome.PROBLEM, ("EVA",))})
    path, book = tmp_path / f"bureau{SUFFIX}", tmp_path / "first.xlsx"
    ProjectFile.create(path, replace(project, fieldwork=fieldwork)).close()
    write_workbook(plan_sheets(PlanExport(first, fieldwork)), book)

    plan(path, "--visits", 10, "--period", f"{first.period.year}Q2", "--out", tmp_path / "next.csv")
    required = [row for row in rows_of(tmp_path / "next.csv") if row["selected_by"] == "required"]
    assert [(row["id"], row["class"]) for row in required] == [(found, "C")]
    assert main(["verify", str(book), str(path)]) == 0


def test_long_recusals_are_read_and_unused_columns_are_named(table, tmp_path, capsys):
    recused = ";".join(f"DEMO-{number:03}" for number in range(1, 40))
    staff, out = tmp_path / "staff.csv", str(tmp_path / "plan.csv")
    staff.write_text(f"name,recused,at most\nAa,{recused},2\nBb,,\nCc,,\n")
    options = ["--visits", "9", "--inspectors", str(staff), "--out", out]
    assert main(["plan", str(table), *options]) == 0
    assert "These columns were not used: at most." in capsys.readouterr().err


def test_a_plans_workbook_is_not_taken_for_data(table, tmp_path, capsys):
    book = str(tmp_path / "plan.xlsx")
    assert main(["plan", str(table), "--visits", "9", "--out", book]) == 0
    assert main(["rank", str(table), book, "--out", str(tmp_path / "ranking.csv")]) == 2
    assert "plan.xlsx: This holds a plan's Results sheet" in capsys.readouterr().err
