"""Autosave: the open project is always on disk, in its own file or in a draft."""

import threading
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine.problems import Refusal
from engine.progress import Progress, unwatched
from engine.project.file import ProjectFile
from engine.project.project import Project, SavedResults
from supervisor_app.language import _
from supervisor_app.window.drafts import is_draft, new_draft
from supervisor_app.window.notices import notify
from supervisor_app.window.preferences import note_recent
from supervisor_app.window.tasks import Task
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.problems import describe_all

_PAUSE_MILLISECONDS = 1200


class Autosave(QObject):
    """Saves a moment after each change. If the user's file fails, the work moves to a draft."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._file: ProjectFile | None = None
        self._saved = workspace.project
        self._writing = threading.Lock()
        self._warned = False
        self._autosave, self._naming = Task(self), Task(self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self.save)
        workspace.changed.connect(self._pause.start)

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def named(self) -> bool:
        return self.path is not None and not is_draft(self.path)

    @property
    def state(self) -> str:
        if self._workspace.project is not self._saved:
            return _("Changes not yet saved")
        if self._file is None:
            return ""
        return _("All changes saved") if self.named else _("Kept as a draft. Ctrl+S names it.")

    def adopt(self, file: ProjectFile | None, project: Project) -> None:
        """Follow another project. One that has no file gets a draft at its first change."""
        self._file, self._saved, self._warned = file, project, False
        if file and self.named:
            note_recent(file.path)

    def save(self) -> None:
        if self._file is None and self._workspace.project is self._saved:
            return
        if self._autosave.running or self._naming.running:
            self._pause.start()
            return
        project, derived = self._snapshot()
        self._autosave.start(
            lambda progress: self._write(project, derived, progress), self._written
        )

    def save_as(self, path: Path) -> None:
        if self.path and path.resolve() == self.path.resolve():
            self.save()
            return
        self._autosave.cancel()
        project, _derived = self._snapshot()

        def move(progress: Progress) -> None:
            with self._writing:
                progress(0)
                self._move(path, project, progress)

        def moved(_nothing: None) -> None:
            note_recent(path)
            notify(_("Saved {name}").format(name=path.name))
            self.changed.emit()
            self.save()

        self._naming.start(move, moved, _("Saving {name}").format(name=path.name))

    def close(self) -> bool:
        """Save what is unsaved and let go of the file. False, once, if nothing can be saved."""
        self._pause.stop()
        self._autosave.cancel()
        self._naming.cancel()
        project, derived = self._snapshot()
        if self._file or project is not self._saved:
            try:
                self._written(self._write(project, derived, unwatched))
            except Refusal as refusal:
                if not self._warned and project is not self._saved:
                    self._warned = True
                    advice = _(
                        "Your changes are not saved. Use “Save as”, or repeat this to lose them."
                    )
                    notify(f"{describe_all(refusal.problems)} {advice}", failure=True)
                    return False
        with self._writing:
            if self._file:
                self._file.close()
            self.adopt(None, project)
        return True

    def _snapshot(self) -> tuple[Project, SavedResults]:
        workspace = self._workspace
        return workspace.project, SavedResults(workspace.panel, workspace.forecast)

    def _write(self, project: Project, derived: SavedResults, progress: Progress) -> Refusal | None:
        """Returns why the user's own file had to be given up, if it had."""
        with self._writing:
            progress(0)
            failure = None
            if self._file:
                try:
                    self._file.save(project, derived, progress)
                except Refusal as refusal:
                    failure = refusal
                else:
                    self._saved = project
                    return None
                if project is self._saved:
                    return None
            self._move(new_draft(), project, progress).save(project, derived, progress)
            return failure

    def _move(self, path: Path, project: Project, progress: Progress) -> ProjectFile:
        old, new = self._file, ProjectFile.create(path, project, progress)
        self._file, self._saved = new, project
        if old:
            old.close()
            if is_draft(old.path):
                with suppress(OSError):
                    old.path.unlink()
        return new

    def _written(self, failure: Refusal | None) -> None:
        if failure:
            advice = _("Your work is kept as a draft. Use “Save as” to put it somewhere else.")
            notify(f"{describe_all(failure.problems)} {advice}", failure=True)
        self.changed.emit()
