"""Settings that every test shares: no display, a home of its own, English, seeded properties."""

import os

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
