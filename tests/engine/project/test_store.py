"""Whatever happens to the file under an open project, the work ends in it or in a draft."""

import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from engine.problems import Refusal
from engine.project.drafts import Drafts
from engine.project.file import ProjectFile, read_project_file
from engine.project.problems import ProjectProblem
from engine.project.project import Project, SavedResults
from engine.project.store import ProjectStore
from engine.session.session import Session
from engine.tables.sources import Source


def weighed(project, weight):
    session = Session(project)
    session.edit("Changed a weight", rules=project.rules.with_weight("EVA", weight))
    return session.project


FIRST = weighed(Project((Source("a.csv", b"id,year,EVA\n" + b"A,2020,1\n" * 999),)), -1)
OURS, THEIRS = weighed(FIRST, -2), weighed(FIRST, -3)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "p.supervision"


@pytest.fixture
def drafts(tmp_path):
    return Drafts(tmp_path / "drafts")


@pytest.fixture
def store(path, drafts):
    with closing(ProjectStore(drafts, FIRST, ProjectFile.create(path, FIRST))) as store:
        yield store


def save(store, project, progress=lambda _share: None):
    return store.save(project, SavedResults(), progress)


def beside(path, project):
    ProjectFile.create(other := path.with_name("incoming"), project).close()
    return other


def copy_in_place(source, path):
    """As `cp -p` does: the same file, with the time that it had."""
    before = path.stat()
    path.write_bytes(source.read_bytes())
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def from_a_newer_version(path):
    with closing(sqlite3.connect(other := beside(path, THEIRS))) as db:
        db.execute("PRAGMA user_version = 999")
    other.replace(path)


def swap_with_a_copy(path):
    Path(shutil.copy(path, path.with_name("copy"))).replace(path)


HARMLESS = {
    "replaced by a copy": swap_with_a_copy,
    "a copy written over it": lambda path: copy_in_place(beside(path, FIRST), path),
    "touched": Path.touch,
    "moved away and back": lambda path: path.rename(path.with_name("away")).rename(path),
}
HARMFUL = {
    "replaced by another's save": lambda path: beside(path, THEIRS).replace(path),
    "another's save written over it": lambda path: copy_in_place(beside(path, THEIRS), path),
    "replaced by an older save": lambda path: beside(path, Project()).replace(path),
    "replaced by a newer version's": from_a_newer_version,
    "deleted": Path.unlink,
    "renamed": lambda path: path.rename(path.with_name("away")),
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: os.truncate(path, 5000),
}
pytestmark = pytest.mark.skipif(os.name == "nt", reason="there the lock keeps all of these out")


def contents(path):
    return path.read_bytes() if path.exists() else None


def in_drafts(drafts):
    return [read_project_file(each)[0] for each in drafts.newest_first()]


@pytest.mark.parametrize("mishap", HARMLESS)
def test_a_file_that_still_holds_the_last_save_takes_the_next(store, path, drafts, mishap):
    HARMLESS[mishap](path)
    assert save(store, OURS) is None
    with pytest.raises(Refusal):
        read_project_file(path)
    store.close()
    assert (read_project_file(path)[0], in_drafts(drafts)) == (OURS, [])


@pytest.mark.parametrize("saved_first", [False, True])
@pytest.mark.parametrize("mishap", HARMFUL)
def test_any_other_file_is_left_alone_and_the_work_is_drafted(
    store, path, drafts, mishap, saved_first
):
    if saved_first:
        save(store, OURS)
    HARMFUL[mishap](path)
    left = contents(path)
    assert save(store, OURS).drafted and not store.is_named
    store.close()
    assert (contents(path), in_drafts(drafts)) == (left, [OURS])


@pytest.mark.parametrize("mishap", ["replaced by a copy", "replaced by another's save", "deleted"])
def test_a_mishap_in_the_middle_of_a_save_loses_nothing(store, path, drafts, mishap):
    calls = []

    def progress(_share):
        calls.append(None)
        if len(calls) == 2:
            (HARMLESS | HARMFUL)[mishap](path)

    save(store, OURS, progress)
    kept_in = store.path
    store.close()
    assert read_project_file(kept_in)[0] == OURS
    assert (kept_in == path) == (mishap in HARMLESS)
    if "another" in mishap:
        assert read_project_file(path)[0] == THEIRS


def test_a_save_that_went_on_from_ours_needs_no_draft_until_we_go_on_too(store, path, drafts):
    beside(path, THEIRS).replace(path)
    assert not save(store, FIRST).drafted
    assert (store.path, in_drafts(drafts)) == (None, [])
    save(store, OURS)
    store.close()
    assert (read_project_file(path)[0], in_drafts(drafts)) == (THEIRS, [OURS])


@pytest.mark.parametrize("mishap", ["deleted", "cut short", "replaced by an older save"])
def test_that_later_save_is_watched_in_its_turn(store, path, drafts, mishap):
    beside(path, THEIRS).replace(path)
    save(store, FIRST)
    assert save(store, FIRST) is None and store.name == "p"
    beside(path, weighed(THEIRS, -4)).replace(path)
    assert not save(store, FIRST).drafted
    HARMFUL[mishap](path)
    assert save(store, FIRST).drafted and store.name == "p"
    store.close()
    assert in_drafts(drafts) == [FIRST]


def test_save_as_leaves_a_save_that_is_still_arriving(store, path):
    HARMFUL["cut short"](path)
    save(store, OURS)
    with pytest.raises(Refusal):
        store.save_as(path, OURS)
    assert path.stat().st_size == 5000


def test_an_unsaved_change_is_drafted_even_if_it_is_not_in_the_log(store, path, drafts):
    beside(path, THEIRS).replace(path)
    assert save(store, replace(FIRST, is_sample=True)).drafted


def test_save_as_cannot_undo_the_others_save(store, path):
    beside(path, THEIRS).replace(path)
    save(store, OURS)
    with pytest.raises(Refusal) as refusal:
        store.save_as(path, OURS)
    assert refusal.value.problems[0].kind == ProjectProblem.KEPT_FOR_OTHERS
    assert read_project_file(path)[0] == THEIRS


@pytest.mark.parametrize("mishap", ["deleted", "cut short", None])
def test_nor_can_it_when_the_others_save_arrives_later(store, path, drafts, mishap):
    if mishap:
        HARMFUL[mishap](path)
        save(store, OURS)
    else:
        store.close()
        store = ProjectStore(drafts, OURS)
    beside(path, THEIRS).replace(path)
    with pytest.raises(Refusal):
        store.save_as(path, OURS)
    assert read_project_file(path)[0] == THEIRS


@pytest.mark.parametrize("there", [FIRST, weighed(Project(), -7)])
def test_save_as_replaces_an_earlier_state_or_another_project(path, drafts, there):
    ProjectFile.create(path, there).close()
    with closing(ProjectStore(drafts, OURS)) as store:
        store.save_as(path, OURS)
    assert read_project_file(path)[0] == OURS


def test_a_draft_is_named_after_the_file_that_it_left(store, path, drafts):
    path.unlink()
    save(store, OURS)
    store.path.unlink()
    save(store, OURS)
    assert store.name == drafts.project_name(store.path) == "p"
    assert drafts.project_name(drafts.new("")) == ""


def test_a_deleted_file_can_be_saved_again_which_removes_the_draft(store, path, drafts):
    path.unlink()
    save(store, OURS)
    store.save_as(path, OURS)
    store.close()
    assert (read_project_file(path)[0], in_drafts(drafts)) == (OURS, [])


def test_a_save_with_nothing_new_leaves_the_file_as_it_is(store, path):
    save(store, OURS)
    before = path.stat().st_mtime_ns
    save(store, OURS)
    assert path.stat().st_mtime_ns == before
