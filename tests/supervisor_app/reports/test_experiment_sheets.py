"""The workbook holds the experiments' own figures, and their charts."""

from numbers import Real

import openpyxl
import pytest

from engine.factorisation.settings import DEFAULTS
from engine.factorisation.trials import Contender
from engine.indicators import built_in
from engine.jobs.experiments import Experiments, experiments, patterns
from engine.jobs.read import read
from engine.jobs.sample import sample_sources
from supervisor_app.reports.experiments import experiment_sheets
from supervisor_app.reports.workbook import write_workbook
from tests.bureau import ranking


def saved(path, sheets):
    write_workbook(sheets, path)
    return openpyxl.load_workbook(path)


def test_the_sheets_hold_the_groups_the_scores_and_the_charts(tmp_path):
    found = experiments(read(sample_sources(enterprises=99, years=1)), built_in()[-3:], DEFAULTS)
    groups = patterns(ranking(300).forecast, built_in(), DEFAULTS)
    book = saved(tmp_path / "out.xlsx", experiment_sheets(found, groups))
    assert book.sheetnames == ["Patterns", "MEBF comparison", "MEBF by year"]
    assert sum(row[1] for row in book["Patterns"].values if isinstance(row[1], Real)) == 300
    mebf = next(row for row in book["MEBF comparison"].values if row[0] == "MEBF")
    assert (2025, 3, *mebf[:5]) in list(book["MEBF by year"].values)
    scores = found.trials[2025].compared[Contender.MEBF]
    assert mebf[1:5] == pytest.approx((scores.mae, scores.acc, scores.cr, scores.f1))
    assert [len(sheet._images) for sheet in book] == [0, 2, 0]


def test_with_nothing_to_test_the_sheet_says_why(tmp_path):
    book = saved(tmp_path / "out.xlsx", experiment_sheets(Experiments(("EVA",), DEFAULTS, {})))
    assert any("at least two" in str(row[0]) for row in book.active.values)
