"""A process that is killed while it saves."""

import multiprocessing
import random
import time
from contextlib import closing
from datetime import UTC, datetime
from itertools import count

import pytest

from engine.project.file import ProjectFile, read_project_file
from engine.project.project import Decision, Project, SavedResults
from engine.tables.panel import Panel
from engine.tables.sources import Source


def version(number):
    """Large enough to fill many pages, and different in every entry."""
    chance = random.Random(number)
    sources = (Source(f"{at}.csv", chance.randbytes(chance.randrange(200_000))) for at in range(3))
    return Project(tuple(sources), log=(Decision(datetime(2026, 1, 1, tzinfo=UTC), str(number)),))


def keep_saving(path, first, done):
    with closing(ProjectFile(path)) as file:
        for number in count(first):
            file.save(version(number), SavedResults(Panel.empty()))
            done.send(number)


@pytest.mark.skipif("forkserver" not in multiprocessing.get_all_start_methods(), reason="too slow")
def test_a_hundred_kills_never_lose_the_last_save(tmp_path):
    context, chance = multiprocessing.get_context("forkserver"), random.Random(0)
    context.set_forkserver_preload([__name__])
    path, number, torn = tmp_path / "a.supervision", 0, 0
    ProjectFile.create(path, version(0)).close()
    for _kill in range(100):
        heard, done = context.Pipe(duplex=False)
        process = context.Process(target=keep_saving, args=(path, number + 1, done))
        process.start()
        promised = heard.recv()
        time.sleep(chance.uniform(0, 0.05))
        process.kill()
        process.join()
        while heard.poll():
            promised = heard.recv()
        journal = path.with_name(f"{path.name}-journal")
        torn += journal.exists() and any(journal.read_bytes()[:28])
        project, _derived = read_project_file(path)
        number = int(project.log[0].action)
        assert number in (promised, promised + 1)
        assert project == version(number)
    assert torn >= 10, "too few kills fell inside a transaction"
