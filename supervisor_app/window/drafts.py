"""This computer's drafts, which the Start page offers."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFile

from engine.project.drafts import Drafts
from supervisor_app.folders import home


def drafts() -> Drafts:
    return Drafts(home() / "drafts")


def discard(path: Path) -> None:
    """Move a draft to the recycle bin, if there is one, so that a slip loses nothing."""
    if not QFile(str(path)).moveToTrash():
        with suppress(OSError):
            path.unlink()
