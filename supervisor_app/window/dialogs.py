"""Asking for files, and saving an export in the background."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from engine.progress import Progress
from supervisor_app.language import _, pgettext
from supervisor_app.window.notices import notify
from supervisor_app.window.preferences import recall, remember
from supervisor_app.window.tasks import Run, runner

TABLE_PATTERNS = "*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt *.zip"


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(recall("folder", documents))


def ask_files(parent: QWidget, title: str, patterns: str = TABLE_PATTERNS) -> list[Path]:
    kinds = "{} ({});;{} (*)".format(_("Supported files"), patterns, _("All files"))
    names, _kind = QFileDialog.getOpenFileNames(parent, title, str(_folder()), kinds)
    paths = [Path(name) for name in names]
    if paths:
        remember("folder", str(paths[0].parent))
    return paths


def ask_destination(parent: QWidget, name: str) -> Path | None:
    """Where to save a file. It keeps the ending of the suggested `name`."""
    suggested = _folder() / re.sub(r'[\\/:*?"<>|]', " ", name)
    suffix = suggested.suffix
    chosen, _kind = QFileDialog.getSaveFileName(
        parent, pgettext("title of a dialog", "Save"), str(suggested), f"*{suffix}"
    )
    if not chosen:
        return None
    path = Path(chosen)
    if path.suffix.lower() != suffix:
        # The dialog has not asked about replacing the file under its full name.
        path = path.with_name(path.name + suffix)
        if path.exists():
            return ask_destination(parent, path.name)
    remember("folder", str(path.parent))
    return path


def export(parent: QWidget, name: str, write: Callable[[Path, Progress], object]) -> None:
    """Ask where to save, then run `write` on a thread, where it must not touch any widget."""
    path = ask_destination(parent, name)
    if path is None:
        return

    def saved(_result: object) -> None:
        notify(_("Saved {name}").format(name=path.name), file=path)

    title = _("Saving {name}").format(name=path.name)
    runner().start(Run(title, saved), lambda progress: write(path, progress))
