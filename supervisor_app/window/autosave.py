"""Autosave: when the open project is saved, and what the user is told about it."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine.problems import Refusal
from engine.project.file import ProjectFile
from engine.project.project import Project
from engine.project.store import FileGivenUp, ProjectStore
from supervisor_app.language import _
from supervisor_app.window.drafts import drafts
from supervisor_app.window.notices import notify
from supervisor_app.window.preferences import note_recent
from supervisor_app.window.tasks import Task
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.problems import describe_all

_PAUSE_MILLISECONDS = 1200
_WATCH_MILLISECONDS = 10_000


class Autosave(QObject):
    """Saves a moment after each change, and looks now and then whether the file is still there."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.store = ProjectStore(drafts(), workspace.project)
        self._warned = False
        self._saving, self._naming = Task(self), Task(self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._pause.timeout.connect(self.save)
        self._watch.timeout.connect(self.save)
        self._watch.start()
        workspace.changed.connect(self._pause.start)

    @property
    def state(self) -> str:
        if self._is_unsaved:
            return _("Changes not yet saved")
        if self.store.path is None:
            return ""
        named = self.store.is_named
        return _("All changes saved") if named else _("Kept as a draft. Ctrl+S names it.")

    @property
    def _is_unsaved(self) -> bool:
        return self._workspace.project is not self.store.saved

    def follow(self, project: Project, file: ProjectFile | None) -> None:
        """Save this project from now on, in place of the previous one."""
        self.store, self._warned = ProjectStore(drafts(), project, file), False
        if file and self.store.is_named:
            note_recent(file.path)

    def save(self) -> None:
        if self.store.watched is None and not self._is_unsaved:
            return
        if self._saving.running or self._naming.running:
            self._pause.start()
            return
        store, session = self.store, self._workspace.session
        project, results = session.project, session.results_to_save()
        self._saving.start(
            lambda progress: store.save(project, results, progress),
            self._saved,
            failed=self._failed,
        )

    def save_as(self, path: Path) -> None:
        store, project = self.store, self._workspace.project
        if store.path and path.resolve() == store.path.resolve():
            self.save()
            return
        self._saving.cancel()

        def moved(_nothing: None) -> None:
            note_recent(path)
            notify(_("Saved {name}").format(name=path.name))
            self.changed.emit()
            self.save()

        title = _("Saving {name}").format(name=path.name)
        self._naming.start(lambda progress: store.save_as(path, project, progress), moved, title)

    def save_now(self) -> bool:
        """Save on this thread. Returns whether the work has had to move to a draft."""
        self._saving.cancel()
        session = self._workspace.session
        given_up = self.store.save(session.project, session.results_to_save())
        is_drafted = bool(given_up and given_up.drafted)
        self._saved(given_up if is_drafted else None)
        return is_drafted

    def close(self, *, quitting: bool = False) -> bool:
        """Save what is unsaved and let go of the file. False, once, if the user must be told first.

        That is when nothing can be saved, or when the work has had to go to a draft and the window
        would be gone before the notice could be read.
        """
        self._naming.cancel()
        try:
            if self.save_now() and quitting:
                return False
        except Refusal as refusal:
            if not self._warned:
                self._warned = True
                advice = _(
                    "Your changes are not saved. Use “Save as”, or repeat this to lose them."
                )
                notify(f"{describe_all(refusal.problems)} {advice}", failure=True)
                return False
        self._pause.stop()
        self.store.close()
        self.follow(self._workspace.project, None)
        return True

    def _saved(self, given_up: FileGivenUp | None) -> None:
        if given_up:
            advice = (
                _("Your work is kept as a draft. Use “Save as” to put it somewhere else.")
                if given_up.drafted
                else _("It holds all your work and more. Open it again to go on from there.")
            )
            notify(f"{describe_all(given_up.problems)} {advice}", failure=True)
        self.changed.emit()

    def _failed(self, refusal: Refusal) -> None:
        notify(describe_all(refusal.problems), failure=True)
        self.changed.emit()
