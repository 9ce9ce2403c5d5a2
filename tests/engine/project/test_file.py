"""The project file."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

from engine.formats.documents import PROJECT
from engine.jobs.rank import rank
from engine.jobs.sample import sample_sources
from engine.planning.fieldwork import Outcome, VisitReport
from engine.planning.results.reports import with_reports, with_ruling
from engine.problems import Refusal
from engine.progress import Cancelled
from engine.project.file import ProjectFile, read_project_file
from engine.project.problems import ProjectProblem
from engine.project.project import Decision, Project, SavedResults
from engine.saving import SavingProblem
from engine.session.forecast import PANEL
from engine.session.session import Session
from engine.supervision.assessment import assess
from engine.supervision.rules import Rules
from tests.bureau import drawn, reported, staff


def worked_project():
    """Invented data with a weight changed, a plan drawn and two results in."""
    project = Project(sample_sources(enterprises=60), rules=Rules().with_weight("EVA", -1.5))
    assessment = rank(Session(project).get(PANEL), project.rules)
    fieldwork, plan = drawn(assessment, inspectors=staff(4), visits=10)
    first, second = (visit.id for visit in plan.visits[:2])
    outcomes = {first: (Outcome.PROBLEM, ("EVA",)), second: Outcome.NO_PROBLEM}
    log = (Decision(datetime(2026, 1, 5, 9, tzinfo=UTC), "Changed a weight", "EVA: -1.5"),)
    project = replace(project, fieldwork=reported(fieldwork, plan, outcomes), log=log)
    panel = Session(project).get(PANEL)
    return project, SavedResults(panel, rank(panel, project.rules).forecast)


@pytest.fixture(scope="module")
def worked():
    return worked_project()


@pytest.fixture
def path(tmp_path, worked):
    path = tmp_path / "市局 2026.supervision"
    with closing(ProjectFile.create(path, worked[0])) as file:
        file.save(*worked)
    return path


def refusal_for(path):
    before = path.read_bytes()
    with pytest.raises(Refusal) as refusal:
        read_project_file(path)
    assert path.read_bytes() == before
    return refusal.value.problems[0].kind


def test_a_project_comes_back_whole_with_its_ranking(path, worked):
    project, derived = read_project_file(path)
    assert project == worked[0]
    pd.testing.assert_frame_equal(derived.panel.table, worked[1].panel.table)
    assert derived.panel.reading == worked[1].panel.reading
    before, after = (assess(each.forecast, project.rules) for each in (worked[1], derived))
    assert np.array_equal(before.scores, after.scores)
    assert np.array_equal(
        before.forecast.explanation.contributions, after.forecast.explanation.contributions
    )
    assert [each.name for each in path.parent.iterdir()] == [path.name]


def test_results_that_an_edit_outdated_are_not_kept(path, worked):
    with closing(ProjectFile(path)) as file:
        session = Session(*file.load())
        session.edit("Removed a file", sources=session.project.sources[1:])
        file.save(session.project, session.results_to_save())
    project, derived = read_project_file(path)
    assert project == session.project
    assert derived.panel is None and derived.forecast is None


def test_results_of_another_shape_are_worked_out_again(path, worked):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE pieces SET entry = entry || '0' WHERE entry GLOB 'panel *'")
    project, derived = read_project_file(path)
    assert project == worked[0] and derived.panel is None and derived.forecast is None


def test_plans_results_and_decisions_keep_their_ids(path, worked):
    def ids(project):
        fieldwork = project.fieldwork
        return [each.uid for each in (*fieldwork.plans, *fieldwork.reports, *project.log)]

    project = read_project_file(path)[0]
    assert ids(project) == ids(worked[0]) and len(set(ids(project))) == 4
    report = project.fieldwork.reports[0]
    typed_again = VisitReport(report.plan, report.id, report.outcome, report.found)
    ruled = with_ruling(with_reports(project.fieldwork, [typed_again]), report.key, typed_again)
    assert ids(replace(project, fieldwork=ruled)) == ids(project)


def test_a_newer_file_is_refused_and_not_touched(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {PROJECT.format + 1}")
    assert refusal_for(path) == ProjectProblem.NEWER


def test_an_open_file_is_neither_opened_again_nor_replaced(path):
    with closing(ProjectFile(path)):
        for attempt in (lambda: ProjectFile(path), lambda: ProjectFile.create(path, Project())):
            with pytest.raises(Refusal) as refusal:
                attempt()
            assert refusal.value.problems[0].kind == ProjectProblem.IN_USE
    assert read_project_file(path)[0].sources


@pytest.mark.parametrize("keep", [0, 10, 100, 5000, -5000])
def test_a_file_cut_short_is_called_damaged(path, keep):
    path.write_bytes(path.read_bytes()[:keep])
    assert refusal_for(path) == ProjectProblem.DAMAGED


def test_damage_anywhere_gives_the_true_project_or_a_refusal(path, worked):
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    for _trial in range(150):
        data = bytearray(whole)
        at = chance.choice([chance.randrange(200), chance.randrange(len(data))])
        data[at : at + 4] = chance.randbytes(4)
        path.write_bytes(data)
        try:
            project, derived = read_project_file(path)
        except Refusal:
            refused += 1
        else:
            assert project == worked[0]
            assert not derived.forecast or np.array_equal(
                derived.forecast.chances, worked[1].forecast.chances
            )
        assert path.read_bytes() == data
    assert refused


def test_a_full_disk_leaves_the_last_save(path, worked):
    larger = replace(worked[0], sources=sample_sources(enterprises=2000))
    with closing(ProjectFile(path)) as file:
        file.load()
        file._database._connection.execute("PRAGMA max_page_count = 1")
        with pytest.raises(Refusal) as refusal:
            file.save(larger, SavedResults())
    assert refusal.value.problems[0].kind == SavingProblem.DISK_FULL
    assert read_project_file(path)[0] == worked[0]


def test_a_cancelled_save_leaves_the_last_save(path, worked):
    def cancel(_done):
        raise Cancelled

    with closing(ProjectFile(path)) as file:
        file.load()
        with pytest.raises(Cancelled):
            file.save(Project(), SavedResults(), cancel)
    assert read_project_file(path)[0] == worked[0]
