"""Autosave, recovery, undo, and the mishaps that must lose no work and show nothing stale."""

import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from engine.jobs.rank import fit_model
from engine.project.file import ProjectFile, read_project_file
from engine.session.forecast import FORECAST
from engine.session.session import Session
from engine.tables.sources import Source
from supervisor_app.folders import home
from supervisor_app.window.drafts import drafts
from supervisor_app.window.errors import report
from supervisor_app.window.log import LogDialog
from supervisor_app.window.preferences import recent_projects
from tests.window import click, close_window, load, named, open_window, settle, shown_text, visit

YEAR = "id,name,year,EVA\nA1,Alpha,{0},1\nB2,Beta,{0},0\n"


def table(folder, year):
    path = folder / f"{year}.csv"
    path.write_text(YEAR.format(year))
    return path


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, data, *buttons))
    settle()
    return window.project_actions.workspace


def weigh(workspace, weight):
    workspace.edit("Changed a weight", rules=workspace.project.rules.with_weight("EVA", weight))


def weight_in(path):
    return read_project_file(path)[0].rules.indicator("EVA").weight


@pytest.fixture
def held_fit(monkeypatch):
    """Fits report their progress and go no further until the event is set."""
    release = threading.Event()

    def fit(panel, rules, progress):
        while not release.wait(0.005):
            progress(0.5)
        return fit_model(panel, rules, progress)

    monkeypatch.setattr("engine.session.forecast.fit_model", fit)
    yield release
    release.set()


def test_the_window_shows_before_any_heavy_library_loads():
    script = """if True:
        import sys
        from PySide6.QtWidgets import QApplication
        from supervisor_app.cli.main import main
        from supervisor_app.window.shell import MainWindow
        def look():
            shown = [w for w in QApplication.topLevelWidgets() if w.isVisible()]
            assert [type(w) for w in shown] == [MainWindow]
            assert not {"numpy", "pandas", "matplotlib", "xgboost"} & set(sys.modules)
            print("shown")
        QApplication.exec = staticmethod(look)
        main([])
    """
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stdout == b"shown\n"


def test_next_years_table_is_one_drop(window, tmp_path):
    assert drop(window, table(tmp_path, 2020)).assessment.forecast.year == 2021
    workspace = drop(window, table(tmp_path, 2021), table(tmp_path, 2020))
    assert (workspace.assessment.forecast.year, len(workspace.project.sources)) == (2022, 2)
    assert window.current == "ranking"


def test_real_files_never_mix_with_the_sample(window, tmp_path):
    click(window.start.sample)
    assert drop(window, table(tmp_path, 2020)).assessment.forecast.enterprises["id"].tolist() == [
        "A1",
        "B2",
    ]


def test_a_damaged_file_is_shown_and_the_others_still_load(window, tmp_path):
    (tmp_path / "cut.xlsx").write_bytes(b"PK\x03\x04 cut short")
    workspace = drop(window, table(tmp_path, 2020), tmp_path / "cut.xlsx", tmp_path / "gone.csv")
    assert workspace.assessment is not None and window.current == "data"
    assert "gone.csv" in window.status.message.text()


def test_a_saved_project_opens_without_its_files_or_a_fit(window, tmp_path, saved, monkeypatch):
    workspace = drop(window, table(tmp_path, 2020))
    weigh(workspace, -2)
    window.project_actions.save()
    settle()
    scores = workspace.assessment.scores.tolist()
    window.project_actions.start_afresh()
    settle()
    (tmp_path / "2020.csv").unlink()
    assert drafts().newest_first() == [] and recent_projects() == saved
    monkeypatch.setattr("engine.session.forecast.fit_model", None)
    monkeypatch.setattr("engine.session.forecast.read", None)
    click(named(window.start, saved[0].stem))
    assert workspace.assessment.scores.tolist() == scores


def test_work_is_recovered_after_a_crash(window, tmp_path, qtbot):
    weigh(drop(window, table(tmp_path, 2020)), -2)
    qtbot.waitUntil(lambda: "draft" in window.status.saved.text(), timeout=20_000)
    settle()
    # What a crash would leave: the file as it is on disk, never closed.
    assert weight_in(type(tmp_path)(shutil.copy(drafts().newest_first()[0], tmp_path))) == -2


def test_closing_in_the_middle_of_a_job_keeps_the_work(qapp, tmp_path, held_fit, qtbot):
    window = open_window()
    window.open_paths([table(tmp_path, 2020)])
    qtbot.waitUntil(
        lambda: window.project_actions.workspace.working == "Forecasting", timeout=20_000
    )
    weigh(window.project_actions.workspace, -3)
    close_window(window)
    held_fit.set()
    window = open_window()
    click(
        next(
            b for b in window.start.findChildren(type(window.start.sample)) if "Unsaved" in b.text()
        )
    )
    assert window.project_actions.workspace.assessment.weights.tolist() == [-3]
    close_window(window)


def test_cancel_stops_a_job_and_resume_finishes_it(window, tmp_path, held_fit, qtbot):
    window.open_paths([table(tmp_path, 2020)])
    qtbot.waitUntil(
        lambda: window.project_actions.workspace.working == "Forecasting", timeout=20_000
    )
    click(window.status.cancel)
    page = window.page("ranking")
    assert "The work was stopped" in shown_text(page)
    held_fit.set()
    click(named(page, "Resume"))
    assert page.table.isVisible()


def test_inputs_changed_during_a_job_win_over_its_result(window, tmp_path, held_fit, qtbot):
    workspace, years = window.project_actions.workspace, []
    workspace.changed.connect(lambda: years.append(workspace.session.known(FORECAST)))
    window.open_paths([table(tmp_path, 2020)])
    qtbot.waitUntil(lambda: workspace.working == "Forecasting", timeout=20_000)
    workspace.add_sources((Source("2021.csv", YEAR.format(2021).encode()),))
    held_fit.set()
    settle()
    assert {each.year for each in years if each} == {2022}


def test_when_the_drive_vanishes_the_work_moves_to_a_draft(window, tmp_path):
    workspace = drop(window, table(tmp_path, 2020))
    (tmp_path / "stick").mkdir()
    window.project_actions.autosave.save_as(tmp_path / "stick" / "p.supervision")
    settle()
    shutil.rmtree(tmp_path / "stick")
    weigh(workspace, -4)
    window.project_actions.autosave.save()
    settle()
    assert "kept as a draft" in window.status.message.text()
    window.project_actions.start_afresh()
    assert weight_in(drafts().newest_first()[0]) == -4


def named_project(window, workspace, path):
    weigh(workspace, -2)
    window.project_actions.autosave.save_as(path)
    settle()
    return path


def test_a_plan_reaches_a_file_that_a_sync_client_has_replaced(window, workspace, tmp_path):
    path = named_project(window, workspace, tmp_path / "p.supervision")
    (tmp_path / shutil.copy(path, tmp_path / "incoming")).replace(path)
    visit(window, "plan").draw()
    settle()
    assert window.close()
    assert len(read_project_file(path)[0].fieldwork.plans) == 1
    assert drafts().newest_first() == []


def test_quitting_says_once_that_the_work_is_in_a_draft(window, workspace, tmp_path):
    path = named_project(window, workspace, tmp_path / "p.supervision")
    theirs = replace(
        workspace.project, log=(), rules=workspace.project.rules.with_weight("EVA", -9)
    )
    ProjectFile.create(tmp_path / "incoming", theirs).close()
    (tmp_path / "incoming").replace(path)
    assert not window.close()
    assert "Another copy" in window.status.message.text()
    assert "draft" in window.status.saved.text()
    assert window.close()
    assert (weight_in(path), weight_in(drafts().newest_first()[0])) == (-9, -2)


def test_opening_the_open_project_again_shows_a_colleagues_newer_save(window, workspace, tmp_path):
    path = named_project(window, workspace, tmp_path / "p.supervision")
    theirs = Session(workspace.project)
    theirs.edit("Changed a weight", rules=workspace.project.rules.with_weight("EVA", -9))
    ProjectFile.create(tmp_path / "incoming", theirs.project).close()
    (tmp_path / "incoming").replace(path)
    load(window, [path])
    assert workspace.project == theirs.project and drafts().newest_first() == []
    assert window.status.message.text() == ""


def test_a_draft_keeps_the_name_of_its_project(window, workspace, tmp_path, saved):
    named_project(window, workspace, tmp_path / "East 2027.supervision").unlink()
    window.project_actions.start_afresh()
    settle()
    links = window.start.findChildren(type(window.start.sample))
    click(next(each for each in links if "Unsaved work on East 2027" in each.text()))
    window.project_actions.save()
    settle()
    assert [each.name for each in saved] == ["East 2027.supervision"]


def test_a_deleted_file_is_noticed_with_no_further_edit(qapp, tmp_path, qtbot, monkeypatch):
    monkeypatch.setattr("supervisor_app.window.autosave._WATCH_MILLISECONDS", 200)
    monkeypatch.setattr("supervisor_app.window.autosave._PAUSE_MILLISECONDS", 60_000)
    window = open_window()
    named_project(window, drop(window, table(tmp_path, 2020)), tmp_path / "p.supervision").unlink()
    qtbot.waitUntil(lambda: "kept as a draft" in window.status.message.text(), timeout=20_000)
    close_window(window)
    assert weight_in(drafts().newest_first()[0]) == -2


def test_the_window_stays_open_once_if_nothing_can_be_saved(window, tmp_path):
    workspace = drop(window, table(tmp_path, 2020))
    shutil.rmtree(home() / "drafts", ignore_errors=True)
    (home() / "drafts").write_text("a file where the folder should be")
    weigh(workspace, -4)
    assert not window.close()
    assert "not saved" in window.status.message.text()


def test_a_project_that_cannot_be_opened_leaves_the_open_one(window, workspace, tmp_path):
    (tmp_path / "bad.supervision").write_text("not a project")
    before = workspace.assessment
    load(window, [tmp_path / "bad.supervision"])
    assert "damaged" in window.status.message.text() and workspace.assessment is before


def test_undo_and_redo_are_themselves_on_record(window, workspace):
    weigh(workspace, -2)
    workspace.undo()
    assert workspace.project.rules.indicator("EVA").weight == -0.5
    workspace.redo()
    assert workspace.project.rules.indicator("EVA").weight == -2
    window.project_actions.show_log()
    dialog = window.findChild(LogDialog)
    actions = [dialog.table.array.fields[1].text(row) for row in dialog.table.rows]
    assert actions == ["Redid a step", "Undid the last step", "Changed a weight"]
    dialog.close()


def test_an_unexpected_error_is_calm_and_its_log_holds_no_data(window, workspace):
    name = workspace.assessment.enterprises["name"][0]
    try:
        {}[name]
    except KeyError as error:
        report(KeyError, error, error.__traceback__)
    log = (home() / "errors.log").read_text(encoding="utf-8")
    assert "KeyError" in log and name not in log
    assert "Your work is safe" in window.status.message.text()
    assert visit(window, "ranking").table.isVisible()


def test_language_theme_and_columns_are_remembered(window, workspace):
    visit(window, "ranking").table.show_column(1, True)
    window.choose_theme("dark")
    settle()
    assert not window.page("ranking").table.isColumnHidden(1)
    window.choose_language("zh")
    settle()
    assert "企业排序" in shown_text(window.page("ranking"))
    again = open_window(None)
    assert again.windowTitle() == "精准监管"
    assert again.palette().window().color().lightness() < 50
    close_window(again)
