"""Settings that every test shares: no display, a home of its own, English, seeded properties."""

import gc
import os
import threading
from pathlib import Path

import pytest
from hypothesis import settings

from supervisor_app.language import set_language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PRECISE_SUPERVISION_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("LANGUAGE", "en")
    set_language("en")


@pytest.fixture
def window(qapp):
    """The real window, with the engine loaded. A test fails if it leaks a thread or a widget."""
    from tests.window import close_window, open_window

    threads, widgets = threading.active_count(), len(qapp.topLevelWidgets())
    window = open_window()
    yield window
    close_window(window)
    gc.collect()
    assert threading.active_count() <= threads
    assert len(qapp.topLevelWidgets()) <= widgets, qapp.topLevelWidgets()


@pytest.fixture
def workspace(window):
    """The window's workspace, with a small sample ranked."""
    from engine.jobs.sample import sample_sources
    from engine.project.project import Project
    from tests.window import load

    return load(window, Project(sample_sources(enterprises=300)))


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Answers each save dialog with its suggested name in a scratch folder, and lists the paths."""
    paths = []

    def answer(parent, title, suggested, kinds):
        paths.append(tmp_path / Path(suggested).name)
        return str(paths[-1]), kinds

    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getSaveFileName", answer)
    return paths
