"""A file is either whole or as it was."""

import errno
from pathlib import Path

import pytest

from engine.problems import Refusal
from engine.saving import SavingProblem, replacing, save_bytes


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "plan.xlsx"
    path.write_bytes(b"earlier")
    yield path
    assert path.read_bytes() == b"earlier"
    assert list(tmp_path.iterdir()) == [path]


def failing(code):
    def fail(*_arguments, **_options):
        raise OSError(code, "simulated")

    return fail


@pytest.mark.parametrize(
    ("step", "code", "kind"),
    [
        pytest.param("write_bytes", errno.ENOSPC, SavingProblem.DISK_FULL, id="full disk"),
        pytest.param("touch", errno.EACCES, SavingProblem.LOCKED, id="read-only folder"),
        pytest.param("replace", errno.EACCES, SavingProblem.LOCKED, id="open in Excel"),
        pytest.param("write_bytes", errno.EIO, SavingProblem.FAILED, id="drive gone"),
    ],
)
def test_a_failed_save_names_its_cause_and_loses_nothing(earlier, monkeypatch, step, code, kind):
    with monkeypatch.context() as patch, pytest.raises(Refusal) as refusal:
        patch.setattr(Path, step, failing(code))
        save_bytes(earlier, b"later")
    assert refusal.value.problems[0].kind == kind


def test_an_interrupted_save_leaves_no_half_file(earlier):
    with pytest.raises(KeyboardInterrupt), replacing(earlier) as draft:
        draft.write_bytes(b"half")
        raise KeyboardInterrupt


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(Refusal) as refusal:
        save_bytes(tmp_path / "gone" / "plan.xlsx", b"")
    assert refusal.value.problems[0].kind == SavingProblem.NO_FOLDER
