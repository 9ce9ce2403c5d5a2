"""Where the open project is kept: in the user's own file or, failing that, in a draft."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.problems import Place, Problem, Refusal
from engine.progress import Progress, unwatched
from engine.project.drafts import Drafts
from engine.project.file import FileLost, FileStamp, ProjectFile, read_project_alone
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
    name: that of the user's file, even after the work has moved from it to a draft, or "".
    """

    def __init__(self, drafts: Drafts, project: Project, file: ProjectFile | None = None) -> None:
        self.saved: Project | None = project
        self._drafts, self._file = drafts, file
        self._given_up: set[Path] = set()
        # A file in which somebody went on from our last save, as it was when we last looked.
        self._later_save: tuple[Path, FileStamp] | None = None
        self.name = self._name_of(file.path) if file else ""
        self._turn = threading.Lock()

    @property
    def path(self) -> Path | None:
        file = self._file
        return file.path if file else None

    @property
    def watched(self) -> Path | None:
        """The file that holds the work: ours, or somebody's later save, which we only read."""
        later = self._later_save
        return later[0] if later else self.path

    @property
    def is_named(self) -> bool:
        """Whether the project is in a file of the user's, and not in a draft."""
        path = self.path
        return path is not None and path not in self._drafts

    def save(
        self, project: Project, results: SavedResults, progress: Progress = unwatched
    ) -> FileGivenUp | None:
        """Afterwards the work is in the file or in a draft. Raises Refusal if neither can be."""
        with self._turn:
            progress(0)
            problems: tuple[Problem, ...] = ()
            if path := self.watched:
                stamp = FileStamp.of(path)
                try:
                    self._save_or_look(path, project, results, progress)
                except FileLost as lost:
                    self._given_up.add(path.resolve())
                    self._file = self._later_save = None
                    if project is self.saved and _follows(lost.found, project):
                        self._later_save = path, stamp
                        return FileGivenUp(lost.problems, drafted=False)
                    problems, self.saved = lost.problems, None
                except Refusal as refusal:
                    problems = refusal.problems
            if project is self.saved:
                return None
            draft = self._move(self._drafts.new(self.name), project, progress)
            draft.save(project, results, progress)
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
            self._file = self._later_save = None

    def _save_or_look(
        self, path: Path, project: Project, results: SavedResults, progress: Progress
    ) -> None:
        """Raises FileLost if the file is not as we last knew it."""
        if self._file:
            self._file.save(project, results, progress)
            self.saved = project
        elif self._later_save != (path, FileStamp.of(path)):
            try:
                found = read_project_alone(path)
            except Refusal as refusal:
                raise FileLost(*refusal.problems) from refusal
            raise FileLost(Problem(ProjectProblem.REPLACED, Place(str(path))), found=found)

    def _name_of(self, path: Path) -> str:
        return self._drafts.project_name(path) if path in self._drafts else path.stem

    def _holds_other_work(self, path: Path, project: Project) -> bool:
        """Whether the file is, or may be, a copy of this project with decisions that we lack."""
        was_ours = path.resolve() in self._given_up
        try:
            ours, theirs = _decisions(project), _decisions(read_project_alone(path))
        except Refusal as refusal:
            # A file that seems damaged may be a save that is still being copied.
            kind = refusal.problems[0].kind
            return kind == ProjectProblem.NEWER or (was_ours and kind == ProjectProblem.DAMAGED)
        return bool(theirs - ours) and (was_ours or bool(theirs & ours))

    def _move(self, path: Path, project: Project, progress: Progress) -> ProjectFile:
        old, new = self._file, ProjectFile.create(path, project, progress)
        self._file, self._later_save = new, None
        self.saved, self.name = project, self._name_of(path)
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
