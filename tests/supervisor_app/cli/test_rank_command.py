"""The `demo` and `rank` commands, and what all commands share."""

import random
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from engine.forecasting.methods import Method
from engine.jobs.rank import rank as rank_job
from engine.jobs.sample import sample_sources
from engine.project.file import ProjectFile
from engine.project.project import Project, SavedResults
from engine.session.forecast import PANEL
from engine.session.session import Session
from supervisor_app.cli.main import COMMANDS, main

TABLE_4 = Path(__file__).parents[2] / "layouts" / "table-4.csv"


@pytest.fixture
def rank(tmp_path):
    def run(*arguments):
        out = tmp_path / "ranking.csv"
        assert main(["rank", *map(str, arguments), "--out", str(out)]) == 0
        assert out.read_bytes().startswith(b"\xef\xbb\xbf")
        return pd.read_csv(out, dtype={"id": str})

    return run


@pytest.fixture
def files(tmp_path):
    sources = sample_sources(enterprises=300)
    for source in sources:
        (tmp_path / source.name).write_bytes(source.data)
    return [tmp_path / source.name for source in sources]


def test_table_4_gives_the_papers_scores_and_classes(rank):
    table = rank(TABLE_4, "--preset", "published", "--method", "last-known").sort_values("id")
    assert table["score"].tolist() == [1.5, -1, -0.5, -1, 0.5, 0, 1, 2.5, 0]
    assert "".join(table["class"]) == "ACCCBBAAB"


def test_by_default_a_violation_means_class_c_and_is_given_as_the_reason(rank, capsys):
    table = rank(TABLE_4).set_index("id").loc[["F2", "F4", "F6", "F7", "F9"]]
    assert set(table["class"]) == {"C"}
    assert table["reasons"].str.startswith("Veto: Environmental violation in 2019").all()
    assert "describes 2019" in capsys.readouterr().err


@pytest.mark.parametrize("method", Method)
def test_shap_values_add_up_to_the_score_under_every_method(rank, files, method):
    table = rank(*files, "--method", method, "--shap")
    assert list(table)[:7] == ["rank", "id", "name", "class", "score", "finding_chance", "p_KPU"]
    assert np.allclose(table.filter(like="shap_").sum(axis=1), table["score"], atol=1e-5)
    worst = np.maximum(1 - table["p_PES"], table[["p_SEA", "p_EVA", "p_EPC"]].max(axis=1))
    assert (table["finding_chance"] >= worst - 1e-8).all()
    assert table["reasons"].notna().all() and set(table["method"]) == {method}


def test_the_order_of_rows_and_files_changes_nothing(rank, files):
    before = rank(*files, "--shap")
    for file in files:
        header, *rows = file.read_text(encoding="utf-8").splitlines()
        random.Random(1).shuffle(rows)
        file.write_text("\n".join([header, *rows]), encoding="utf-8")
    pd.testing.assert_frame_equal(rank(*reversed(files), "--shap"), before, check_exact=True)


def test_column_names_are_the_same_in_chinese_and_the_reasons_are_not(rank):
    english, chinese = rank(TABLE_4), rank(TABLE_4, "--language", "zh")
    assert list(english) == list(chinese)
    assert chinese["reasons"][0].startswith("一票否决")


def test_a_constant_indicator_still_ranks(rank, tmp_path):
    rows = [f"E{n},{year},0,{n % 2}" for n in range(30) for year in (2019, 2020)]
    (tmp_path / "t.csv").write_text("\n".join(["id,year,EVA,ISO9001", *rows]))
    table = rank(tmp_path / "t.csv")
    assert table["p_EVA"].max() < 0.05 and table["score"].notna().all()


def test_names_stay_text_in_csv_and_in_the_workbook(rank, tmp_path):
    source, out = tmp_path / "t.csv", tmp_path / "ranking.xlsx"
    source.write_text("id,name,year,EVA\n000002,=1+1,2020,1\n000003,<b>x</b>,2020,0")
    assert rank(source)["name"].tolist() == ["'=1+1", "<b>x</b>"]
    assert main(["rank", str(source), "--shap", "--out", str(out)]) == 0
    book = openpyxl.load_workbook(out)
    assert book.sheetnames == ["Ranking", "SHAP values", "Method"]
    cells = {cell.value: cell.data_type for row in book["Ranking"].rows for cell in row}
    assert cells["=1+1"] == cells["000002"] == "s"
    assert any("[combined]" in str(row[1]) for row in book["Method"].values)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", [], "t.csv"),
        ("year,EVA\n2020,1\n2020,0", [], "t.csv"),
        ("id,EVA\na,1\nb,0", [], "year"),
        ("id,year,EVA\na,2020,1", ["--weight", "spill=-1"], "spill"),
        ("id,year,spill\na,2020,1\nb,2020,0", [], "--weight"),
        ("id,year,EVA\na,2020,1", ["--preset", "strict"], "strict"),
        ("id,year,EVA\na,2020,1", ["--weight", "EVA=1e9"], "1000"),
    ],
)
def test_unusable_input_exits_with_2_and_leaves_the_output(tmp_path, capsys, text, options, words):
    source, out = tmp_path / "t.csv", tmp_path / "out.csv"
    source.write_text(text)
    out.write_text("earlier")
    assert main(["rank", str(source), *options, "--out", str(out)]) == 2
    assert words in capsys.readouterr().err
    assert out.read_text() == "earlier"


@pytest.mark.parametrize("name", ["t.csv", "gone/out.csv", "out.pdf", "folder.csv"])
def test_an_output_that_cannot_be_written_is_refused(tmp_path, capsys, name):
    source = tmp_path / "t.csv"
    source.write_bytes(TABLE_4.read_bytes())
    (tmp_path / "folder.csv").mkdir()
    assert main(["rank", str(source), "--out", str(tmp_path / name)]) == 2
    assert name in capsys.readouterr().err
    assert source.read_bytes() == TABLE_4.read_bytes()


def test_an_input_inside_a_folder_is_not_overwritten(tmp_path):
    source = tmp_path / "t.csv"
    source.write_bytes(TABLE_4.read_bytes())
    assert main(["rank", str(tmp_path), "--out", str(source)]) == 2
    assert source.read_bytes() == TABLE_4.read_bytes()


def test_a_project_file_ranks_as_its_files_did_without_a_fit(rank, files, tmp_path, monkeypatch):
    expected = rank(*files, "--weight", "EVA=-2")
    project, path = Project(sample_sources(enterprises=300)), tmp_path / "p.supervision"
    panel = Session(project).get(PANEL)
    with closing(ProjectFile.create(path, project)) as file:
        file.save(project, SavedResults(panel, rank_job(panel, project.rules).forecast))
    monkeypatch.setattr("engine.jobs.rank.fit", None)
    pd.testing.assert_frame_equal(rank(path, "--weight", "EVA=-2"), expected)


def test_the_demo_ranks_with_no_socket_no_display_and_no_qt(tmp_path):
    script = """if True:
        import sys
        from supervisor_app.cli.main import main
        opened = []
        sys.addaudithook(lambda event, _: event.startswith("socket.") and opened.append(event))
        assert main(["demo", "demo"]) == 0
        assert main(["rank", "demo", "--out", "ranking.xlsx"]) == 0
        assert not {"sklearn", "xgboost", "engine.studies.forecasting"} & set(sys.modules)
        assert main(["plan", "demo", "--visits", "50", "--out", "plan.xlsx"]) == 0
        assert not opened and "PySide6" not in sys.modules, opened
    """
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert 3500 < openpyxl.load_workbook(tmp_path / "ranking.xlsx", True)["Ranking"].max_row < 3900


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_is_in_chinese_when_asked(capsys, command):
    with pytest.raises(SystemExit) as stop:
        main([*filter(None, [command]), "--help", "--language", "zh"])
    text = capsys.readouterr().out
    assert stop.value.code == 0 and text.startswith("用法：precise-supervision")
    assert not re.search(r"\b(the|and|options|show)\b", text)


@pytest.mark.parametrize(
    "arguments", [["rnak"], ["rank", "t.csv", "--out", "o.csv", "--weight", "EVA"]]
)
def test_a_mistyped_command_line_exits_with_2(arguments):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 2


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("rank", "缺少必需的参数："),
        ("rank t.csv --out o.csv --nonsense", "无法识别的参数：--nonsense"),
        ("rank t.csv --out", "参数 --out：需要一个"),
        ("rank t.csv --out o.csv --method x", "参数 --method：无效的选项：'x'（可选 "),
        ("rank t.csv --out o.csv --s", "选项不明确：--s 可能是 "),
        ("rank t.csv --out o.csv --shap=1", "参数 --shap：不接受取值 '1'"),
        ("rank t.csv --out o.csv --weight EVA", "参数 --weight："),
        ("plan t.csv --out o.csv --visits x", "参数 --visits：无效的 int 值：'x'"),
    ],
)
def test_a_mistake_is_explained_in_chinese_when_asked(capsys, arguments, error):
    with pytest.raises(SystemExit):
        main([*arguments.split(), "--language", "zh"])
    text = capsys.readouterr().err
    assert text.startswith("用法：precise-supervision") and f"：错误：{error}" in text
    assert not re.search(r"\b(usage|error|argument|invalid|expected)", text)


def test_being_about_average_is_never_a_reason(rank, files):
    assert not rank(*files)["reasons"].str.contains("about average").any()


def test_a_weight_may_use_the_files_own_header(rank, tmp_path):
    (file := tmp_path / "a.csv").write_text("id,year,环境信访\nA,2019,1\nB,2019,0", "utf-8")
    assert rank(file, "--weight", "环境信访=-3")["score"].tolist() == [-3, 0]


def test_one_kind_of_warning_does_not_hide_another(rank, tmp_path, capsys):
    rows = "".join(f"9133010000000{number:04}Y,2019,{number % 2}\n" for number in range(200))
    (file := tmp_path / "a.csv").write_text(f"id,year,EVA\n{rows}B,2019,perhaps")
    rank(file)
    warnings = capsys.readouterr().err
    assert warnings.count("valid credit code") == 10 and "perhaps" in warnings
