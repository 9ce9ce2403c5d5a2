"""What the File menu and a drop do: open files, a project or the sample, and save."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.jobs.results import holds_results
from engine.jobs.sample import sample_inspectors, sample_sources
from engine.planning.fieldwork import Fieldwork
from engine.planning.forms.inspectors import read_roster
from engine.problems import Problem, Refusal
from engine.progress import Progress
from engine.project.file import ProjectFile
from engine.project.naming import SUFFIX, split_paths
from engine.project.project import Project, SavedResults
from engine.tables.panel import Panel
from engine.tables.problems import Severity, severity
from engine.tables.sources import Source, load_sources
from supervisor_app.language import _, current_language, pgettext
from supervisor_app.window.autosave import Autosave
from supervisor_app.window.dialogs import ask_destination
from supervisor_app.window.errors import refuse
from supervisor_app.window.notices import notify
from supervisor_app.window.tasks import Run, Task, runner
from supervisor_app.window.workspace import Workspace


@dataclass
class _Drop:
    """What some dropped paths turned out to be. `results` are filled Results sheets."""

    tables: list[Source] = field(default_factory=list)
    results: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class ProjectActions(QObject):
    changed = Signal()
    results_dropped = Signal(list)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.workspace = Workspace(self)
        self.autosave = Autosave(self.workspace)
        self._opening = Task(self)
        self._arriving: Collection[str] | None = None
        self.workspace.changed.connect(self._follow)
        self.autosave.changed.connect(self.changed)

    @property
    def name(self) -> str:
        is_sample = self.workspace.project.is_sample
        return self.autosave.store.name or (_("Sample data (invented)") if is_sample else "")

    def start_afresh(self) -> None:
        if self._switch(Project()):
            self.workspace.go("start")

    def open_sample(self) -> None:
        language = current_language()

        def sample(_progress: Progress) -> Project:
            fieldwork = Fieldwork(inspectors=read_roster(sample_inspectors(language)).inspectors)
            return Project(sample_sources(language), fieldwork=fieldwork, is_sample=True)

        def opened(project: Project) -> None:
            if self._switch(project):
                self._arrive()

        self._opening.start(sample, opened, _("Opening"))

    def open_paths(self, paths: Iterable[Path]) -> None:
        """A project replaces the open one. Tables join it, unless it is the sample."""
        try:
            project, tables = split_paths(paths)
        except Refusal as refusal:
            refuse(refusal)
            return
        if project:
            # Any notice is about the file as it was. Saving shows whether it is still the open one.
            notify("")
            with suppress(Refusal):
                self.autosave.save_now()
        already = self.autosave.store.path
        if project and project.resolve() != (already and already.resolve()):
            self._opening.start(
                lambda progress: _opened(project, progress),
                lambda opened: self._take(*opened, tables),
                _("Opening"),
            )
        elif tables:
            # Not a Task: a second drop must not cancel the first.
            planned = bool(self.workspace.project.fieldwork.plans)
            runner().start(Run(_("Opening"), self._add), lambda p: _loaded(tables, planned, p))
        else:
            self._arrive()

    def save(self) -> None:
        if self.autosave.store.is_named:
            self.autosave.save()
        else:
            self.save_as()

    def save_as(self) -> None:
        if path := ask_destination(
            self._window,
            (self.name or pgettext("name of a new project file", "Supervision")) + SUFFIX,
        ):
            self.autosave.save_as(path)

    def show_log(self) -> None:
        from supervisor_app.window.log import LogDialog

        LogDialog(self._window, self.workspace.project.log).open()

    def _take(
        self, file: ProjectFile, project: Project, saved: SavedResults, more: list[Path]
    ) -> None:
        if self._switch(project, saved, file):
            self.open_paths(more)
        else:
            file.close()

    def _add(self, drop: _Drop) -> None:
        if drop.problems:
            refuse(Refusal(*drop.problems))
        if drop.tables and (not self.workspace.project.is_sample or self._switch(Project())):
            self.workspace.add_sources(tuple(drop.tables))
            self._arrive({each.name for each in drop.tables})
        if drop.results:
            self.results_dropped.emit(drop.results)

    def _switch(
        self, project: Project, saved: SavedResults | None = None, file: ProjectFile | None = None
    ) -> bool:
        if not self.autosave.close():
            return False
        self.autosave.follow(project, file)
        self.workspace.open(project, saved)
        return True

    def _arrive(self, new_files: Collection[str] = ()) -> None:
        """Go to the ranking, or on to the Data page if the files need the user first."""
        self._arriving = new_files
        self.workspace.go("ranking")
        self._follow()

    def _follow(self) -> None:
        workspace, new_files = self.workspace, self._arriving
        if new_files is not None and not workspace.working:
            self._arriving = None
            if workspace.failure or (
                workspace.panel and _needs_the_user(workspace.panel, new_files)
            ):
                workspace.go("data")
        self.changed.emit()


def _needs_the_user(panel: Panel, files: Collection[str]) -> bool:
    """Whether one of these files was refused, or is a list in which absence is unclear."""
    refused = [p.place for p in panel.problems if severity(p) is Severity.REFUSED]
    unclear = [t.place for t in panel.reading.tables if t.only_positive and not t.absent_means_none]
    return any(place.file.startswith(tuple(files)) for place in refused + unclear)


def _opened(path: Path, progress: Progress) -> tuple[ProjectFile, Project, SavedResults]:
    file = ProjectFile(path)
    try:
        project, saved = file.load(progress)
        progress(1)
    except BaseException:
        file.close()
        raise
    return file, project, saved


def _loaded(paths: list[Path], planned: bool, progress: Progress) -> _Drop:
    """One file that cannot be opened does not keep the others out."""
    drop = _Drop()
    for done, path in enumerate(paths):
        progress(done / len(paths))
        try:
            sources = load_sources([path])
        except Refusal as refusal:
            drop.problems += refusal.problems
            continue
        returned = [each for each in sources if planned and holds_results(each)]
        drop.tables += [each for each in sources if each not in returned]
        drop.results += [path] if returned else []
    return drop
