"""Short messages to the user from anywhere in the window. The status bar shows them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PySide6.QtCore import QObject, Signal


@dataclass(frozen=True)
class Notice:
    """A failure stays until it is dismissed. `file` is offered for opening."""

    text: str
    failure: bool = False
    file: Path | None = None


class Notices(QObject):
    posted = Signal(Notice)


@cache
def notices() -> Notices:
    return Notices()


def notify(text: str, *, failure: bool = False, file: Path | None = None) -> None:
    notices().posted.emit(Notice(text, failure, file))
