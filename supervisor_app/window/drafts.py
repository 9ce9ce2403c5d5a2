"""Drafts: where work is kept until the user gives it a name, and after a crash."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFile

from engine.project.naming import SUFFIX
from supervisor_app.folders import home


def _folder() -> Path:
    return home() / "drafts"


def drafts() -> list[Path]:
    """The newest first."""
    return sorted(_folder().glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)


def new_draft() -> Path:
    # If the folder cannot be made, the first save says why.
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True, mode=0o700)
    return _folder() / f"{os.urandom(6).hex()}{SUFFIX}"


def is_draft(path: Path) -> bool:
    return path.parent == _folder()


def discard(path: Path) -> None:
    """To the recycle bin where there is one, so that a slip of the mouse loses nothing."""
    if not QFile(str(path)).moveToTrash():
        with suppress(OSError):
            path.unlink()
