"""The `evidence` command."""

import pandas as pd
import pytest
from openpyxl import load_workbook
from sklearn.metrics import roc_auc_score

from supervisor_app.cli.main import main
from tests.panels import invented

TABLE = invented(200, range(2017, 2021)).table.drop(columns="name")


def run(folder, command, table, out, *options):
    table.to_csv(folder / "records.csv", index=False)
    files = [str(folder / "records.csv"), "--out", str(folder / out)]
    return main([command, *files, "--weight", "fined=-1", "--weight", "certified=1", *options])


def test_the_csv_equals_ranking_the_cut_file(tmp_path, capsys):
    assert run(tmp_path, "evidence", TABLE, "evidence.csv", "--visits", "30") == 0
    assert "30 planned visits" in capsys.readouterr().err
    figures = pd.read_csv(tmp_path / "evidence.csv")
    assert list(figures)[:6] == ["indicator", "method", "year", "auc", "top_tenth", "brier"]
    assert len(figures) == 2 * 7 * 3

    assert run(tmp_path, "rank", TABLE[TABLE["year"] < 2020], "ranking.csv") == 0
    both = pd.read_csv(tmp_path / "ranking.csv").merge(TABLE[TABLE["year"] == 2020], on="id")
    both = both.dropna(subset="fined")
    row = figures.set_index(["indicator", "method", "year"]).loc["fined", "combined", 2020]
    assert row["auc"] == pytest.approx(roc_auc_score(both["fined"], both["p_fined"]), abs=1e-4)
    assert row["brier"] == pytest.approx(((both["fined"] - both["p_fined"]) ** 2).mean(), abs=1e-5)


def test_one_year_gives_a_workbook_that_says_why_it_is_empty(tmp_path):
    assert run(tmp_path, "evidence", TABLE[TABLE["year"] == 2020], "evidence.xlsx") == 0
    summary = load_workbook(tmp_path / "evidence.xlsx")["Summary"]
    assert "There is no past year to test on yet." in [cell.value for cell in summary["B"]]


def test_no_visits_is_refused(tmp_path):
    assert run(tmp_path, "evidence", TABLE, "evidence.csv", "--visits", "0") == 2
    assert not (tmp_path / "evidence.csv").exists()
