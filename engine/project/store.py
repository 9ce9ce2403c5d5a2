"""Where the open project is kept: in the user's own file or, failing that, in a draft."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.problems import Place, Problem, Refusal
from engine.progress import Progress, unwatched
from engine.project.drafts import Drafts
from engine.project.file import FileLost, ProjectFile, read_project_file
from engine.project.problems import ProjectProblem
from engine.project.project import Project, SavedResults


@dataclass(frozen=True)
class FileGivenUp:
    """Why the project is no longer saved to the file that it was in.

    drafted: the work is now in a draft. If not, no draft is needed: somebody else went on from our
        last save, and we have changed nothing since.
    """

    problems: tuple[Problem, ...]
    drafted: bool


class ProjectStore:
    """Any thread may call this, and calls take their turn.

    saved: the project as it is on disk. Without a file, it is one that needs no keeping, such as
        the untouched sample, and it gets a draft at its first change.
    """

    def __init__(self, drafts: Drafts, project: Project, file: ProjectFile | None = None) -> None:
        self.saved: Project | None = project
        self._drafts, self._file = drafts, file
        self._given_up: set[Path] = set()
        self._turn = threading.Lock()

    @property
    def path(self) -> Path | None:
        file = self._file
        return file.path if file else None

    @property
    def is_named(self) -> bool:
        """Whether the project is in a file of the user's, and not in a draft."""
        path = self.path
        return path is not None and path not in self._drafts

    @property
    def name(self) -> str:
        """That of the user's file, even after the work has moved from it to a draft, or ""."""
        path = self.path
        if path is None:
            return ""
        return self._drafts.project_name(path) if path in self._drafts else path.stem

    def save(
        self, project: Project, results: SavedResults, progress: Progress = unwatched
    ) -> FileGivenUp | None:
        """Afterwards the work is in the file or in a draft. Raises Refusal if neither can be."""
        with self._turn:
            progress(0)
            name = self.name
            problems: tuple[Problem, ...] = ()
            if self._file:
                try:
                    self._file.save(project, results, progress)
                except FileLost as lost:
                    self._given_up.add(self._file.path.resolve())
                    self._file = None
                    if project is self.saved and _follows(lost.found, project):
                        return FileGivenUp(lost.problems, drafted=False)
                    problems, self.saved = lost.problems, None
                except Refusal as refusal:
                    problems = refusal.problems
                else:
                    self.saved = project
            if project is self.saved:
                return None
            self._move(self._drafts.new(name), project, progress).save(project, results, progress)
            return FileGivenUp(problems, drafted=True) if problems else None

    def save_as(self, path: Path, project: Project, progress: Progress = unwatched) -> None:
        with self._turn:
            progress(0)
            if self._holds_other_work(path, project):
                raise Refusal.of(ProjectProblem.KEPT_FOR_OTHERS, Place(str(path)))
            self._move(path, project, progress)

    def close(self) -> None:
        with self._turn:
            if self._file:
                self._file.close()
            self._file = None

    def _holds_other_work(self, path: Path, project: Project) -> bool:
        """Whether the file is a copy of this project, with decisions in it that we lack."""
        try:
            ours, theirs = _decisions(project), _decisions(read_project_file(path)[0])
        except Refusal as refusal:
            return refusal.problems[0].kind == ProjectProblem.NEWER
        return bool(theirs - ours) and (bool(theirs & ours) or path.resolve() in self._given_up)

    def _move(self, path: Path, project: Project, progress: Progress) -> ProjectFile:
        old, new = self._file, ProjectFile.create(path, project, progress)
        self._file, self.saved = new, project
        if old:
            old.close()
            if old.path in self._drafts:
                with suppress(OSError):
                    old.path.unlink()
        return new


def _follows(later: Project | None, project: Project) -> bool:
    """Whether somebody went on from this project, as the last decision in its log shows."""
    return later is not None and bool(project.log) and project.log[-1].uid in _decisions(later)


def _decisions(project: Project) -> set[str]:
    return {each.uid for each in project.log}
