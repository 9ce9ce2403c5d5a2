"""The schema cannot change without a migration, and the engine's classes cannot drift from it.

`outlines` lists the fields of each format of each document, and `format-N` holds files that were
saved in format N. Neither is ever rewritten: a change gets a migration, and new files here.
"""

import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from engine.formats import documents, schema
from engine.formats.outline import outline
from engine.formats.packing import convert
from engine.jobs.plan import verify
from engine.learning.trees import TreeSettings
from engine.planning.audit.replay_data import ReplayData
from engine.planning.drawing.draw import DrawnVisit
from engine.planning.drawing.pool import Pool, ranking_fingerprint
from engine.problems import Refusal
from engine.project.file import ProjectFile, read_project_file
from engine.project.problems import ProjectProblem
from engine.project.project import Project, SavedResults
from engine.session.session import Session
from engine.supervision.dossier import Dossier
from engine.supervision.rules import load_rules
from supervisor_app.cli.main import main
from supervisor_app.reports.plan import PlanExport, plan_sheets
from tests.bureau import drawn, ranking, staff

HERE = Path(__file__).parent
PACKED = (schema.Pool, schema.Dossier, schema.DrawnVisit)
DOCUMENTS = {
    "project": (documents.PROJECT, PACKED),
    "rules": (documents.RULES, ()),
    "replay-data": (documents.REPLAY_DATA, ()),
    "layouts": (documents.LAYOUTS, ()),
}
FORMATS = range(1, documents.PROJECT.format + 1)


def outline_of(document, packed):
    inside = [kind.__name__ + line for kind in packed for line in outline(kind)]
    return [*outline(document.schema), *inside]


def sample(number, tmp_path):
    return Path(shutil.copy(HERE / f"format-{number}" / "every-field.supervision", tmp_path))


def ids(project):
    fieldwork = project.fieldwork
    return [each.uid for each in (*fieldwork.plans, *fieldwork.reports, *project.log)]


@pytest.mark.parametrize("name", DOCUMENTS)
def test_the_schema_has_not_changed_without_a_migration(name):
    document, packed = DOCUMENTS[name]
    recorded = HERE / "outlines" / f"{name}-{document.format}.txt"
    assert outline_of(document, packed) == recorded.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("kind", [Project, Pool, Dossier, DrawnVisit, ReplayData])
def test_every_field_and_choice_of_the_engine_is_saved(kind):
    saved = getattr(schema, kind.__name__)
    assert sorted(outline(kind)) == sorted(outline(saved, as_saved=False))


@pytest.mark.parametrize("number", FORMATS)
def test_every_format_opens_verifies_and_exports(number, tmp_path):
    path = sample(number, tmp_path)
    project, folder = read_project_file(path)[0], HERE / f"format-{number}"
    assert load_rules(folder / "rules.json") == project.rules
    assert [verify(each).holds for each in project.fieldwork.plans] == [True] * 3
    for plan in project.fieldwork.in_force.values():
        assert len(plan_sheets(PlanExport(plan, project.fieldwork))) == 7
    assert main(["verify", str(folder / "plan.xlsx"), str(path)]) == 0


def test_format_2_is_format_1_with_ids_and_a_tuned_study(tmp_path):
    old, new = (read_project_file(sample(number, tmp_path))[0] for number in (1, 2))
    assert new.rules == old.rules.with_tuned("esg", TreeSettings(120, 0.1, 4, 2.0, 3.0, 0.5))
    assert (new.sources, new.options, new.log) == (old.sources, old.options, old.log)
    assert new.fieldwork.reports == old.fieldwork.reports
    assert [each.visits for each in new.fieldwork.plans] == [p.visits for p in old.fieldwork.plans]
    assert ids(new) == ids(old) and len(set(ids(old))) == 13


def test_an_old_file_is_untouched_until_it_is_edited_and_then_loses_nothing(tmp_path):
    path = sample(1, tmp_path)
    before = path.read_bytes()
    with closing(ProjectFile(path)) as file:
        session = Session(*file.load())
        file.save(session.project, SavedResults())
    assert path.read_bytes() == before
    with closing(ProjectFile(path)) as file:
        session = Session(*file.load())
        session.edit("Changed", is_sample=False)
        file.save(session.project, SavedResults())
    project = read_project_file(path)[0]
    assert project == session.project and ids(project) == ids(session.project)


def records_in(plain):
    """Every dictionary of a saved project that is one of the schema's classes."""
    known = [getattr(each, "__struct_encode_fields__", ()) for each in vars(schema).values()]
    added = {"uid", "tuned", "veto"}
    if isinstance(plain, dict) and any(
        {*plain} - added == {*each} - added for each in known if each
    ):
        yield plain
    if isinstance(plain, dict | list):
        for each in plain.values() if isinstance(plain, dict) else plain[:2]:
            yield from records_in(each)


@pytest.mark.parametrize("number", FORMATS)
def test_a_field_that_is_unknown_or_missing_is_never_passed_over(number, tmp_path):
    path = sample(number, tmp_path)
    with closing(sqlite3.connect(path)) as db:
        (data,) = db.execute("SELECT data FROM pieces WHERE entry = 'project'").fetchone()
    plain, tried = msgspec.json.decode(zlib.decompress(data)), set()
    convert(documents.PROJECT.read(plain, number).project, Project)
    for record in list(records_in(plain)):
        if (shape := tuple(record)) not in tried:
            tried.add(shape)
            record["surprise"] = 1
            with pytest.raises(documents.FormatError):
                documents.PROJECT.read(plain, number)
            del record["surprise"]
    assert len(tried) > 20
    plain["project"]["options"]["confirmed"] = plain["project"]["options"].pop("same_as")
    with closing(sqlite3.connect(path)) as db, db:
        data = zlib.compress(msgspec.json.encode(plain))
        db.execute("UPDATE pieces SET data = ? WHERE entry = 'project'", [data])
    with pytest.raises(Refusal) as refusal:
        read_project_file(path)
    assert refusal.value.problems[0].kind == ProjectProblem.DAMAGED


def test_the_fingerprints_of_a_draw_are_those_of_the_first_release():
    """If one changed, every plan in force would be called outdated, or fail to verify."""
    assessment = ranking()
    plan = drawn(assessment, visits=30, inspectors=staff(4))[1]
    assert ranking_fingerprint(assessment)[:16] == "62c6b481f323250e"
    assert (plan.record.fingerprint[:16], plan.code) == ("91086ebea7fcae70", "P2025-D65032")
