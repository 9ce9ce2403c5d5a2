"""The `study` command."""

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from engine.studies.tuning_objective import TuningObjective
from supervisor_app.cli.main import main
from tests.planted import DRIVERS, PANEL, TARGETS, inquiry_of, planted
from tests.records import DATA, needs_records

SMALL = planted(80).table


@pytest.fixture
def run(tmp_path):
    def run(name, table, *options, out="out.csv"):
        table.to_csv(tmp_path / "firms.csv", index=False)
        files = [str(tmp_path / "firms.csv"), "--out", str(tmp_path / out)]
        return main(["study", name, *files, *options])

    return run


def listed(folder):
    return pd.read_csv(folder / "out.csv", dtype={"id": str}).set_index("id").sort_index()


@pytest.mark.parametrize(
    ("name", "column"), list(zip(DRIVERS, [None, TARGETS[0], *TARGETS[2:]], strict=True))
)
def test_the_csv_holds_unrounded_figures_in_the_targets_unit(run, tmp_path, name, column):
    assert run(name, PANEL.table, "--language", "zh") == 0
    assert (
        (tmp_path / "out.csv")
        .read_bytes()
        .startswith(b"\xef\xbb\xbfid,name,current,forecast,reasons")
    )
    table = listed(tmp_path)
    assert table["forecast"].to_numpy() == pytest.approx(inquiry_of(name).study.forecast, abs=1e-5)
    assert table["reasons"].notna().all() and set(table["forecast_year"]) == {2021}
    if column:
        latest = PANEL.table.query("year == 2020")[column].to_numpy()
        assert table["current"].to_numpy() == pytest.approx(latest)


def test_the_order_of_rows_and_columns_is_irrelevant(run, tmp_path):
    run("greenwashing", SMALL)
    run("greenwashing", SMALL.sample(frac=1, random_state=0).iloc[:, ::-1], out="again.csv")
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "again.csv").read_bytes()


def test_grades_count_from_the_lowest_and_are_letters_in_the_workbook(run, tmp_path):
    scale = ["C", "CC", "CCC", "B", "BB", "BBB", "A", "AA", "AAA"]
    steps = np.clip((SMALL["esg_score"] - 35) // 6, 0, 8).astype(int)
    table = SMALL.drop(columns="esg_score").assign(grade=np.array(scale)[steps])
    assert run("esg", table, "--map", "grade=esg_score") == 0
    assert listed(tmp_path)["current"].tolist() == (steps[SMALL["year"] == 2020] + 1).tolist()
    assert listed(tmp_path)["forecast"].nunique() > 50
    run("esg", table, "--map", "grade=esg_score", out="out.xlsx")
    rows = list(load_workbook(tmp_path / "out.xlsx")["Ranked list"].values)[-80:]
    assert {row[at] for row in rows for at in (4, 6, 7, 8)} <= set(scale)


@pytest.mark.parametrize(
    ("table", "options", "said"),
    [
        (SMALL.drop(columns="green_patents"), [], "--map COLUMN=green_patents"),
        (SMALL.assign(green_patents=3), [], "same value"),
        (SMALL.head(10), [], "too few"),
        (SMALL, ["--target", "nothing"], "needs “Nothing”"),
        (SMALL, ["--by", "nothing"], "needs “Nothing”"),
        (SMALL, ["--by", "industry"], "two groups"),
        (SMALL, ["--what-if", "nothing=10"], "does not use “Nothing”"),
        (SMALL.query("year == 2020"), ["--tune", "1"], "too little"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(run, tmp_path, capsys, table, options, said):
    assert run("innovation", table, *options) == 2
    assert said in capsys.readouterr().err and not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(("name", "measure"), [("greenwashing", "claims"), ("esg", "indication")])
def test_without_ratings_an_indication_stands_in_and_says_so(run, tmp_path, capsys, name, measure):
    table = SMALL[["id", "year"]].assign(EVA=SMALL["cash"] > 6, ISO14001=SMALL["roa"] > 5)
    assert run(name, table) == 0
    assert "not the paper's measure" in capsys.readouterr().err
    result = listed(tmp_path)
    assert set(result["measure"]) == {measure} and np.isfinite(result["forecast"]).all()


def test_another_column_can_be_the_target(run, tmp_path):
    assert run("esg", SMALL, "--target", "roa") == 0
    latest = SMALL.query("year == 2020")["roa"].to_numpy()
    assert listed(tmp_path)["current"].to_numpy() == pytest.approx(latest)


def test_an_interrupted_tuning_keeps_its_best(run, tmp_path, capsys, monkeypatch):
    attempt = TuningObjective.__call__

    def interrupted(validation, point):
        if validation.fitted == 2:
            raise KeyboardInterrupt
        return attempt(validation, point)

    monkeypatch.setattr(TuningObjective, "__call__", interrupted)
    options = ["--paper-budget", "--by", "manufacturing", "--what-if", "roa=20"]
    assert run("esg", SMALL, *options, out="out.xlsx") == 0
    assert "Tuning: 0%" in capsys.readouterr().err
    book = load_workbook(tmp_path / "out.xlsx")
    course = list(book["Tuning"].values)[-1]
    assert (course[2], course[5]) == (2, "Stopped early")
    _name, change, before, after, *_rest = list(book["What if"].values)[-1]
    assert change == 0.2 and after > before and "Subgroups" in book


@needs_records
def test_the_korean_forecast_beats_last_year_with_or_without_financials(tmp_path):
    grades = pd.read_csv(DATA / "korea-grades.csv", dtype=str)
    financials = pd.read_csv(DATA / "korea-financials.csv", dtype=str)
    grades[grades["year"] < "2018"].to_csv(tmp_path / "grades.csv", index=False)
    financials[financials["date"] < "2018"].to_csv(tmp_path / "financials.csv", index=False)
    files = [str(tmp_path / name) for name in ("grades.csv", "financials.csv")]
    options = ["--map", "esg_grade=esg_score", "--out", str(tmp_path / "out.csv")]
    assert main(["study", "esg", *files, *options]) == 0
    later = grades.query("year == '2018'").dropna(subset="id").drop_duplicates("id").set_index("id")
    truth = later["esg_grade"].map({"B": 3, "B+": 4, "A": 5, "A+": 6})
    both = listed(tmp_path).query("current_year == 2017").assign(truth=truth).dropna(subset="truth")
    assert (~both.index.isin(financials["id"])).sum() > 200 and both["forecast"].notna().all()
    ours, last = (((both[name] - both["truth"]) ** 2).mean() for name in ("forecast", "current"))
    assert (last - ours) / both["truth"].var(ddof=0) >= 0.03
