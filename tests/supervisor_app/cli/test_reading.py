"""The `read` command on files laid out as users bring them, and its options."""

import io

import pandas as pd
import pytest

from supervisor_app.cli.main import main
from tests.tabular import LAYOUTS


def as_table(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


@pytest.mark.parametrize("case", sorted(LAYOUTS.glob("*/")), ids=lambda case: case.name)
def test_each_layout_gives_its_expected_result(case, capsys):
    files = [file for file in case.iterdir() if not file.name.startswith("expected")]
    before = [file.read_bytes() for file in files]
    status = main(["read", *map(str, files)])
    printed = capsys.readouterr()
    if (error := case / "expected-error.txt").exists():
        assert status == 2 and not printed.out
        assert all(line in printed.err for line in error.read_text("utf-8").splitlines())
    else:
        expected = as_table((case / "expected.csv").read_text("utf-8"))
        pd.testing.assert_frame_equal(as_table(printed.out)[expected.columns], expected)
    assert [file.read_bytes() for file in files] == before


def test_an_unreadable_cell_is_reported_with_its_address(capsys):
    main(["read", str(LAYOUTS / "untidy-cells" / "汇总.xlsx")])
    assert "汇总.xlsx, sheet Sheet1, cell G5: “待核实”" in capsys.readouterr().err


def test_what_read_prints_reads_back_the_same(tmp_path, capsys):
    file = tmp_path / "a.csv"
    file.write_text("id,name,year,EVA,净利润(万元)\n007,=1+1,2019,是,-1.5\n8,@x,2019,,2", "utf-8")
    main(["read", str(file)])
    file.write_text(once := capsys.readouterr().out, "utf-8")
    main(["read", str(file)])
    assert capsys.readouterr().out == once and "'=1+1" in once


def test_the_options_reach_the_reader(tmp_path, capsys):
    sites, fines = tmp_path / "sites.csv", tmp_path / "fines.csv"
    sites.write_text("厂号,name,KPU,note\nA,Acme,1,x\nB,Bolt,0,y", "utf-8")
    fines.write_text("name,year,fined\nAcme Ltd,2019,1", "utf-8")
    options = ["--map", "厂号=id", "--year", "sites.csv=2019", "--skip-column", "note"]
    options += ["--same", "Acme Ltd=A", "--absent-means-none", str(fines)]
    assert main(["read", str(sites), str(fines), *options]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "id,name,year,industry,region,KPU,fined",
        "A,Acme,2019,,,1,1",
        "B,Bolt,2019,,,0,0",
    ]
    assert main(["read", str(fines), "--absent-means-none", "other.csv"]) == 2
    assert "other.csv" in capsys.readouterr().err
