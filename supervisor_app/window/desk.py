"""Opening files, projects and the sample, and putting the previous project away."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.jobs.sample import sample_sources
from engine.problems import Problem, Refusal
from engine.progress import Progress
from engine.project.file import ProjectFile
from engine.project.naming import SUFFIX, split_paths
from engine.project.project import Derived, Project
from engine.tables.sources import Source, load_sources
from supervisor_app.language import _, current_language
from supervisor_app.window.dialogs import ask_destination
from supervisor_app.window.errors import refuse
from supervisor_app.window.keeper import Keeper
from supervisor_app.window.tasks import Run, Task, runner
from supervisor_app.window.workspace import Workspace


class Desk(QObject):
    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.workspace = Workspace(self)
        self.keeper = Keeper(self.workspace)
        self._opening = Task(self)
        self._arriving = False
        self.workspace.changed.connect(self._follow)
        self.keeper.changed.connect(self.changed)

    @property
    def name(self) -> str:
        if self.keeper.path and self.keeper.named:
            return self.keeper.path.stem
        return _("Sample data (invented)") if self.workspace.project.is_sample else ""

    def start_afresh(self) -> None:
        if self._switch(Project()):
            self.workspace.go("start")

    def open_sample(self) -> None:
        language = current_language()

        def opened(sources: tuple[Source, ...]) -> None:
            if self._switch(Project(sources, is_sample=True)):
                self._arrive()

        self._opening.start(lambda _progress: sample_sources(language), opened, _("Opening"))

    def open_paths(self, paths: Iterable[Path]) -> None:
        """A project replaces the open one. Tables join it, unless it is the sample."""
        try:
            project, tables = split_paths(paths)
        except Refusal as refusal:
            refuse(refusal)
            return
        if project and project.resolve() != (self.keeper.path and self.keeper.path.resolve()):
            self._opening.start(
                lambda progress: _opened(project, progress),
                lambda opened: self._take(*opened, tables),
                _("Opening"),
            )
        elif tables:
            # Not a Task: a second drop must not cancel the first.
            run = Run(_("Opening"), lambda loaded: self._add(*loaded))
            runner().start(run, lambda progress: _loaded(tables, progress))
        else:
            self._arrive()

    def save(self) -> None:
        if self.keeper.named:
            self.keeper.save()
        else:
            self.save_as()

    def save_as(self) -> None:
        if path := ask_destination(self._window, (self.name or _("Supervision")) + SUFFIX):
            self.keeper.save_as(path)

    def show_log(self) -> None:
        from supervisor_app.window.log import LogDialog

        LogDialog(self._window, self.workspace.project.log).open()

    def _take(
        self, file: ProjectFile, project: Project, derived: Derived, more: list[Path]
    ) -> None:
        if self._switch(project, derived, file):
            self.open_paths(more)
        else:
            file.close()

    def _add(self, sources: tuple[Source, ...], problems: list[Problem]) -> None:
        if problems:
            refuse(Refusal(*problems))
        if sources and (not self.workspace.project.is_sample or self._switch(Project())):
            self.workspace.add_sources(sources)
            self._arrive()

    def _switch(
        self, project: Project, derived: Derived | None = None, file: ProjectFile | None = None
    ) -> bool:
        if not self.keeper.close():
            return False
        self.keeper.adopt(file, project)
        self.workspace.open(project, derived)
        return True

    def _arrive(self) -> None:
        """Go to the ranking, or on to the Data page if the files need the user first."""
        self._arriving = True
        self.workspace.go("ranking")
        self._follow()

    def _follow(self) -> None:
        if self._arriving and not self.workspace.working:
            self._arriving = False
            if self.workspace.failure:
                self.workspace.go("data")
        self.changed.emit()


def _opened(path: Path, progress: Progress) -> tuple[ProjectFile, Project, Derived]:
    file = ProjectFile(path)
    try:
        project, derived = file.load(progress)
        progress(1)
    except BaseException:
        file.close()
        raise
    return file, project, derived


def _loaded(paths: list[Path], progress: Progress) -> tuple[tuple[Source, ...], list[Problem]]:
    """One file that cannot be opened does not keep the others out."""
    sources: list[Source] = []
    problems: list[Problem] = []
    for done, path in enumerate(paths):
        progress(done / len(paths))
        try:
            sources += load_sources([path])
        except Refusal as refusal:
            problems += refusal.problems
    return tuple(sources), problems
