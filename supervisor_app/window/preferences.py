"""What the window remembers on this computer: language, theme, layout and recent projects."""

from pathlib import Path

from PySide6.QtCore import QSettings

from supervisor_app.folders import home

_MOST_RECENT = 6


def store() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


def recall(key: str, default: str = "") -> str:
    return str(store().value(key, default))


def remember(key: str, value: str) -> None:
    store().setValue(key, value)


def recent_projects() -> list[Path]:
    return [Path(line) for line in recall("recent").splitlines()]


def note_recent(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_projects()])
    remember("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
